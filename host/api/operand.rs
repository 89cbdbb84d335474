//! The ways to pass a matrix to an operation.

use crate::algebra::Value;
use crate::untyped;

/// Were these `pub`, a generic bound would let users call them, and give a matrix another type.
pub(crate) mod sealed {
    use crate::runtime::Input;
    use crate::storage::Array;
    use crate::{Engine, Result, untyped};

    pub(crate) trait ToArray {
        /// What it is a typed view of.
        fn handle(&self) -> &untyped::Matrix;

        /// The matrix as `engine` may use it.
        fn array(&self, engine: &Engine) -> Result<Array> {
            self.handle().array(engine)
        }
    }

    pub(crate) trait FromArray: Sized {
        /// The typed view of a handle whose values are of its type.
        fn view(handle: untyped::Matrix) -> Result<Self>;

        fn from_array(engine: &Engine, array: Array) -> Result<Self> {
            Self::view(untyped::Matrix::made_by(engine, array)?)
        }
    }

    pub(crate) trait ToInput {
        fn operand(&self) -> untyped::Matrix;

        fn input(&self, engine: &Engine) -> Result<Input> {
            self.operand().input(engine)
        }
    }
}

/// As [`Stored::With`]. Through it, generic code knows that a matrix with its own value type is itself.
#[allow(private_bounds, reason = "it is sealed")]
pub trait Retyped: sealed::FromArray {
    /// The same kind of matrix, with values of another type.
    type To<U: Value>: Stored<Value = U>;
}

/// A [`Matrix`](super::Matrix), a [`Resident`](super::Resident) or a [`Vector`](super::Vector).
/// An operation's result is of the same kind as its first operand.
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
pub trait Stored: sealed::ToArray + Retyped<To<<Self as Stored>::Value> = Self> {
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

impl<'a, M> Transposed<'a, M> {
    pub(super) fn of(matrix: &'a M) -> Self {
        Self(matrix)
    }
}

/// Gives a typed view, which has a field `handle`, what all three have.
macro_rules! stored {
    ($kind:ident) => {
        impl<T: Value> $crate::api::sealed::ToArray for $kind<T> {
            fn handle(&self) -> &untyped::Matrix {
                &self.handle
            }
        }

        impl<T: Value> $crate::api::operand::Retyped for $kind<T> {
            type To<U: Value> = $kind<U>;
        }

        impl<T: Value> $crate::Stored for $kind<T> {
            type Value = T;
            type With<U: Value> = $kind<U>;
        }

        impl<T: Value> $kind<T> {
            /// A [`Mask`](crate::Mask) that allows every entry, whatever its value.
            #[doc(alias = "S")]
            pub fn structure(&self) -> $crate::Mask<'_> {
                self.handle.structure()
            }
        }

        impl<T: $crate::algebra::Scalar> $kind<T> {
            /// A [`Mask`](crate::Mask) that allows the entries that are not zero. NaN is not zero.
            #[doc(alias = "V")]
            pub fn nonzeros(&self) -> $crate::Mask<'_> {
                self.handle.nonzeros()
            }
        }
    };
}
pub(super) use stored;

impl<M: Stored> sealed::ToInput for &M {
    fn operand(&self) -> untyped::Matrix {
        self.handle().clone()
    }
}

impl<M: Stored> Operand for &M {
    type Matrix = M;
}

impl<M: Stored> sealed::ToInput for Transposed<'_, M> {
    fn operand(&self) -> untyped::Matrix {
        self.0.handle().clone().transposed()
    }
}

impl<M: Stored> Operand for Transposed<'_, M> {
    type Matrix = M;
}

impl<M: Stored> sealed::ToInput for &Transposed<'_, M> {
    fn operand(&self) -> untyped::Matrix {
        (**self).operand()
    }
}

impl<M: Stored> Operand for &Transposed<'_, M> {
    type Matrix = M;
}
