//! Semirings made of a built-in monoid and a built-in multiply.

use std::marker::PhantomData;

use warpblas_kernels::algebra::BuiltinSemiring;

use super::operators::*;
use super::traits::sealed::{LowerSemiring, MonoidCode};
use super::{Monoid, Multiply, RawSemiring, Scalar, Semiring, bf16, f16};

/// The semiring of monoid `M` and multiply `X`, on operands of one type. An operand that the multiply
/// does not read may also be `bool`, as a graph's matrix often is.
///
/// ```
/// use warpblas::algebra::{Max, Minus, Pairing};
/// use warpblas::{Engine, Matrix};
///
/// let a = Matrix::from_dense(2, 2, vec![1, 9, 4, 2])?;
/// let lead = Engine::auto()?.mxm(a.structure(), &a, a.transposed(), Pairing::new(Max, Minus))?;
/// assert_eq!((lead.get(0, 1), lead.get(1, 0)), (Some(7), Some(3)));
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pairing<M, X>(M, X);

/// A [`Pairing`] that first casts both operands, of any built-in types, to `D`.
///
/// ```
/// use warpblas::{Engine, Matrix, algebra::PlusTimes};
///
/// let (a, b) = (Matrix::iso_full(1, 1, 200_u8)?, Matrix::iso_full(1, 1, 1.5_f32)?);
/// let c = Engine::auto()?.mxm(a.structure(), &a, &b, PlusTimes.of::<f64>())?;
/// assert_eq!(c.get(0, 0), Some(300.0));
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CastPairing<M, X, D>(PhantomData<(M, X, D)>);

impl<M: Copy, X: Copy> Pairing<M, X> {
    /// Pairs a monoid with a multiply.
    pub const fn new(monoid: M, multiply: X) -> Self {
        Self(monoid, multiply)
    }

    /// Casts both operands to `D`, as Rust's `as` does; to `bool`, any nonzero value is true.
    pub const fn of<D: Scalar>(self) -> CastPairing<M, X, D> {
        CastPairing(PhantomData)
    }
}

fn lower<M: MonoidCode, X: Multiply<D>, D: Scalar, A: Scalar, B: Scalar>() -> RawSemiring {
    RawSemiring::Builtin(BuiltinSemiring {
        monoid: M::MONOID,
        multiply: X::MULTIPLY,
        domain: D::SCALAR,
        a: A::SCALAR,
        b: B::SCALAR,
    })
}

impl<M: MonoidCode, X: Multiply<T>, T: Scalar> LowerSemiring<T, T> for Pairing<M, X> {
    fn lower(&self) -> RawSemiring {
        lower::<M, X, T, T, T>()
    }
}

impl<M, X: Multiply<T>, T: Scalar> Semiring<T, T> for Pairing<M, X>
where
    M: MonoidCode + Monoid<X::Sum<M>>,
{
    type Output = X::Sum<M>;
}

impl<M: MonoidCode, X: Multiply<D>, D: Scalar, A: Scalar, B: Scalar> LowerSemiring<A, B>
    for CastPairing<M, X, D>
{
    fn lower(&self) -> RawSemiring {
        lower::<M, X, D, A, B>()
    }
}

impl<M, X: Multiply<D>, D: Scalar, A: Scalar, B: Scalar> Semiring<A, B> for CastPairing<M, X, D>
where
    M: MonoidCode + Monoid<X::Sum<M>>,
{
    type Output = X::Sum<M>;
}

/// Lets a pairing take `$a` and `$b`, which differ, and work in `$domain`.
macro_rules! beside_bool {
    (Bool bool Logical, $($variant:ident $rust:ident $kind:ident,)*) => {$(
        beside_bool!(@ [M] M, Second: bool, $rust => $rust, $rust);
        beside_bool!(@ [M] M, First: $rust, bool => $rust, $rust);
        beside_bool!(@ [] Any, Pair: bool, $rust => bool, bool);
        beside_bool!(@ [] Any, Pair: $rust, bool => bool, bool);
        beside_bool!(@ [M] M, SecondI: bool, $rust => bool, i64);
        beside_bool!(@ [M] M, SecondI: $rust, bool => bool, i64);
    )*};
    (@ [$($generic:ident)?] $monoid:ty, $multiply:ty: $a:ty, $b:ty => $domain:ty, $output:ty) => {
        impl<$($generic: MonoidCode)?> LowerSemiring<$a, $b> for Pairing<$monoid, $multiply> {
            fn lower(&self) -> RawSemiring {
                lower::<$monoid, $multiply, $domain, $a, $b>()
            }
        }

        #[doc(hidden)]
        impl<$($generic: MonoidCode + Monoid<$output>)?> Semiring<$a, $b> for Pairing<$monoid, $multiply> {
            type Output = $output;
        }
    };
}

warpblas_kernels::type_table!([beside_bool]);

macro_rules! well_known {
    ($($(#[$doc:meta])* $name:ident = $monoid:ident $multiply:ident;)*) => {$(
        $(#[$doc])*
        #[allow(non_upper_case_globals, reason = "it is used as the operators' unit structs are")]
        pub const $name: Pairing<$monoid, $multiply> = Pairing::new($monoid, $multiply);
    )*};
}

well_known! {
    /// Ordinary arithmetic.
    PlusTimes = Plus Times;
    /// Counts the terms: common neighbours, triangles.
    PlusPair = Plus Pair;
    /// Sums A's values where B has an entry.
    PlusFirst = Plus First;
    /// Sums B's values where A has an entry.
    PlusSecond = Plus Second;
    /// The least of A's values where B has an entry.
    MinFirst = Min First;
    /// The least of B's values where A has an entry, such as a component's label.
    MinSecond = Min Second;
    /// The greatest of A's values where B has an entry.
    MaxFirst = Max First;
    /// The greatest of B's values where A has an entry.
    MaxSecond = Max Second;
    /// One of A's values where B has an entry.
    AnyFirst = Any First;
    /// One of B's values where A has an entry.
    AnySecond = Any Second;
    /// Sums the lesser of each pair.
    PlusMin = Plus Min;
    /// Sums the sum of each pair.
    PlusPlus = Plus Plus;
    /// The least product.
    MinTimes = Min Times;
    /// Shortest paths.
    MinPlus = Min Plus;
    /// Longest paths.
    MaxPlus = Max Plus;
    /// Most probable paths.
    MaxTimes = Max Times;
    /// Paths whose heaviest edge is lightest.
    MinMax = Min Max;
    /// Widest paths.
    MaxMin = Max Min;
    /// Reachability, on `bool`.
    LorLand = Lor Land;
    /// 1 wherever there is a term. It stops at the first.
    AnyPair = Any Pair;
    /// Some `k` that joins `i` to `j`, such as a parent in a search tree.
    AnySecondI = Any SecondI;
    /// The least `k` that joins `i` to `j`.
    MinSecondI = Min SecondI;
}
