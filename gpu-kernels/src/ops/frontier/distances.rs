//! Shortest paths, by near and far vertices. Rounds relax the arcs of those nearer than a bar until
//! none improves. A look over all vertices then raises the bar, by a step that follows the work.
//!
//! The values are [`ordered`] distances. The marks hold the last round that queued each vertex.

use warpblas_simt::thread::index_1d;
use warpblas_simt::warp::{FULL_MASK, warp_vote_ballot};

use super::{FrontierArgs, State, Warp};
use crate::algebra::Type;
use crate::collective::lane_id;

/// The value of a vertex that no path has reached.
pub const UNREACHED: u64 = u64::MAX;

/// A round has too many arcs from this many times the number that it should have.
const TOO_MANY: u64 = 64;

/// Bits that compare as the number does, so that an integer atomic finds the least.
#[inline(always)]
pub fn ordered(distance: f64) -> u64 {
    distance.to_bits() ^ ((distance.to_bits() as i64 >> 63) as u64 | 1 << 63)
}

/// The inverse of [`ordered`].
#[inline(always)]
pub fn distance(ordered: u64) -> f64 {
    f64::from_bits(ordered ^ ((!ordered as i64 >> 63) as u64 | 1 << 63))
}

/// The bar that stands `step` past a distance, and at least just past it.
#[inline(always)]
pub fn bar_past(least: u64, step: f64) -> u64 {
    ordered(distance(least) + step).max(least + 1)
}

#[inline(always)]
fn relax(warp: &mut Warp) -> State {
    let (args, round, mut state) = (warp.args, warp.round, warp.round.state);
    let (values, weights, wanted) =
        (args.values.cast::<u64>(), warp.out(), u64::from(args.threshold));
    if state.number == 0 {
        warp.look_over(
            #[inline(always)]
            |vertex, live| {
                if live {
                    values.store(
                        vertex as usize,
                        if vertex == args.source { ordered(0.0) } else { UNREACHED },
                    );
                    args.marks[0].store(vertex as usize, 0);
                }
                (vertex == args.source, None)
            },
        );
        return State {
            floor: ordered(0.0),
            bar: bar_past(ordered(0.0), args.step),
            step: args.step,
            ..state
        };
    }
    if round.has_run_out() {
        return State { is_done: 1, ..state };
    }
    if round.pieces() == 0 {
        let is_light = state.arcs < wanted * u64::from(state.number - state.raised);
        let (step, floor) =
            (if is_light { 2.0 * state.step } else { state.step }, state.bar.max(round.least()));
        let bar = bar_past(floor, step);
        warp.look_over(
            #[inline(always)]
            |vertex, live| {
                let value = if live { values.read(vertex as usize) } else { UNREACHED };
                ((floor..bar).contains(&value), (value >= floor).then_some(value))
            },
        );
        return State { floor, bar, step, arcs: 0, raised: state.number, ..state };
    }
    // Lowering the bar leaves the further vertices to the next look. An endless step allows no such look.
    if u64::from(round.arcs()) > TOO_MANY * wanted && args.step.is_finite() {
        state.step = (state.step / 2.0).max(args.step / 64.0);
        state.bar = state.bar.min(bar_past(state.floor, state.step));
    }
    warp.follow(
        #[inline(always)]
        |vertex| {
            Some(values.atomic_load(vertex as usize))
                .filter(|&value| value < state.bar)
                .map(distance)
        },
        #[inline(always)]
        |so_far, position, target| {
            let value =
                ordered(so_far + f64::from_bits(weights.value(Type::F64, position as usize)));
            value < values.atomic_load(target as usize)
                && value < values.atomic_min(target as usize, value).min(state.bar)
                && args.marks[0].atomic_max(target as usize, state.number) < state.number
        },
    );
    State { arcs: state.arcs + u64::from(round.arcs()), ..state }
}

crate::kernel! {
    /// One round, on `f64` weights. With a negative one, the step must be infinite. The threshold is the
    /// number of arcs that a round should have.
    DistanceRound = "distance_round", |args: &FrontierArgs| {
        Warp::run(args, #[inline(always)] |warp| relax(warp));
    }
}

crate::kernel! {
    /// A thread for each vertex turns the values into those of a bitmap, whose words are the second marks.
    FinishDistances = "distance_finish", |args: &FrontierArgs| {
        let (values, live) = (args.values.cast::<u64>(), index_1d() < args.out.columns as usize);
        let value = if live { values.load(index_1d()) } else { UNREACHED };
        let bits = warp_vote_ballot(FULL_MASK, value != UNREACHED);
        if live {
            values.store(index_1d(), if value == UNREACHED { 0 } else { distance(value).to_bits() });
            if lane_id() == 0 {
                args.marks[1].store(index_1d() / 32, bits);
            }
        }
    }
}
