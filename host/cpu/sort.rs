//! A stable parallel sort on 32-bit keys, in two counting passes.
//!
//! The first pass deals the items into bins by their high bits. The second sorts each bin, which
//! by then fits in cache.

use bytemuck::Pod;

use super::{GRAIN, memory, parallel};
use crate::Result;

const BIN_BITS: u32 = 9;

/// Sorts `items` by `key`, which is below `bound`. Equal keys keep their order.
pub(crate) fn sort_by_key<T: Pod + Send + Sync>(
    items: &mut [T],
    bound: usize,
    key: impl Fn(&T) -> u32 + Sync + Copy,
) -> Result<()> {
    if items.len() < GRAIN / 8 {
        items.sort_by_key(key);
    } else if !items.is_sorted_by_key(key) {
        let shift = bound.next_power_of_two().ilog2().saturating_sub(BIN_BITS);
        let mut binned = memory::zeroed::<T>(items.len())?;
        let lengths = deal(items, &mut binned, |item| (key(item) >> shift) as usize);
        let bins = memory::pieces(&mut binned, lengths.iter().copied());
        let bins = bins.into_iter().zip(memory::pieces(items, lengths));
        let sorted = parallel::map(bins, |(from, to)| sort_bin(from, to, 1 << shift, key));
        sorted.into_iter().collect::<Result<()>>()?;
    }
    Ok(())
}

/// Copies `from` into `to` bin by bin, and returns the bins' lengths.
fn deal<T: Pod + Send + Sync>(
    from: &[T],
    to: &mut [T],
    bin: impl Fn(&T) -> usize + Sync,
) -> Vec<usize> {
    let chunk = from.len().div_ceil(4 * parallel::threads()).max(GRAIN);
    let count = |items: &[T]| {
        let mut counts = vec![0; 1 << BIN_BITS];
        items.iter().for_each(|item| counts[bin(item)] += 1);
        counts
    };
    let counts: Vec<Vec<usize>> = parallel::map(from.chunks(chunk), count);
    let of_bin = |bin: usize| counts.iter().map(move |counts| counts[bin]);

    let mut targets: Vec<Vec<_>> = counts.iter().map(|_| Vec::new()).collect();
    let pieces = memory::pieces(to, (0..1 << BIN_BITS).flat_map(of_bin));
    for (place, piece) in pieces.into_iter().enumerate() {
        targets[place % counts.len()].push(piece.iter_mut());
    }
    parallel::map(from.chunks(chunk).zip(targets), |(items, mut targets)| {
        for item in items {
            *targets[bin(item)].next().expect("every item was counted") = *item;
        }
    });
    (0..1 << BIN_BITS).map(|bin| of_bin(bin).sum()).collect()
}

/// Sorts items whose keys differ only below `keys`, a power of two.
fn sort_bin<T: Pod>(from: &[T], to: &mut [T], keys: usize, key: impl Fn(&T) -> u32) -> Result<()> {
    if keys > 8 * from.len() {
        to.copy_from_slice(from);
        to.sort_by_key(key);
        return Ok(());
    }
    let key = |item| key(item) as usize & (keys - 1);
    let mut next = memory::zeroed::<usize>(keys)?;
    from.iter().for_each(|item| next[key(item)] += 1);
    next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    for item in from {
        let place = &mut next[key(item)];
        to[*place] = *item;
        *place += 1;
    }
    Ok(())
}
