//! Sets the giant pairs aside, so that each can be cut into parts while the others go their usual way.
//!
//! Chosen when the survey has met a row that would keep one warp busy for longer than all the rest.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::warp::{FULL_MASK, warp_vote_ballot};

use super::{Item, Operands};
use crate::collective::ek_slice::Slice;
use crate::collective::{lane_id, warp_share};

/// The arguments of [`ListGiants`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct GiantArgs {
    /// A and B are sparse.
    pub operands: Operands,
    /// Gets a bit for each position of the mask, set if it is allowed and not giant.
    pub others: Global<u32>,
    /// Gets the giant pairs, in any order, for as long as there is room.
    pub items: Global<Item>,
    /// One word, zeroed, which counts them all.
    pub found: Global<u32>,
    /// The items that there is room for.
    pub room: u32,
    /// A pair is giant if both its rows have this many columns.
    pub length: u32,
    /// The mask's positions.
    pub count: u32,
    /// How many of them a warp takes: a multiple of 32.
    pub per_warp: u32,
}

crate::kernel! {
    /// Only an entry with a giant row of A looks at its row of B, so most cost no scattered load.
    ListGiants = "list_giants", |args: &GiantArgs| {
        let mut slice = Slice::new(args.operands.mask(), warp_share(args.count, args.per_warp));
        while let Some(place) = slice.step() {
            let pair = args.operands.pair(place);
            let has_giant_a = args.operands.a().row(pair.i, pair.allowed).len() >= args.length;
            let is_giant = args.operands.b().row(pair.j, has_giant_a).len() >= args.length;
            if is_giant {
                let at = args.found.atomic_add(0, 1);
                if at < args.room {
                    args.items.store(at as usize, Item(place.position, place.slot));
                }
            }
            let others = warp_vote_ballot(FULL_MASK, pair.allowed && !is_giant);
            if lane_id() == 0 {
                args.others.store(place.position as usize / 32, others);
            }
        }
    }
}
