//! Compact lists of ids, which are either numbers or names.

use std::cmp::Ordering;
use std::hash::Hash;

use super::fault::out_of_memory;
use crate::Result;
use crate::cpu::memory;

pub(super) trait Keys: Default + Send + Sync {
    type Key: ?Sized + Ord + Hash;

    fn count(&self) -> usize;
    fn key(&self, place: usize) -> &Self::Key;
    fn add(&mut self, key: &Self::Key) -> Result<()>;

    fn iter(&self) -> impl Iterator<Item = &Self::Key> {
        (0..self.count()).map(|place| self.key(place))
    }

    /// Asks for the cache line at which a key starts.
    fn prefetch(key: &Self::Key) {
        memory::prefetch_at(std::ptr::from_ref(key).cast());
    }
}

impl Keys for Vec<u64> {
    type Key = u64;

    fn count(&self) -> usize {
        self.len()
    }

    fn key(&self, place: usize) -> &u64 {
        &self[place]
    }

    fn add(&mut self, key: &u64) -> Result<()> {
        memory::push(self, *key)
    }
}

/// Strings of bytes laid end to end.
#[derive(Default)]
pub struct Bytes {
    bytes: Vec<u8>,
    ends: Vec<u64>,
}

#[allow(missing_docs, clippy::len_without_is_empty)]
impl Bytes {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..self.len()).map(|place| self.key(place))
    }

    #[inline]
    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        memory::reserve(&mut self.bytes, bytes.len())?;
        self.bytes.extend_from_slice(bytes);
        memory::push(&mut self.ends, self.bytes.len() as u64)
    }
}

impl Keys for Bytes {
    type Key = [u8];

    fn count(&self) -> usize {
        self.len()
    }

    #[inline]
    fn key(&self, place: usize) -> &[u8] {
        let start = place.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.bytes[start as usize..self.ends[place] as usize]
    }

    fn add(&mut self, key: &[u8]) -> Result<()> {
        self.push(key)
    }
}

/// Strings laid end to end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Names {
    text: String,
    ends: Vec<u64>,
}

impl Names {
    /// A binary search. `order` says how a name compares with the one wanted.
    pub(super) fn search(&self, order: impl Fn(&str) -> Ordering) -> Option<usize> {
        let (mut low, mut high) = (0, self.count());
        while low < high {
            let middle = low.midpoint(high);
            match order(self.key(middle)) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return Some(middle),
                Ordering::Greater => high = middle,
            }
        }
        None
    }
}

impl Keys for Names {
    type Key = str;

    fn count(&self) -> usize {
        self.ends.len()
    }

    fn key(&self, place: usize) -> &str {
        let start = place.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[place] as usize]
    }

    fn add(&mut self, key: &str) -> Result<()> {
        self.text.try_reserve(key.len()).map_err(|_| out_of_memory())?;
        self.text.push_str(key);
        self.ends.add(&(self.text.len() as u64))
    }
}
