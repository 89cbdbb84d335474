//! The public calls on an [`Engine`](crate::Engine). Each checks who owns its matrices, erases their
//! types, and runs an operation.

mod build;
mod builder;
mod engine;
mod measure;
mod mxm;
mod operand;
mod reduce;
mod relabel;
mod resident;
mod select;
mod transpose;
pub mod untyped;

pub use build::Repeats;
pub use builder::EngineBuilder;
pub use measure::{Measurement, Usage};
pub(crate) use operand::sealed;
pub use operand::{Mask, Operand, Stored, Transposed};
pub use relabel::Relabelling;
pub use resident::Resident;
pub use select::Select;
