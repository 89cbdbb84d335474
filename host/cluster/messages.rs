//! The collective exchanges on which all else is built.

use std::fmt::Display;

use bytemuck::{Pod, bytes_of, cast_slice, cast_slice_mut};
use mpi::collective::SystemOperation;
use mpi::request::WaitGuard;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Equivalence, Root, Source};

use super::Cluster;
use crate::cpu::memory;
use crate::{Error, Result};

/// MPI counts a message's bytes in an `int`.
const MESSAGE_BYTES: usize = 1 << 30;

/// What every rank sent, end to end in the order of the ranks.
pub(super) struct Received<T> {
    pub(super) items: Vec<T>,
    pub(super) lengths: Vec<usize>,
}

/// Cuts `items` into consecutive parts of these lengths.
pub(super) fn parts<'a, T>(mut items: &'a [T], lengths: &[usize]) -> Vec<&'a [T]> {
    lengths.iter().map(|&len| items.split_off(..len).expect("the lengths add up")).collect()
}

impl Cluster {
    /// `outcome` if no rank failed, and otherwise the error of the lowest that did. Collective.
    ///
    /// # Errors
    /// If the outcome on any rank is one.
    pub fn agree<T>(&self, outcome: Result<T, impl Display>) -> Result<T> {
        self.first_failure(outcome.map_err(|error| (0, error.to_string())))
    }

    /// As [`Self::agree`], and of faults in a file the one in the earliest line.
    pub(super) fn agree_on_reading<T>(&self, outcome: Result<T>) -> Result<T> {
        self.first_failure(outcome.map_err(|error| match error {
            Error::Parse { line: Some(line), .. } => (line, error.to_string()),
            _ => (0, error.to_string()),
        }))
    }

    /// A failure has a place in the order of failures, and a reason.
    fn first_failure<T>(&self, outcome: Result<T, (u64, String)>) -> Result<T> {
        let (order, reason) = outcome.as_ref().err().cloned().unwrap_or((u64::MAX, String::new()));
        let all = self.of_each([order, reason.len() as u64]).into_iter().enumerate();
        let first = all.filter(|&(_, [order, _])| order != u64::MAX).min_by_key(|(_, it)| it[0]);
        let Some((rank, [_, len])) = first else {
            return outcome.map_err(|(_, reason)| Error::OnRank { rank: self.rank(), reason });
        };
        let mut reason = reason.into_bytes();
        reason.resize(len as usize, 0);
        self.world.process_at_rank(rank as i32).broadcast_into(&mut reason[..]);
        Err(Error::OnRank { rank, reason: String::from_utf8_lossy(&reason).into_owned() })
    }

    /// Every rank's value.
    pub(super) fn of_each<T: Pod>(&self, value: T) -> Vec<T> {
        let mut all = vec![T::zeroed(); self.ranks()];
        self.world.all_gather_into(bytes_of(&value), cast_slice_mut::<T, u8>(&mut all));
        all
    }

    pub(super) fn sum(&self, value: u64) -> u64 {
        self.of_each(value).iter().sum()
    }

    /// Replaces each item by its combination over all ranks, unless one of them has failed.
    pub(super) fn all_reduce<T: Pod + Equivalence>(
        &self,
        items: &mut [T],
        operation: SystemOperation,
    ) -> Result<()> {
        let own = self.agree(memory::copied(items))?;
        let most = MESSAGE_BYTES / size_of::<T>();
        for (own, all) in own.chunks(most).zip(items.chunks_mut(most)) {
            self.world.all_reduce_into(own, all, operation);
        }
        self.bytes_sent.set(self.bytes_sent.get() + size_of_val(items) as u64);
        Ok(())
    }

    /// Sends `parts[r]` to rank r.
    pub(super) fn exchange<T: Pod>(&self, parts: &[&[T]]) -> Result<Received<T>> {
        let rank = self.rank();
        let ranks = self.ranks();
        let mut lengths = vec![0_usize; ranks];
        let sent: Vec<usize> = parts.iter().map(|part| part.len()).collect();
        self.world.all_to_all_into(&sent[..], &mut lengths[..]);
        let mut items = self.agree(memory::zeroed::<T>(lengths.iter().sum()))?;
        let mut places = memory::pieces(&mut items, lengths.iter().copied());
        places[rank].copy_from_slice(parts[rank]);
        for step in 1..ranks {
            let to = (rank + step) % ranks;
            let from = (rank + ranks - step) % ranks;
            let [receiver, sender] = [to, from].map(|it| self.world.process_at_rank(it as i32));
            mpi::request::scope(|scope| {
                let messages = cast_slice::<T, u8>(parts[to]).chunks(MESSAGE_BYTES);
                let _sending: Vec<_> = messages
                    .map(|it| WaitGuard::from(receiver.immediate_send(scope, it)))
                    .collect();
                for message in cast_slice_mut::<T, u8>(places[from]).chunks_mut(MESSAGE_BYTES) {
                    sender.receive_into(message);
                }
            });
        }
        let bytes = (sent.iter().sum::<usize>() - sent[rank]) * size_of::<T>();
        self.bytes_sent.set(self.bytes_sent.get() + bytes as u64);
        Ok(Received { items, lengths })
    }

    /// Sends `items` to one rank, and gives all that was sent to this one.
    pub(super) fn send<T: Pod>(&self, to: usize, items: &[T]) -> Result<Vec<T>> {
        let mut parts = vec![&[][..]; self.ranks()];
        parts[to] = items;
        Ok(self.exchange(&parts)?.items)
    }

    /// The lines of all ranks, each of which ends its own with a line feed.
    pub(super) fn lines_of_all(&self, lines: &str) -> Result<String> {
        let all = self.exchange(&vec![lines.as_bytes(); self.ranks()])?.items;
        Ok(String::from_utf8_lossy(&all).into_owned())
    }
}
