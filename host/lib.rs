//! GraphBLAS on NVIDIA GPUs, with the host code and the kernels all in Rust.
//!
//! The core is the masked product `C<M> = A·B` over any semiring. Vectors, element-wise operations and
//! graph measures are built around it. Without a GPU, the same calls run on the CPU.
//!
//! ```
//! use warpblas::algebra::{Min, MinPlus};
//! use warpblas::{Engine, Matrix};
//!
//! let engine = Engine::auto()?;
//! let fares = Matrix::from_triplets(4, 4, [(0, 1, 50), (0, 2, 20), (1, 3, 10), (2, 3, 30)])?;
//!
//! // The cheapest trips with one change, computed only where the mask has an entry.
//! let wanted = Matrix::iso_from_positions(4, 4, [(0, 3), (3, 0)], true)?;
//! let trips = engine.mxm(wanted.structure(), &fares, &fares, MinPlus)?;
//! assert_eq!((trips.get(0, 3), trips.get(3, 0)), (Some(50), None));
//! assert_eq!(engine.reduce(&fares, Min)?, 10);
//! # Ok::<(), warpblas::Error>(())
//! ```
//!
//! # Where to look
//!
//! | To | See |
//! |---|---|
//! | Make a matrix or a vector, and read one | [`Matrix`], [`Format`], [`Vector`] |
//! | Choose the back end, GPUs, threads or a memory limit | [`Engine`], [`EngineBuilder`] |
//! | Multiply | [`Engine::mxm`], [`Engine::mxm_reduce`], [`Engine::mxv`], [`Engine::vxm`], [`Engine::kronecker`], [`Mask`], [`Transposed`] |
//! | Work entry by entry | [`Engine::ewise_add`], [`Engine::ewise_mult`], [`Engine::apply`] |
//! | Write into an output, or accumulate | [`Engine::assign`], [`Update`], [`Matrix::set`] |
//! | Take a part, or change a format | [`Engine::extract`], [`Engine::diag`], [`Engine::resize`], [`Engine::to_format`], [`Engine::to_full`] |
//! | Reduce | [`Engine::reduce`], [`Engine::reduce_to_vector`] |
//! | Sort, filter or permute entries on the device | [`Engine::build`], [`Engine::select`], [`Engine::transpose`], [`Engine::relabel_by_degree`] |
//! | Compute graph attention, and its gradients | [`Engine::adjacency`], [`Engine::attention`] |
//! | Keep matrices on the GPU between calls | [`Engine::upload`], [`Resident`], [`Engine::release_memory`] |
//! | Pick a semiring, or define your own | [`algebra`] |
//! | Run a kernel of your own | [`launch`] |
//! | Search, rank, recommend, or find components, cores, triangles or trusses | [`graph`] |
//! | Read and write edge lists and Matrix Market files | [`io`] |
//! | See what ran where, and for how long | [`Engine::usage`], [`Engine::profile`], and `tracing` events |
//!
//! Bad input and failing devices give an [`Error`]. A matrix has at most 2³² − 1 rows and columns.
//! Work that does not fit on a card is tiled.
//!
//! # Features
//!
//! None is on by default.
//!
//! | Feature | Adds |
//! |---|---|
//! | `cuda` | GPUs of compute capability 7.5 or later. The build needs `rust-src`, and the README's `[patch]` line. The program loads the NVIDIA driver if there is one |
//! | `mpi` | The `cluster` module, for triangles, searches, PageRank and components across machines |
//! | `sprs`, `ndarray`, `petgraph` | `TryFrom` conversions to and from those crates' types |

pub mod algebra;

mod api;
pub use api::launch;
pub use api::{
    Attended, Attention, BindFirst, BindSecond, Bound, Columns, Csr, EngineBuilder, Matrix,
    Measurement, Operand, PerColumn, PerRow, Progress, Relabelling, Repeats, Resident, Row, Source,
    Stored, Transposed, Unary, Update, Usage, Vector,
};

#[cfg(feature = "mpi")]
pub mod cluster;

mod compose;

mod cpu;
#[doc(hidden)]
pub use cpu::threads_worth_starting;

mod device;
pub use device::{DeviceInfo, best as best_device, driver_is_present, list as list_devices};

mod error;
pub use error::{Error, Result};

pub mod graph;

mod interop;

pub mod io;

mod ops;
pub use ops::layers::Scoring;
pub use ops::mxm::Variant;

mod primitives;

mod runtime;
pub use runtime::{Backend, Engine};

mod storage;
pub use storage::Format;

#[doc(hidden)]
pub mod untyped;
pub use untyped::layers::Adjacency;
pub use untyped::{Mask, Select, Subscript};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
