//! `GrB_Matrix`, `GrB_Vector` and `GrB_Scalar`. A vector is one row, and a scalar is 1 × 1.

use parking_lot::{RwLock, RwLockReadGuard};
use warpblas::untyped::{AnyValue, Matrix};

use super::{Domain, Handle};
use crate::border::{Code, Result};

/// `GrB_INDEX_MAX + 1`.
const LONGEST_SIDE: usize = u32::MAX as usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Scalar,
    Vector,
    Matrix,
}

pub struct Collection {
    pub kind: Kind,
    pub domain: Handle<Domain>,
    /// It keeps its upload and its transpose, so a loop pays for each once.
    entries: RwLock<Matrix>,
}

pub fn check_shape(shape: [usize; 2]) -> Result {
    match shape.into_iter().find(|&side| side > LONGEST_SIDE) {
        Some(side) => Code::InvalidValue
            .because(format!("a side of {side} is more than the limit of {LONGEST_SIDE}")),
        None => Ok(()),
    }
}

/// For an index that is an argument by itself. One in a list has another code.
pub fn check_index(index: usize, side: usize) -> Result {
    if index >= side {
        return Code::InvalidIndex.because(format!("index {index} is outside a side of {side}"));
    }
    Ok(())
}

impl Kind {
    fn stored(self, entries: Matrix) -> Result<Matrix> {
        let entries = entries.kept();
        Ok(if self == Self::Vector { entries.into_vector()? } else { entries.into_matrix() })
    }
}

impl Collection {
    /// The entries are of that domain.
    pub fn new(kind: Kind, domain: Handle<Domain>, entries: Matrix) -> Result<Self> {
        Ok(Self { kind, domain, entries: RwLock::new(kind.stored(entries)?) })
    }

    pub fn empty(kind: Kind, domain: Handle<Domain>, shape: [usize; 2]) -> Result<Self> {
        check_shape(shape)?;
        let entries = Matrix::empty(domain.any_type, shape)?;
        Self::new(kind, domain, entries)
    }

    /// A call reads its output and its operands in place, and they may be one object. A clone would keep the
    /// library from seeing that, and from writing a few entries without a copy.
    pub fn read(&self) -> RwLockReadGuard<'_, Matrix> {
        self.entries.read_recursive()
    }

    /// The entries are of its domain.
    pub fn replace(&self, entries: Matrix) -> Result {
        *self.entries.write() = self.kind.stored(entries)?;
        Ok(())
    }

    pub fn shape(&self) -> [usize; 2] {
        self.read().shape()
    }

    pub fn count(&self) -> Result<usize> {
        Ok(self.read().entries()?)
    }

    pub fn get(&self, place: [usize; 2]) -> Result<Option<AnyValue>> {
        self.check_place(place)?;
        Ok(self.read().get(place)?)
    }

    /// Writes an entry, or with `None` removes it.
    pub fn set(&self, place: [usize; 2], value: Option<AnyValue>) -> Result {
        self.check_place(place)?;
        let mut entries = self.entries.write();
        match value {
            Some(value) => Ok(entries.set(place, value)?),
            None => Ok(entries.remove(place)?),
        }
    }

    fn check_place(&self, place: [usize; 2]) -> Result {
        place.into_iter().zip(self.shape()).try_for_each(|(index, side)| check_index(index, side))
    }
}
