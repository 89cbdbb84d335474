//! The named columns of a table.

use super::figure::Figure;
use crate::Result;
use crate::algebra::Value;
use crate::cpu::memory;
use crate::graph::results::PerVertex;

/// One column of a [`Table`](super::Table).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Column {
    /// Its heading, such as `pagerank`.
    pub name: &'static str,
    /// What it holds.
    pub values: Values,
}

/// The values of a [`Column`], by their type.
#[derive(Clone, Debug)]
pub enum Values {
    /// Whole numbers.
    Counts(Cells<u64>),
    /// Any other numbers.
    Reals(Cells<f64>),
}

/// A value for each vertex, or for each pair of a table.
#[derive(Clone, Debug)]
pub struct Cells<T>(Storage<T>);

#[derive(Clone, Debug)]
enum Storage<T> {
    ByVertex(PerVertex<T>),
    ByPair(Vec<T>),
}

/// The types that a column can hold.
pub(crate) trait Cell: Value + Default + PartialOrd {
    /// The distance of a vertex that was not reached.
    const UNREACHED: Self;

    fn erased(cells: Cells<Self>) -> Values;
}

impl Cell for u64 {
    const UNREACHED: Self = Self::MAX;

    fn erased(cells: Cells<Self>) -> Values {
        Values::Counts(cells)
    }
}

impl Cell for f64 {
    const UNREACHED: Self = Self::INFINITY;

    fn erased(cells: Cells<Self>) -> Values {
        Values::Reals(cells)
    }
}

impl Column {
    pub(super) fn by_vertex<T: Cell>(name: &'static str, values: PerVertex<T>) -> Self {
        Self { name, values: T::erased(Cells(Storage::ByVertex(values))) }
    }

    pub(super) fn by_pair<T: Cell>(name: &'static str, values: Vec<T>) -> Self {
        Self { name, values: T::erased(Cells(Storage::ByPair(values))) }
    }

    /// The value of a vertex, or of the pair at this position.
    #[inline]
    pub(crate) fn get(&self, at: usize) -> Option<Figure> {
        match &self.values {
            Values::Counts(cells) => cells.get(at).map(Figure::Count),
            Values::Reals(cells) => cells.get(at).map(Figure::Real),
        }
    }

    /// The vertices whose values are stored, ascending. It has none if it is by pair.
    pub(super) fn stored_vertices(&self) -> Box<dyn ExactSizeIterator<Item = usize> + '_> {
        match &self.values {
            Values::Counts(Cells(Storage::ByVertex(it))) => Box::new(it.stored().map(|it| it.0)),
            Values::Reals(Cells(Storage::ByVertex(it))) => Box::new(it.stored().map(|it| it.0)),
            _ => Box::new(std::iter::empty()),
        }
    }
}

impl<T: Copy + Default> Cells<T> {
    /// A copy of all the values, in order. In a table of distances, a vertex that was not reached has one too:
    /// `u64::MAX`, or infinity.
    ///
    /// # Errors
    /// If host memory is too small.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        match &self.0 {
            Storage::ByVertex(values) if values.values.len() < values.len() => {
                let mut all = memory::with_capacity(values.len())?;
                all.extend(values.iter().map(|(_, value)| value));
                Ok(all)
            }
            _ => memory::copied(self.stored()),
        }
    }

    /// As [`Self::to_vec`], without the copy if it can.
    ///
    /// # Errors
    /// If host memory is too small.
    pub fn into_vec(self) -> Result<Vec<T>> {
        match self.0 {
            Storage::ByVertex(values) if values.values.len() == values.len() => Ok(values.values),
            Storage::ByPair(values) => Ok(values),
            Storage::ByVertex(_) => self.to_vec(),
        }
    }

    /// All values, but perhaps not those of isolated or unreached vertices.
    pub(super) fn stored(&self) -> &[T] {
        match &self.0 {
            Storage::ByVertex(values) => &values.values,
            Storage::ByPair(values) => values,
        }
    }

    #[inline]
    fn get(&self, at: usize) -> Option<T> {
        match &self.0 {
            Storage::ByVertex(values) => values.get(at),
            Storage::ByPair(values) => values.get(at).copied(),
        }
    }
}
