//! Writes into an existing matrix or vector.

use super::operand::sealed::ToInput;
use super::{Matrix, Resident, Stored, Transposed, Vector};
use crate::algebra::{Binary, RawFunction, Value};
use crate::untyped::{self, Calls, Destination, Function, Region};
use crate::{Engine, Mask, Result, Subscript};

mod sealed {
    pub(crate) trait ToSource<T> {
        fn source(&self) -> crate::untyped::Source;
    }
}

/// How [`Engine::assign`] writes: under which mask, to which places, and what becomes of old entries.
/// It starts from a [`Mask`], as in `mask.accumulate(Plus).replace()`.
#[derive(Clone, Debug)]
#[doc(alias = "GrB_Descriptor")]
#[must_use]
pub struct Update<'a, T> {
    mask: Mask<'a>,
    replaces: bool,
    accumulator: Option<Function>,
    region: Region<'a>,
    value: std::marker::PhantomData<T>,
}

impl<'a, T> From<Mask<'a>> for Update<'a, T> {
    fn from(mask: Mask<'a>) -> Self {
        Self {
            mask,
            replaces: false,
            accumulator: None,
            region: Region::ALL,
            value: Default::default(),
        }
    }
}

impl<'a, T> Update<'a, T> {
    /// Merges with the old entries: `op(old, new)` where there are both, and a lone one stays.
    /// The result is cast to the output's type, so a comparison gives 0 or 1.
    #[doc(alias = "accum")]
    pub fn accumulate(self, op: impl Binary<T, T>) -> Self {
        Self { accumulator: Some(RawFunction::of(&op).into()), ..self }
    }

    /// Also removes the old entries that the mask does not allow.
    #[doc(alias = "GrB_REPLACE")]
    pub fn replace(self) -> Self {
        Self { replaces: true, ..self }
    }

    /// Writes only to these rows and columns. The mask still has the shape of the whole output.
    pub fn at(self, rows: impl Into<Subscript<'a>>, columns: impl Into<Subscript<'a>>) -> Self {
        Self { region: Region::Block([rows.into(), columns.into()]), ..self }
    }

    /// Writes only to these indices of a vector.
    pub fn at_indices(self, indices: impl Into<Subscript<'a>>) -> Self {
        self.at(.., indices)
    }

    /// Writes only to these columns of one row. The mask is a vector with a place for each of the output's
    /// columns, and neither it nor `replace` touches another row.
    ///
    /// ```
    /// use warpblas::{Engine, Matrix, Vector};
    ///
    /// let mut a = Matrix::from_dense(2, 2, vec![1, 2, 3, 4])?;
    /// let second = Vector::from_entries(2, [(1, true)])?;
    /// Engine::auto()?.assign(&mut a, second.structure().at_row(0, ..).replace(), 9)?;
    /// assert_eq!(a.iter().collect::<Vec<_>>(), [(0, 1, 9), (1, 0, 3), (1, 1, 4)]);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    #[doc(alias = "GrB_Row_assign")]
    pub fn at_row(self, row: usize, columns: impl Into<Subscript<'a>>) -> Self {
        Self { region: Region::Row(row, columns.into()), ..self }
    }

    /// As [`Self::at_row`], for some rows of one column.
    #[doc(alias = "GrB_Col_assign")]
    pub fn at_column(self, rows: impl Into<Subscript<'a>>, column: usize) -> Self {
        Self { region: Region::Column(rows.into(), column), ..self }
    }
}

