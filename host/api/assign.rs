//! The output stage: writes a result into an existing matrix or vector.

use super::operand::sealed::{Kind, ToArray, ToInput};
use super::{Mask, Resident, Stored, Subscript, Transposed, Vector};
use crate::algebra::{Binary, RawFunction, Value};
use crate::compose::Assignment;
use crate::runtime::Input;
use crate::storage::{Array, Matrix, Values};
use crate::{Engine, Result};

mod sealed {
    use super::{Array, Engine, Result, Values};

    pub(crate) trait ToSource<T> {
        /// The array to write into a region of this shape, or the one value.
        fn source(&self, engine: &Engine, region: [usize; 2]) -> Result<Result<Array, Values>>;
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
    accumulator: Option<RawFunction>,
    region: [Subscript<'a>; 2],
    value: std::marker::PhantomData<T>,
}

impl<'a, T> From<Mask<'a>> for Update<'a, T> {
    fn from(mask: Mask<'a>) -> Self {
        Self {
            mask,
            replaces: false,
            accumulator: None,
            region: [(..).into(), (..).into()],
            value: Default::default(),
        }
    }
}

impl<'a, T> Update<'a, T> {
    /// Merges with the old entries: `op(old, new)` where there are both, and a lone one stays.
    #[doc(alias = "accum")]
    pub fn accumulate(self, op: impl Binary<T, T, Output = T>) -> Self {
        Self { accumulator: Some(RawFunction::of(&op)), ..self }
    }

    /// Also removes the old entries that the mask does not allow.
    #[doc(alias = "GrB_REPLACE")]
    pub fn replace(self) -> Self {
        Self { replaces: true, ..self }
    }

    /// Writes only to these rows and columns. The mask still has the shape of the whole output.
    pub fn at(self, rows: impl Into<Subscript<'a>>, columns: impl Into<Subscript<'a>>) -> Self {
        Self { region: [rows.into(), columns.into()], ..self }
    }

    /// Writes only to these indices of a vector.
    pub fn at_indices(self, indices: impl Into<Subscript<'a>>) -> Self {
        self.at(.., indices)
    }
}

impl<'a> Mask<'a> {
    /// See [`Update::accumulate`].
    pub fn accumulate<T>(self, op: impl Binary<T, T, Output = T>) -> Update<'a, T> {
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
}

/// What [`Engine::assign`] writes: one value, or a reference to a matrix or a vector, or a [`Transposed`]
/// view. A vector also fills one column.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a `{T}` nor a reference to a matrix or a vector of them"
)]
#[allow(private_bounds, reason = "it is sealed")]
pub trait Source<T>: sealed::ToSource<T> {}

impl<T: Value> sealed::ToSource<T> for T {
    fn source(&self, _: &Engine, _: [usize; 2]) -> Result<Result<Array, Values>> {
        Ok(Err(Values::from_vec(vec![*self])))
    }
}

impl<T: Value> Source<T> for T {}

macro_rules! sources {
    ($($source:ty: $kind:ident),*) => {$(
        impl<T: Value> sealed::ToSource<T> for $source {
            fn source(&self, engine: &Engine, [rows, columns]: [usize; 2]) -> Result<Result<Array, Values>> {
                let input: Input = self.input(engine)?;
                let is_column = Kind::$kind == Kind::Vector && rows != 1 && columns == 1;
                engine.oriented(if is_column { input.flipped() } else { input }).map(Ok)
            }
        }

        impl<T: Value> Source<T> for $source {}
    )*};
}

sources!(&Matrix<T>: Matrix, &Resident<T>: Resident, &Vector<T>: Vector,
    Transposed<'_, Matrix<T>>: Matrix, Transposed<'_, Resident<T>>: Resident);

impl Engine {
    /// `out<mask> = source`, with an accumulator, `replace` or indices if `update` has them. This is how
    /// the result of any operation goes into an existing output.
    ///
    /// Inside the mask, `out` gets the source's entries, and without an accumulator loses its own.
    /// Outside, it keeps them unless `replace` is set. To pass `out` as an input too, pass a clone, which
    /// copies nothing.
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
    /// If the shapes do not agree, an index is outside or would get two values, an argument belongs to
    /// another engine, or the device fails. `out` is then unchanged.
    #[doc(alias("GrB_assign", "update"))]
    pub fn assign<'a, M: Stored>(
        &self,
        out: &mut M,
        update: impl Into<Update<'a, M::Value>>,
        source: impl Source<M::Value>,
    ) -> Result<()> {
        let old = ToArray::array(out, self)?;
        let Update { mask, replaces, accumulator, region: [rows, columns], .. } = update.into();
        let shape = old.outline().shape();
        let region = [rows.lower(shape[0])?, columns.lower(shape[1])?];
        let source = source.source(self, region.each_ref().map(|indices| indices.len()))?;
        let how = Assignment { mask: mask.lower(self, shape)?, replaces, accumulator, region };
        *out = M::from_array(self, self.assigned(old, &how, source)?)?;
        Ok(())
    }
}
