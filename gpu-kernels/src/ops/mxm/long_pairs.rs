//! Keeps the odd long pair from holding up a variant that is made for short rows.
//!
//! This is a plain search, and not the search variant's, whose registers would halve the warps that
//! fit on a multiprocessor.

use warpblas_simt::warp::{FULL_MASK, warp_vote_any};

use super::multiplier::{Anchor, Lanes, Multiplier, Partial};
use super::pair_by_pair::pair_by_pair;
use crate::collective::sorted::Sorted;
use crate::operators::Semiring;

/// A lane looks this many columns up by itself, however long the other row is.
const FEW: u32 = 4;

/// Gives each lane whose pair `is_long` the sum for its rows. The whole warp calls this.
#[inline(always)]
pub(super) fn long_pairs<S: Semiring>(
    product: &Multiplier<S>,
    rows @ (a, b): (Sorted, Sorted),
    anchor: Anchor,
    is_long: bool,
) -> Partial<S> {
    let shorter = a.len().min(b.len());
    if !warp_vote_any(FULL_MASK, is_long && shorter != 0) {
        return product.empty();
    }
    let sum = pair_by_pair(
        product,
        rows,
        anchor,
        is_long && shorter > FEW,
        #[inline(always)]
        |rows, anchor| search(product, product.empty(), rows, anchor, Lanes::WARP),
    );
    if is_long && shorter <= FEW {
        search(product, sum, rows, anchor, Lanes { width: 1 })
    } else {
        sum
    }
}

/// Adds this lane's share, when `lanes` take the columns of the shorter row in turn.
#[inline(always)]
fn search<S: Semiring>(
    product: &Multiplier<S>,
    mut sum: Partial<S>,
    (a, b): (Sorted, Sorted),
    anchor: Anchor,
    lanes: Lanes,
) -> Partial<S> {
    let a_is_shorter = a.len() < b.len();
    let (shorter, longer) = if a_is_shorter { (a, b) } else { (b, a) };
    let mut here = shorter.start + lanes.rank();
    while here < shorter.end && !product.is_terminal(sum) {
        let column = shorter.at(here);
        if let Some(there) = longer.find(column) {
            let (in_a, in_b) = if a_is_shorter { (here, there) } else { (there, here) };
            product.add_match(&mut sum, [in_a as usize, in_b as usize], anchor, column);
        }
        here += lanes.width;
    }
    sum
}
