//! The ways to pass a matrix to an operation.

use std::sync::Arc;

use super::{Mask, Resident};
use crate::algebra::{Scalar, Value};
use crate::runtime::{Input, Op};
use crate::storage::{Array, Matrix};
use crate::{Engine, Error, Result};

/// Were these `pub`, a generic bound would let users call them, and give a matrix another type.
pub(crate) mod sealed {
    use super::{Array, Engine, Input, Result};

    pub(crate) trait ToArray {
        /// The matrix, if `engine` may use it.
        fn array(&self, engine: &Engine) -> Result<Array>;
    }

    #[derive(Clone, Copy, PartialEq)]
    pub(crate) enum Kind {
        Matrix,
        Resident,
        Vector,
    }

    pub(crate) trait FromArray: Sized {
        const KIND: Kind = Kind::Resident;

        fn from_array(engine: &Engine, array: Array) -> Result<Self>;
    }

    pub(crate) trait ToInput {
        fn input(&self, engine: &Engine) -> Result<Input>;
    }
}

impl Engine {
    /// Runs an operation that makes one matrix from another.
    pub(crate) fn map<M: sealed::FromArray>(
        &self,
        op: &impl Op<1, Out = Array>,
        matrix: &impl sealed::ToArray,
    ) -> Result<M> {
        M::from_array(self, self.run(op, [matrix.array(self)?])?)
    }

    /// A result, within a mask.
    pub(super) fn under<M: sealed::FromArray>(&self, mask: Mask, result: Array) -> Result<M> {
        let mask = mask.lower(self, result.outline().shape())?;
        M::from_array(self, self.restrict(result, &mask)?)
    }

    /// Fails unless `other` is this engine or a clone, and so may use its matrices.
    pub(super) fn check_is(&self, other: &Self) -> Result<()> {
        let refusal =
            "this matrix belongs to another engine; download it, and upload it to this one";
        Arc::ptr_eq(&self.shared, &other.shared)
            .then_some(())
            .ok_or_else(|| Error::invalid(refusal))
    }
}

/// A [`Matrix`], a [`Resident`] or a [`Vector`](super::Vector). An operation's result is of the same kind as its first operand.
///
/// ```
/// use warpblas::{Engine, Matrix, Result, Select, Stored};
///
/// fn without_loops<M: Stored>(engine: &Engine, matrix: &M) -> Result<M> {
///     engine.select(matrix, Select::OffDiagonal)
/// }
///
/// let engine = Engine::auto()?;
/// let matrix = Matrix::iso_full(2, 2, 1)?;
/// assert_eq!(without_loops(&engine, &matrix)?.entries(), 2);
/// assert_eq!(without_loops(&engine, &engine.upload(&matrix)?)?.entries(), 2);
/// # Ok::<(), warpblas::Error>(())
/// ```
#[allow(private_bounds, reason = "it is sealed")]
pub trait Stored: sealed::ToArray + sealed::FromArray {
    /// The type of the values.
    type Value: Value;
    /// The same kind of matrix, with values of another type.
    type With<U: Value>: Stored<Value = U>;
}

/// A reference to a [`Stored`] matrix, or a [`Transposed`] view of one. That has an example.
#[allow(private_bounds, reason = "it is sealed")]
pub trait Operand: sealed::ToInput {
    /// The matrix that is referred to.
    type Matrix: Stored;
}

/// The type of an operand's values.
pub(super) type ValueOf<A> = <<A as Operand>::Matrix as Stored>::Value;

/// The same kind of matrix as an operand, with values of type `T`.
pub(super) type Like<A, T> = <<A as Operand>::Matrix as Stored>::With<T>;

/// A matrix seen as its transpose, at no cost.
///
/// Matrices are stored by row, so `A·Bᵀ` is the product that needs no copy.
///
/// ```
/// use warpblas::{Engine, Matrix, algebra::PlusTimes};
///
/// let row = Matrix::from_dense(1, 3, vec![1, 2, 3])?;
/// let all = Matrix::iso_full(1, 1, true)?;
/// let square = Engine::auto()?.mxm(all.structure(), &row, row.transposed(), PlusTimes)?;
/// assert_eq!(square.get(0, 0), Some(14));
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Debug)]
pub struct Transposed<'a, M>(&'a M);

impl<M> Clone for Transposed<'_, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M> Copy for Transposed<'_, M> {}

macro_rules! stored {
    ($($kind:ident),*) => {$(
        impl<T: Value> Stored for $kind<T> {
            type Value = T;
            type With<U: Value> = $kind<U>;
        }

        impl<T: Value> $kind<T> {
            /// A view of the transpose.
            pub fn transposed(&self) -> Transposed<'_, Self> {
                Transposed(self)
            }

            /// A [`Mask`] that allows every stored position, whatever its value.
            pub fn structure(&self) -> Mask<'_> {
                Mask::of(self, true)
            }
        }

        impl<T: Scalar> $kind<T> {
            /// A [`Mask`] that allows the positions whose stored value is not zero. NaN is not zero.
            pub fn nonzeros(&self) -> Mask<'_> {
                Mask::of(self, false)
            }
        }
    )*};
}
stored!(Matrix, Resident);

impl<T: Value> sealed::ToArray for Matrix<T> {
    fn array(&self, _engine: &Engine) -> Result<Array> {
        Ok(self.raw().clone().into())
    }
}

impl<T: Value> sealed::FromArray for Matrix<T> {
    const KIND: sealed::Kind = sealed::Kind::Matrix;

    fn from_array(engine: &Engine, array: Array) -> Result<Self> {
        engine.install(|| array.to_host()).map(Self::from_raw)
    }
}

impl<M: Stored> sealed::ToInput for &M {
    fn input(&self, engine: &Engine) -> Result<Input> {
        self.array(engine).map(Input::from)
    }
}

impl<M: Stored> Operand for &M {
    type Matrix = M;
}

impl<M: Stored> sealed::ToInput for Transposed<'_, M> {
    fn input(&self, engine: &Engine) -> Result<Input> {
        Ok(Input { array: self.0.array(engine)?, transposed: true })
    }
}

impl<M: Stored> Operand for Transposed<'_, M> {
    type Matrix = M;
}

impl<M: Stored> sealed::ToInput for &Transposed<'_, M> {
    fn input(&self, engine: &Engine) -> Result<Input> {
        (**self).input(engine)
    }
}

impl<M: Stored> Operand for &Transposed<'_, M> {
    type Matrix = M;
}
