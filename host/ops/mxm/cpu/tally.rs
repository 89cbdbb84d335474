//! Counts, at each entry of the mask and of both operands, the terms that it takes part in.

use std::ptr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::overlap::{Batch, Columns, Overlap};
use super::schedule;
use super::worker::{Consumer, Entry};
use crate::Result;
use crate::cpu::{GRAIN, parallel};
use crate::storage::HostMatrix;

/// The most entries of an operand for which each thread keeps a byte.
const MOST_PRIVATE: usize = 1 << 24;
/// A resident row with one in this many of the columns in its span is met so often that listing the
/// matches first costs more than it saves.
const DENSE: usize = 2;

/// For every `(i, j, k)` with entries at `M(i,j)`, `A(i,k)` and `B(j,k)`, adds 1 at each of the
/// three. All are compressed, and their values are ignored.
pub(in crate::ops::mxm) fn tally(
    [mask, a, b]: [&HostMatrix; 3],
    [of_mask, of_a, of_b]: [&[AtomicU32]; 3],
) -> Result<()> {
    let mean = |operand: &HostMatrix| operand.pattern.entries / operand.pattern.rows.max(1);
    let work = mask.pattern.entries.saturating_mul(mean(a).min(mean(b)));
    let private = [of_a, of_b].map(|totals| {
        let repays = work / 8 / parallel::threads() >= totals.len();
        if repays && totals.len() <= MOST_PRIVATE { totals.len() } else { 0 }
    });
    let tally = Tally { of_mask, of_operands: [of_a, of_b], private, idle: Mutex::default() };
    schedule::run(&mask.pattern, [a, b], &tally)?;
    let idle = tally.idle.into_inner().expect("no task panics while it holds the lock");
    for (side, totals) in tally.of_operands.into_iter().enumerate() {
        parallel::map(totals[..private[side]].chunks(GRAIN).enumerate(), |(task, totals)| {
            for (total, at) in totals.iter().zip(task * GRAIN..) {
                add(total, idle.iter().map(|bytes| u32::from(bytes[side][at])).sum());
            }
        });
    }
    Ok(())
}

/// The low byte of a thread's counts at each entry of A and of B. Only the carries are atomic, which
/// on dense graphs saves most of the time.
type LowBytes = [Vec<u8>; 2];

struct Tally<'a> {
    of_mask: &'a [AtomicU32],
    of_operands: [&'a [AtomicU32]; 2],
    /// The lengths of the low bytes: 0 where there is too little work to repay them.
    private: [usize; 2],
    idle: Mutex<Vec<LowBytes>>,
}

/// The counts of the resident row, kept apart from the shared ones until the row changes. Hubs
/// are the rows that stay resident, so this also spares them the contention.
#[derive(Default)]
struct Pending<'a> {
    shared: &'a [AtomicU32],
    /// One for each entry, and one that takes the misses.
    counts: Vec<u32>,
    /// The place of each column from the row's first to one past its last. Empty until `meet`.
    places: Vec<u32>,
}

impl<'a> Pending<'a> {
    fn switch_to(&mut self, shared: &'a [AtomicU32]) {
        if !ptr::eq(self.shared, shared) {
            for (total, count) in self.shared.iter().zip(self.counts.drain(..)) {
                add(total, count);
            }
            self.shared = shared;
            self.counts.resize(shared.len() + 1, 0);
            self.places.clear();
        }
    }

    /// Tallies the matches of `columns` with the resident `row`, and returns their number.
    fn meet(
        &mut self,
        row: &[u32],
        columns: &[u32],
        bytes: &mut [u8],
        totals: &[AtomicU32],
    ) -> u32 {
        let first = row[0];
        if self.places.is_empty() {
            self.places.resize(span(row) + 1, row.len() as u32);
            (0..).zip(row).for_each(|(at, column)| self.places[(column - first) as usize] = at);
        }
        let places = &self.places[..];
        let counts = &mut self.counts[..];
        let outside = places.len() - 1;
        let miss = row.len();
        let mut matches = 0;
        for ((column, byte), total) in columns.iter().zip(bytes).zip(totals) {
            let place = places[outside.min(column.wrapping_sub(first) as usize)] as usize;
            counts[place] = counts[place].wrapping_add(1);
            add_low(byte, total, place != miss);
            matches += u32::from(place != miss);
        }
        matches
    }
}

/// The columns from the first to the last of a row that is not empty.
fn span(row: &[u32]) -> usize {
    (row[row.len() - 1] - row[0]) as usize + 1
}

#[inline(always)]
fn add_low(byte: &mut u8, total: &AtomicU32, is_match: bool) {
    let carries;
    (*byte, carries) = byte.overflowing_add(is_match.into());
    if carries {
        add(total, 256);
    }
}

#[inline]
fn add(total: &AtomicU32, count: u32) {
    if count > 0 {
        total.fetch_add(count, Relaxed);
    }
}

impl<'a> Consumer for Tally<'a> {
    type State = (Batch, Pending<'a>, LowBytes);
    type Partial = ();

    fn start(&self) -> Self::State {
        let idle = self.idle.lock().expect("no task panics while it holds the lock").pop();
        let bytes = idle.unwrap_or_else(|| self.private.map(|len| vec![0; len]));
        (Batch::default(), Pending::default(), bytes)
    }

    #[inline]
    fn visit(&self, state: &mut Self::State, entry: Entry, overlap: &Overlap<'_>) -> bool {
        let (batch, pending, bytes) = state;
        let side = usize::from(overlap.holds_a);
        let of_streamed = &self.of_operands[side][overlap.streamed.start..];
        let bytes = bytes[side].get_mut(overlap.streamed.start..).unwrap_or_default();
        let of_held = &self.of_operands[usize::from(!overlap.holds_a)][overlap.held.start..];
        if let (Columns::Listed(columns), Columns::Listed(row), Some(_)) =
            (overlap.streamed.columns, overlap.held.columns, overlap.table)
            && !bytes.is_empty()
            && span(row) <= DENSE * row.len()
        {
            pending.switch_to(&of_held[..row.len()]);
            add(&self.of_mask[entry.position], pending.meet(row, columns, bytes, of_streamed));
            return false;
        }
        let mut matches = 0;
        overlap.batches(batch, |streamed, held| {
            matches += streamed.len() as u32;
            for place in streamed.iter().map(|&place| place as usize) {
                match bytes.get_mut(place) {
                    Some(byte) => add_low(byte, &of_streamed[place], true),
                    None => add(&of_streamed[place], 1),
                }
            }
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

    fn finish(&self, (_, mut pending, bytes): Self::State) {
        pending.switch_to(&[]);
        self.idle.lock().expect("no task panics while it holds the lock").push(bytes);
    }
}
