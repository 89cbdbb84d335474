//! Chooses how a product of two matrices is computed.
//!
//! | Mask | A | B | Method |
//! |---|---|---|---|
//! | any | a few rows | sparse, and keeps its transpose | the [`Method`] with the fewest steps |
//! | keeps to some places | any | any | dot products, or [`Push`] if that has far fewer terms to visit |
//! | absent or complemented | compressed | compressed | [`Push`] |
//! | | compressed | dense | [`Pull`] |
//! | | dense | hypersparse, or far wider than its entries | [`Push`] |
//! | | dense | other | dot products under a full mask |

use warpblas_kernels::ops::factors::Masking;

use super::Masked;
use crate::algebra::RawSemiring;
use crate::ops::combine::is_worth_a_bitmap;
use crate::ops::mxm::{self, Mxm, Total, Tuning};
use crate::ops::pull::{Kept, Pull};
use crate::ops::push::{Push, Terms};
use crate::ops::reduce::Reduce;
use crate::ops::walk::Walk;
use crate::runtime::Input;
use crate::storage::{Array, Format, Outline, Values, prefers_hypersparse};
use crate::{Engine, Error, Result};

/// The steps of a dot product that pushing one term is worth.
const STEPS_PER_TERM: f64 = 8.0;

/// How a few rows are multiplied by a sparse matrix.
enum Method {
    Push,
    /// Dot products that search A.
    Dots,
    /// Dot products that look A up in a bitmap.
    Lookups,
}

/// `C<M> = A·B`, with shapes and types that agree.
pub(crate) struct Product {
    mask: Masked,
    a: Input,
    b: Input,
    semiring: RawSemiring,
    /// Whether B's transpose would be made only once.
    pub(crate) keeps_transpose: bool,
}

impl Product {
    pub(crate) fn new(mask: Masked, a: Input, b: Input, semiring: RawSemiring) -> Result<Self> {
        let product = Self { mask, a, b, semiring, keeps_transpose: false };
        product.dots().check(&product.by_rows().each_ref().map(Input::outline)).map(|_| product)
    }

    fn dots(&self) -> Mxm {
        Mxm { structural: !self.mask.by_value, semiring: self.semiring }
    }

    fn by_rows(&self) -> [Input; 3] {
        [self.mask.array.clone().into(), self.a.clone(), self.b.clone().flipped()]
    }

    fn shape(&self) -> [usize; 2] {
        self.mask.array.outline().shape()
    }

    fn walk(&self) -> Walk {
        let Self { mask, a, b, semiring, .. } = self;
        let masking = mask.masking();
        let by_value = mask.by_value;
        Walk { masking, by_value, semiring: *semiring, is_flipped: false, iso: None }
            .on(&a.array, &b.array)
    }

    /// Whether a dense row of C would dwarf B.
    fn has_scattered_b(&self) -> bool {
        let b = self.b.outline();
        b.format == Format::Hypersparse
            || (!b.is_dense() && !is_worth_a_bitmap(b.columns, b.entries))
    }

    /// The positions of A and of C, if A has so few rows that they are few beside the entries of a B that stays.
    fn few_positions(&self) -> Option<usize> {
        let [a, b] = [&self.a, &self.b].map(Input::outline);
        let positions = a.rows.checked_mul(b.rows + b.columns)?;
        let are_compressed = !a.is_dense() && b.format == Format::Sparse;
        (are_compressed && self.keeps_transpose && positions <= 2 * b.entries).then_some(positions)
    }

    fn without_mask(&self) -> Self {
        Self { mask: Masked::none(self.shape()), a: self.a.clone(), b: self.b.clone(), ..*self }
    }
}

impl Engine {
    fn dots(&self, product: &Product) -> Result<Array> {
        self.run(
            &mxm::Stored::new(product.dots(), &product.a.array, &product.b.array),
            product.by_rows(),
        )
    }

    fn push(&self, product: &Product) -> Result<Array> {
        let inputs = [product.mask.array.clone().into(), product.a.clone(), product.b.clone()];
        self.run(&Push { walk: product.walk(), may_be_dense: false }, inputs)
    }

    /// Whether a product that keeps to its mask is better walked than computed at each place.
    fn prefers_walking(&self, product @ Product { mask, a, b, .. }: &Product) -> Result<bool> {
        let of_mask = mask.array.outline();
        let of_a = a.outline();
        let of_b = product.by_rows()[2].outline();
        if Tuning::is_forced(&self.overrides)
            || of_a.is_dense()
            || of_a.entries.min(of_b.entries) == 0
        {
            return Ok(false);
        }
        if of_b.is_dense() {
            return Ok(mask.masking() == Masking::Absent);
        }
        let steps = of_mask.positions as f64 * (1.0 + of_a.mean_length().min(of_b.mean_length()));
        let is_cheaper = |terms: f64| STEPS_PER_TERM * (terms + of_a.entries as f64) < steps;
        // Means hide hubs, so they can only rule it out.
        Ok(mask.masking() == Masking::Absent
            || (is_cheaper(of_a.entries as f64 * b.outline().mean_length())
                && is_cheaper(self.run(&Terms, [a.clone(), b.clone()])? as f64)))
    }

