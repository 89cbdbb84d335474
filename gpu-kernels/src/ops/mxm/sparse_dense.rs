//! A sparse row times a bitmap or full one, either way round: the sparse row's columns index the
//! dense row.
//!
//! A thread or a small group takes a short row and the warp a long one, so no buckets are needed.

use super::DotArgs;
use super::batches::for_each_batch;
use super::stream::{Lookup, Matches, stream};
use crate::collective::from_lane;
use crate::operators::Semiring;
use crate::unroll;
use crate::view::{Form, Matrix};

#[derive(Clone, Copy)]
struct DenseRow {
    matrix: Matrix,
    row: u32,
    is_b: bool,
}

impl Lookup for DenseRow {
    #[inline(always)]
    fn is_b(self) -> bool {
        self.is_b
    }

    #[inline(always)]
    fn of_lane(self, source: u32) -> Self {
        Self { row: from_lane(self.row, source), ..self }
    }

    #[inline(always)]
    fn find(self, columns: [u32; 4], live: u32) -> Matches {
        let mut matches = Matches { found: 0, positions: [0; 4] };
        unroll!(index in 4 => {
            let position = self.matrix.dense_start(self.row) + columns[index] as usize;
            matches.positions[index] = position;
            matches.found |= u32::from(self.matrix.holds(position)) << index;
        });
        matches.found &= live;
        matches
    }
}

crate::kernel! {
    /// The thread and warp variants for sparse × dense.
    SparseDense<S: Semiring> = "dot_sparse_dense", |args: &DotArgs| {
        for_each_batch::<S>(args, #[inline(always)] |product, pair| {
            let is_b = product.b.is(Form::DENSE);
            let (run, matrix, row) = if is_b {
                (product.a.row(pair.i, pair.allowed), product.b, pair.j)
            } else {
                (product.b.row(pair.j, pair.allowed), product.a, pair.i)
            };
            let other = DenseRow { matrix, row, is_b };
            stream(product, args.parts.of_row(run), other, product.anchor(pair), args.long)
        });
    }
}
