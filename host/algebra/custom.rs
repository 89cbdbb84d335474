//! Wrappers that make a user's monoid or semiring usable in the operations.

use std::{any::type_name, fmt, marker::PhantomData};

use bytemuck::{bytes_of, pod_read_unaligned};
use warpblas_kernels::list::{FunctionKernels, MonoidKernels, SemiringKernels};
use warpblas_kernels::operators::{Adding, Multiplying, User};

use super::raw::{ErasedFunction, ErasedMonoid, ErasedSemiring};
use super::traits::sealed::{LowerBinary, LowerMonoid, LowerSemiring};
use super::{
    Binary, Monoid, RawFunction, RawMonoid, RawSemiring, Semiring, UserMonoid, UserSemiring,
};
use crate::storage::Element;

/// Makes a [`UserMonoid`] a [`Monoid`].
///
/// ```
/// use warpblas::algebra::{CustomMonoid, UserMonoid};
/// use warpblas::{Engine, Matrix};
///
/// struct Gcd;
/// impl UserMonoid for Gcd {
///     type Value = u32;
///     const IDENTITY: u32 = 0;
///     fn add(a: u32, b: u32) -> u32 {
///         if b == 0 { a } else { Self::add(b, a % b) }
///     }
/// }
///
/// let matrix = Matrix::from_dense(1, 3, vec![12, 18, 30])?;
/// assert_eq!(Engine::auto()?.reduce(&matrix, CustomMonoid::<Gcd>::new())?, 6);
/// # Ok::<(), warpblas::Error>(())
/// ```
pub struct CustomMonoid<M> {
    ptx: Option<&'static str>,
    user: PhantomData<fn() -> M>,
}

/// Makes a [`UserSemiring`] a [`Semiring`].
///
/// ```
/// use warpblas::algebra::{CustomSemiring, UserMonoid, UserSemiring};
/// use warpblas::{Engine, Matrix};
///
/// struct Chebyshev;
/// impl UserMonoid for Chebyshev {
///     type Value = u32;
///     const IDENTITY: u32 = 0;
///     fn add(a: u32, b: u32) -> u32 {
///         a.max(b)
///     }
/// }
/// impl UserSemiring for Chebyshev {
///     type A = i32;
///     type B = i32;
///     type Monoid = Self;
///     fn multiply(a: i32, b: i32) -> u32 {
///         a.abs_diff(b)
///     }
/// }
///
/// let points = Matrix::from_dense(2, 2, vec![0, 0, 3, -4])?;
/// let (pairs, distance) = (Matrix::iso_full(2, 2, true)?, CustomSemiring::<Chebyshev>::new());
/// let apart = Engine::auto()?.mxm(pairs.structure(), &points, points.transposed(), distance)?;
/// assert_eq!(apart.get(0, 1), Some(4));
/// # Ok::<(), warpblas::Error>(())
/// ```
pub struct CustomSemiring<S> {
    ptx: Option<&'static str>,
    user: PhantomData<fn() -> S>,
}

// Deriving these traits would demand them of the user's type too.
macro_rules! wrapper {
    ($name:ident: $bound:ident) => {
        impl<U: $bound> $name<U> {
            /// Without PTX, so it does not run on a GPU.
            pub const fn new() -> Self {
                Self { ptx: None, user: PhantomData }
            }

            /// Adds the PTX that lets it run on a GPU.
            ///
            /// # Safety
            /// `ptx` must be what `warpblas-ptx-builder` built from this version's kernels for this
            /// very type. The GPU runs it unchecked, so the operator must compute from its arguments
            /// alone. It must not read or write device memory, shared memory or a mutable static, as
            /// the safe functions of `warpblas-simt` would let it, nor wait at a barrier, shuffle or
            /// vote.
            pub const unsafe fn with_ptx(self, ptx: &'static str) -> Self {
                Self { ptx: Some(ptx), ..self }
            }
        }

        impl<U: $bound> Default for $name<U> {
            fn default() -> Self {
                Self::new()
            }
        }

        impl<U> Clone for $name<U> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<U> Copy for $name<U> {}

        impl<U> fmt::Debug for $name<U> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str(type_name::<Self>())
            }
        }
    };
}
wrapper!(CustomMonoid: UserMonoid);
wrapper!(CustomSemiring: UserSemiring);

