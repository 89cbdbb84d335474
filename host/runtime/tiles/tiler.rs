//! Fits tiles to the memory that the devices have.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::primitives::Context;
use crate::{Error, Result};

/// How often to plan anew, with half the memory, when another user of a card takes what was free.
const ATTEMPTS: u32 = 4;

/// Beside resident matrices this many times its size, the free memory would make too many tiles.
const CROWDED_FROM: u64 = 64;

/// The devices that share an operation.
///
/// Each operation gives `None` if other matrices leave it too little of their memory.
pub(crate) struct Tiler<'a> {
    pub(crate) contexts: &'a [Context],
    pub(crate) memory_limit: Option<u64>,
    /// Counts the tiles of each finished operation.
    pub(crate) tiles: &'a AtomicU64,
}

impl Tiler<'_> {
    /// The bytes that every device can spare.
    pub(super) fn room(&self) -> u64 {
        let room = |Context { device, .. }: &Context| {
            let available = device.available_bytes();
            if self.memory_limit.is_some_and(|limit| available + device.used_bytes() >= limit) {
                return available;
            }
            // The card itself is the bound. It may be named twice, and its pool needs some slack.
            let same_card = |other: &&Context| other.device.info().index == device.info().index;
            available / 8 * 7 / self.contexts.iter().filter(same_card).count() as u64
        };
        self.contexts.iter().map(room).min().unwrap_or(0)
    }

    /// Calls `run` with the bytes that it may use on each device, which are never fewer than
    /// `least(room)`. That gives the bytes of the smallest tiles, or any bound on them within `room`.
    pub(super) fn within_memory<R>(
        &self,
        least: impl Fn(u64) -> u64,
        run: impl Fn(u64) -> Result<(R, usize)>,
    ) -> Result<Option<R>> {
        let mut most = u64::MAX;
        for _ in 0..ATTEMPTS {
            let room = self.room();
            let least = least(room);
            let held = self.contexts.iter().map(|cx| cx.device.used_bytes()).max().unwrap_or(0);
            match self.memory_limit {
                Some(limit) if limit < least => {
                    return Err(Error::MemoryLimitTooSmall { limit, least });
                }
                _ if room < least && held == 0 => {
                    return Err(Error::OutOfDeviceMemory { needed: least, available: room });
                }
                _ if room < least.max(held / CROWDED_FROM) => break,
                _ => {}
            }
            let budget = room.min(most).max(least);
            match run(budget) {
                Err(error @ Error::OutOfDeviceMemory { .. }) => {
                    tracing::info!("starting again with smaller tiles: {error}");
                    most = budget / 2;
                }
                outcome => {
                    let (result, tiles) = outcome?;
                    self.tiles.fetch_add(tiles as u64, Relaxed);
                    return Ok(Some(result));
                }
            }
        }
        Ok(None)
    }

    /// The share of the work that a tile may have, as its inverse. Several devices each get a few
    /// tiles, so that they finish together.
    pub(super) fn fewest_tiles(&self) -> usize {
        if self.contexts.len() == 1 { 1 } else { 4 * self.contexts.len() }
    }
}
