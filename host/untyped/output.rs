//! The output stage, in which every call ends: the mask, the accumulator and `replace`.

use super::{Calls, Function, Mask, Matrix};
use crate::algebra::RawFunction;
use crate::compose::{Indices, Masked};
use crate::storage::Array;
use crate::{Error, Result};

/// Where a call's result goes. A [`Mask`] alone makes a new matrix.
#[derive(Clone)]
pub struct Output<'a> {
    /// The positions that are computed and written.
    pub mask: Mask<'a>,
    /// If there is one, the call gives what that becomes.
    pub destination: Option<Destination<'a>>,
}

/// An existing matrix to write into. The result is cast to its type.
#[derive(Clone, Copy)]
pub struct Destination<'a> {
    /// It is left as it is, so it may be an operand too.
    pub matrix: &'a Matrix,
    /// Merges an old entry with a new one. With it, an old entry stays where there is no new one.
    pub accumulator: Option<Function>,
    /// Whether the old entries that the mask does not allow are removed.
    pub replaces: bool,
}

impl<'a> From<Mask<'a>> for Output<'a> {
    fn from(mask: Mask<'a>) -> Self {
        Self { mask, destination: None }
    }
}

/// Where an old entry that the mask allows is removed for want of a new one.
pub(super) enum Cleared {
    Everywhere,
    /// In these rows and columns, which ascend.
    Within([Indices; 2]),
    /// There is a new entry wherever one could be.
    Nowhere,
}

/// Fails unless there is a place for each value.
pub(super) fn check_fit(values: [usize; 2], places: [usize; 2]) -> Result<()> {
    if values == places {
        return Ok(());
    }
    let [values, places] = [values, places].map(|[rows, columns]| format!("{rows} × {columns}"));
    Err(Error::invalid(format!("cannot assign {values} values to {places} places")))
}

impl Calls<'_> {
    /// The output stage alone, for a result that is already there.
    pub fn write_matrix(self, output: Output, result: &Matrix) -> Result<Matrix> {
        Ok(self.write_whole(output, result.array(self.0)?)?.like(result))
    }

    /// Has `compute` find the entries that the mask allows of a result of this shape, and writes them.
    pub(super) fn write(
        self,
        output: Output,
        shape: [usize; 2],
        compute: impl FnOnce(&Masked) -> Result<Array>,
    ) -> Result<Matrix> {
        let mask = output.mask.lower(self.0, shape)?;
        let Some(destination) = output.destination else { return self.result(compute(&mask)?) };
        check_fit(shape, destination.matrix.shape())?;
        self.merge(destination, &mask, compute(&mask)?, Cleared::Everywhere)
    }

    /// As [`Self::write`], for a result that was computed with no regard to the mask.
    pub(super) fn write_whole(self, output: Output, result: Array) -> Result<Matrix> {
        self.write(output, result.outline().shape(), |mask| self.0.restrict(result, mask))
    }

    /// What the destination becomes, given new entries that all lie within the mask.
    pub(super) fn merge(
        self,
        destination: Destination,
        mask: &Masked,
        new: Array,
        cleared: Cleared,
    ) -> Result<Matrix> {
        if let Some(merged) = self.merge_few(destination, mask, &new, &cleared)? {
            return Ok(merged);
        }
        let Destination { matrix, accumulator, replaces } = destination;
        let engine = self.0;
        let old = || match replaces {
            true => engine.restrict(matrix.array(engine)?, mask),
            false => matrix.array(engine),
        };
        let kept = match cleared {
            _ if accumulator.is_some() => old()?,
            Cleared::Nowhere => old()?,
            Cleared::Everywhere if replaces || mask.allows_all() => {
                Array::empty(matrix.shape(), matrix.element())?
            }
            Cleared::Everywhere => engine.restrict(old()?, &mask.clone().complement())?,
            Cleared::Within(region) => {
                let old = old()?;
                let overwritten = engine.restrict(engine.within(old.clone(), &region)?, mask)?;
                engine.restrict(old, &Masked::structure(overwritten).complement())?
            }
        };
        let merged = match accumulator {
            Some(op) => self.union([kept.into(), new.into()], op, matrix.element())?,
            None => {
                let new = self.cast(new.into(), matrix.element())?;
                engine.union([kept.into(), new], RawFunction::Second)?
            }
        };
        Ok(self.result(merged)?.like(matrix))
    }
}
