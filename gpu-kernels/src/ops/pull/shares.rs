//! Cuts A into equal shares of its slots and entries together, so that neither long rows nor runs of
//! empty ones unbalance the work.
//!
//! A share stores the slots that end in it, and leaves a carry for the one that does not. The carries
//! are added afterwards, in order, so floats repeat exactly.

use core::ops::Range;

use warpblas_simt::thread::index_1d;

use super::{PullArgs, set_bits};
use crate::operators::{Codec, Monoid};

/// A part of A.
pub(super) struct Share {
    /// Those that end in it. The next one is carried.
    pub slots: Range<u32>,
    pub positions: Range<u32>,
}

impl PullArgs {
    /// The slots and entries before a share.
    #[inline(always)]
    fn before(&self, share: usize) -> u64 {
        let all = u64::from(self.factors.count) + u64::from(self.factors.a.slots);
        all.min(share as u64 * u64::from(self.per_share))
    }

    #[inline(always)]
    pub(super) fn share(&self, share: usize) -> Share {
        let slots = self.cuts.read(share)..self.cuts.read(share + 1);
        let start = (self.before(share) - u64::from(slots.start)) as u32;
        Share { positions: start..(self.before(share + 1) - u64::from(slots.end)) as u32, slots }
    }
}

crate::kernel! {
    /// A thread for each share, and one for the end, finds the last slot that starts by its own start.
    CutShares = "pull_cut", |args: &PullArgs| {
        if index_1d() <= args.shares as usize {
            let (a, before) = (args.factors.a, args.before(index_1d()));
            let (mut slot, mut later) = (0, a.slots);
            while later > 0 {
                let probe = slot + later - later / 2;
                if u64::from(a.offsets.read(probe as usize)) + u64::from(probe) <= before {
                    slot = probe;
                }
                later /= 2;
            }
            args.cuts.store(index_1d(), slot);
        }
    }
}

crate::kernel! {
    /// A thread for each share and column. The first share that carries a slot adds all its carries.
    AddCarries<M: Monoid> = "pull_add_carries", |args: &PullArgs| {
        let (monoid, width) = (M::current(), args.factors.b.columns.max(1) as usize);
        let (mut share, column) = (index_1d() / width, index_1d() % width);
        if share >= args.shares as usize {
            return;
        }
        let slot = args.cuts.read(share + 1);
        if slot == args.factors.a.slots || (share > 0 && args.cuts.read(share) == slot) {
            return;
        }
        let (mut sum, mut has_term) = (monoid.neutral(), false);
        while args.cuts.read(share + 1) == slot {
            sum = monoid.add(sum, monoid.codec().read(args.carries, share * width + column));
            has_term |= args.carried.read(share * width + column) != 0;
            share += 1;
        }
        if has_term {
            let at = slot as usize * width + column;
            if args.present.atomic_load(at / 32) >> (at % 32) & 1 != 0 {
                sum = monoid.add(sum, monoid.codec().load(args.values, at));
            } else {
                set_bits(args.present, at, 1);
            }
            monoid.codec().store(args.values, at, sum);
        }
    }
}