type Term<S> = <<S as UserSemiring>::Monoid as UserMonoid>::Value;

fn erase<M: UserMonoid>(ptx: Option<&'static str>) -> ErasedMonoid {
    let identity = || bytes_of(&M::IDENTITY).to_vec();
    let (element, kernels) = (Element::of::<M::Value>(), MonoidKernels::of::<User<M>>);
    ErasedMonoid { element, identity, fold: fold::<M>, kernels, ptx }
}

fn each<T: bytemuck::Pod>(bytes: &[u8]) -> impl Iterator<Item = T> {
    bytes.chunks_exact(size_of::<T>()).map(pod_read_unaligned)
}

fn fold<M: UserMonoid>(sum: &mut [u8], terms: &[u8]) -> bool {
    let total = each(terms).fold(pod_read_unaligned(sum), M::add);
    sum.copy_from_slice(bytes_of(&total));
    M::is_terminal(total)
}

fn add<M: UserMonoid>(a: &[u8], b: &[u8], sums: &mut [u8]) {
    for ((a, b), sum) in each(a).zip(each(b)).zip(sums.chunks_exact_mut(size_of::<M::Value>())) {
        sum.copy_from_slice(bytes_of(&M::add(a, b)));
    }
}

fn multiply<S: UserSemiring>(a: &[u8], b: &[u8], terms: &mut [u8]) {
    for ((a, b), term) in each(a).zip(each(b)).zip(terms.chunks_exact_mut(size_of::<Term<S>>())) {
        term.copy_from_slice(bytes_of(&S::multiply(a, b)));
    }
}

impl<M: UserMonoid> LowerMonoid<M::Value> for CustomMonoid<M> {
    fn lower(&self) -> RawMonoid {
        RawMonoid::User(erase::<M>(self.ptx))
    }
}

impl<M: UserMonoid> Monoid<M::Value> for CustomMonoid<M> {}

impl<S: UserSemiring> LowerSemiring<S::A, S::B> for CustomSemiring<S> {
    fn lower(&self) -> RawSemiring {
        let monoid = erase::<S::Monoid>(self.ptx);
        let kernels = SemiringKernels::of::<User<S>>;
        RawSemiring::User(ErasedSemiring {
            monoid,
            multiply: multiply::<S>,
            operands: [Element::of::<S::A>(), Element::of::<S::B>()],
            kernels,
            ptx: self.ptx,
        })
    }
}

impl<S: UserSemiring> Semiring<S::A, S::B> for CustomSemiring<S> {
    type Output = Term<S>;
}

impl<M: UserMonoid> LowerBinary<M::Value, M::Value> for CustomMonoid<M> {
    fn lower(&self) -> RawFunction {
        let (output, kernels) = (Element::of::<M::Value>(), FunctionKernels::of::<Adding<M>>);
        RawFunction::User(ErasedFunction {
            operands: [output; 2],
            output,
            each: add::<M>,
            kernels,
            ptx: self.ptx,
        })
    }
}

impl<M: UserMonoid> Binary<M::Value, M::Value> for CustomMonoid<M> {
    type Output = M::Value;
}

impl<S: UserSemiring> LowerBinary<S::A, S::B> for CustomSemiring<S> {
    fn lower(&self) -> RawFunction {
        RawFunction::User(ErasedFunction {
            operands: [Element::of::<S::A>(), Element::of::<S::B>()],
            output: Element::of::<Term<S>>(),
            each: multiply::<S>,
            kernels: FunctionKernels::of::<Multiplying<S>>,
            ptx: self.ptx,
        })
    }
}

impl<S: UserSemiring> Binary<S::A, S::B> for CustomSemiring<S> {
    type Output = Term<S>;
}
