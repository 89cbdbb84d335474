//! Users' structs of any size, with a semiring. It has no PTX, so no GPU runs it.
//!
//! A struct holds the multiples `x, 2x, 3x, …` of an integer, and is added and subtracted field by
//! field. So the oracle's `plus_minus` judges it, and a byte that goes astray breaks the series.

use std::array::from_fn;
use std::marker::PhantomData;
use std::num::Wrapping;
use std::ops::{Add, Sub};

use bytemuck::{Pod, Zeroable};
use warpblas::algebra::{UserMonoid, UserSemiring, UserValue};

use crate::native::Native;
use crate::oracle::{Type, Value};

pub trait Field: Native + Pod {
    const ZERO: Self;
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Series<T, const N: usize>([T; N]);

impl<T: Field, const N: usize> UserValue for Series<T, N> {}

impl<T: Field, const N: usize> Native for Series<T, N> {
    const OF: Type = T::OF;

    fn from_value(value: Value) -> Self {
        Self(from_fn(|n| T::from_value(T::OF.of_whole(value.whole() * (n as i128 + 1)))))
    }

    fn to_value(self) -> Value {
        let value = self.0[0].to_value();
        assert_eq!(self.0.map(T::to_value), Self::from_value(value).0.map(T::to_value));
        value
    }
}

pub struct PlusMinus<T, const N: usize>(PhantomData<T>);

impl<T: Field, const N: usize> UserMonoid for PlusMinus<T, N>
where
    Wrapping<T>: Add<Output = Wrapping<T>>,
{
    type Value = Series<T, N>;
    const IDENTITY: Self::Value = Series([T::ZERO; N]);

    fn add(a: Self::Value, b: Self::Value) -> Self::Value {
        Series(from_fn(|n| (Wrapping(a.0[n]) + Wrapping(b.0[n])).0))
    }
}

impl<T: Field, const N: usize> UserSemiring for PlusMinus<T, N>
where
    Wrapping<T>: Add<Output = Wrapping<T>> + Sub<Output = Wrapping<T>>,
{
    type A = Series<T, N>;
    /// A scalar, so that the operands differ in size.
    type B = T;
    type Monoid = Self;

    fn multiply(a: Self::A, b: T) -> Self::A {
        let mut multiple = Wrapping(T::ZERO);
        Series(a.0.map(|field| {
            multiple = multiple + Wrapping(b);
            (Wrapping(field) - multiple).0
        }))
    }
}

macro_rules! fields {
    ($($rust:ty),*) => {$(impl Field for $rust { const ZERO: Self = 0; })*};
}
fields!(u8, u32, u64);
