//! Decides whether an earlier access is ordered before the running thread's.
//!
//! One clock ticks at each launch, block, barrier and `sync_warp`. An access leaves a stamp: the
//! time, and who made it. The clock never goes back, so stamps need no clearing.

use bytemuck::{Pod, Zeroable};

use super::collective::lanes;
use super::{Fault, MAX_BLOCK, fault::fault};
use crate::warp::{FULL_MASK, WARP_SIZE};

const LANES: usize = WARP_SIZE as usize;
const THREAD_BITS: u32 = MAX_BLOCK.ilog2();

/// A stamp is a time plus these low bits: two threads, and this flag for a `read`.
const READ_ONLY: u64 = 1 << (2 * THREAD_BITS);
const TICK: u64 = 2 * READ_ONLY;

/// What an access does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Read,
    Load,
    Store,
    Atomic,
}

impl Access {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Load => "load",
            Self::Store => "store",
            Self::Atomic => "atomic",
        }
    }
}

/// The stamps of the last accesses to one word or byte.
///
/// Many threads may load at once, but two witness them all: a later store differs from one of the
/// two in its lane, and in its warp if they do. The same goes for atomics.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct History {
    store: u64,
    atomic: u64,
    load: u64,
}

impl History {
    pub(super) fn is_since(&self, time: u64) -> bool {
        self.store.max(self.atomic).max(self.load) >= time
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct WarpClock {
    /// When all the lanes last met.
    whole: u64,
    /// `seen[a][b]`: what lane `b` did before this time is ordered before lane `a`.
    seen: [[u64; LANES]; LANES],
}

/// The clock, and when each kind of meeting last happened.
pub(super) struct Order {
    now: u64,
    /// When the launch began.
    pub launch: u64,
    /// When the block began.
    pub block: u64,
    barrier: u64,
    warps: Vec<WarpClock>,
    /// The running thread.
    pub thread: u32,
}

impl Default for Order {
    fn default() -> Self {
        let warps = bytemuck::zeroed_vec((MAX_BLOCK / WARP_SIZE) as usize);
        Self { now: 0, launch: 0, block: 0, barrier: 0, warps, thread: 0 }
    }
}

impl Order {
    fn tick(&mut self) -> u64 {
        self.now += TICK;
        self.now
    }

    pub(super) fn begin_launch(&mut self) {
        self.launch = self.tick();
    }

    pub(super) fn begin_block(&mut self) {
        self.block = self.tick();
        self.barrier = self.block;
    }

    pub(super) fn pass_barrier(&mut self) {
        self.barrier = self.tick();
    }

    pub(super) fn sync_warp(&mut self, warp: usize, mask: u32) {
        let now = self.tick();
        let clock = &mut self.warps[warp];
        if mask == FULL_MASK {
            clock.whole = now;
            return;
        }
        let mut joined = [0; LANES];
        for lane in lanes(mask) {
            for (joined, &seen) in joined.iter_mut().zip(&clock.seen[lane]) {
                *joined = seen.max(*joined);
            }
            joined[lane] = now;
        }
        lanes(mask).for_each(|lane| clock.seen[lane] = joined);
    }

    /// Checks an access against `history` and adds it. Stamps before `epoch` no longer count.
    #[inline(always)]
    pub(super) fn record(
        &self,
        history: &mut History,
        access: Access,
        epoch: u64,
    ) -> Result<(), Fault> {
        if access == Access::Read {
            if history.store.max(history.atomic) >= epoch {
                return Err(fault!(
                    Race,
                    "data race: `read` of what this launch wrote; use `load`"
                ));
            }
            history.load = self.now | READ_ONLY;
            return Ok(());
        }
        let was_read = history.load >= epoch && history.load & READ_ONLY != 0;
        self.check(history.store, Access::Store, access, epoch)?;
        if access != Access::Atomic {
            self.check(history.atomic, Access::Atomic, access, epoch)?;
        }
        if access != Access::Load {
            if was_read {
                return Err(fault!(
                    Race,
                    "data race: write to what this launch `read`s; use `load`"
                ));
            }
            self.check(history.load, Access::Load, access, epoch)?;
        }
        match access {
            Access::Store => history.store = self.stamp(self.thread),
            Access::Atomic => history.atomic = self.joined(history.atomic, epoch),
            _ if was_read => {}
            _ => history.load = self.joined(history.load, epoch),
        }
        Ok(())
    }

    #[inline(always)]
    fn stamp(&self, witness: u32) -> u64 {
        self.now | u64::from(self.thread << THREAD_BITS | witness)
    }

    /// The stamp that stands for the accesses of `earlier` and the running thread's.
    #[inline(always)]
    fn joined(&self, earlier: u64, epoch: u64) -> u64 {
        match self.rival(earlier, epoch) {
            None => self.stamp(self.thread),
            Some(Rival::Thread(thread)) => self.stamp(thread),
            Some(Rival::Block) => earlier,
        }
    }

    #[inline(always)]
    fn check(&self, stamp: u64, earlier: Access, access: Access, epoch: u64) -> Result<(), Fault> {
        self.rival(stamp, epoch).map_or(Ok(()), |rival| Err(race(access, earlier, rival)))
    }

    /// The most distant author of `stamp` that is not ordered before the running thread.
    #[inline(always)]
    fn rival(&self, stamp: u64, epoch: u64) -> Option<Rival> {
        if stamp < self.barrier {
            return (epoch..self.block).contains(&stamp).then_some(Rival::Block);
        }
        let warp = self.thread / WARP_SIZE;
        let lane = self.thread % WARP_SIZE;
        let authors = [stamp as u32 % MAX_BLOCK, (stamp as u32 >> THREAD_BITS) % MAX_BLOCK];
        let clock = &self.warps[warp as usize];
        let unordered = |&author: &u32| {
            author != self.thread
                && stamp >= clock.whole
                && stamp >= clock.seen[lane as usize][author as usize % LANES]
        };
        let in_other_warp = authors.into_iter().find(|author| author / WARP_SIZE != warp);
        in_other_warp.or_else(|| authors.into_iter().find(unordered)).map(Rival::Thread)
    }
}

#[derive(Clone, Copy)]
enum Rival {
    Thread(u32),
    Block,
}

#[cold]
fn race(access: Access, earlier: Access, rival: Rival) -> Fault {
    let access = access.name();
    let earlier = earlier.name();
    let rival = match rival {
        Rival::Thread(thread) => format!("thread {thread}, with no barrier between"),
        Rival::Block => "another block".to_owned(),
    };
    fault!(Race, "data race: this {access} conflicts with an earlier {earlier} by {rival}")
}
