//! Gives each distinct id a ticket: a 32-bit number that stands for it until all are sorted.
//!
//! Tickets depend on timing. Sorting the ids turns them into vertex numbers that do not.

use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::sync::{Mutex, PoisonError};

use hashbrown::{DefaultHashBuilder, HashTable};
use rayon::prelude::*;

use crate::cpu::memory;
use crate::io::fault::out_of_memory;
use crate::io::keys::Keys;
use crate::{Error, Result};

/// The tables that are locked apart. A ticket is `place * SHARDS + shard`, where `place` is the
/// id's index in its shard.
const SHARDS: usize = 128;

#[derive(Default)]
struct Shard<K> {
    places: HashTable<u32>,
    keys: K,
}

pub(in crate::io) struct Interner<K> {
    shards: Vec<Mutex<Shard<K>>>,
    hasher: DefaultHashBuilder,
}

impl<K: Keys> Default for Interner<K> {
    fn default() -> Self {
        let shards = (0..SHARDS).map(|_| Mutex::default()).collect();
        Self { shards, hasher: DefaultHashBuilder::default() }
    }
}

impl<K: Keys> Interner<K> {
    /// The tickets of a chunk's ids. They are grouped by shard first, to take each lock once.
    pub(super) fn intern(&self, ids: &K) -> Result<Vec<u32>> {
        let mut groups = vec![Vec::new(); SHARDS];
        for item in 0..ids.count() {
            let hash = self.hasher.hash_one(ids.key(item));
            // The table uses the lowest and the highest bits.
            groups[(hash >> 40) as usize % SHARDS].push((hash, item));
        }
        let mut tickets = memory::zeroed(ids.count())?;
        // Threads that started at one shard would queue behind each other all the way round.
        let start = rayon::current_thread_index().unwrap_or(0) * 37;
        for index in (start..start + SHARDS).map(|index| index % SHARDS) {
            let mut shard = self.shards[index].lock().unwrap_or_else(PoisonError::into_inner);
            for &(hash, item) in &groups[index] {
                let place = self.place(&mut shard, hash, ids.key(item))?;
                tickets[item] = u32::try_from(place * SHARDS + index).map_err(|_| {
                    Error::too_large("there are more distinct ids than the limit of 4 billion")
                })?;
            }
        }
        Ok(tickets)
    }

    fn place(
        &self,
        Shard { places, keys }: &mut Shard<K>,
        hash: u64,
        id: &K::Key,
    ) -> Result<usize> {
        if let Some(&place) = places.find(hash, |&place| keys.key(place as usize) == id) {
            return Ok(place as usize);
        }
        let place = keys.count();
        keys.add(id)?;
        let rehash = |&place: &u32| self.hasher.hash_one(keys.key(place as usize));
        places.try_reserve(1, rehash).map_err(|_| out_of_memory())?;
        places.insert_unique(hash, place as u32, rehash);
        Ok(place)
    }

    #[cfg(any(feature = "mpi", test))]
    pub(in crate::io) fn any(&self, test: impl Fn(&K::Key) -> bool + Sync) -> bool {
        self.shards.par_iter().any(|shard| {
            let keys = &shard.lock().unwrap_or_else(PoisonError::into_inner).keys;
            (0..keys.count()).any(|place| test(keys.key(place)))
        })
    }

    pub(in crate::io) fn finish(self) -> Interned<K> {
        let keys = |shard: Mutex<Shard<K>>| {
            shard.into_inner().unwrap_or_else(PoisonError::into_inner).keys
        };
        Interned(self.shards.into_iter().map(keys).collect())
    }
}

/// The id of each ticket.
pub(in crate::io) struct Interned<K>(Vec<K>);

impl<K: Keys> Interned<K> {
    pub(in crate::io) fn key(&self, ticket: u32) -> &K::Key {
        self.0[ticket as usize % SHARDS].key(ticket as usize / SHARDS)
    }

    pub(super) fn all(&self, test: impl Fn(&K::Key) -> bool + Sync) -> bool {
        self.0.par_iter().all(|keys| (0..keys.count()).all(|place| test(keys.key(place))))
    }

    /// The ids in `order`, and the rank of each ticket among them. Ids that are equal in that order
    /// share a rank, and the least by `preference` stands for them, unless `merge` refuses.
    pub(super) fn sort(
        self,
        order: impl Fn(&K::Key, &K::Key) -> Ordering + Sync,
        preference: impl Fn(&K::Key, &K::Key) -> Ordering + Sync,
        merge: impl Fn(&K::Key, &K::Key) -> Result<()>,
    ) -> Result<(K, Vec<u32>)> {
        let mut tickets = memory::with_capacity(self.0.iter().map(K::count).sum())?;
        for (index, keys) in self.0.iter().enumerate() {
            tickets.extend((0..keys.count()).map(|place| (place * SHARDS + index) as u32));
        }
        tickets.par_sort_unstable_by(|&a, &b| {
            let (a, b) = (self.key(a), self.key(b));
            order(a, b).then_with(|| preference(a, b))
        });
        let mut ranks = memory::zeroed(self.0.iter().map(K::count).max().unwrap_or(0) * SHARDS)?;
        let mut sorted = K::default();
        for same in tickets.chunk_by(|&a, &b| order(self.key(a), self.key(b)).is_eq()) {
            same[1..].iter().try_for_each(|&other| merge(self.key(same[0]), self.key(other)))?;
            same.iter().for_each(|&ticket| ranks[ticket as usize] = sorted.count() as u32);
            sorted.add(self.key(same[0]))?;
        }
        Ok((sorted, ranks))
    }
}
