//! Classifies the mask's entries: each is a zombie, is short, is listed for a merge path, or goes to its owner.

use warpblas_simt::Quad;
use warpblas_simt::warp::{FULL_MASK, warp_vote_ballot};

use super::owners::{RESIDENT, claim, shuffled};
use super::{Bucket, BucketArgs, Cursor, scatters};
use crate::collective::ek_slice::Slice;
use crate::collective::sorted::Sorted;
use crate::collective::{lane_id, warp_share};
use crate::ops::mxm::Item;
use crate::ops::mxm::mask::Pair;
use crate::ops::mxm::narrow::is_narrow;
use crate::ops::mxm::overlap::{Extent, overlap};
use crate::ops::mxm::sieve::is_short;

enum Class {
    Zombie,
    Short,
    MergePath,
    Owned { owner: u32, streamed: Sorted },
}

#[inline(always)]
fn classify(args: &BucketArgs, pair: Pair) -> Class {
    let (a, b) = (args.operands.a(), args.operands.b());
    if !pair.allowed {
        return Class::Zombie;
    }
    let (Some(slot_a), Some(slot_b)) = (a.slot_of(pair.i), b.slot_of(pair.j)) else {
        return Class::Zombie;
    };
    let Quad([start, end, first, last]) = args.extents.read(slot_b as usize);
    let row_a = a.slot(slot_a);
    let row_b = b.run(start, end);
    if row_a.is_empty() || row_b.is_empty() {
        return Class::Zombie;
    }
    let limits = args.thresholds;
    let short =
        if is_narrow(first, b.view.columns) { limits.short_if_narrow } else { limits.short };
    if is_short((row_a, row_b), short) {
        return Class::Short;
    }
    let (part_a, part_b) = overlap(Extent::of(row_a), Extent { row: row_b, first, last });
    let shorter = part_a.len().min(part_b.len());
    let longer = part_a.len().max(part_b.len());
    if shorter == 0 {
        Class::Zombie
    } else if shorter >= limits.merge_from && longer / 2 <= shorter {
        Class::MergePath
    } else if part_a.len() < part_b.len() {
        Class::Owned { owner: a.view.slots + slot_b, streamed: part_a }
    } else {
        Class::Owned { owner: slot_a, streamed: part_b }
    }
}

crate::kernel! {
    /// Phase 1 when it counts, and the end of phase 2 when it scatters. Classifying twice is cheaper
    /// than storing the classes.
    ClassifyEntries = "bucket_entries", |args: &BucketArgs| {
        let mut merged = Cursor::new(args, Bucket::MergePath);
        let mut slice = Slice::new(args.operands.mask(), warp_share(args.count, args.per_warp));
        while !slice.is_done() {
            let place = slice.take();
            let mut pair = args.operands.pair(place);
            let word = place.position as usize / 32;
            if scatters() {
                pair.allowed = args.listed.read(word) >> lane_id() & 1 != 0;
            }
            let class = classify(args, pair);
            if !scatters() {
                let short = warp_vote_ballot(FULL_MASK, matches!(class, Class::Short));
                let live = warp_vote_ballot(FULL_MASK, !matches!(class, Class::Zombie));
                if lane_id() == 0 {
                    args.short.store(word, short);
                    args.listed.store(word, live & !short);
                }
            }
            let in_merged = merged.take(matches!(class, Class::MergePath).into());
            let listed = Item(place.position, place.slot);
            match class {
                Class::Owned { owner, streamed } if !scatters() => {
                    args.owners.atomic_add(shuffled(args, owner), claim(streamed.len()));
                }
                Class::Owned { owner, streamed } => {
                    let cursor = args.owners.atomic_add(shuffled(args, owner), 1);
                    let at = cursor as u32 as usize;
                    let resident = cursor & RESIDENT != 0;
                    let item = if resident { Item(streamed.start, streamed.end) } else { listed };
                    args.items.store(at, item);
                    if resident && args.positions.address() != 0 {
                        args.positions.store(at, place.position);
                    }
                }
                Class::MergePath if scatters() => args.items.store(in_merged as usize, listed),
                _ => {}
            }
        }
        merged.finish();
    }
}
