//! Gives each distinct id a ticket: a 32-bit number that stands for it until all are sorted.
//!
//! Tickets depend on timing. Sorting the ids turns them into vertex numbers that do not.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use hashbrown::{DefaultHashBuilder, HashMap, HashTable};

use super::interned::Interned;
use crate::cpu::memory;
use crate::io::fault::out_of_memory;
use crate::io::keys::Keys;
use crate::{Error, Result};

/// The tables that are locked apart. A ticket is `place * SHARDS + shard`, where `place` is the
/// id's index in its shard.
pub(super) const SHARDS: usize = 128;

/// So many ids fit a table in a core's own cache.
const FEW: usize = 4096;

#[derive(Default)]
struct Shard<K> {
    places: HashTable<u32>,
    keys: K,
}

pub(in crate::io) struct Interner<K> {
    shards: Vec<Mutex<Shard<K>>>,
    hasher: DefaultHashBuilder,
    /// The distinct ids so far.
    known: AtomicUsize,
}

impl<K: Keys> Default for Interner<K> {
    fn default() -> Self {
        let shards = (0..SHARDS).map(|_| Mutex::default()).collect();
        Self { shards, hasher: DefaultHashBuilder::default(), known: AtomicUsize::new(0) }
    }
}

impl<K: Keys> Interner<K> {
    /// The tickets of a chunk's ids.
    pub(in crate::io) fn intern(&self, ids: &K) -> Result<Vec<u32>> {
        self.intern_each(ids.count(), |item| ids.key(item))
    }

    /// The tickets of so many ids. While few are known, most in a chunk repeat, and only its first of each
    /// is looked up.
    pub(in crate::io) fn intern_each<'a>(
        &self,
        count: usize,
        id_of: impl Fn(usize) -> &'a K::Key,
    ) -> Result<Vec<u32>>
    where
        K::Key: 'a,
    {
        if self.known.load(Relaxed) > FEW {
            return self.look_up(count, id_of);
        }
        let mut numbers = HashMap::new();
        let mut distinct = Vec::new();
        let number_of = |item| {
            let id = id_of(item);
            *numbers.entry(id).or_insert_with(|| {
                distinct.push(id);
                distinct.len() - 1
            })
        };
        let numbered: Vec<usize> = (0..count).map(number_of).collect();
        let tickets = self.look_up(distinct.len(), |number| distinct[number])?;
        Ok(numbered.into_iter().map(|number| tickets[number]).collect())
    }

    /// The ids are grouped by shard first, to take each lock once.
    fn look_up<'a>(&self, count: usize, id_of: impl Fn(usize) -> &'a K::Key) -> Result<Vec<u32>>
    where
        K::Key: 'a,
    {
        let group = |_| Vec::with_capacity(count / SHARDS * 5 / 4);
        let mut groups: Vec<Vec<_>> = (0..SHARDS).map(group).collect();
        for item in 0..count {
            let id = id_of(item);
            let hash = self.hasher.hash_one(id);
            // The table uses the lowest and the highest bits.
            groups[(hash >> 40) as usize % SHARDS].push((hash, id, item));
        }
        let mut tickets = memory::zeroed(count)?;
        let mut guesses = Vec::new();
        let mut added = 0;
        // Threads that started at one shard would queue behind each other all the way round.
        let start = rayon::current_thread_index().unwrap_or(0) * 37;
        for index in (start..start + SHARDS).map(|index| index % SHARDS) {
            let group = &groups[index];
            let mut shard = self.shards[index].lock().unwrap_or_else(PoisonError::into_inner);
            let before = shard.keys.count();
            // A look-up misses the cache up to four times in a row. In passes, those of many ids overlap.
            guesses.clear();
            guesses.extend(group.iter().map(|it| shard.places.find(it.0, |_| true).copied()));
            for &place in guesses.iter().flatten() {
                K::prefetch(shard.keys.key(place as usize));
            }
            for (&(hash, id, item), &guess) in group.iter().zip(&guesses) {
                let place = match guess.map(|place| place as usize) {
                    Some(place) if shard.keys.key(place) == id => place,
                    _ => self.place(&mut shard, hash, id)?,
                };
                tickets[item] = u32::try_from(place * SHARDS + index).map_err(|_| {
                    Error::too_large("there are more distinct ids than the limit of 4 billion")
                })?;
            }
            added += shard.keys.count() - before;
        }
        self.known.fetch_add(added, Relaxed);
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
        let has_one = |shard: &Mutex<Shard<K>>| {
            shard.lock().unwrap_or_else(PoisonError::into_inner).keys.iter().any(&test)
        };
        crate::cpu::parallel::map(&self.shards, has_one).contains(&true)
    }

    pub(in crate::io) fn finish(self) -> Interned<K> {
        let keys = |shard: Mutex<Shard<K>>| {
            shard.into_inner().unwrap_or_else(PoisonError::into_inner).keys
        };
        Interned(self.shards.into_iter().map(keys).collect())
    }
}