    /// Such rows are like the frontiers of a few searches, which reach anything from none of B to most of it. Means
    /// would hide that, so the terms are counted.
    fn method_for_few_rows(&self, product: &Product, positions: f64) -> Result<Method> {
        let Product { mask, a, b, .. } = product;
        let terms = |a: Input, b: Input| self.run(&Terms, [a, b]).map(|terms| terms as f64);
        let pushing = STEPS_PER_TERM * terms(a.clone(), b.clone())?;
        let is_listed = !mask.array.outline().is_dense();
        let can_search = is_listed && !mask.is_complement;
        if pushing <= positions && !can_search {
            return Ok(Method::Push);
        }
        let all = a.outline().rows as f64 * b.outline().entries as f64;
        let inside = || terms(mask.array.clone().into(), b.clone().flipped());
        let visits = match is_listed {
            false => all,
            true if mask.is_complement => all - inside()?,
            true => inside()?,
        };
        let looking_up = positions + visits;
        Ok(if can_search && STEPS_PER_TERM * visits < pushing.min(looking_up) {
            Method::Dots
        } else if looking_up < pushing {
            Method::Lookups
        } else {
            Method::Push
        })
    }

    /// Looks A up for each entry of B's columns, at the places that the mask allows.
    fn dots_with_bitmap(&self, product @ Product { mask, a, b, .. }: &Product) -> Result<Array> {
        let allowed = match mask.is_complement {
            true => Masked::structure(self.restrict(Masked::none(product.shape()).array, mask)?),
            false => mask.clone(),
        };
        let bitmap = self.reformat(self.oriented(a.clone())?, Format::Bitmap)?;
        let c =
            self.dots(&Product { mask: allowed, a: bitmap.into(), b: b.clone(), ..*product })?;
        self.reformat(c, a.outline().format)
    }

    /// C, in whichever format its method gives.
    pub(super) fn multiply(
        &self,
        product @ Product { mask, a, b, semiring, .. }: &Product,
    ) -> Result<Array> {
        if let Some(positions) = product.few_positions()
            && !Tuning::is_forced(&self.overrides)
        {
            return match self.method_for_few_rows(product, positions as f64)? {
                Method::Push => self.push(product),
                Method::Dots => self.dots(product),
                Method::Lookups => self.dots_with_bitmap(product),
            };
        }
        let of_a = a.outline();
        let of_b = b.outline();
        let is_walked = !mask.is_given || mask.is_complement || self.prefers_walking(product)?;
        match (of_a.is_dense(), of_b.format) {
            _ if !is_walked => self.dots(product),
            _ if mask.uniformly() == Some(false) => {
                Array::empty(product.shape(), semiring.monoid().element())
            }
            (false, Format::Sparse) => self.push(product),
            _ if product.has_scattered_b() => self.push(product),
            (false, _) => {
                let whole = product.without_mask();
                let op = Pull { walk: whole.walk(), is_sparing: false, kept: Kept::by(a) };
                self.restrict(self.run(&op, [whole.mask.array.into(), whole.a, whole.b])?, mask)
            }
            (true, _) => self.restrict(self.dots(&product.without_mask())?, mask),
        }
    }

    /// C, in the format that docs/semantics.md gives.
    pub(crate) fn product(&self, product: &Product) -> Result<Array> {
        let c = self.multiply(product)?;
        let formats = [&product.a, &product.b].map(|it| it.outline().format);
        let Outline { rows, columns, format, .. } = c.outline();
        let is_dense = |format| matches!(format, Format::Bitmap | Format::Full);
        let format = match product.mask.is_given {
            true if product.mask.array.outline().format == Format::Hypersparse
                && !product.mask.is_complement =>
            {
                Format::Hypersparse
            }
            true if is_dense(format) && prefers_hypersparse(rows, self.count(&c)?) => {
                Format::Hypersparse
            }
            true if is_dense(format) => Format::Sparse,
            false if formats.into_iter().any(is_dense) => {
                match formats[0] == Format::Hypersparse || product.has_scattered_b() {
                    true => Format::Hypersparse,
                    false if self.count(&c)? == rows * columns => Format::Full,
                    false => Format::Bitmap,
                }
            }
            _ => format,
        };
        self.reformat(c, format)
    }

    /// C, reduced by the semiring's monoid.
    pub(crate) fn total(&self, product: &Product) -> Result<Values> {
        let dots = || self.run(&Total(product.dots()), product.by_rows());
        let can_dot = !product.mask.is_complement;
        let is_dense = product.a.outline().is_dense();
        if can_dot && (is_dense || !self.prefers_walking(product)?) {
            return dots();
        }
        match self.multiply(product) {
            // The dot products store nothing.
            Err(Error::TooLarge { .. }) if can_dot => dots(),
            c => self.run(&Reduce(product.semiring.monoid()), [c?]),
        }
    }
}
