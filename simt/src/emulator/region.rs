//! One allocation, or one block's shared memory: its bytes, and what is known about each.

use std::ops::Range;

use bytemuck::{Zeroable, allocation::try_zeroed_vec};

use super::order::{Access, History, Order};
use super::{Fault, fault::fault};

const WORD: usize = 4;

pub(super) struct Region {
    /// What to call it in a message.
    name: &'static str,
    bytes: Vec<u8>,
    written: Vec<bool>,
    /// One for each word, or for each byte once some access has been narrower than a word.
    histories: Vec<History>,
    by_byte: bool,
}

/// Zeroed pages cost nothing until they are touched.
fn zeroed<T: Zeroable>(len: usize) -> Result<Vec<T>, Fault> {
    try_zeroed_vec(len).map_err(|()| fault!(OutOfMemory, "the emulator is out of host memory"))
}

impl Region {
    pub(super) fn new(name: &'static str, len: usize) -> Result<Self, Fault> {
        let bytes = zeroed(len)?;
        let written = zeroed(len)?;
        Ok(Self { name, bytes, written, histories: zeroed(len.div_ceil(WORD))?, by_byte: false })
    }

    /// Marks every byte as unwritten.
    pub(super) fn forget(&mut self) {
        self.written.fill(false);
    }

    #[inline(always)]
    pub(super) fn range(&self, offset: usize, len: usize) -> Result<Range<usize>, Fault> {
        match offset.checked_add(len) {
            Some(end) if end <= self.bytes.len() => Ok(offset..end),
            _ => Err(self.out_of_bounds(offset, len)),
        }
    }

    #[cold]
    fn out_of_bounds(&self, offset: usize, len: usize) -> Fault {
        let name = self.name;
        let size = self.bytes.len();
        fault!(
            OutOfBounds,
            "out of bounds: {len} bytes at offset {offset} in {size} bytes of {name}"
        )
    }

    /// The bytes in `range`, which must have been written.
    #[inline(always)]
    pub(super) fn get(&self, range: Range<usize>) -> Result<&[u8], Fault> {
        if self.written[range.clone()].iter().fold(true, |all, &written| all & written) {
            Ok(&self.bytes[range])
        } else {
            Err(self.unwritten(range))
        }
    }

    #[cold]
    fn unwritten(&self, mut range: Range<usize>) -> Fault {
        let offset = range.find(|&offset| !self.written[offset]).unwrap_or_default();
        let name = self.name;
        let size = self.bytes.len();
        fault!(Unwritten, "read of an unwritten byte, at offset {offset} in {size} bytes of {name}")
    }

    /// The bytes in `range`, all of which the caller must set.
    #[inline(always)]
    pub(super) fn set(&mut self, range: Range<usize>) -> &mut [u8] {
        self.written[range.clone()].fill(true);
        &mut self.bytes[range]
    }

    /// Checks a kernel's access for races, and remembers it.
    #[inline(always)]
    pub(super) fn record(
        &mut self,
        offset: usize,
        len: usize,
        access: Access,
        order: &Order,
        epoch: u64,
    ) -> Result<(), Fault> {
        if !self.by_byte && !(offset | len).is_multiple_of(WORD) {
            self.split_words(epoch)?;
        }
        if self.by_byte {
            return record_each(&mut self.histories[offset..offset + len], access, order, epoch);
        }
        let first = offset / WORD;
        if len == WORD {
            return order.record(&mut self.histories[first], access, epoch);
        }
        record_each(&mut self.histories[first..first + len / WORD], access, order, epoch)
    }

    #[cold]
    fn split_words(&mut self, epoch: u64) -> Result<(), Fault> {
        let mut split = zeroed(self.histories.len() * WORD)?;
        for (bytes, word) in split.chunks_mut(WORD).zip(&self.histories) {
            if word.is_since(epoch) {
                bytes.fill(*word);
            }
        }
        self.histories = split;
        self.by_byte = true;
        Ok(())
    }
}

fn record_each(
    all: &mut [History],
    access: Access,
    order: &Order,
    epoch: u64,
) -> Result<(), Fault> {
    all.iter_mut().try_for_each(|history| order.record(history, access, epoch))
}
