//! Counts the bytes in a device's buffers, and holds them under its limit.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Device, Step};

pub(super) struct Ledger {
    limit: u64,
    used: AtomicU64,
    peak: AtomicU64,
}

impl Ledger {
    pub(super) fn new(limit: u64) -> Self {
        Self { limit, used: AtomicU64::new(0), peak: AtomicU64::new(0) }
    }

    /// Claims `bytes` and gives the new total, unless that would pass the limit.
    pub(super) fn claim(&self, bytes: u64) -> Option<u64> {
        let grown = |used: u64| used.checked_add(bytes).filter(|&total| total <= self.limit);
        self.used.fetch_update(Relaxed, Relaxed, grown).ok().map(|before| before + bytes)
    }

    pub(super) fn note_peak(&self, total: u64) {
        self.peak.fetch_max(total, Relaxed);
    }

    pub(super) fn release(&self, bytes: u64) {
        self.used.fetch_sub(bytes, Relaxed);
    }

    fn room(&self) -> u64 {
        self.limit - self.used.load(Relaxed)
    }
}

impl Device {
    /// What more could be allocated, under both the limit and the card's free memory.
    /// It may take a system call; [`Self::has_room_for`] mostly does not.
    pub(crate) fn available_bytes(&self) -> u64 {
        self.available_up_to(u64::MAX)
    }

    /// Whether `bytes` are available.
    pub(crate) fn has_room_for(&self, bytes: u64) -> bool {
        self.available_up_to(bytes) == bytes
    }

    /// Spares give way, so they never decide how work is planned.
    fn available_up_to(&self, wanted: u64) -> u64 {
        match self.unused_up_to(wanted) {
            unused if unused < wanted && self.make_room() => self.unused_up_to(wanted),
            unused => unused,
        }
    }

    fn unused_up_to(&self, wanted: u64) -> u64 {
        let wanted = wanted.min(self.shared.ledger.room());
        let on_card = self.call(Step::Other, |driver| {
            let idle = driver.idle_bytes()?;
            Ok(if idle >= wanted { idle } else { idle + driver.free_bytes()? })
        });
        // A broken driver is not a full card: the next allocation reports the real error.
        on_card.map_or(wanted, |on_card| on_card.min(wanted))
    }

    /// The bytes in live buffers, each rounded up to 16.
    pub(crate) fn used_bytes(&self) -> u64 {
        self.shared.ledger.used.load(Relaxed)
    }

    /// The most bytes in use at once, since the start or [`Self::reset_peak`].
    pub(crate) fn peak_bytes(&self) -> u64 {
        self.shared.ledger.peak.load(Relaxed)
    }

    /// Lowers the peak to what is in use now.
    pub(crate) fn reset_peak(&self) {
        self.shared.ledger.peak.store(self.used_bytes(), Relaxed);
    }
}
