//! Marks the entries that a rule keeps. The CPU back end applies the same [`Rule`].

use core::cmp::Ordering;

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::warp::{FULL_MASK, warp_vote_ballot};

use crate::algebra::{Bits, Type, cast};
use crate::collective::ek_slice::Slice;
use crate::collective::{lane_id, warp_share};
use crate::constants::constant;
use crate::view::{Matrix, View};

/// A comparison, of the value or of the diagonal with a bound.
#[derive(Clone, Copy, Debug, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct Rule {
    /// A value, or the offset of a diagonal as an `i64`.
    pub bound: Bits,
    /// The outcomes that keep an entry, as flags.
    pub outcomes: u64,
}

impl Rule {
    /// The left side is the smaller.
    pub const LESS: u64 = 1;
    /// The sides are equal.
    pub const EQUAL: u64 = 2;
    /// The left side is the larger.
    pub const GREATER: u64 = 4;
    /// A side is NaN.
    pub const UNORDERED: u64 = 8;

    #[inline(always)]
    fn keeps<T: PartialOrd>(self, left: T, right: T) -> bool {
        let outcome = match left.partial_cmp(&right) {
            Some(Ordering::Less) => Self::LESS,
            Some(Ordering::Equal) => Self::EQUAL,
            Some(Ordering::Greater) => Self::GREATER,
            None => Self::UNORDERED,
        };
        self.outcomes & outcome != 0
    }

    /// Compares a place's diagonal with the bound.
    #[inline(always)]
    pub fn keeps_place(self, row: u32, column: u32) -> bool {
        self.keeps(i64::from(column) - i64::from(row), self.bound as i64)
    }

    /// Compares a value with the bound.
    #[inline(always)]
    pub fn keeps_value(self, of: Type, value: Bits) -> bool {
        if of.is_float() {
            let wide = |bits| f64::from_bits(cast(of, Type::F64, bits));
            self.keeps(wide(value), wide(self.bound))
        } else if of.is_signed() {
            self.keeps(of.sign_extend(value), of.sign_extend(self.bound))
        } else {
            self.keeps(value, self.bound)
        }
    }
}

/// The arguments of [`MarkSelected`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct SelectArgs {
    /// Of `FormA`.
    pub matrix: View,
    /// Compares values of `TypeA` if `Mode` is 1, and otherwise places.
    pub rule: Rule,
    /// Gets a bit for each position.
    pub keep: Global<u32>,
    /// The number of positions.
    pub count: u32,
    /// How many of them a warp takes: a multiple of 32.
    pub per_warp: u32,
}

crate::kernel! {
    /// Each step of a warp makes one word of bits.
    MarkSelected = "mark_selected", |args: &SelectArgs| {
        let matrix = Matrix::new(args.matrix, constant!(FormA));
        let mut slice = Slice::new(matrix, warp_share(args.count, args.per_warp));
        while let Some(place) = slice.step() {
            let of = Type::from_code(constant!(TypeA));
            let position = place.position as usize;
            let wanted = if constant!(Mode) != 0 {
                args.rule.keeps_value(of, matrix.value(of, position))
            } else {
                args.rule.keeps_place(matrix.row_in(place.slot), place.column)
            };
            let bits = warp_vote_ballot(FULL_MASK, place.live & wanted & matrix.holds(position));
            if lane_id() == 0 {
                args.keep.store(position / 32, bits);
            }
        }
    }
}
