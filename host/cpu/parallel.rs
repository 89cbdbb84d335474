//! Parallel loops over coarse tasks, through one instance of rayon's machinery.
//!
//! Each typed parallel iterator compiles to some 7 KB of its own, which made them the largest part
//! of the build. A single task stays on the calling thread.

use std::{ops::Range, sync::Mutex};

use rayon::prelude::*;

use super::Threads;

/// The threads that [`map`] would use.
pub(crate) fn threads() -> usize {
    Threads::current(rayon::current_num_threads)
}

/// Cuts a range into pieces of `step`.
pub(crate) fn cut(whole: Range<usize>, step: usize) -> impl Iterator<Item = Range<usize>> {
    whole.clone().step_by(step).map(move |start| start..whole.end.min(start + step))
}

/// Cuts `0..count` into pieces that each weigh about `step`, given the weight before each item.
pub(crate) fn balanced(
    count: usize,
    step: usize,
    before: impl Fn(usize) -> usize,
) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    let mut start = 0;
    while start < count {
        let most = before(start) + step;
        let mut ends = start + 1..count;
        while !ends.is_empty() {
            let middle = ends.start.midpoint(ends.end);
            ends = if before(middle) < most { middle + 1..ends.end } else { ends.start..middle };
        }
        pieces.push(start..ends.start);
        start = ends.start;
    }
    pieces
}

/// The result of `work` for each task, in order.
pub(crate) fn map<T: Send, R: Send>(
    tasks: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    const ONCE: &str = "each task runs once";
    let slots: Vec<_> = tasks.into_iter().map(|task| Mutex::new((Some(task), None))).collect();
    run(slots.len(), &|number| {
        let slot = &mut *slots[number].lock().expect(ONCE);
        slot.1 = slot.0.take().map(&work);
    });
    slots.into_iter().map(|slot| slot.into_inner().expect(ONCE).1.expect(ONCE)).collect()
}

#[inline(never)]
fn run(tasks: usize, work: &(dyn Fn(usize) + Sync)) {
    match tasks {
        0 => {}
        1 => work(0),
        _ => Threads::current(|| (0..tasks).into_par_iter().with_max_len(1).for_each(work)),
    }
}
