//! Value types, monoids, semirings and functions.
//!
//! An operator such as [`Plus`] is a [`Monoid`], a [`Multiply`] or both. A [`Semiring`] pairs a
//! monoid with a multiply:
//!
//! | To get | Write |
//! |---|---|
//! | a well-known semiring | [`PlusTimes`], [`MinPlus`], [`AnyPair`], … |
//! | any other pairing | [`Pairing::new`]`(Max, Minus)` |
//! | operands cast to one type | `PlusPair.`[`of`](Pairing::of)`::<u64>()` |
//! | one chosen at run time | [`SemiringName`], [`MonoidName`] |
//! | your own | [`CustomSemiring`], [`CustomMonoid`] |
//!
//! The element-wise operations take a [`Binary`] or a [`Unary`](crate::Unary) function. Every
//! built-in [`Binary`] one is also a [`Multiply`]. A comparison then gives `bool` under a logical monoid
//! or [`Any`], and under the others 0 or 1 in the operands' type, so that [`Plus`] counts.
//!
//! ```
//! use warpblas::algebra::*;
//! use warpblas::{Engine, Matrix};
//!
//! let engine = Engine::auto()?;
//! let a = Matrix::from_dense(2, 2, vec![1_u8, 2, 3, 4])?;
//! assert_eq!([engine.reduce(&a, Times)?, engine.reduce(&a, Bor)?], [24, 7]);
//! assert_eq!(engine.mxm(a.structure(), &a, &a, MinPlus)?.into_dense()?, [2, 3, 4, 5]);
//! let first_k = engine.mxm(a.structure(), &a, &a, Pairing::new(Min, SecondI))?;
//! assert_eq!(first_k.get(1, 1), Some(0_i64));
//! let matches = engine.mxm(a.structure(), &a, a.transposed(), Pairing::new(Plus, Equal))?;
//! assert_eq!(matches.into_dense()?, [2, 0, 0, 2]);
//! # Ok::<(), warpblas::Error>(())
//! ```
//!
//! A pairing that makes no sense does not compile. Logical monoids need `bool`:
//!
//! ```compile_fail,E0277
//! # use warpblas::algebra::*;
//! fn on_floats(_: impl Semiring<f32, f32>) {}
//! on_floats(LorLand);
//! ```
//!
//! Bitwise operators need an integer:
//!
//! ```compile_fail,E0277
//! # use warpblas::algebra::*;
//! fn on_floats(_: impl Semiring<f32, f32>) {}
//! on_floats(Pairing::new(Plus, Band));
//! ```
//!
//! Positions are `i64`, whatever the operands:
//!
//! ```compile_fail,E0277
//! # use warpblas::algebra::*;
//! fn on_bools(_: impl Semiring<bool, bool>) {}
//! on_bools(Pairing::new(Lor, FirstI));
//! ```
//!
//! And not every multiply is a monoid:
//!
//! ```compile_fail,E0277
//! # use warpblas::algebra::*;
//! fn reduce(_: impl Monoid<i32>) {}
//! reduce(Minus);
//! ```

mod custom;
pub(crate) mod loops;
mod named;
mod operators;
mod pairing;
mod raw;
#[cfg(test)]
mod tests;
mod traits;

pub use custom::{CustomBinary, CustomMonoid, CustomSemiring, CustomUnary};
pub use named::{MonoidName, NamedMonoid, NamedSemiring, SemiringName};
pub use operators::*;
pub use pairing::*;
pub(crate) use raw::{ErasedFunction, ErasedMonoid, ErasedSemiring, UserKernels};
pub(crate) use raw::{MultiplyEach, RawFunction, RawMonoid, RawSemiring, Reach};
pub use traits::{Binary, Float, Integer, Monoid, Multiply, Semiring, Unsigned};
pub(crate) use traits::{on_domains, result_type};
pub use warpblas_kernels::algebra::{
    Scalar, Type, UserBinary, UserMonoid, UserSemiring, UserUnary, UserValue, Value, bf16, f16,
};
