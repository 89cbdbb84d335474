//! Building a matrix where the engine computes.

use std::{fmt, marker::PhantomData};

use super::Resident;
use super::operand::sealed::FromArray;
use crate::algebra::{Monoid, RawMonoid, Value};
use crate::ops::build::Build;
use crate::runtime::Input;
use crate::{Engine, Result};

/// What [`Engine::build`] does with entries that share a position.
///
/// ```
/// use warpblas::{Engine, Repeats, algebra::Max};
///
/// let engine = Engine::auto()?;
/// let twice = [(0, 0, 1), (0, 0, 2)];
/// assert!(engine.build(1, 1, twice, Repeats::ERROR).is_err());
/// assert_eq!(engine.build(1, 1, twice, Repeats::merge(Max))?.download()?.get(0, 0), Some(2));
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Repeats<T> {
    pub(crate) monoid: Option<RawMonoid>,
    value: PhantomData<T>,
}

impl<T: Value> Repeats<T> {
    /// Fails, and names the first repeat.
    pub const ERROR: Self = Self { monoid: None, value: PhantomData };

    /// Combines their values, in an order that is the same at each call.
    pub fn merge(monoid: impl Monoid<T>) -> Self {
        Self { monoid: Some(RawMonoid::of(&monoid)), value: PhantomData }
    }
}

impl<T> fmt::Debug for Repeats<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Repeats").field("merged", &self.monoid.is_some()).finish()
    }
}

impl Engine {
    /// Builds a matrix from `(row, column, value)` in any order, sorting them where the engine
    /// computes. It is hypersparse if its rows far outnumber its entries, and otherwise sparse.
    ///
    /// ```
    /// use warpblas::{Engine, Repeats, algebra::Plus};
    ///
    /// let triplets = [(1, 0, 5), (0, 2, 1), (1, 0, 2)];
    /// let matrix = Engine::auto()?.build(2, 3, triplets, Repeats::merge(Plus))?.download()?;
    /// assert_eq!(matrix.iter().collect::<Vec<_>>(), [(0, 2, 1), (1, 0, 7)]);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a position is outside the shape, or is repeated and `repeats` forbids it, or the device
    /// fails.
    pub fn build<T: Value>(
        &self,
        rows: usize,
        columns: usize,
        triplets: impl IntoIterator<Item = (usize, usize, T)>,
        repeats: Repeats<T>,
    ) -> Result<Resident<T>> {
        let build = Build::new([rows, columns], triplets, repeats.monoid)?;
        FromArray::from_array(self, self.run(&build, [] as [Input; 0])?)
    }
}
