//! Combines two matrices, place by place, over the positions of a *frame*: the pattern of one of them,
//! or a dense one. A lane takes a position, finds each operand's entry for it, and acts on what it found.
//!
//! Masks, intersections, maps, broadcasts, and unions with a dense matrix are all this kernel.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::warp::{FULL_MASK, warp_vote_ballot};

use super::axis::Axis;
use super::compact::move_value;
use super::is_given;
use crate::algebra::Type;
use crate::collective::ek_slice::Slice;
use crate::collective::{lane_id, warp_share};
use crate::constants::constant;
use crate::operators::{Element, Function};
use crate::view::{Form, Matrix, View};

/// What becomes of a place. `Mode` holds one in two bits each, for a place that has only A's entry,
/// only B's, and both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// It gets no entry.
    Drop = 0,
    /// It gets A's value, of `ValueSize` bytes.
    TakeA = 1,
    /// It gets B's value, of `ValueSize` bytes.
    TakeB = 2,
    /// It gets the function's result.
    Apply = 3,
}

impl Action {
    /// The `Mode` for the three kinds of place.
    pub fn mode([only_a, only_b, both]: [Self; 3]) -> u32 {
        (only_a as u32) << 2 | (only_b as u32) << 4 | (both as u32) << 6
    }

    /// A bit for each of some places that `Mode` gives this action, from the bits of A's and B's entries.
    #[inline(always)]
    pub(super) fn among(self, a: u32, b: u32) -> u32 {
        let of_kind = |kind: u32, places: u32| {
            if constant!(Mode) >> (2 * kind) & 3 == self as u32 { places } else { 0 }
        };
        of_kind(1, a & !b) | of_kind(2, !a & b) | of_kind(3, a & b)
    }
}

/// How an operand's entry for a place is found, as flags beside its `Form`. With neither, it is
/// looked up at that place.
pub struct Access;

impl Access {
    /// It is at the frame's own position.
    pub const ALIGNED: u32 = 16;
    /// It is looked up at the place that the operand's axes give.
    pub const MAPPED: u32 = 32;
}

/// A matrix, and where to look in it.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct Operand {
    /// The matrix.
    pub view: View,
    /// Its row and its column for a place, if it is `MAPPED`.
    pub axes: [Axis; 2],
}

impl Operand {
    #[inline(always)]
    fn find(&self, form: u32, [row, column, position]: [u32; 3]) -> Option<usize> {
        let matrix = Matrix::new(self.view, form);
        let place = [row, column];
        if matrix.is(Access::ALIGNED) {
            matrix.holds(position as usize).then_some(position as usize)
        } else if matrix.is(Access::MAPPED) {
            matrix.find([self.axes[0].of(place)?, self.axes[1].of(place)?])
        } else {
            matrix.find(place)
        }
    }
}

/// The value at a position of a matrix with this form.
#[inline(always)]
pub(super) fn element(view: &View, form: u32, position: usize) -> Element {
    (view.values, if form & Form::ISO != 0 { 0 } else { position })
}

/// Gives element `to` its value, by the action for the entries that there are. Says whether it is an
/// entry. If the array is null, nothing is stored.
#[inline(always)]
pub(super) fn act<F: Function>(
    to: Element,
    (has_a, a): (bool, Element),
    (has_b, b): (bool, Element),
    place: [u32; 3],
) -> bool {
    let asks_for = |action: Action| {
        let is = |kind: u32| constant!(Mode) >> (2 * kind) & 3 == action as u32;
        (is(1) & has_a & !has_b) | (is(2) & !has_a & has_b) | (is(3) & has_a & has_b)
    };
    let takes_a = asks_for(Action::TakeA);
    let takes_b = asks_for(Action::TakeB);
    let applies = asks_for(Action::Apply);
    if is_given(to.0) && applies {
        F::apply(to, a, b, place);
    } else if is_given(to.0) && (takes_a | takes_b) {
        let from = if takes_a { a } else { b };
        move_value(to.0, to.1, from.0, from.1);
    }
    takes_a | takes_b | applies
}

/// The arguments of [`Combine`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct CombineArgs {
    /// Of `FormMask`. `ALIGNED` there means that nothing needs a position's row or column.
    pub frame: View,
    /// Of `FormA`.
    pub a: Operand,
    /// Of `FormB`. If `MaskByValue` is 1, its values are of `TypeMask`, and a zero is no entry.
    pub b: Operand,
    /// Unless it is null, gets a bit for each position.
    pub keep: Global<u32>,
    /// Unless it is null, gets the value at each position that is kept.
    pub values: Global<u8>,
    /// The number of positions.
    pub count: u32,
    /// How many of them a warp takes: a multiple of 32.
    pub per_warp: u32,
    /// Is added to a row, where a function asks for it.
    pub first_row: u64,
}

crate::kernel! {
    /// Each step of a warp makes one word of bits.
    Combine<F: Function> = "combine", |args: &CombineArgs| {
        let form_a = constant!(FormA);
        let form_b = constant!(FormB);
        let frame = Matrix::new(args.frame, constant!(FormMask));
        let share = warp_share(args.count, args.per_warp);
        let is_blind = frame.is(Access::ALIGNED);
        let mut slice = if is_blind { Slice::blind(frame, share) } else { Slice::new(frame, share) };
        while !slice.is_done() {
            let (row, column, (position, live)) = if is_blind {
                (0, 0, slice.take_position())
            } else {
                let entry = slice.take();
                (frame.row_in(entry.slot), entry.column, (entry.position, entry.live))
            };
            let in_a = args.a.find(form_a, [row, column, position]);
            let mut in_b = args.b.find(form_b, [row, column, position]);
            if let (Some(at), true) = (in_b, constant!(MaskByValue) != 0) {
                let of = Type::from_code(constant!(TypeMask));
                in_b = of.is_nonzero(Matrix::new(args.b.view, form_b).value(of, at)).then_some(at);
            }
            let is_kept = act::<F>(
                (args.values, position as usize),
                (live & in_a.is_some(), element(&args.a.view, form_a, in_a.unwrap_or(0))),
                (live & in_b.is_some(), element(&args.b.view, form_b, in_b.unwrap_or(0))),
                [row + args.first_row as u32, column, position],
            );
            let bits = warp_vote_ballot(FULL_MASK, is_kept);
            if lane_id() == 0 && is_given(args.keep) {
                args.keep.store(position as usize / 32, bits);
            }
        }
    }
}
