//! Values, monoids and semirings as kernels see them.
//!
//! Each trait has two implementations: one that reads the specialisation constants and so stands
//! for every built-in operator, and one that is monomorphised for an operator of the user's.

mod atomic;
mod builtin;
mod user;

use bytemuck::Pod;
use warpblas_simt::Global;
use warpblas_simt::shared::Shared;

pub use atomic::Atomic;
pub use user::{Adding, Multiplying, OfFirst, User};

/// Moves values between an untyped array and registers.
pub trait Codec: Copy {
    /// A value in registers.
    type Value: Pod;

    /// The bytes that a value takes in an array.
    fn size(self) -> usize;
    /// Whether a value that was read from a bitmap may be that of a gap, whose bytes are zeros.
    #[inline(always)]
    fn may_be_gap(self, _value: Self::Value) -> bool {
        true
    }
    /// Reads element `at`.
    fn read(self, array: Global<u8>, at: usize) -> Self::Value;
    /// Reads elements `4 * quad` to `4 * quad + 3` with the widest loads.
    fn read_quad(self, array: Global<u8>, quad: usize) -> [Self::Value; 4];
    /// [`Self::read_quad`] for streamed data, which the caches evict first.
    fn read_quad_once(self, array: Global<u8>, quad: usize) -> [Self::Value; 4];
    /// Writes element `at`.
    fn store(self, array: Global<u8>, at: usize, value: Self::Value);
    /// Writes the elements that [`Self::read_quad`] reads.
    fn store_quad(self, array: Global<u8>, quad: usize, values: [Self::Value; 4]);

    /// Reads element `at` of an array that this launch may write.
    fn load(self, array: Global<u8>, at: usize) -> Self::Value;

    /// Reads element `at` in shared memory.
    fn load_shared(self, array: Shared<u8>, at: u32) -> Self::Value;

    /// Writes element `at` in shared memory.
    fn store_shared(self, array: Shared<u8>, at: u32, value: Self::Value);

    /// The value of lane `source`, which is under 32. The whole warp calls this.
    fn of_lane(self, value: Self::Value, source: u32) -> Self::Value;

    /// The value of the lane whose number differs by `flip`. The whole warp calls this.
    fn exchange(self, value: Self::Value, flip: u32) -> Self::Value;
}

/// What a [`Monoid`] holds in registers.
pub type Sum<M> = <<M as Monoid>::Codec as Codec>::Value;

/// A monoid.
pub trait Monoid: Copy + 'static {
    /// Moves its values.
    type Codec: Codec;

    /// The monoid of this launch.
    fn current() -> Self;
    /// Moves its values.
    fn codec(self) -> Self::Codec;
    /// Reads the terms of a reduction, which may be stored in a narrower type than its sums.
    #[inline(always)]
    fn stored_codec(self) -> Self::Codec {
        self.codec()
    }
    /// The term for a value that [`Self::stored_codec`] has read.
    #[inline(always)]
    fn term(self, stored: Sum<Self>) -> Sum<Self> {
        stored
    }
    /// The value that a fold starts from.
    fn neutral(self) -> Sum<Self>;
    /// Combines two values.
    fn add(self, a: Sum<Self>, b: Sum<Self>) -> Sum<Self>;
    /// Whether any value may be terminal.
    fn can_stop(self) -> bool;
    /// Whether a fold of one term or more may stop at `value`.
    fn is_terminal(self, value: Sum<Self>) -> bool;
    /// The fold of `count` ones. Used only if [`Semiring::only_counts`].
    fn of_ones(self, count: u32) -> Sum<Self>;
    /// Adds `value` to a total that started at zero. Used only if the monoid has an [`Atomic`].
    fn commit(self, total: Global<u64>, value: Sum<Self>);
}

/// A semiring: makes the terms that its [`Monoid`] combines.
pub trait Semiring: Copy + 'static {
    /// Moves A's values.
    type A: Codec;
    /// Moves B's values.
    type B: Codec;
    /// The monoid.
    type Monoid: Monoid;

    /// The semiring of this launch.
    fn current() -> Self;
    /// Moves A's values, if the terms depend on them.
    fn a(self) -> Option<Self::A>;
    /// Moves B's values, if the terms depend on them.
    fn b(self) -> Option<Self::B>;
    /// Whether every term is one, so that counting the matches is enough.
    #[inline(always)]
    fn only_counts(self) -> bool {
        false
    }
    /// Whether the terms depend on `i` or `j`.
    #[inline(always)]
    fn is_positional(self) -> bool {
        false
    }
    /// The term for `A(i,k)` and `B(k,j)`, given `[i, k, j]`.
    fn multiply(
        self,
        a: <Self::A as Codec>::Value,
        b: <Self::B as Codec>::Value,
        position: [u32; 3],
    ) -> Sum<Self::Monoid>;
}

/// What an element-wise operation computes where it has two entries.
pub trait Function: 'static {
    /// Stores at `to` the result for two values, each given by its array and its index. `place` is the
    /// result's row, column and position.
    fn apply(to: Element, a: Element, b: Element, place: [u32; 3]);
}

/// An untyped array, and an index into it.
pub type Element = (Global<u8>, usize);
