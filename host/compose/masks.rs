//! Masks, and keeping to one.

use warpblas_kernels::ops::factors::Masking;

use crate::algebra::loops::load;
use crate::ops::combine::{Combine, DENSE_FROM};
use crate::primitives::combine::Rule;
use crate::storage::{Array, Format, Outline, Values};
use crate::{Engine, Error, Result};

/// A mask of a known shape.
#[derive(Clone)]
pub(crate) struct Masked {
    pub(crate) array: Array,
    /// Whether its zeros count as no entries.
    pub(crate) by_value: bool,
    pub(crate) is_complement: bool,
    /// Whether the caller gave one. If not, the array is full.
    pub(crate) is_given: bool,
}

impl Masked {
    /// No mask, for a result of this shape.
    pub(crate) fn none(shape: [usize; 2]) -> Self {
        Self {
            is_given: false,
            ..Self::structure(Array::uniform(shape, Values::from_vec(vec![true])))
        }
    }

    pub(crate) fn structure(array: Array) -> Self {
        Self { array, by_value: false, is_complement: false, is_given: true }
    }

    pub(crate) fn complement(self) -> Self {
        Self { is_complement: !self.is_complement, ..self }
    }

    /// Fails unless it suits a result of this shape.
    pub(crate) fn check(&self, shape @ [rows, columns]: [usize; 2]) -> Result<()> {
        let own = self.array.outline();
        (own.shape() == shape).then_some(()).ok_or_else(|| {
            Error::invalid(format!(
                "the mask is {} × {}, but the result is {rows} × {columns}",
                own.rows, own.columns
            ))
        })
    }

    /// Whether it allows every place or none, if that shows without reading it.
    pub(super) fn uniformly(&self) -> Option<bool> {
        let Outline { format, entries, element, .. } = self.array.outline();
        let holds = match (format, self.array.iso().zip(element.scalar)) {
            _ if entries == 0 => false,
            (Format::Full, _) if !self.by_value => true,
            (Format::Full, Some((value, of))) => of.is_nonzero(load(value.bytes())),
            _ => return None,
        };
        Some(holds != self.is_complement)
    }

    /// Whether it plainly allows every place.
    pub(crate) fn allows_all(&self) -> bool {
        self.uniformly() == Some(true)
    }

    /// Whether it is a vector's, and lists the few places that it allows.
    pub(crate) fn is_light(&self) -> bool {
        !self.is_complement && self.array.outline().is_light_row(DENSE_FROM)
    }

    pub(super) fn masking(&self) -> Masking {
        match self.uniformly() {
            Some(true) => Masking::Absent,
            _ if self.is_complement => Masking::Outside,
            _ => Masking::Inside,
        }
    }
}

impl Engine {
    /// The entries that a mask allows.
    pub(crate) fn restrict(&self, array: Array, mask: &Masked) -> Result<Array> {
        let outline = array.outline();
        mask.check(outline.shape())?;
        match mask.uniformly() {
            _ if outline.entries == 0 => Ok(array),
            Some(true) => Ok(array),
            Some(false) => Array::empty(outline.shape(), outline.element),
            None => {
                let side = if mask.is_complement { Rule::outside() } else { Rule::inside() };
                let rule = Rule { by_value: mask.by_value, ..side };
                self.run(&Combine { rule, shape: outline.shape() }, [array, mask.array.clone()])
            }
        }
    }
}
