//! The calls with their value types known only at run time, for the `warpblas` command and for other
//! languages. It may change in any release.

mod calls;
mod exchange;
mod matrix;
mod operators;

pub use calls::{Bound, Calls, Writing};
pub use exchange::{Card, Strided};
pub use matrix::Matrix;
pub use operators::{Function, Monoid, Number, Semiring};

pub use crate::cpu::interrupt::interrupt_when;
pub use crate::device::Owner;

/// An empty vector with room for `len` items, or an error if host memory cannot hold them.
pub fn with_capacity<T>(len: usize) -> crate::Result<Vec<T>> {
    crate::cpu::memory::with_capacity(len)
}
