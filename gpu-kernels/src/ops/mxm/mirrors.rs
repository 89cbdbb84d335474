//! Halves a product of a matrix with its own transpose, whose result is symmetric.
//!
//! Where the mask has both `(i,j)` and `(j,i)`, the one in the longer row is computed, and the other is
//! copied from it. A long row then owns entries that lie side by side.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, warp_vote_ballot};

use super::mask::Pair;
use super::{Operands, Outputs};
use crate::collective::ek_slice::Slice;
use crate::collective::{NO_LABEL, lane_id, warp_share};
use crate::primitives::compact::move_value;

/// The arguments of [`FindMirrors`] and [`CopyMirrors`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct MirrorArgs {
    /// The mask is square, compressed and structural. A and B are one sparse matrix.
    pub operands: Operands,
    /// The bits of the result, and its values of `ValueSize` bytes.
    pub outputs: Outputs,
    /// For each position of the mask, the one that it is copied from, or `NO_LABEL`.
    pub sources: Global<u32>,
    /// A bit for each position, set if it is to be computed.
    pub computed: Global<u32>,
    /// The mask's positions.
    pub count: u32,
    /// How many of them a warp takes: a multiple of 32.
    pub per_warp: u32,
}

#[inline(always)]
fn source_of(operands: &Operands, Pair { i, j, allowed, .. }: Pair) -> Option<usize> {
    let rank = |row: u32| u64::from(operands.a().row(row, true).len()) << 32 | u64::from(row);
    if allowed && rank(i) < rank(j) { operands.mask().find([j, i]) } else { None }
}

crate::kernel! {
    /// Fills `sources` and `computed`.
    FindMirrors = "mirrors_find", |args: &MirrorArgs| {
        let mut slice = Slice::new(args.operands.mask(), warp_share(args.count, args.per_warp));
        while let Some(place) = slice.step() {
            let pair = args.operands.pair(place);
            let source = source_of(&args.operands, pair);
            let computed = warp_vote_ballot(FULL_MASK, pair.allowed && source.is_none());
            if place.live {
                args.sources.store(place.position as usize, source.map_or(NO_LABEL, |it| it as u32));
            }
            if lane_id() == 0 {
                args.computed.store(place.position as usize / 32, computed);
            }
        }
    }
}

crate::kernel! {
    /// Gives each position that has a source the source's value and bit.
    CopyMirrors = "mirrors_copy", |args: &MirrorArgs| {
        let Outputs { values, present, .. } = args.outputs;
        let mut share = warp_share(args.count, args.per_warp);
        while !share.is_empty() {
            let position = share.start + lane_id();
            let source =
                if position < share.end { args.sources.read(position as usize) } else { NO_LABEL };
            let exists = source != NO_LABEL
                && present.atomic_load(source as usize / 32) >> (source % 32) & 1 != 0;
            if exists {
                move_value(values, position as usize, values, source as usize);
            }
            let copied = warp_vote_ballot(FULL_MASK, exists);
            if lane_id() == 0 && copied != 0 {
                present.atomic_or(position as usize / 32, copied);
            }
            share.start += WARP_SIZE;
        }
    }
}
