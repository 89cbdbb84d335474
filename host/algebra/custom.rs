//! Wrappers that make a user's operator usable in the operations.

use std::{any::type_name, fmt, marker::PhantomData};

use bytemuck::{bytes_of, pod_read_unaligned};
use warpblas_kernels::list::{FunctionKernels, MonoidKernels, SemiringKernels};
use warpblas_kernels::operators::{Adding, Multiplying, OfFirst, User};

use super::raw::{ErasedFunction, ErasedMonoid, ErasedSemiring, UserKernels};
use super::traits::sealed::{LowerBinary, LowerMonoid, LowerSemiring};
use super::{
    Binary, Monoid, RawFunction, RawMonoid, RawSemiring, Semiring, UserBinary, UserMonoid,
    UserSemiring, UserUnary,
};
use crate::device::Ptx;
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
/// let pairs = Matrix::iso_full(2, 2, true)?;
/// let distance = CustomSemiring::<Chebyshev>::new();
/// let apart = Engine::auto()?.mxm(pairs.structure(), &points, points.transposed(), distance)?;
/// assert_eq!(apart.get(0, 1), Some(4));
/// # Ok::<(), warpblas::Error>(())
/// ```
pub struct CustomSemiring<S> {
    ptx: Option<&'static str>,
    user: PhantomData<fn() -> S>,
}

/// Makes a [`UserUnary`] a [`Unary`](crate::Unary).
///
/// ```
/// use warpblas::algebra::{CustomUnary, UserUnary};
/// use warpblas::{Engine, Mask, Vector};
///
/// struct Bits;
/// impl UserUnary for Bits {
///     type Input = u64;
///     type Output = u32;
///     fn apply(x: u64) -> u32 {
///         x.count_ones()
///     }
/// }
///
/// let counts = Engine::auto()?.apply(Mask::NONE, &Vector::from_dense(vec![7, 8])?, CustomUnary::<Bits>::new())?;
/// assert_eq!(counts.to_dense(0)?, [3, 1]);
/// # Ok::<(), warpblas::Error>(())
/// ```
pub struct CustomUnary<F> {
    ptx: Option<&'static str>,
    user: PhantomData<fn() -> F>,
}

/// Makes a [`UserBinary`] a [`Binary`].
///
/// ```
/// use warpblas::algebra::{CustomBinary, UserBinary};
/// use warpblas::{Engine, Mask, Vector};
///
/// struct Shifted;
/// impl UserBinary for Shifted {
///     type A = u32;
///     type B = u8;
///     type Output = u32;
///     fn apply(a: u32, b: u8) -> u32 {
///         a.unbounded_shl(b.into())
///     }
/// }
///
/// let (a, b) = (Vector::from_dense(vec![1, 3])?, Vector::from_dense(vec![4, 1])?);
/// let c = Engine::auto()?.ewise_mult(Mask::NONE, &a, &b, CustomBinary::<Shifted>::new())?;
/// assert_eq!(c.to_dense(0)?, [16, 6]);
/// # Ok::<(), warpblas::Error>(())
/// ```
pub struct CustomBinary<F> {
    ptx: Option<&'static str>,
    user: PhantomData<fn() -> F>,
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
            /// very type, and for no other type with the same path. The GPU runs it unchecked, so
            /// the operator must compute from its arguments alone. It must not read or write device
            /// memory, shared memory or a mutable static, as the safe functions of `warpblas-simt`
            /// would let it, nor wait at a barrier, shuffle or vote.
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
wrapper!(CustomUnary: UserUnary);
wrapper!(CustomBinary: UserBinary);

/// The kernels in a module that were exported for `T`.
fn kernels_for<T, K>(table: fn() -> K, ptx: Option<&'static str>) -> Option<UserKernels<K>> {
    Some(UserKernels { table, ptx: ptx.map(|ptx| Ptx::User(ptx, Some(type_name::<T>()))) })
}

type Term<S> = <<S as UserSemiring>::Monoid as UserMonoid>::Value;

fn erase<M: UserMonoid>(ptx: Option<&'static str>) -> RawMonoid {
    RawMonoid::User(ErasedMonoid {
        element: Element::of::<M::Value>(),
        identity: &|| bytes_of(&M::IDENTITY).to_vec(),
        fold: &fold::<M>,
        kernels: kernels_for::<M, _>(MonoidKernels::of::<User<M>>, ptx),
    })
}

fn each<T: bytemuck::Pod>(bytes: &[u8]) -> impl Iterator<Item = T> {
    bytes.chunks_exact(size_of::<T>()).map(pod_read_unaligned)
}

fn fold<M: UserMonoid>(sum: &mut [u8], terms: &[u8]) -> bool {
    let total = each(terms).fold(pod_read_unaligned(sum), M::add);
    sum.copy_from_slice(bytes_of(&total));
    M::is_terminal(total)
}

fn apply<F: UserBinary>(a: &[u8], b: &[u8], results: &mut [u8]) {
    for ((a, b), to) in each(a).zip(each(b)).zip(results.chunks_exact_mut(size_of::<F::Output>())) {
        to.copy_from_slice(bytes_of(&F::apply(a, b)));
    }
}

fn function<F: UserBinary>(ptx: Option<&'static str>) -> RawFunction {
    RawFunction::User(ErasedFunction {
        operands: [Element::of::<F::A>(), Element::of::<F::B>()],
        output: Element::of::<F::Output>(),
        each: &apply::<F>,
        kernels: kernels_for::<F, _>(FunctionKernels::of::<User<F>>, ptx),
    })
}

impl<F: UserUnary> CustomUnary<F> {
    pub(crate) fn lower(&self) -> RawFunction {
        function::<OfFirst<F>>(self.ptx)
    }
}

impl<F: UserBinary> LowerBinary<F::A, F::B> for CustomBinary<F> {
    fn lower(&self) -> RawFunction {
        function::<F>(self.ptx)
    }
}

impl<F: UserBinary> Binary<F::A, F::B> for CustomBinary<F> {
    type Output = F::Output;
}

impl<M: UserMonoid> LowerMonoid<M::Value> for CustomMonoid<M> {
    fn lower(&self) -> RawMonoid {
        erase::<M>(self.ptx)
    }
}

impl<M: UserMonoid> Monoid<M::Value> for CustomMonoid<M> {}

impl<S: UserSemiring> LowerSemiring<S::A, S::B> for CustomSemiring<S> {
    fn lower(&self) -> RawSemiring {
        RawSemiring::User(ErasedSemiring {
            monoid: erase::<S::Monoid>(self.ptx),
            multiply: &apply::<Multiplying<S>>,
            operands: [Element::of::<S::A>(), Element::of::<S::B>()],
            kernels: kernels_for::<S, _>(SemiringKernels::of::<User<S>>, self.ptx),
        })
    }
}

impl<S: UserSemiring> Semiring<S::A, S::B> for CustomSemiring<S> {
    type Output = Term<S>;
}

impl<M: UserMonoid> LowerBinary<M::Value, M::Value> for CustomMonoid<M> {
    fn lower(&self) -> RawFunction {
        function::<Adding<M>>(self.ptx)
    }
}

impl<M: UserMonoid> Binary<M::Value, M::Value> for CustomMonoid<M> {
    type Output = M::Value;
}

impl<S: UserSemiring> LowerBinary<S::A, S::B> for CustomSemiring<S> {
    fn lower(&self) -> RawFunction {
        function::<Multiplying<S>>(self.ptx)
    }
}

impl<S: UserSemiring> Binary<S::A, S::B> for CustomSemiring<S> {
    type Output = Term<S>;
}
