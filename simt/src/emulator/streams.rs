//! Checks the order between a device's two streams.
//!
//! All work is done at once, but counts as done only when the host has waited for its stream. Until then, the
//! other stream may not touch the allocations that it touched.

use std::cell::Cell;

use super::{Fault, fault::fault};

thread_local!(static IS_ON_SECOND: Cell<bool> = const { Cell::new(false) });

/// Puts what `work` does to a [`Memory`](super::Memory) on the second stream.
pub fn on_second_stream<R>(work: impl FnOnce() -> R) -> R {
    let before = IS_ON_SECOND.replace(true);
    let result = work();
    IS_ON_SECOND.set(before);
    result
}

#[derive(Default)]
pub(super) struct Streams {
    current: usize,
    /// How often the host has waited for each.
    waits: [u64; 2],
}

/// For each stream, the number of the wait after which it is done with an allocation.
#[derive(Default)]
pub(super) struct Uses([u64; 2]);

impl Streams {
    /// Starts a transfer or a launch, on this thread's stream.
    pub(super) fn enter(&mut self) {
        self.current = IS_ON_SECOND.get().into();
    }

    pub(super) fn wait(&mut self) {
        self.waits[self.current] += 1;
    }

    #[inline(always)]
    pub(super) fn touch(&self, uses: &mut Uses) -> Result<(), Fault> {
        let own = self.current & 1;
        let other = !self.current & 1;
        uses.0[own] = self.waits[own] + 1;
        if uses.0[other] > self.waits[other] { Err(unordered()) } else { Ok(()) }
    }
}

#[cold]
fn unordered() -> Fault {
    fault!(
        StreamOrder,
        "a buffer is used or freed before its work on another stream is known to be done"
    )
}
