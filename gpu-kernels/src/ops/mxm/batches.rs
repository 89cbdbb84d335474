//! Feeds a warp its entries, 32 at a time, from the mask itself or from a bucket's list.

use super::mask::Pair;
use super::multiplier::{Multiplier, Partial};
use super::parts::is_split;
use super::sink::Output;
use super::{DotArgs, Item, Sink};
use crate::collective::ek_slice::{LaneEntry, Slice};
use crate::collective::{from_lane, lane_id, warp_index, warp_share};
use crate::constants::constant;
use crate::operators::Semiring;

/// Moves the first lanes' places to every `1 << spacing`th lane. The whole warp calls this.
#[inline(always)]
fn spaced(LaneEntry { position, slot, column, live }: LaneEntry, spacing: u32) -> LaneEntry {
    let source = lane_id() >> spacing;
    let live = (from_lane(live.into(), source) != 0) & (source << spacing == lane_id());
    let position = from_lane(position, source);
    let slot = from_lane(slot, source);
    LaneEntry { position, slot, column: from_lane(column, source), live }
}

/// Has the whole warp call `dot` with an entry in each lane, and stores the sum that each returns.
#[inline(always)]
pub(super) fn for_each_batch<S: Semiring>(
    args: &DotArgs,
    dot: impl Fn(&Multiplier<S>, Pair) -> Partial<S>,
) {
    let listed = constant!(Listed) != 0;
    let product = Multiplier::<S>::new(args);
    let mut output = Output::new(product);
    let mut share = warp_share(args.count, args.per_warp);
    if is_split() {
        let entry = (warp_index() as u32 / args.parts.count.max(1)).min(args.count);
        share = entry..args.count.min(entry + 1);
    }
    let mut slice = if listed {
        Slice::blind(args.operands.mask(), share)
    } else {
        Slice::new(args.operands.mask(), share)
    };
    while !slice.is_done() {
        let place = if listed {
            let (index, live) = slice.take_position();
            let Item(position, slot) = args.items.read(index as usize);
            LaneEntry { position, slot, column: args.operands.mask().column_at(position), live }
        } else {
            slice.take()
        };
        let spacing = constant!(Spacing);
        let pair = args.operands.pair(if spacing == 0 { place } else { spaced(place, spacing) });
        let sum = dot(&product, pair);
        if is_split() && !Sink::Total.is_current() {
            args.parts.store(&product, sum);
        } else {
            output.put(pair.position, sum, !listed && spacing == 0);
        }
    }
    output.finish();
}
