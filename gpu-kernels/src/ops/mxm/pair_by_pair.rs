//! Has the whole warp work on its lanes' pairs of rows, one pair after another.

use warpblas_simt::warp::{FULL_MASK, warp_vote_ballot};

use super::multiplier::{Anchor, Lanes, Multiplier, Partial};
use crate::collective::sorted::Sorted;
use crate::collective::{from_lane, lane_id};
use crate::operators::Semiring;

/// Gives each lane that is `waiting` the sum for its rows of A and B, of which `share` computes a
/// lane's part. The whole warp calls this, and `share`.
#[inline(always)]
pub(super) fn pair_by_pair<S: Semiring>(
    product: &Multiplier<S>,
    (a, b): (Sorted, Sorted),
    anchor: Anchor,
    waiting: bool,
    share: impl Fn((Sorted, Sorted), Anchor) -> Partial<S>,
) -> Partial<S> {
    let mut mine = product.empty();
    let mut waiting = warp_vote_ballot(FULL_MASK, waiting);
    while waiting != 0 {
        let source = waiting.trailing_zeros();
        waiting &= waiting - 1;
        let a = product.a.run(from_lane(a.start, source), from_lane(a.end, source));
        let b = product.b.run(from_lane(b.start, source), from_lane(b.end, source));
        let share = share((a, b), product.anchor_from(anchor, source));
        product.gather(&mut mine, share, Lanes::WARP, lane_id() == source);
    }
    mine
}
