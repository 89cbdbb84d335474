//! Core numbers, by peeling: the vertices with at most `k` neighbours left go, and take one from each
//! of theirs. When none goes, a look over all vertices raises `k`, which is the threshold.
//!
//! The values are `u32` core numbers. The marks hold the neighbours that are left.

use super::{FrontierArgs, State, Warp};

/// The value of a vertex that has not gone.
const LEFT: u32 = u32::MAX;

#[inline(always)]
fn peel(warp: &mut Warp) -> State {
    let args = warp.args;
    let round = warp.round;
    let state = warp.round.state;
    let out = warp.out();
    let cores = args.values.cast::<u32>();
    let degrees = args.marks[0];
    if round.has_run_out() {
        return State { is_done: 1, ..state };
    }
    if round.pieces() > 0 {
        let k = state.threshold as u32;
        warp.follow(
            #[inline(always)]
            |_| Some(()),
            #[inline(always)]
            |(), _, target| {
                let goes = degrees.atomic_load(target as usize) > k
                    && degrees.atomic_add(target as usize, u32::MAX) == k + 1;
                if goes {
                    cores.store(target as usize, k);
                }
                goes
            },
        );
        return state;
    }
    // Values of k at which no vertex would go are skipped.
    let k = if state.number == 0 { 0 } else { (state.threshold + 1).max(round.least()) as u32 };
    warp.look_over(
        #[inline(always)]
        |vertex, live| {
            if live && state.number == 0 {
                degrees.store(vertex as usize, out.row(vertex, true).len());
                cores.store(vertex as usize, LEFT);
            }
            let degree = (live && cores.load(vertex as usize) == LEFT)
                .then(|| degrees.load(vertex as usize));
            let goes = degree.is_some_and(|degree| degree <= k);
            if goes {
                cores.store(vertex as usize, k);
            }
            (goes, degree.filter(|_| !goes).map(u64::from))
        },
    );
    State { threshold: k.into(), raised: state.number, ..state }
}

crate::kernel! {
    /// One round, on a symmetric matrix.
    CoreRound = "core_round", |args: &FrontierArgs| {
        Warp::run(args, #[inline(always)] |warp| peel(warp));
    }
}
