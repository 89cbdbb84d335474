//! Search: lanes look the columns of the shorter row up in the longer, by bisection.
//!
//! It needs no set-up, so it is chosen for flat or small inputs, and for pairs whose longer row too
//! few entries share to keep it resident.

use super::DotArgs;
use super::batches::for_each_batch;
use super::multiplier::{Anchor, Multiplier, Partial};
use super::overlap::{Extent, overlap};
use super::stream::{Lookup, Matches, stream};
use crate::collective::from_lane;
use crate::collective::sorted::Sorted;
use crate::operators::Semiring;
use crate::unroll;
use warpblas_simt::Global;

/// Below this many columns in the two rows, clipping costs more than it saves.
const CLIP_FROM: u32 = 128;

/// A's row is shared with neighbouring lanes, and so is cheap to search. It is streamed only if it
/// is shorter than B's by this much.
const PREFER_SEARCHING_A: u32 = 32;

#[derive(Clone, Copy)]
struct Bisection {
    /// The columns of A, and of B.
    arrays: [Global<u32>; 2],
    start: u32,
    len: u32,
    is_b: bool,
}

impl Lookup for Bisection {
    #[inline(always)]
    fn is_b(self) -> bool {
        self.is_b
    }

    #[inline(always)]
    fn of_lane(self, source: u32) -> Self {
        Self {
            start: from_lane(self.start, source),
            len: from_lane(self.len, source),
            is_b: from_lane(self.is_b.into(), source) != 0,
            ..self
        }
    }

    /// Four searches in step, so that their loads overlap.
    #[inline(always)]
    fn find(self, columns: [u32; 4], live: u32) -> Matches {
        let array = if self.is_b { self.arrays[1] } else { self.arrays[0] };
        let mut bases = [self.start; 4];
        let mut at_base = [array.read(self.start as usize); 4];
        let mut len = self.len;
        while len > 1 {
            let half = len / 2;
            unroll!(index in 4 => {
                let middle = array.read((bases[index] + half) as usize);
                if middle <= columns[index] {
                    bases[index] += half;
                    at_base[index] = middle;
                }
            });
            len -= half;
        }
        let mut matches = Matches { found: 0, positions: [0; 4] };
        unroll!(index in 4 => {
            matches.found |= u32::from(at_base[index] == columns[index]) << index;
            matches.positions[index] = bases[index] as usize;
        });
        matches.found &= live;
        matches
    }
}

/// Gives each lane the sum for its own two rows. The whole warp calls this.
#[inline(always)]
fn search<S: Semiring>(
    product: &Multiplier<S>,
    (mut a, mut b): (Sorted, Sorted),
    anchor: Anchor,
    long: u32,
) -> Partial<S> {
    if a.len().min(b.len()) > 4 && a.len().saturating_add(b.len()) >= CLIP_FROM {
        (a, b) = overlap(Extent::of(a), Extent::of(b));
    }
    let is_b = a.len() + PREFER_SEARCHING_A < b.len();
    let (run, other) = if is_b { (a, b) } else { (b, a) };
    let run = if other.is_empty() { run.emptied() } else { run };
    let other =
        Bisection { arrays: [a.array, b.array], start: other.start, len: other.len(), is_b };
    stream(product, run, other, anchor, long)
}

crate::kernel! {
    /// The search variant.
    Search<S: Semiring> = "dot_search", |args: &DotArgs| {
        for_each_batch::<S>(args, #[inline(always)] |product, pair| {
            let rows = args.parts.of_pair(product, pair);
            search(product, rows, product.anchor(pair), args.long)
        });
    }
}
