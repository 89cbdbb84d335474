//! The public calls on an [`Engine`](crate::Engine). Each checks who owns its matrices, erases their
//! types, and runs an operation.

mod apply;
mod assign;
mod build;
mod builder;
mod convert;
mod engine;
mod ewise;
mod extract;
pub mod launch;
mod mask;
mod measure;
mod mxm;
mod mxv;
mod operand;
mod progress;
mod reduce;
mod relabel;
mod resident;
mod select;
mod subscript;
mod transpose;
pub mod untyped;
mod vector;

pub use apply::{BindFirst, BindSecond, Bound, PerColumn, PerRow, Unary};
pub use assign::{Source, Update};
pub use build::Repeats;
pub use builder::EngineBuilder;
pub use mask::Mask;
pub use measure::{Measurement, Usage};
pub(crate) use operand::sealed;
pub use operand::{Operand, Stored, Transposed};
pub use progress::Progress;
pub use relabel::Relabelling;
pub use resident::Resident;
pub use select::Select;
pub use subscript::Subscript;
pub use vector::Vector;
