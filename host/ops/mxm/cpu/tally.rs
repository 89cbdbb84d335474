//! Counts, at each entry of the mask and of both operands, the terms that it takes part in.

use std::ptr;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::overlap::{Batch, Overlap};
use super::schedule;
use super::worker::{Consumer, Entry};
use crate::Result;
use crate::storage::HostMatrix;

/// For every `(i, j, k)` with entries at `M(i,j)`, `A(i,k)` and `B(j,k)`, adds 1 at each of the
/// three. All are compressed, and their values are ignored.
pub(in crate::ops::mxm) fn tally(
    [mask, a, b]: [&HostMatrix; 3],
    [of_mask, of_a, of_b]: [&[AtomicU32]; 3],
) -> Result<()> {
    schedule::run(&mask.pattern, [a, b], &Tally { of_mask, of_operands: [of_a, of_b] }).map(drop)
}

struct Tally<'a> {
    of_mask: &'a [AtomicU32],
    of_operands: [&'a [AtomicU32]; 2],
}

/// The counts of the resident row, kept apart from the shared ones until the row changes. Hubs
/// are the rows that stay resident, so this also spares them the contention.
#[derive(Default)]
struct Pending<'a> {
    shared: &'a [AtomicU32],
    counts: Vec<u32>,
}

impl<'a> Pending<'a> {
    fn switch_to(&mut self, shared: &'a [AtomicU32]) {
        if !ptr::eq(self.shared, shared) {
            for (total, count) in self.shared.iter().zip(self.counts.drain(..)) {
                add(total, count);
            }
            self.shared = shared;
            self.counts.resize(shared.len(), 0);
        }
    }
}

#[inline]
fn add(total: &AtomicU32, count: u32) {
    if count > 0 {
        total.fetch_add(count, Relaxed);
    }
}

impl<'a> Consumer for Tally<'a> {
    type State = (Batch, Pending<'a>);
    type Partial = ();

    fn start(&self) -> Self::State {
        Default::default()
    }

    #[inline]
    fn visit(&self, state: &mut Self::State, entry: Entry, overlap: &Overlap<'_>) -> bool {
        let (batch, pending) = state;
        let of_streamed = &self.of_operands[usize::from(overlap.holds_a)][overlap.streamed.start..];
        let of_held = &self.of_operands[usize::from(!overlap.holds_a)][overlap.held.start..];
        let mut matches = 0;
        overlap.batches(batch, |streamed, held| {
            matches += streamed.len() as u32;
            streamed.iter().for_each(|&place| add(&of_streamed[place as usize], 1));
            if overlap.table.is_some() {
                pending.switch_to(&of_held[..overlap.held.len()]);
                held.iter().for_each(|&place| pending.counts[place as usize] += 1);
            } else {
                held.iter().for_each(|&place| add(&of_held[place as usize], 1));
            }
            false
        });
        add(&self.of_mask[entry.position], matches);
        false
    }

    fn finish(&self, (_, mut pending): Self::State) {
        pending.switch_to(&[]);
    }
}
