//! What the products that walk their operands share. Unlike the dot products, they take B as it is,
//! and look their mask up.

use warpblas_kernels::ops::factors::{Factors, Masking};

use super::mxm::{Mxm, iso_value};
use super::prelude::*;
use crate::algebra::loops::load;
use crate::primitives::combine::Rule;
use crate::primitives::operators::{self, Compiled};
use crate::primitives::sums::Operands;
use warpblas_kernels::list::SemiringKernels;

/// How to compute `C<M> = A·B`, from the mask, A and B.
#[derive(Clone)]
pub(crate) struct Walk {
    pub(crate) masking: Masking,
    /// Whether the mask's zeros count as no entries.
    pub(crate) by_value: bool,
    pub(crate) semiring: RawSemiring,
    /// Whether the multiply takes B's value first, and has `i` and `j` swapped.
    pub(crate) is_flipped: bool,
    /// The value of every entry, if it is known. Then only the pattern is computed.
    pub(crate) iso: Option<Values>,
}

impl Walk {
    /// The same product with the iso result that these operands give, if they do.
    pub(crate) fn on(self, a: &Array, b: &Array) -> Self {
        let [a, b] = self.in_order([a, b]);
        let iso = iso_value(&self.semiring, a, b);
        Self {
            semiring: if iso.is_some() { RawSemiring::EXISTENCE } else { self.semiring },
            iso,
            ..self
        }
    }

    fn in_order<T>(&self, [a, b]: [T; 2]) -> [T; 2] {
        if self.is_flipped { [b, a] } else { [a, b] }
    }

    /// The type of C.
    pub(crate) fn element(&self) -> Element {
        self.iso.as_ref().map_or(self.semiring.monoid().element(), Values::element)
    }

    /// The cost is of this many terms.
    pub(super) fn check(&self, &[mask, a, b]: &[Outline; 3], terms: f64) -> Result<Cost> {
        let dots = Mxm { structural: !self.by_value, semiring: self.semiring };
        let as_dots = if self.is_flipped {
            [mask.transposed(), b.transposed(), a]
        } else {
            [mask, a, b.transposed()]
        };
        Ok(Cost { work: terms, follows_inputs: true, ..dots.check(&as_dots)? })
    }

    pub(super) fn reads_values(&self) -> [bool; 3] {
        let [a, b] = self.in_order(self.semiring.reads());
        [self.by_value, a, b]
    }

    /// The rule that applies the mask to a finished C, if there is one.
    pub(super) fn mask_rule(&self) -> Option<Rule> {
        let side = match self.masking {
            Masking::Absent => return None,
            Masking::Inside => Rule::inside(),
            Masking::Outside => Rule::outside(),
        };
        Some(Rule { by_value: self.by_value, ..side })
    }

    /// The semiring's kernels, set for these matrices. Our own take the same constants.
    pub(super) fn compiled(
        &self,
        cx: &Context,
        matrices: &[DeviceMatrix; 3],
    ) -> Result<Compiled<SemiringKernels>> {
        let reads = self.reads_values();
        let form =
            |at: usize| if reads[at] { matrices[at].form() } else { matrices[at].pattern_form() };
        let compiled = operators::of_semiring(&cx.device, &self.semiring)?
            .with(Constant::FormA, form(1))
            .with(Constant::FormB, form(2))
            .with(Constant::Flipped, self.is_flipped.into());
        Ok(self
            .masking(&matrices[0])
            .into_iter()
            .fold(compiled, |all, (name, value)| all.with(name, value)))
    }

    /// The constants by which a kernel looks the mask up.
    pub(super) fn masking(&self, mask: &DeviceMatrix) -> [(Constant, u32); 4] {
        let of = mask.element.scalar.filter(|_| self.by_value);
        [
            (Constant::FormMask, if self.by_value { mask.form() } else { mask.pattern_form() }),
            (Constant::Masking, self.masking as u32),
            (Constant::MaskByValue, of.is_some().into()),
            (Constant::TypeMask, of.map_or(0, |of| of as u32)),
        ]
    }

    pub(super) fn operands<'a>(&'a self, [_, a, b]: &'a [HostMatrix; 3]) -> Operands<'a> {
        Operands {
            semiring: &self.semiring,
            matrices: [a, b],
            is_flipped: self.is_flipped,
            needs_values: self.iso.is_none(),
        }
    }

    #[inline]
    pub(super) fn allows(&self, mask: &HostMatrix, row: usize, column: usize) -> bool {
        let is_nonzero =
            |at| mask.element().scalar.is_none_or(|of| of.is_nonzero(load(mask.value(at))));
        let is_inside = || {
            mask.pattern.position(row, column).is_some_and(|at| !self.by_value || is_nonzero(at))
        };
        self.masking == Masking::Absent || is_inside() == (self.masking == Masking::Inside)
    }
}

/// The kernels' view of the matrices, whose rows stand for those from `first_row` on.
pub(super) fn factors([mask, a, b]: &[DeviceMatrix; 3], first_row: usize) -> Factors {
    let count = a.pattern.positions() as u32;
    let first_row = first_row as u32;
    Factors { mask: mask.view(), a: a.view(), b: b.view(), count, first_row }
}
