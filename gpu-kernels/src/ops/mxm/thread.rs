//! One thread for each short pair: it merges the two rows.
//!
//! Chosen when rows hold a few entries, where sharing a pair among lanes would leave most idle.

use super::DotArgs;
use super::batches::for_each_batch;
use super::long_pairs::long_pairs;
use super::multiplier::{Anchor, Multiplier, Partial};
use crate::collective::sorted::Sorted;
use crate::operators::Semiring;

/// The longest row that one thread merges.
const LONGEST: u32 = 32;

/// The sum over the columns that two runs share.
#[inline(always)]
pub(super) fn merge<S: Semiring>(
    product: &Multiplier<S>,
    mut sum: Partial<S>,
    (mut a, mut b): (Sorted, Sorted),
    anchor: Anchor,
) -> Partial<S> {
    while !a.is_empty() && !b.is_empty() {
        let (in_a, in_b) = (a.at(a.start), b.at(b.start));
        if in_a == in_b {
            product.add_match(&mut sum, [a.start as usize, b.start as usize], anchor, in_a);
            if product.is_terminal(sum) {
                break;
            }
        }
        a.start += u32::from(in_a <= in_b);
        b.start += u32::from(in_b <= in_a);
    }
    sum
}

crate::kernel! {
    /// The thread variant.
    Thread<S: Semiring> = "dot_thread", |args: &DotArgs| {
        for_each_batch::<S>(args, #[inline(always)] |product, pair| {
            let (sum, rows) = long_pairs(product, pair, LONGEST);
            merge(product, sum, rows, product.anchor(pair))
        });
    }
}
