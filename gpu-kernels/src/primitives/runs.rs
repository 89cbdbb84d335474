//! Finds the runs of equal neighbours among sorted keys.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::index_1d;
use warpblas_simt::warp::{FULL_MASK, warp_vote_ballot};

use crate::collective::sorted::Sorted;
use crate::collective::{bits_below, lane_id};

/// The arguments of [`MarkRuns`] and [`ListRuns`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct RunsArgs {
    /// `count` sorted keys.
    pub keys: Global<u64>,
    /// A bit for each key, set if it starts a run.
    pub heads: Global<u32>,
    /// The set bits before each word of `heads`, and in all.
    pub ranks: Global<u32>,
    /// Gets the first position of each run, and the end of the last.
    pub starts: Global<u32>,
    /// The number of keys.
    pub count: u32,
    /// The keys of a run agree from this bit up.
    pub shift: u32,
}

crate::kernel! {
    /// Fills `heads`, with a thread for each key.
    MarkRuns = "mark_runs", |args: &RunsArgs| {
        let at = index_1d();
        let count = args.count as usize;
        let is_head = at < count
            && (at == 0 || (args.keys.read(at - 1) ^ args.keys.read(at)) >> args.shift != 0);
        let heads = warp_vote_ballot(FULL_MASK, is_head);
        if lane_id() == 0 && at < count {
            args.heads.store(at / 32, heads);
        }
    }
}

crate::kernel! {
    /// Fills `starts`, with a thread for each key and one for the end.
    ListRuns = "list_runs", |args: &RunsArgs| {
        let at = index_1d();
        let count = args.count as usize;
        if at == count {
            args.starts.store(args.ranks.read(count.div_ceil(32)) as usize, args.count);
        } else if at < count {
            let heads = args.heads.read(at / 32);
            let bit = at as u32 % 32;
            if heads >> bit & 1 != 0 {
                let run = args.ranks.read(at / 32) + (heads & bits_below(bit)).count_ones();
                args.starts.store(run as usize, at as u32);
            }
        }
    }
}

/// The arguments of [`RankByRuns`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct RankArgs {
    /// The first position of each run.
    pub starts: Global<u32>,
    /// The position that each sorted key came from.
    pub sources: Global<u32>,
    /// Gets the number of each key's run, at that position.
    pub ranks: Global<u32>,
    /// The number of keys.
    pub count: u32,
    /// The number of runs.
    pub runs: u32,
}

crate::kernel! {
    /// A thread for each key. Neighbours bisect the starts alike, so their loads are shared.
    RankByRuns = "rank_by_runs", |args: &RankArgs| {
        let at = index_1d();
        if at < args.count as usize {
            let starts = Sorted { array: args.starts, start: 0, end: args.runs };
            let run = starts.lower_bound(at as u32 + 1) - 1;
            args.ranks.store(args.sources.read_once(at) as usize, run);
        }
    }
}
