//! Reduces an array of values to one for each block, or with an atomic to one in all.
//!
//! Each thread's terms and the order of combining depend on the grid alone, so floats repeat exactly.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::{block_dim_x, block_idx_x, grid_dim_x, index_1d, thread_idx_x};
use warpblas_simt::warp::{FULL_MASK, warp_vote_any};

use crate::collective::block_reduce;
use crate::constants::constant;
use crate::operators::{Codec, Monoid, Sum};
use crate::unroll;
use crate::view::{Matrix, View};

/// The arguments of [`Reduce`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct ReduceArgs {
    /// Of `FormA` and `TypeA`. Only its values, and its bits if it is a bitmap, are read.
    pub matrix: View,
    /// A value for each block, or if `Mode` is 1 the zeroed word of an `Atomic`.
    pub output: Global<u8>,
    /// The number of positions.
    pub count: u64,
}

#[inline(always)]
pub(super) fn term_at<M: Monoid>(monoid: M, matrix: Matrix, position: usize) -> Sum<M> {
    monoid.term(matrix.value(monoid.stored_codec(), position))
}

#[inline(always)]
fn add_one<M: Monoid>(monoid: M, sum: Sum<M>, matrix: Matrix, position: usize) -> Sum<M> {
    if matrix.holds(position) { monoid.add(sum, term_at(monoid, matrix, position)) } else { sum }
}

/// A quad's values, with the neutral one for each gap. A gap's own is not read, as it may be unwritten.
#[inline(always)]
fn terms<M: Monoid>(monoid: M, matrix: Matrix, quad: usize, entries: u32) -> [Sum<M>; 4] {
    if entries == 15 {
        let mut terms = matrix.value_quad(monoid.stored_codec(), quad);
        unroll!(k in 4 => terms[k] = monoid.term(terms[k]));
        return terms;
    }
    let mut terms = [monoid.neutral(); 4];
    unroll!(k in 4 => if entries >> k & 1 != 0 {
        terms[k] = term_at(monoid, matrix, 4 * quad + k);
    });
    terms
}

/// This thread's share of the array, with four vector loads in flight. Gives the sum, and the position
/// from which the rest is left to do.
#[inline(always)]
fn add_quads<M: Monoid>(monoid: M, matrix: Matrix, count: usize) -> (Sum<M>, usize) {
    let block = block_dim_x() as usize;
    let tile = 4 * block;
    let tiles = count / (16 * block).max(1);
    let mut sum = monoid.neutral();
    let mut next = block_idx_x() as usize;
    while next < tiles {
        let first = next * tile + thread_idx_x() as usize;
        let mut entries = [0; 4];
        let mut quads = [[sum; 4]; 4];
        unroll!(quad in 4 => entries[quad] = matrix.holds_quad(first + quad * block));
        unroll!(quad in 4 => quads[quad] = terms(monoid, matrix, first + quad * block, entries[quad]));
        unroll!(quad in 4 => {
            let [a, b, c, d] = quads[quad];
            sum = monoid.add(sum, monoid.add(monoid.add(a, b), monoid.add(c, d)));
        });
        let has_term = entries[0] | entries[1] | entries[2] | entries[3] != 0;
        if monoid.can_stop() && warp_vote_any(FULL_MASK, has_term && monoid.is_terminal(sum)) {
            return (sum, count);
        }
        next += grid_dim_x() as usize;
    }
    (sum, 4 * tile * tiles)
}

crate::kernel! {
    /// Needs shared memory for one value a warp, and at least 8 bytes each.
    Reduce<M: Monoid> = "reduce", |args: &ReduceArgs| {
        let monoid = M::current();
        let count = args.count as usize;
        let matrix = Matrix::new(args.matrix, constant!(FormA));
        let (mut sum, done) = add_quads(monoid, matrix, count);
        let mut position = done + index_1d();
        while position < count {
            sum = add_one(monoid, sum, matrix, position);
            if monoid.can_stop() && matrix.holds(position) && monoid.is_terminal(sum) {
                break;
            }
            position += grid_dim_x() as usize * block_dim_x() as usize;
        }
        let sum = block_reduce(monoid, sum);
        if thread_idx_x() == 0 {
            if constant!(Mode) != 0 {
                monoid.commit(args.output.cast(), sum);
            } else {
                monoid.codec().store(args.output, block_idx_x() as usize, sum);
            }
        }
    }
}
