//! Users' operators, monomorphised into the kernels.

use core::marker::PhantomData;

use bytemuck::Pod;
use warpblas_simt::Global;
use warpblas_simt::shared::Shared;
use warpblas_simt::warp::{FULL_MASK, warp_shuffle_idx, warp_shuffle_xor};

use super::{Codec, Element, Function, Monoid, Semiring, Sum};
use crate::algebra::{UserMonoid, UserSemiring};

/// Stands for a value type, a monoid or a semiring of the user's.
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

/// A user's monoid, as a function of two values.
pub struct Adding<M>(PhantomData<M>);

impl<M: UserMonoid> Function for Adding<M> {
    const COMBINE: &str = "add_combine";
    const INTERLEAVE: &str = "add_interleave";

    #[inline(always)]
    fn apply(to: Element, a: Element, b: Element, _place: [u32; 3]) {
        to.0.cast().store(to.1, M::add(a.0.cast().read(a.1), b.0.cast().read(b.1)));
    }
}

/// The multiply of a user's semiring, as a function of two values.
pub struct Multiplying<S>(PhantomData<S>);

impl<S: UserSemiring> Function for Multiplying<S> {
    const COMBINE: &str = "multiply_combine";
    const INTERLEAVE: &str = "multiply_interleave";

    #[inline(always)]
    fn apply(to: Element, a: Element, b: Element, _place: [u32; 3]) {
        to.0.cast().store(to.1, S::multiply(a.0.cast().read(a.1), b.0.cast().read(b.1)));
    }
}
