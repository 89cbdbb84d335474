//! The one implementation of each GraphBLAS call, with value types known only at run time. The typed
//! calls, the `warpblas` command and other languages convert their arguments and come here. It may change
//! in any release.
//!
//! A call casts its operands to its operator's domains, and ends in the one [`Output`] stage. Products and
//! `apply` compute only what the mask allows, and so do element-wise calls on dense vectors under a light mask.
//! The other calls compute their whole result first.

mod assign;
mod calls;
mod casts;
mod contents;
mod described;
mod draft;
mod elementwise;
mod exchange;
pub mod layers;
mod list;
mod mask;
mod matrix;
mod operators;
mod output;
mod parts;
mod patched;
mod products;
mod select;
mod serial;
mod subscript;
mod tuples;
mod types;
mod updates;
mod upload;
mod value;

pub use assign::{Region, Source};
pub use calls::Calls;
pub use described::{FunctionDescription, MonoidDescription};
pub use elementwise::{Bound, Side};
pub use exchange::{Card, Strided};
pub use list::List;
pub use mask::Mask;
pub use matrix::Matrix;
pub use operators::{Function, Monoid, Semiring};
pub use output::{Destination, Output};
pub use select::Select;
pub use serial::Serialized;
pub use subscript::Subscript;
pub use tuples::{Rows, Tuples};
pub use types::AnyType;
pub use value::AnyValue;

pub use crate::cpu::interrupt::interrupt_when;
pub use crate::cpu::memory::prefetch_at;
pub use crate::device::Owner;
pub use crate::ops::exchange::Signed;

/// An empty vector with room for `len` items, or an error if host memory cannot hold them.
pub fn with_capacity<T>(len: usize) -> crate::Result<Vec<T>> {
    crate::cpu::memory::with_capacity(len)
}

/// A copy that is made in parallel, or an error if host memory cannot hold it.
pub fn copied<T: bytemuck::Pod + Send + Sync>(items: &[T]) -> crate::Result<Vec<T>> {
    crate::cpu::memory::tabulated(items.len(), |at| items[at])
}
