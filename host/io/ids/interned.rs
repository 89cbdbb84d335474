//! Sorts the ids that an interner has found, which turns their tickets into vertex numbers.

use std::cmp::Ordering;

use rayon::prelude::*;

use super::interner::SHARDS;
use crate::Result;
use crate::cpu::{Threads, memory, parallel};
use crate::io::keys::Keys;

/// The id of each ticket.
pub(in crate::io) struct Interned<K>(pub(super) Vec<K>);

/// The ids in order, and the rank of each ticket among them.
pub(in crate::io) type Ranked<K> = (K, Vec<u32>);

/// The start of an id. If two differ in this, the ids are in the same order, and neither need be fetched.
pub(super) type Lead = [u8; 12];

/// The first of these bytes, and then zeros.
pub(super) fn lead_of(bytes: &[u8]) -> Lead {
    let mut lead = Lead::default();
    lead.iter_mut().zip(bytes).for_each(|(to, &byte)| *to = byte);
    lead
}

/// A ticket behind its id's lead, so that one comparison of integers nearly always settles the order.
#[derive(Clone, Copy)]
struct Entry(u128);

impl Entry {
    fn new(lead: Lead, ticket: u32) -> Self {
        let mut bytes = [0; size_of::<u128>()];
        bytes[..lead.len()].copy_from_slice(&lead);
        Self(u128::from_be_bytes(bytes) | u128::from(ticket))
    }

    fn lead(self) -> u128 {
        self.0 >> u32::BITS
    }

    fn ticket(self) -> u32 {
        self.0 as u32
    }
}

impl<K: Keys> Interned<K> {
    pub(in crate::io) fn key(&self, ticket: u32) -> &K::Key {
        self.0[ticket as usize % SHARDS].key(ticket as usize / SHARDS)
    }

    pub(super) fn all(&self, test: impl Fn(&K::Key) -> bool + Sync) -> bool {
        parallel::map(&self.0, |keys| keys.iter().all(&test)).into_iter().all(|holds| holds)
    }

    /// The ids in `order`, with which their leads agree. Ids that are equal in that order share a rank, and the
    /// least by `preference` stands for them, unless `merge` refuses.
    pub(super) fn sort(
        self,
        lead: impl Fn(&K::Key) -> Lead + Sync,
        order: impl Fn(&K::Key, &K::Key) -> Ordering + Sync,
        preference: impl Fn(&K::Key, &K::Key) -> Ordering + Sync,
        merge: impl Fn(&K::Key, &K::Key) -> Result<()>,
    ) -> Result<Ranked<K>> {
        let counts = self.0.iter().map(K::count);
        let mut entries = memory::zeroed_on_huge_pages::<u128>(counts.clone().sum())?;
        let shards = memory::pieces(&mut entries, counts.clone()).into_iter().zip(&self.0);
        parallel::map(shards.enumerate(), |(shard, (entries, keys))| {
            for (place, to) in entries.iter_mut().enumerate() {
                *to = Entry::new(lead(keys.key(place)), (place * SHARDS + shard) as u32).0;
            }
        });
        let key = |entry: u128| self.key(Entry(entry).ticket());
        let compare = |a: u128, b: u128| {
            Entry(a).lead().cmp(&Entry(b).lead()).then_with(|| order(key(a), key(b)))
        };
        Threads::current(|| {
            entries.par_sort_unstable_by(|&a, &b| {
                compare(a, b).then_with(|| preference(key(a), key(b)))
            });
        });
        let mut ranks = memory::zeroed(counts.max().unwrap_or(0) * SHARDS)?;
        let mut sorted = K::default();
        for (at, &entry) in entries.iter().enumerate() {
            if let Some(&ahead) = entries.get(at + 16) {
                K::prefetch(key(ahead));
            }
            if at > 0 && compare(entries[at - 1], entry).is_eq() {
                merge(sorted.key(sorted.count() - 1), key(entry))?;
            } else {
                sorted.add(key(entry))?;
            }
            ranks[Entry(entry).ticket() as usize] = (sorted.count() - 1) as u32;
        }
        Ok((sorted, ranks))
    }

    /// As [`Self::sort`], in the ids' own order, in which no two are equal.
    fn sort_plainly(self, lead: impl Fn(&K::Key) -> Lead + Sync) -> Result<Ranked<K>> {
        self.sort(lead, Ord::cmp, |_, _| Ordering::Equal, |_, _| Ok(()))
    }
}

impl Interned<Vec<u64>> {
    pub(in crate::io) fn sort_numbers(self) -> Result<Ranked<Vec<u64>>> {
        self.sort_plainly(|number| lead_of(&number.to_be_bytes()))
    }
}

impl<K: Keys<Key: AsRef<[u8]>>> Interned<K> {
    /// In the order of their bytes. A lead starts where they first differ, as many begin like `https://`.
    pub(in crate::io) fn sort_bytes(self) -> Result<Ranked<K>> {
        let first = self.0.iter().flat_map(K::iter).next().map_or(&[][..], AsRef::as_ref);
        let shared_with = |most: usize, id: &K::Key| {
            first[..most].iter().zip(id.as_ref()).take_while(|(a, b)| a == b).count()
        };
        let shared = parallel::map(&self.0, |keys| keys.iter().fold(first.len(), shared_with));
        let shared = shared.into_iter().min().unwrap_or(0);
        self.sort_plainly(|id| lead_of(&id.as_ref()[shared..]))
    }
}
