//! Small blocks that have been freed, kept so that the next call needs no driver to allocate.
//!
//! They may still be in use by queued work, so only later work on the same stream may have them.

use rustc_hash::FxHashMap;

/// The driver's pool deals in multiples of this.
const SMALLEST: usize = 512;
/// Work on a larger block hides the microsecond or two that the driver takes.
const LARGEST: usize = 4 << 20;
/// A block is rounded up by less than its size divided by this.
const SIZES_PER_DOUBLING: usize = 8;

pub(super) struct Shelf {
    by_size: FxHashMap<usize, Vec<u64>>,
    bytes: usize,
    capacity: usize,
}

impl Shelf {
    pub(super) fn new(capacity: usize) -> Self {
        Self { by_size: FxHashMap::default(), bytes: 0, capacity }
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    fn keeps(&self, bytes: usize) -> bool {
        bytes <= LARGEST.min(self.capacity / 2)
    }

    /// The size of the block to allocate for this many bytes.
    pub(super) fn block_size(&self, bytes: usize) -> usize {
        if !self.keeps(bytes) {
            return bytes;
        }
        let step = bytes.next_power_of_two() / (2 * SIZES_PER_DOUBLING);
        bytes.next_multiple_of(step.max(SMALLEST))
    }

    pub(super) fn take(&mut self, bytes: usize) -> Option<u64> {
        let size = self.keeps(bytes).then(|| self.block_size(bytes))?;
        let address = self.by_size.get_mut(&size)?.pop()?;
        self.bytes -= size;
        Some(address)
    }

    /// Takes the block that was allocated for this many bytes, and gives those that must be freed.
    /// A full shelf starts afresh, so that sizes which are no longer asked for do not stay.
    pub(super) fn put(&mut self, address: u64, bytes: usize) -> Vec<u64> {
        if !self.keeps(bytes) {
            return vec![address];
        }
        let size = self.block_size(bytes);
        let evicted = if self.bytes + size > self.capacity { self.clear() } else { Vec::new() };
        self.by_size.entry(size).or_default().push(address);
        self.bytes += size;
        evicted
    }

    pub(super) fn clear(&mut self) -> Vec<u64> {
        self.bytes = 0;
        self.by_size.drain().flat_map(|(_, addresses)| addresses).collect()
    }
}
