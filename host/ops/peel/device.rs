//! Queues rounds of peeling on a device, and now and then drops the gone edges from the rows.

use warpblas_kernels::ops::peel::{
    MarkLeft, MarkLeftArgs, NumberEdges, PeelArgs, PeelRound, ROUND_BYTES, Round,
};

use super::{Peel, Tuning};
use crate::ops::prelude::*;
use crate::primitives::{compact::compact, keys::gather, transpose};

pub(super) fn peel(cx: &Context, support: &DeviceMatrix, goal: Peel) -> Result<DeviceMatrix> {
    let device = &cx.device;
    let edges = support.pattern.entries;
    let tuning = Tuning::of(cx);
    let [needed, most_needed] = goal.thresholds();
    let mut upper =
        DeviceMatrix::new(support.pattern.clone(), support.element, device.allocate(4 * edges)?);
    let ends = device.allocate(edges)?;
    let stamps = device.allocate(edges)?;
    let spread = cx.spread(edges, WARP_SIZE);
    let constants = Constants::default().with(Constant::FormA, upper.pattern_form());
    let mut args = PeelArgs {
        upper: upper.view(),
        ends: ends.pointer(),
        stamps: stamps.pointer(),
        most_needed,
        edges: edges as u32,
        fewest_lanes: fewest_lanes(&tuning, support),
        per_warp: spread.per_warp,
        ..Zeroable::zeroed()
    };
    // SAFETY: the three arrays that it writes have a place for each edge.
    unsafe { cx.launch::<NumberEdges>(constants, spread.shape, &args)? };
    let mut lower = transpose::on_device(cx, upper.clone())?;
    let constants = constants.with(Constant::FormB, lower.pattern_form());

    let counts = device.allocate(4 * edges)?;
    let queue = device.allocate(edges)?;
    device.copy(&counts, 0, &support.values, 0..counts.len())?;
    let numbers = (goal == Peel::All).then(|| device.allocate(edges)).transpose()?;
    let mut round = Round { needed, ..Round::zeroed() };
    let rounds = device.upload(&[round, Round::zeroed(), Round::zeroed()])?;
    args.support = counts.pointer().cast();
    args.queue = queue.pointer();
    args.rounds = rounds.pointer();
    args.numbers = Buffer::pointer_or_null(numbers.as_ref());

    let shape = cx.thread_each((tuning.peel_threads as usize).min(8 * edges));
    let shape = Shape { shared_bytes: ROUND_BYTES, ..shape };
    let mut batch = 2;
    while !round.is_last(&args) {
        interrupt::check()?;
        let left = edges - round.start as usize;
        if goal.pauses(edges, left, round.count as usize) {
            break;
        }
        if 100 * left <= (100 - tuning.peel_waste as usize) * upper.pattern.entries {
            // SAFETY: both matrices hold numbers of edges.
            let shed = |matrix| unsafe { without_gone(cx, matrix, &stamps, round.start) };
            upper = shed(upper)?;
            lower = shed(lower)?;
        }
        args.upper = upper.view();
        args.lower = lower.view();
        args.entries = upper.pattern.entries as u32;
        for _ in 0..batch {
            // SAFETY: the matrices are square and hold numbers of edges, and each array has a place
            // for each edge. The queue has room, since an edge's support passes the threshold only once.
            unsafe { cx.launch::<PeelRound>(constants, shape, &args)? };
            args.turn = (args.turn + 1) % 3;
        }
        round = rounds.download()?[args.turn as usize];
        tracing::debug!(?round, "peeling");
        batch = (2 * batch).min(tuning.peel_rounds);
    }
    if let Some(numbers) = numbers {
        let numbers = numbers.into_cast();
        return Ok(DeviceMatrix::new(support.pattern.clone(), support.element, numbers));
    }
    drop((lower, ends, queue));
    let gone = round.start + if round.is_last(&args) { round.count } else { 0 };
    // SAFETY: the matrix holds numbers of edges, and there is a stamp and a count for each.
    unsafe {
        let DeviceMatrix { pattern, values, .. } = without_gone(cx, upper, &stamps, gone)?;
        let counts = gather(cx, &counts, size_of::<u32>(), &values, pattern.entries)?;
        Ok(DeviceMatrix::new(pattern, support.element, counts))
    }
}

/// The fewest threads that share an edge.
fn fewest_lanes(tuning: &Tuning, support: &DeviceMatrix) -> u32 {
    let mean_length = support.pattern.entries / support.pattern.slots().max(1);
    match tuning.peel_lanes {
        0 => (mean_length / 8).clamp(1, 32).next_power_of_two() as u32,
        lanes => lanes,
    }
}

/// Drops the edges that are among the first `gone` of the queue.
///
/// # Safety
/// Each of the matrix's values must be a position in `stamps`.
unsafe fn without_gone(
    cx: &Context,
    matrix: DeviceMatrix,
    stamps: &Buffer<u32>,
    gone: u32,
) -> Result<DeviceMatrix> {
    let count = matrix.pattern.entries;
    let keep = cx.device.allocate(count.div_ceil(32))?;
    let args = MarkLeftArgs {
        edges: matrix.values.pointer().cast(),
        stamps: stamps.pointer(),
        keep: keep.pointer(),
        count: count as u32,
        gone,
    };
    // SAFETY: the caller's promise, and there is a bit for each entry.
    unsafe { cx.launch::<MarkLeft>(Constants::default(), cx.thread_each(count), &args)? };
    compact(cx, matrix, &keep)
}
