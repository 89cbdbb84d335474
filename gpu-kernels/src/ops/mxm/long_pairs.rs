//! Keeps the odd long pair from holding up a variant that gives each pair one thread.
//!
//! This is a plain search, and not the search variant's, whose registers would halve the warps that
//! fit on a multiprocessor.

use warpblas_simt::warp::{WARP_SIZE, lane_id};

use super::mask::Pair;
use super::multiplier::{Anchor, Multiplier, Partial};
use super::pair_by_pair::pair_by_pair;
use crate::collective::sorted::Sorted;
use crate::operators::Semiring;

/// Has the whole warp compute each pair with a row longer than `longest`. Gives each lane its sum so
/// far, and the rows of A and B that are left for it to do.
#[inline(always)]
pub(super) fn long_pairs<S: Semiring>(
    product: &Multiplier<S>,
    pair: Pair,
    longest: u32,
) -> (Partial<S>, (Sorted, Sorted)) {
    let (a, b) = (product.a.row(pair.i, pair.allowed), product.b.row(pair.j, pair.allowed));
    let is_empty = a.is_empty() || b.is_empty();
    let is_long = !is_empty && a.len().max(b.len()) > longest;
    let sum = pair_by_pair(
        product,
        ((a, b), product.anchor(pair)),
        is_long,
        #[inline(always)]
        |rows, anchor| search(product, rows, anchor),
    );
    (sum, if is_empty || is_long { (a.emptied(), b.emptied()) } else { (a, b) })
}

/// This lane's share: every 32nd column of the shorter row.
#[inline(always)]
fn search<S: Semiring>(
    product: &Multiplier<S>,
    (a, b): (Sorted, Sorted),
    anchor: Anchor,
) -> Partial<S> {
    let a_is_shorter = a.len() < b.len();
    let (shorter, longer) = if a_is_shorter { (a, b) } else { (b, a) };
    let (mut share, mut here) = (product.empty(), shorter.start + lane_id());
    while here < shorter.end && !product.is_terminal(share) {
        let column = shorter.at(here);
        if let Some(there) = longer.find(column) {
            let (in_a, in_b) = if a_is_shorter { (here, there) } else { (there, here) };
            product.add_match(&mut share, [in_a as usize, in_b as usize], anchor, column);
        }
        here += WARP_SIZE;
    }
    share
}
