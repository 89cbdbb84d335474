//! Breadth-first search. While the frontier is light, a round pushes along its arcs. Once it is heavy,
//! each unseen vertex pulls: it looks along the arcs into it until it finds one from a seen vertex.
//!
//! The values are `u32` levels, with 0 where none is found. The marks are two bitmaps of the seen
//! vertices, since a pull must not see what its own round finds.

use warpblas_simt::Global;
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, warp_vote_any, warp_vote_ballot};

use super::{FrontierArgs, State, Warp};
use crate::collective::sorted::Sorted;
use crate::collective::{from_lane, lane_id};
use crate::constants::constant;
use crate::unroll;
use crate::view::Matrix;

/// The arcs that a lane reads before its warp helps.
const ALONE: u32 = 32;

/// Whether pulling is cheaper than pushing along `queued` arcs, when `left` have not been followed.
/// A pull is taken to read one in `sparing` of those, and of the vertices.
#[inline(always)]
pub fn should_pull(queued: u64, left: u64, vertices: u64, sparing: u32) -> bool {
    queued * u64::from(sparing) > left + vertices
}

#[inline(always)]
fn is_set(words: Global<u32>, vertex: u32) -> bool {
    words.read(vertex as usize / 32) >> (vertex % 32) & 1 != 0
}

/// Whether one of the next vertices is seen, up to the end of a quad. It moves past them.
#[inline(always)]
fn probe(seen: Global<u32>, rest: &mut Sorted, step: u32) -> bool {
    let first = rest.start / 4 * 4;
    let mut is_found = false;
    let vertices = rest.quad_at(first);
    unroll!(k in 4 => if (rest.start..rest.end).contains(&(first + k as u32)) {
        is_found |= is_set(seen, vertices[k]);
    });
    rest.start = (first + step).min(rest.end);
    is_found
}

/// Whether any of this lane's vertices is seen. The whole warp calls this.
#[inline(always)]
fn any_is_seen(seen: Global<u32>, mut rest: Sorted) -> bool {
    let alone = rest.start + rest.len().min(ALONE);
    let mut is_found = false;
    while rest.start < alone && !is_found {
        is_found = probe(seen, &mut rest, 4);
    }
    let mut left = warp_vote_ballot(FULL_MASK, !is_found && !rest.is_empty());
    while left != 0 {
        let owner = left.trailing_zeros();
        let mut is_in_theirs = false;
        let end = from_lane(rest.end, owner);
        let mut part =
            Sorted { start: (from_lane(rest.start, owner) + 4 * lane_id()).min(end), end, ..rest };
        while !is_in_theirs && warp_vote_any(FULL_MASK, !part.is_empty()) {
            is_in_theirs = warp_vote_any(FULL_MASK, probe(seen, &mut part, 4 * WARP_SIZE));
        }
        is_found |= is_in_theirs && lane_id() == owner;
        left &= left - 1;
    }
    is_found
}

#[inline(always)]
fn search(warp: &mut Warp) -> State {
    let args = warp.args;
    let round = warp.round;
    let state = warp.round.state;
    let levels = args.values.cast::<u32>();
    let arcs = state.followed + u64::from(round.arcs());
    let [seen, other] = if state.side == 0 { args.marks } else { [args.marks[1], args.marks[0]] };
    if state.number == 0 {
        warp.look_over(
            #[inline(always)]
            |vertex, live| {
                let bits = warp_vote_ballot(FULL_MASK, vertex == args.source);
                if live {
                    levels.store(vertex as usize, 0);
                }
                if lane_id() == 0 {
                    seen.store(vertex as usize / 32, bits);
                }
                (vertex == args.source, None)
            },
        );
        return state;
    }
    if round.pieces() == 0 {
        return State { is_done: 1, ..state };
    }
    if !should_pull(
        round.arcs().into(),
        u64::from(args.arcs) - arcs,
        args.out.columns.into(),
        args.tuning,
    ) {
        warp.follow(
            #[inline(always)]
            |_| Some(()),
            #[inline(always)]
            |(), _, target| {
                let is_new =
                    seen.atomic_or(target as usize / 32, 1 << (target % 32)) >> (target % 32) & 1
                        == 0;
                if is_new {
                    levels.store(target as usize, state.number);
                }
                is_new
            },
        );
        return State { followed: arcs, ..state };
    }
    warp.look_over(
        #[inline(always)]
        |vertex, live| {
            let word = seen.read(vertex as usize / 32);
            let sources = Matrix::new(args.into, constant!(FormB))
                .row(vertex, live && word >> lane_id() & 1 == 0);
            let is_new = any_is_seen(seen, sources);
            let bits = warp_vote_ballot(FULL_MASK, is_new);
            if is_new {
                levels.store(vertex as usize, state.number);
            }
            if lane_id() == 0 {
                other.store(vertex as usize / 32, word | bits);
            }
            (is_new, None)
        },
    );
    State { followed: arcs, side: 1 - state.side, ..state }
}

crate::kernel! {
    /// One round. Its tuning number is the `sparing` of [`should_pull`].
    SearchRound = "search_round", |args: &FrontierArgs| {
        Warp::run(args, #[inline(always)] |warp| search(warp));
    }
}
