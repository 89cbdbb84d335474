//! What the kinds of product share.

use crate::ops::prelude::*;

/// How to multiply, whatever becomes of the result.
#[derive(Clone, Copy)]
pub(crate) struct Mxm {
    /// Whether the mask allows all its entries, and not just those that are not zero.
    pub(crate) structural: bool,
    pub(crate) semiring: RawSemiring,
}

/// A product whose shapes and types have been checked, on the matrices of one back end.
pub(super) struct Product<'a, M> {
    pub(super) mask: &'a M,
    pub(super) structural: bool,
    pub(super) a: &'a M,
    /// By rows.
    pub(super) b: &'a M,
    pub(super) semiring: &'a RawSemiring,
    /// Added to `i` and `j` for positional multiplies.
    pub(super) origin: [u64; 2],
    /// If a tile's mask is wider than B has rows, its column that B's first row stands for. The mask's
    /// entries that have no row of B are passed over.
    pub(super) window: Option<u32>,
}

impl Mxm {
    /// plus_pair in `u64`, under a structural mask.
    pub(super) const COUNTING: Self = Self { structural: true, semiring: RawSemiring::COUNTING };

    pub(super) fn on<'a, M>(&'a self, [mask, a, b]: [&'a M; 3]) -> Product<'a, M> {
        let Self { structural, ref semiring } = *self;
        Product { mask, structural, a, b, semiring, origin: [0; 2], window: None }
    }

    pub(crate) fn check(&self, [mask, a, b]: &[Outline; 3]) -> Result<Cost> {
        let [rows, inner_a] = a.shape();
        let [columns, inner_b] = b.shape();
        if inner_a != inner_b {
            return Err(Error::invalid(format!(
                "cannot multiply a {rows} × {inner_a} matrix by a {inner_b} × {columns} one: the \
                 inner dimensions differ"
            )));
        }
        if mask.shape() != [rows, columns] {
            return Err(Error::invalid(format!(
                "the mask is {} × {}, but the product is {rows} × {columns}",
                mask.rows, mask.columns
            )));
        }
        if !self.structural && mask.element.scalar.is_none() {
            return Err(Error::invalid(
                "only a built-in type has a zero, so this mask must be structural",
            ));
        }
        for (takes, operand) in self.semiring.operands().into_iter().zip([a, b]) {
            takes.map_or(Ok(()), |takes| operand.element.check("the semiring", takes))?;
        }
        let cost = Cost::of(a.mean_length().min(b.mean_length()), mask.entries);
        Ok(Cost { reach: self.semiring.reach(), ..cost })
    }

    pub(super) fn reads_values(&self) -> [bool; 3] {
        let [a, b] = self.semiring.reads();
        [!self.structural, a, b]
    }
}
