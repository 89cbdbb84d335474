//! Products with a vector, which at each call are pushed or pulled.
//!
//! Pushing visits the matrix's rows for the vector's entries. Pulling visits the rows of its transpose
//! that the mask allows. The choice rests on counts alone, so a call repeats bit for bit.

use warpblas_kernels::algebra::{BuiltinMonoid, BuiltinSemiring, Coordinate, MonoidOp, Type};
use warpblas_kernels::ops::factors::Masking;

use super::products::Product;
use super::{Indices, Masked};
use crate::algebra::{RawMonoid, RawSemiring};
use crate::ops::combine::{DENSE_FROM, is_worth_a_bitmap};
use crate::ops::pull::{Kept, Pull};
use crate::ops::push::Push;
use crate::ops::reduce_rows::ReduceRows;
use crate::ops::walk::Walk;
use crate::runtime::Input;
use crate::storage::{Array, Format};
use crate::{Engine, Error, Result};

/// A vector with an entry in one place of this many is pulled, if a mask spares most of the matrix.
const PULLED_FROM_IF_SPARED: usize = 256;

/// A mask with at most an entry in one place of this many has its rows of the matrix taken out.
const LISTED_UP_TO: usize = 256;

/// Whether the terms depend on the result's row or column.
fn gives_places(semiring: RawSemiring) -> bool {
    let RawSemiring::Builtin(BuiltinSemiring { multiply, .. }) = semiring else { return false };
    multiply.gives(Coordinate::Row) || multiply.gives(Coordinate::Column)
}

/// Whether a sum is likely to be terminal after a term or two.
fn stops_soon(monoid: RawMonoid) -> bool {
    let RawMonoid::Builtin(BuiltinMonoid { op, of }) = monoid else { return false };
    op == MonoidOp::Any || (of == Type::Bool && op.is_idempotent(of))
}

/// Whose value is the multiply's first argument.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    VectorFirst,
    MatrixFirst,
}

/// `x·A`. With the transpose as its matrix and [`Order::MatrixFirst`], it is `A·x`.
pub(crate) struct VectorProduct {
    pub(crate) vector: Array,
    pub(crate) matrix: Input,
    pub(crate) semiring: RawSemiring,
    pub(crate) order: Order,
    /// Whether the matrix's transpose would be made only once. If not, it is not worth making.
    pub(crate) keeps_transpose: bool,
}

impl VectorProduct {
    pub(crate) fn check(&self) -> Result<()> {
        let size = self.vector.outline().columns;
        let matrix = self.matrix.outline();
        if size == matrix.rows {
            return Ok(());
        }
        let [rows, columns] = match self.order {
            Order::VectorFirst => matrix.shape(),
            Order::MatrixFirst => matrix.transposed().shape(),
        };
        Err(Error::invalid(format!(
            "cannot multiply a {rows} × {columns} matrix and a vector of size {size}"
        )))
    }
}

