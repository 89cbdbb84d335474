//! One thread for each short pair: it merges the two rows.
//!
//! Chosen when rows hold a few entries, where sharing a pair among lanes would leave most idle.

use warpblas_simt::warp::{FULL_MASK, warp_vote_any};

use super::DotArgs;
use super::batches::for_each_batch;
use super::long_pairs::long_pairs;
use super::multiplier::{Anchor, Multiplier, Partial};
use crate::collective::NO_LABEL;
use crate::collective::sorted::Sorted;
use crate::constants::constant;
use crate::operators::Semiring;
use crate::unroll;

/// The longest row that one thread merges.
const LONGEST: u32 = 32;

/// The first four columns of a run, with `lacking` in place of any that it lacks.
#[inline(always)]
fn first_four(run: Sorted, lacking: u32) -> [u32; 4] {
    let mut columns = [lacking; 4];
    let array = run.array.offset(run.start as usize);
    unroll!(index in 4 => if run.len() > index as u32 { columns[index] = array.read(index) });
    columns
}

/// Adds the terms among the first four columns of two runs, with all eight loads in flight at once.
/// Gives the fourth column of each.
#[inline(always)]
pub(super) fn meet<S: Semiring>(
    product: &Multiplier<S>,
    sum: &mut Partial<S>,
    (a, b): (Sorted, Sorted),
    anchor: Anchor,
) -> [u32; 2] {
    // Neither stand-in is a column, and they differ except at the widest, so a match needs no other test.
    let [p, q, r, s] = first_four(a, product.a.view.columns);
    let of_b = first_four(b, NO_LABEL);
    unroll!(index in 4 => {
        let k = of_b[index];
        let may_match = (constant!(Widest) == 0) | (b.len() > index as u32);
        if may_match & ((p == k) | (q == k) | (r == k) | (s == k)) {
            let in_a = a.start + u32::from(p < k) + u32::from(q < k) + u32::from(r < k);
            product.add_match(sum, [in_a as usize, b.start as usize + index], anchor, k);
        }
    });
    [s, of_b[3]]
}

/// Adds the terms of the columns that two runs share, four columns of each at a step.
#[inline(always)]
pub(super) fn merge<S: Semiring>(
    product: &Multiplier<S>,
    mut sum: Partial<S>,
    (mut a, mut b): (Sorted, Sorted),
    anchor: Anchor,
) -> Partial<S> {
    while a.start < a.end && b.start < b.end && !product.is_terminal(sum) {
        let [of_a, of_b] = meet(product, &mut sum, (a, b), anchor);
        a.start += if of_a <= of_b { 4 } else { 0 };
        b.start += if of_b <= of_a { 4 } else { 0 };
    }
    sum
}

crate::kernel! {
    /// The thread variant.
    Thread<S: Semiring> = "dot_thread", |args: &DotArgs| {
        for_each_batch::<S>(args, #[inline(always)] |product, pair| {
            let rows @ (a, b) = product.rows(pair);
            let anchor = product.anchor(pair);
            let longer = a.len().max(b.len());
            // Integer instructions bound this kernel, and one step needs no loop around it.
            if !warp_vote_any(FULL_MASK, longer > 4) {
                let mut sum = product.empty();
                meet(product, &mut sum, rows, anchor);
                return sum;
            }
            let sum = long_pairs(product, rows, anchor, longer > LONGEST);
            if longer > LONGEST { sum } else { merge(product, sum, rows, anchor) }
        });
    }
}
