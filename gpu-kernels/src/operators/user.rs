//! Users' operators, monomorphised into the kernels.

use core::marker::PhantomData;

use bytemuck::Pod;
use warpblas_simt::Global;
use warpblas_simt::shared::Shared;
use warpblas_simt::warp::{FULL_MASK, warp_shuffle_idx, warp_shuffle_xor};

use super::{Codec, Element, Function, Monoid, Semiring, Sum};
use crate::algebra::{UserBinary, UserMonoid, UserSemiring, UserUnary};

/// Stands for a value type, a monoid, a semiring or a function of the user's.
pub struct User<T>(PhantomData<T>);

impl<T> Clone for User<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for User<T> {}

impl<T: Pod> Codec for User<T> {
    type Value = T;

    #[inline(always)]
    fn size(self) -> usize {
        size_of::<T>()
    }

    #[inline(always)]
    fn read(self, array: Global<u8>, at: usize) -> T {
        array.cast().read(at)
    }

    #[inline(always)]
    fn read_quad(self, array: Global<u8>, quad: usize) -> [T; 4] {
        array.cast().read_quad(quad)
    }

    #[inline(always)]
    fn read_quad_once(self, array: Global<u8>, quad: usize) -> [T; 4] {
        array.cast().read_quad_once(quad)
    }

    #[inline(always)]
    fn store(self, array: Global<u8>, at: usize, value: T) {
        array.cast().store(at, value);
    }

    #[inline(always)]
    fn store_quad(self, array: Global<u8>, quad: usize, values: [T; 4]) {
        array.cast().store_quad(quad, values);
    }

    #[inline(always)]
    fn load(self, array: Global<u8>, at: usize) -> T {
        array.cast().load(at)
    }

    #[inline(always)]
    fn load_shared(self, array: Shared<u8>, at: u32) -> T {
        array.cast().load(at)
    }

    #[inline(always)]
    fn store_shared(self, array: Shared<u8>, at: u32, value: T) {
        array.cast().store(at, value);
    }

    #[inline(always)]
    fn of_lane(self, value: T, source: u32) -> T {
        warp_shuffle_idx(FULL_MASK, value, source % 32)
    }

    #[inline(always)]
    fn exchange(self, value: T, flip: u32) -> T {
        warp_shuffle_xor(FULL_MASK, value, flip)
    }
}

impl<M: UserMonoid> Monoid for User<M> {
    type Codec = User<M::Value>;

    #[inline(always)]
    fn current() -> Self {
        Self(PhantomData)
    }

    #[inline(always)]
    fn codec(self) -> Self::Codec {
        User(PhantomData)
    }

    #[inline(always)]
    fn neutral(self) -> M::Value {
        M::IDENTITY
    }

    #[inline(always)]
    fn add(self, a: M::Value, b: M::Value) -> M::Value {
        M::add(a, b)
    }

    #[inline(always)]
    fn can_stop(self) -> bool {
        true
    }

    #[inline(always)]
    fn is_terminal(self, value: M::Value) -> bool {
        M::is_terminal(value)
    }

    #[inline(always)]
    fn of_ones(self, _count: u32) -> M::Value {
        unreachable!("a user's semiring never only counts")
    }

    #[inline(always)]
    fn commit(self, _total: Global<u64>, _value: M::Value) {
        unreachable!("a user's monoid has no atomic")
    }
}

impl<S: UserSemiring> Semiring for User<S> {
    type A = User<S::A>;
    type B = User<S::B>;
    type Monoid = User<S::Monoid>;

    #[inline(always)]
    fn current() -> Self {
        Self(PhantomData)
    }

    #[inline(always)]
    fn a(self) -> Option<Self::A> {
        Some(User(PhantomData))
    }

    #[inline(always)]
    fn b(self) -> Option<Self::B> {
        Some(User(PhantomData))
    }

    #[inline(always)]
    fn multiply(self, a: S::A, b: S::B, _position: [u32; 3]) -> Sum<Self::Monoid> {
        S::multiply(a, b)
    }
}

impl<F: UserBinary> Function for User<F> {
    #[inline(always)]
    fn apply(to: Element, a: Element, b: Element, _place: [u32; 3]) {
        to.0.cast().store(to.1, F::apply(a.0.cast().read(a.1), b.0.cast().read(b.1)));
    }
}

/// A user's monoid, as a function of two values.
pub struct Adding<M>(PhantomData<M>);

impl<M: UserMonoid> UserBinary for Adding<M> {
    type A = M::Value;
    type B = M::Value;
    type Output = M::Value;

    #[inline(always)]
    fn apply(a: M::Value, b: M::Value) -> M::Value {
        M::add(a, b)
    }
}

/// The multiply of a user's semiring, as a function of two values.
pub struct Multiplying<S>(PhantomData<S>);

impl<S: UserSemiring> UserBinary for Multiplying<S> {
    type A = S::A;
    type B = S::B;
    type Output = <S::Monoid as UserMonoid>::Value;

    #[inline(always)]
    fn apply(a: S::A, b: S::B) -> Self::Output {
        S::multiply(a, b)
    }
}

/// A user's function of one value, which is given that twice.
pub struct OfFirst<F>(PhantomData<F>);

impl<F: UserUnary> UserBinary for OfFirst<F> {
    type A = F::Input;
    type B = F::Input;
    type Output = F::Output;

    #[inline(always)]
    fn apply(a: F::Input, _: F::Input) -> F::Output {
        F::apply(a)
    }
}
