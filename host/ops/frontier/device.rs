//! Queues rounds on a device until they say that they are done.

use warpblas_kernels::ops::frontier::{FrontierArgs, PIECE, Round, SHARED_BYTES, State};
use warpblas_simt::Kernel;

use super::{Tuning, Watcher};
use crate::ops::prelude::*;

/// Enough for a search of most small worlds.
const FIRST_ROUNDS: u32 = 10;

/// The most that a queue holds.
pub(super) fn pieces(arcs: Outline) -> usize {
    arcs.rows.min(arcs.entries) + arcs.entries / PIECE as usize
}

/// Gives the last state, or `None` once there have been more than `most_rounds`. `args` has what is
/// particular to the kernel.
///
/// # Safety
/// The matrices must have passed `check`, and `args` must have the arrays that `K` describes.
pub(super) unsafe fn run<K: Kernel<Args = FrontierArgs>>(
    cx: &Context,
    [out, into]: [&DeviceMatrix; 2],
    args: FrontierArgs,
    most_rounds: u32,
    watcher: Watcher,
) -> Result<Option<State>> {
    let device = &cx.device;
    let outline = out.outline();
    let tuning = Tuning::of(cx);
    let queues = [device.allocate(pieces(outline))?, device.allocate(pieces(outline))?];
    let rounds = device.zeroed::<Round>(3)?;
    let mut args = FrontierArgs {
        out: out.view(),
        into: into.view(),
        queues: queues.each_ref().map(Buffer::pointer),
        rounds: rounds.pointer(),
        arcs: outline.entries as u32,
        ..args
    };
    let constants = Constants::default()
        .with(Constant::FormA, out.form())
        .with(Constant::FormB, into.pattern_form());
    let most = (tuning.frontier_threads as usize).min(outline.rows.max(outline.entries / 4));
    let mut threads = most;
    let mut batch = FIRST_ROUNDS.min(tuning.frontier_rounds);
    loop {
        let shape = Shape {
            shared_bytes: cx.common.block * SHARED_BYTES,
            ..cx.thread_each(threads.max(1))
        };
        for _ in 0..batch {
            // SAFETY: the caller's promise, and no vertex is queued twice in a round.
            unsafe { cx.launch::<K>(constants, shape, &args)? };
            args.turn = (args.turn + 1) % 3;
            args.queues.reverse();
        }
        let round = rounds.download()?[args.turn as usize];
        if round.state.number > most_rounds {
            return Ok(None);
        }
        if round.state.is_done != 0 {
            return Ok(Some(round.state));
        }
        interrupt::check()?;
        watcher(round.state.number.into());
        // A smaller grid starts sooner, which is most of a light round's time.
        threads = if batch < tuning.frontier_rounds {
            most
        } else {
            (4 * round.arcs() as usize).clamp(most / 4, most)
        };
        batch = (2 * batch).min(tuning.frontier_rounds);
    }
}
