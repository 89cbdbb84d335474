//! Streams one row of each pair past the other, which a [`Lookup`] stands for.
//!
//! Each lane brings one run of columns. The whole warp takes the long runs in turn; then each group
//! of lanes takes the short runs of its own lanes. A lane loads four columns at once. Who adds which
//! term depends on the run alone, so a float sum does not change with the order of the entries.

use bytemuck::Zeroable;
use warpblas_simt::warp::{FULL_MASK, warp_vote_any, warp_vote_ballot};

use super::multiplier::{Anchor, Factors, Lanes, Multiplier, Partial};
use crate::collective::sorted::Sorted;
use crate::collective::{bits_below, from_lane, lane_id};
use crate::constants::constant;
use crate::operators::{Monoid, Semiring};

/// Which of four columns the other row has, a bit for each, and at which positions.
pub(super) struct Matches {
    pub found: u32,
    pub positions: [usize; 4],
}

/// The row that is not streamed.
pub(super) trait Lookup: Copy {
    /// Whether it is B's, so that A's is streamed.
    fn is_b(self) -> bool;

    /// The row that lane `source` holds. The whole warp calls this.
    fn of_lane(self, source: u32) -> Self;

    /// Looks up the columns whose bits are set in `live`. The others are valid columns too.
    fn find(self, columns: [u32; 4], live: u32) -> Matches;
}

/// How some lanes take a run past the row that is not streamed.
pub(super) trait Walk: Copy {
    /// The lanes that share a short run.
    fn group() -> Lanes;

    /// As [`Lookup::of_lane`].
    fn of_lane(self, source: u32) -> Self;

    /// This lane's share of one run.
    fn walk<S: Semiring>(
        self,
        product: &Multiplier<S>,
        run: Sorted,
        anchor: Anchor,
        lanes: Lanes,
    ) -> Partial<S>;
}

impl<L: Lookup> Walk for L {
    #[inline(always)]
    fn group() -> Lanes {
        Lanes { width: constant!(Group) }
    }

    #[inline(always)]
    fn of_lane(self, source: u32) -> Self {
        Lookup::of_lane(self, source)
    }

    #[inline(always)]
    fn walk<S: Semiring>(
        self,
        product: &Multiplier<S>,
        mut run: Sorted,
        anchor: Anchor,
        lanes: Lanes,
    ) -> Partial<S> {
        run.array = if self.is_b() { product.a.view.indices } else { product.b.view.indices };
        walk_by_quads(product, run, self, anchor, lanes)
    }
}

/// Gives each lane the sum for its own run: positions `run.start..run.end` of the streamed operand.
/// The whole warp calls this.
#[inline(always)]
pub(super) fn stream<S: Semiring, L: Walk>(
    product: &Multiplier<S>,
    run: Sorted,
    other: L,
    anchor: Anchor,
    long: u32,
) -> Partial<S> {
    let group = L::group();
    let mut mine = product.empty();
    let mut long_runs = warp_vote_ballot(FULL_MASK, run.len() > long);
    let short_runs = warp_vote_ballot(FULL_MASK, !run.is_empty()) & !long_runs;
    while long_runs != 0 {
        let source = long_runs.trailing_zeros();
        long_runs &= long_runs - 1;
        take_turn(product, &mut mine, Job { run, other, anchor }, source, Lanes::WARP, true);
    }
    let is_short = short_runs >> lane_id() & 1 != 0;
    let run = if is_short { run } else { run.emptied() };
    let first_lanes = warp_vote_ballot(FULL_MASK, group.rank() == 0);
    for turn in 0..group.width {
        if short_runs >> turn & first_lanes != 0 {
            let source = group.first() + turn;
            take_turn(product, &mut mine, Job { run, other, anchor }, source, group, is_short);
        }
    }
    mine
}

/// A bit for each of `count` positions, from one before the run's end, that lies in the run.
#[inline(always)]
pub(super) fn live_columns(run: Sorted, position: u32, count: u32) -> u32 {
    bits_below((run.end - position).min(count)) & !bits_below(run.start.saturating_sub(position))
}

/// What a lane brings: its run, the row to look that up in, and where the two lie.
struct Job<L> {
    run: Sorted,
    other: L,
    anchor: Anchor,
}

/// Each group of `lanes` computes the sum for the run of its lane `source`, which takes it if
/// it is `waiting` for one.
#[inline(always)]
fn take_turn<S: Semiring, L: Walk>(
    product: &Multiplier<S>,
    mine: &mut Partial<S>,
    Job { mut run, mut other, mut anchor }: Job<L>,
    source: u32,
    lanes: Lanes,
    waiting: bool,
) {
    if lanes.width > 1 {
        run.start = from_lane(run.start, source);
        run.end = from_lane(run.end, source);
        other = other.of_lane(source);
        anchor = product.anchor_from(anchor, source);
    }
    let share = other.walk(product, run, anchor, lanes);
    product.gather(mine, share, lanes, waiting && lane_id() == source);
}

#[inline(always)]
fn walk_by_quads<S: Semiring, L: Lookup>(
    product: &Multiplier<S>,
    run: Sorted,
    other: L,
    anchor: Anchor,
    lanes: Lanes,
) -> Partial<S> {
    let mut sum = product.empty();
    let mut position = (run.start & !3) + 4 * lanes.rank();
    let mut columns = run.quad_at(position);
    // Where the group may stop early, its lanes stay in the loop together to vote.
    let can_stop = product.monoid.can_stop();
    while position < run.end + if can_stop { 4 * lanes.rank() } else { 0 } {
        let next = run.quad_at(position + 4 * lanes.width);
        if !can_stop || position < run.end {
            let live = live_columns(run, position, 4);
            add_quad(product, &mut sum, other, position, columns, live, anchor);
        }
        if can_stop && warp_vote_any(lanes.mask(), product.is_terminal(sum)) {
            break;
        }
        position += 4 * lanes.width;
        columns = next;
    }
    sum
}

/// Adds the terms of the `live` columns among four, which start at `position`.
#[inline(always)]
pub(super) fn add_quad<S: Semiring, L: Lookup>(
    product: &Multiplier<S>,
    sum: &mut Partial<S>,
    other: L,
    position: u32,
    columns: [u32; 4],
    live: u32,
    anchor: Anchor,
) {
    let Matches { found, positions } = other.find(columns, live);
    sum.terms += found.count_ones();
    if found == 0 || (product.semiring.only_counts() && !product.needs_positions()) {
        return;
    }
    // All loads go out before the first value is used.
    let mut factors: [Factors<S>; 4] = [(Zeroable::zeroed(), Zeroable::zeroed()); 4];
    crate::unroll!(index in 4 => if found >> index & 1 != 0 {
        let here = position as usize + index;
        let there = positions[index];
        let (in_a, in_b) = if other.is_b() { (here, there) } else { (there, here) };
        factors[index] = product.visit(in_a, in_b);
    });
    crate::unroll!(index in 4 => if found >> index & 1 != 0 {
        product.add_term(&mut sum.value, factors[index], anchor, columns[index]);
    });
}
