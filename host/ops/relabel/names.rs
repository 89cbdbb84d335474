//! Permutations on the host.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::cpu::sort::sort_by_key;
use crate::ops::prelude::*;

/// The new number of each row and column.
#[derive(Clone, Copy)]
pub(crate) struct Names<'a> {
    pub(crate) new: &'a [u32],
    /// If given, the ascending numbers that `new` is for. They get the highest numbers, and the others
    /// close up from 0.
    pub(crate) listed: Option<&'a [u32]>,
}

impl Names<'_> {
    #[inline]
    pub(crate) fn of(self, number: u32) -> u32 {
        match self.listed.map_or(Ok(number as usize), |listed| listed.binary_search(&number)) {
            Ok(at) => self.new[at],
            Err(listed_below) => number - listed_below as u32,
        }
    }
}

/// The inverse of a permutation.
pub(crate) fn invert(order: &[u32]) -> Result<Vec<u32>> {
    let inverse = memory::zeroed::<AtomicU32>(order.len())?;
    parallel::map(parallel::cut(0..order.len(), GRAIN), |places| {
        places.for_each(|place| inverse[order[place] as usize].store(place as u32, Relaxed));
    });
    Ok(inverse.into_iter().map(AtomicU32::into_inner).collect())
}

/// The numbers in `0..count` by ascending `key`, and in their own order in a tie.
pub(crate) fn order_by(count: usize, key: impl Fn(usize) -> u32 + Sync) -> Result<Vec<u32>> {
    let mut keyed = memory::tabulated(count, |number| [key(number), number as u32])?;
    let greatest = keyed.iter().map(|&[key, _]| key).max();
    sort_by_key(&mut keyed, greatest.unwrap_or(0) as usize + 1, |&[key, _]| key)?;
    memory::tabulated(count, |place| keyed[place][1])
}
