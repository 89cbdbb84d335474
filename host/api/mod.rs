//! The typed public calls on an [`Engine`](crate::Engine). Their bounds let the compiler check types and
//! operators. Each then converts its arguments for the call of the same name in [`crate::untyped`].

mod apply;
mod assign;
mod attention;
mod build;
mod builder;
mod convert;
mod engine;
mod ewise;
mod extract;
pub mod launch;
mod matrix;
mod measure;
mod mxm;
mod mxv;
mod operand;
mod progress;
mod reduce;
mod relabel;
mod resident;
mod select;
mod transpose;
mod unary;
mod vector;
mod views;

pub use apply::{BindFirst, BindSecond, Bound, PerColumn, PerRow};
pub use assign::{Source, Update};
pub use attention::{Attended, Attention};
pub use build::Repeats;
pub use builder::EngineBuilder;
pub use matrix::Matrix;
pub use measure::{Measurement, Usage};
pub(crate) use operand::sealed;
pub use operand::{Operand, Stored, Transposed};
pub use progress::Progress;
pub use relabel::Relabelling;
pub use resident::Resident;
pub use unary::Unary;
pub use vector::Vector;
pub use views::{Columns, Csr, Row};
