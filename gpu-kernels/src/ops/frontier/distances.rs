//! Shortest paths, by near and far vertices. Rounds relax the arcs of those nearer than a threshold until
//! none improves. A look over all vertices then raises the threshold, by a step that follows the work.
//!
//! Weights may differ by any factor, so doubling and halving the step is not enough. It grows ever faster
//! while it finds little, and crowded rounds bring the threshold down to the median of their vertices.
//!
//! The values are [`ordered`] distances. The marks hold the last round that queued each vertex.

use warpblas_simt::thread::index_1d;
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, warp_reduce, warp_shuffle_idx, warp_vote_ballot};

use super::{FrontierArgs, State, Warp};
use crate::algebra::Type;
use crate::collective::lane_id;

/// The value of a vertex that no path has reached.
pub const UNREACHED: u64 = u64::MAX;

/// A round has too many arcs from this many times the number that it should have.
const TOO_MANY: u64 = 64;

/// From this many times, it is crowded if arcs are being followed again and again. That is likely once the
/// threshold has stood for [`LONG_STAND`] rounds, and certain once more have passed under it than the
/// graph has.
const CROWDED: u64 = 4;
const LONG_STAND: u32 = 16;

/// The lean raises after which the step does more than double. Even weights seldom need as many.
const PATIENCE: u16 = 8;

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

/// The threshold that stands `step` past a distance, and at least just past it.
#[inline(always)]
pub fn threshold_past(least: u64, step: f64) -> u64 {
    ordered(distance(least) + step).max(least + 1)
}

/// The state after a raise of the threshold past `least`, which no waiting value is below.
#[inline(always)]
fn raised(state: State, least: u64, wanted: u64) -> State {
    let arcs = u64::from(state.recent);
    let lean_raises = if arcs < wanted { state.lean_raises.saturating_add(1) } else { 0 };
    let is_light = arcs < wanted * u64::from(state.number - state.raised);
    let growth = 1_u32 << lean_raises.saturating_sub(PATIENCE).clamp(1, 31);
    let step = if is_light { f64::from(growth) * state.step } else { state.step };
    let floor = state.threshold.max(least);
    State {
        floor,
        threshold: threshold_past(floor, step),
        step,
        recent: 0,
        raised: state.number,
        lean_raises,
        ..state
    }
}

/// The median of the lanes' values.
#[inline(always)]
pub(crate) fn median(value: u64) -> u64 {
    let mut below = 0;
    for lane in 0..WARP_SIZE {
        below += u32::from(warp_shuffle_idx(FULL_MASK, value, lane) < value);
    }
    warp_reduce(if below <= WARP_SIZE / 2 { value } else { 0 }, u64::max)
}

/// The state with a lower threshold, if the round has more arcs than it should. The vertices that are
/// then past it are left to the next look.
#[inline(always)]
fn lowered(warp: &Warp, mut state: State, wanted: u64) -> State {
    let arcs = u64::from(warp.round.arcs());
    if arcs > TOO_MANY * wanted {
        state.step = (state.step / 2.0).max(state.step.min(warp.args.step / 64.0));
        state.threshold = state.threshold.min(threshold_past(state.floor, state.step));
    }
    let repeats = state.number - state.raised >= LONG_STAND || state.recent > warp.args.arcs;
    // The first warp writes the next state. The others keep a higher threshold for this round, which
    // loses nothing.
    if warp.number == 0 && arcs > CROWDED * wanted && repeats {
        let middle = median(warp.args.values.cast::<u64>().atomic_load(warp.sample() as usize));
        let step = distance(middle) - distance(state.floor);
        if step > 0.0 && middle < state.threshold {
            state.step = step;
            state.threshold = middle + 1;
        }
    }
    state
}

#[inline(always)]
fn relax(warp: &mut Warp) -> State {
    let args = warp.args;
    let round = warp.round;
    let mut state = warp.round.state;
    let values = args.values.cast::<u64>();
    let weights = warp.out();
    let wanted = u64::from(args.tuning);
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
            threshold: threshold_past(ordered(0.0), args.step),
            step: args.step,
            ..state
        };
    }
    if round.has_run_out() {
        return State { is_done: 1, ..state };
    }
    if round.pieces() == 0 {
        state = raised(state, round.least(), wanted);
        let State { floor, threshold, .. } = state;
        warp.look_over(
            #[inline(always)]
            |vertex, live| {
                let value = if live { values.read(vertex as usize) } else { UNREACHED };
                ((floor..threshold).contains(&value), (value >= floor).then_some(value))
            },
        );
        return state;
    }
    // With negative weights, a look could not tell which vertices wait.
    if args.step.is_finite() {
        state = lowered(warp, state, wanted);
    }
    warp.follow(
        #[inline(always)]
        |vertex| {
            Some(values.atomic_load(vertex as usize))
                .filter(|&value| value < state.threshold)
                .map(distance)
        },
        #[inline(always)]
        |so_far, position, target| {
            let value =
                ordered(so_far + f64::from_bits(weights.value(Type::F64, position as usize)));
            value < values.atomic_load(target as usize)
                && value < values.atomic_min(target as usize, value).min(state.threshold)
                && args.marks[0].atomic_max(target as usize, state.number) < state.number
        },
    );
    State {
        followed: state.followed + u64::from(round.arcs()),
        recent: state.recent.saturating_add(round.arcs()),
        ..state
    }
}

crate::kernel! {
    /// One round, on `f64` weights. With a negative one, the step must be infinite. Its tuning number is the
    /// number of arcs that a round should have.
    DistanceRound = "distance_round", |args: &FrontierArgs| {
        Warp::run(args, #[inline(always)] |warp| relax(warp));
    }
}

crate::kernel! {
    /// A thread for each vertex turns the values into those of a bitmap, whose words are the second marks.
    FinishDistances = "distance_finish", |args: &FrontierArgs| {
        let values = args.values.cast::<u64>();
        let live = index_1d() < args.out.columns as usize;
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
