//! One warp for each pair: the merge of the two rows is cut into 32 equal pieces, one for each lane.
//!
//! Chosen for two long rows of like length, when the mask is too thin for a resident row to pay.

use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, warp_shuffle_down};

use super::DotArgs;
use super::batches::for_each_batch;
use super::pair_by_pair::pair_by_pair;
use super::thread::merge;
use crate::collective::lane_id;
use crate::collective::sorted::Sorted;
use crate::operators::Semiring;

/// How many of the first `steps` of the merge come from `a`, which goes first on a tie.
#[inline(always)]
fn taken_from_a(a: Sorted, b: Sorted, steps: u64) -> u32 {
    let mut low = steps.saturating_sub(b.len().into()) as u32;
    let mut high = steps.min(a.len().into()) as u32;
    while low < high {
        let middle = low + (high - low) / 2;
        if a.at(a.start + middle) <= b.at(b.start + (steps - 1 - u64::from(middle)) as u32) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    low
}

/// This lane's piece of the merge. Its part of `b` has one column more, as the match of its last
/// column of `a` may be the next lane's first. The whole warp calls this.
#[inline(always)]
fn piece(a: Sorted, b: Sorted) -> (Sorted, Sorted) {
    let total = u64::from(a.len()) + u64::from(b.len());
    let steps = total * u64::from(lane_id()) / u64::from(WARP_SIZE);
    let taken = taken_from_a(a, b, steps);
    let from_a = a.start + taken;
    let from_b = b.start + (steps - u64::from(taken)) as u32;
    let [next_a, next_b] = warp_shuffle_down(FULL_MASK, [from_a, from_b], 1);
    let [a_end, b_end] =
        if lane_id() == WARP_SIZE - 1 { [a.end, b.end] } else { [next_a, b.end.min(next_b + 1)] };
    (Sorted { start: from_a, end: a_end, ..a }, Sorted { start: from_b, end: b_end, ..b })
}

crate::kernel! {
    /// The merge-path variant.
    MergePath<S: Semiring> = "dot_merge_path", |args: &DotArgs| {
        for_each_batch::<S>(args, #[inline(always)] |product, pair| {
            let (a, b) = args.parts.of_pair(product, pair);
            let waiting = !a.is_empty() && !b.is_empty();
            let anchor = product.anchor(pair);
            pair_by_pair(product, (a, b), anchor, waiting, #[inline(always)] |(a, b), anchor| {
                merge(product, product.empty(), piece(a, b), anchor)
            })
        });
    }
}