impl<'a> Mask<'a> {
    /// See [`Update::accumulate`].
    pub fn accumulate<T>(self, op: impl Binary<T, T>) -> Update<'a, T> {
        Update::from(self).accumulate(op)
    }

    /// See [`Update::replace`].
    pub fn replace<T>(self) -> Update<'a, T> {
        Update::from(self).replace()
    }

    /// See [`Update::at`].
    pub fn at<T>(
        self,
        rows: impl Into<Subscript<'a>>,
        columns: impl Into<Subscript<'a>>,
    ) -> Update<'a, T> {
        Update::from(self).at(rows, columns)
    }

    /// See [`Update::at_indices`].
    pub fn at_indices<T>(self, indices: impl Into<Subscript<'a>>) -> Update<'a, T> {
        Update::from(self).at_indices(indices)
    }

    /// See [`Update::at_row`].
    pub fn at_row<T>(self, row: usize, columns: impl Into<Subscript<'a>>) -> Update<'a, T> {
        Update::from(self).at_row(row, columns)
    }

    /// See [`Update::at_column`].
    pub fn at_column<T>(self, rows: impl Into<Subscript<'a>>, column: usize) -> Update<'a, T> {
        Update::from(self).at_column(rows, column)
    }
}

/// What [`Engine::assign`] writes: one value, or a reference to a matrix or a vector, or a [`Transposed`]
/// view. A vector also fills one column.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a `{T}` nor a reference to a matrix or a vector of them"
)]
#[allow(private_bounds, reason = "it is sealed")]
pub trait Source<T>: sealed::ToSource<T> {}

impl<T: Value> sealed::ToSource<T> for T {
    fn source(&self) -> untyped::Source {
        untyped::Source::Scalar((*self).into())
    }
}

impl<T: Value> Source<T> for T {}

macro_rules! sources {
    ($($source:ty),*) => {$(
        impl<T: Value> sealed::ToSource<T> for $source {
            fn source(&self) -> untyped::Source {
                untyped::Source::Array(self.operand())
            }
        }

        impl<T: Value> Source<T> for $source {}
    )*};
}

sources!(
    &Matrix<T>,
    &Resident<T>,
    &Vector<T>,
    Transposed<'_, Matrix<T>>,
    Transposed<'_, Resident<T>>
);

impl Engine {
    /// `out<mask> = source`, with an accumulator, `replace` or indices if `update` has them. This is how
    /// the result of any operation goes into an existing output.
    ///
    /// Inside the mask, `out` gets the source's entries, and without an accumulator loses its own.
    /// Outside, it keeps them unless `replace` is set. To pass `out` as an input too, pass a clone, which
    /// copies nothing. One value for one place, with no mask, waits as in [`Matrix::set`].
    ///
    /// ```
    /// use warpblas::{Engine, Mask, Matrix, Vector, algebra::Min};
    ///
    /// let engine = Engine::auto()?;
    /// let mut nearest = Vector::from_entries(3, [(0, 4), (1, 4)])?;
    /// engine.assign(&mut nearest, Mask::NONE.accumulate(Min), &Vector::from_entries(3, [(1, 2), (2, 9)])?)?;
    /// assert_eq!(nearest.to_dense(-1)?, [4, 2, 9]);
    /// engine.assign(&mut nearest, Mask::NONE.at_indices(0..2), 0)?;
    /// assert_eq!(nearest.to_dense(-1)?, [0, 0, 9]);
    ///
    /// let mut a = Matrix::from_dense(2, 2, vec![1, 2, 3, 4])?;
    /// let before = a.clone();
    /// engine.assign(&mut a, Mask::NONE.at(&[1, 0], ..), &before)?;
    /// assert_eq!(a.into_dense()?, [3, 4, 1, 2]);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the shapes do not agree, an index is outside or would get two values, or the device fails.
    /// `out` is then unchanged.
    #[doc(alias("GrB_assign", "update"))]
    pub fn assign<'a, M: Stored>(
        &self,
        out: &mut M,
        update: impl Into<Update<'a, M::Value>>,
        source: impl Source<M::Value>,
    ) -> Result<()> {
        let Update { mask, replaces, accumulator, region, .. } = update.into();
        let destination = Destination { matrix: out.handle(), accumulator, replaces };
        *out = M::view(Calls(self).assign(destination, mask, region, source.source())?)?;
        Ok(())
    }
}