impl Engine {
    /// The product must have passed its check.
    pub(crate) fn vector_product(&self, mask: &Masked, product: VectorProduct) -> Result<Array> {
        let VectorProduct { vector: x, matrix: a, semiring, order, keeps_transpose } = product;
        let is_flipped = order == Order::MatrixFirst;
        let of_a = a.outline();
        let size = of_a.rows;
        mask.check([1, of_a.columns])?;
        let row = Input::from(x.clone());
        if mask.uniformly() == Some(false) {
            return Array::empty([1, of_a.columns], semiring.monoid().element());
        }
        if of_a.is_dense() && is_flipped {
            let mask = Masked { array: self.flip(mask.array.clone())?, ..*mask };
            return self.flip(self.multiply(&Product::new(
                mask,
                a.flipped(),
                row.flipped(),
                semiring,
            )?)?);
        }
        if of_a.is_dense() {
            return self.multiply(&Product::new(mask.clone(), row, a, semiring)?);
        }

        let masking = mask.masking();
        let walk = Walk { masking, by_value: mask.by_value, semiring, is_flipped, iso: None }
            .on(&x, &a.array);
        let may_be_dense = is_worth_a_bitmap(size.max(of_a.columns), of_a.entries);
        let stops = masking != Masking::Absent && stops_soon(walk.semiring.monoid());
        let allowed = if masking == Masking::Inside && may_be_dense {
            self.count(&mask.array)?
        } else {
            usize::MAX
        };
        let lists_rows = masking == Masking::Inside
            && mask.array.outline().is_light_row(LISTED_UP_TO)
            && of_a.columns >= self.algorithm_tuning().list_rows_from as usize
            && !gives_places(walk.semiring);
        let pulls = match keeps_transpose {
            _ if !may_be_dense => false,
            false => a.transposed,
            true if lists_rows && x.outline().is_dense() => true,
            true => {
                let entries = self.count(&x)?;
                // Pulling costs a pass over the rows, however few the mask allows.
                let is_spared = stops || allowed < entries;
                entries * if is_spared { PULLED_FROM_IF_SPARED } else { DENSE_FROM } >= size
            }
        };
        tracing::debug!(pulls, "a product with a vector");
        if !pulls {
            return self
                .run(&Push { walk, may_be_dense }, [mask.array.clone().into(), x.into(), a]);
        }
        let walk = Walk { is_flipped: !is_flipped, ..walk };
        if lists_rows {
            return self.pull_listed(walk, mask, a.flipped(), x);
        }
        let is_sparing = stops || allowed.saturating_mul(DENSE_FROM) <= of_a.columns;
        self.pull(walk, is_sparing, mask, a.flipped(), x)
    }

    /// `A·x`, where the mask, `x` and the result are rows.
    fn pull(
        &self,
        walk: Walk,
        is_sparing: bool,
        mask: &Masked,
        a: Input,
        x: Array,
    ) -> Result<Array> {
        let [mask, x] = [self.dense(mask.array.clone())?, self.dense(x)?];
        let [mask, x] = [mask, x].map(|it| Input::from(it).flipped());
        let pull = Pull { walk, is_sparing, kept: Kept::by(&a) };
        self.flip(self.full_if_known(self.run(&pull, [mask, a.clone(), x])?)?)
    }

    /// The same with no pass over A's rows, by taking out those that the mask allows.
    fn pull_listed(&self, walk: Walk, mask: &Masked, a: Input, x: Array) -> Result<Array> {
        let rows = self.allowed_indices(mask)?;
        let part = self.whole_rows(self.oriented(a)?, &rows)?;
        let walk = Walk { masking: Masking::Absent, by_value: false, ..walk };
        let sums = self.pull(walk, true, &Masked::none([1, rows.len()]), part.into(), x)?;
        let shape = mask.array.outline().shape();
        // SAFETY: there is a sum or a gap for each of the mask's own indices, which ascend.
        unsafe { self.moved_into(sums, &[Indices::Range(0..1), rows], shape) }
    }

    /// The same entries as a bitmap, or full if they are known to leave no gap.
    fn dense(&self, array: Array) -> Result<Array> {
        match array.outline().is_dense() {
            true => self.full_if_known(array),
            false => self.reformat(array, Format::Bitmap),
        }
    }

    /// Drops the bits of a bitmap that has been counted, and has no gaps.
    fn full_if_known(&self, array: Array) -> Result<Array> {
        let outline = array.outline();
        let is_full = outline.is_dense() && array.known_entries() == Some(outline.positions);
        if is_full { self.reformat(array, Format::Full) } else { Ok(array) }
    }

    /// A vector with the sum of each row that has an entry.
    pub(crate) fn reduce_each_row(&self, matrix: Input, monoid: RawMonoid) -> Result<Array> {
        let sums =
            self.flip(self.run(&ReduceRows { monoid, each: None, may_be_dense: true }, [matrix])?)?;
        let outline = sums.outline();
        let is_dense = !outline.is_dense() && outline.entries * DENSE_FROM >= outline.columns;
        if is_dense { self.reformat(sums, Format::Bitmap) } else { Ok(sums) }
    }
}
