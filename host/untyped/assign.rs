//! Writes to a part of a matrix or a vector.

use super::output::Cleared;
use super::{AnyValue, Calls, Destination, Mask, Matrix, Subscript};
use crate::compose::Indices;
use crate::storage::{Array, HostMatrix, Pattern};
use crate::{Engine, Error, Result};

/// What [`Calls::assign`] writes.
#[derive(Clone)]
pub enum Source {
    /// Entries in the shape of the region. A vector also fills one column.
    Array(Matrix),
    /// One value for every place.
    Scalar(AnyValue),
}

/// Where [`Calls::assign`] writes.
#[derive(Clone, Debug)]
pub enum Region<'a> {
    /// Some rows and columns. The mask and `replace` cover the whole matrix.
    Block([Subscript<'a>; 2]),
    /// Some columns of one row. The mask is a vector, and it and `replace` cover only that row.
    Row(usize, Subscript<'a>),
    /// Some rows of one column, in the same way.
    Column(Subscript<'a>, usize),
}

impl Region<'_> {
    /// All rows and columns.
    pub const ALL: Self = Self::Block([Subscript::ALL; 2]);
}

impl Calls<'_> {
    /// What the destination becomes.
    pub fn assign(
        self,
        destination: Destination,
        mask: Mask,
        region: Region,
        source: Source,
    ) -> Result<Matrix> {
        let matrix = destination.matrix;
        let [rows, columns] = matrix.shape();
        let (line, indices) = match region {
            Region::Block(block) => return self.assign_block(destination, mask, block, source),
            Region::Row(row, indices) => ([Subscript::one(row), Subscript::ALL], indices),
            Region::Column(indices, column) => ([Subscript::ALL, Subscript::one(column)], indices),
        };
        let is_column = line[0].is_all();
        let as_vector = |line: Matrix| if is_column { line.transposed() } else { line };
        let old = [line[0].lower(rows)?, line[1].lower(columns)?];
        let old = as_vector(self.result(self.0.extract_region(matrix.array(self.0)?, &old)?)?);
        let source = match source {
            Source::Array(source) if !source.is_vector() => Source::Array(as_vector(source)),
            source => source,
        };
        let into_line = Destination { matrix: &old, ..destination };
        let new = self.assign_block(into_line, mask, [Subscript::ALL, indices], source)?;
        let into_matrix = Destination { matrix, accumulator: None, replaces: false };
        self.assign_block(into_matrix, Mask::NONE, line, Source::Array(as_vector(new)))
    }

    fn assign_block(
        self,
        destination: Destination,
        mask: Mask,
        [rows, columns]: [Subscript; 2],
        source: Source,
    ) -> Result<Matrix> {
        let shape = destination.matrix.shape();
        let region = [rows.lower(shape[0])?, columns.lower(shape[1])?];
        if let (Some(row), Some(column)) = (region[0].only(), region[1].only())
            && let Source::Scalar(value) = &source
            && mask.is_absent()
        {
            return assign_entry(destination, [row, column], value.clone());
        }
        let mask = mask.lower(self.0, shape)?;
        mask.check(shape)?;
        let distinct = [region[0].distinct()?, region[1].distinct()?];
        let (new, cleared) = match source {
            Source::Scalar(value) => {
                // SAFETY: the subscripts were lowered for the mask's shape, and have been sorted.
                (unsafe { self.0.spread_value(value.0, &distinct, &mask)? }, Cleared::Nowhere)
            }
            Source::Array(source) => {
                let source = self.fitted(source, &region)?;
                region[0].check_no_repeats(&distinct[0])?;
                region[1].check_no_repeats(&distinct[1])?;
                // SAFETY: the source's shape, the indices' range and their repeats have been checked.
                let moved = unsafe { self.0.moved_into(source, &region, shape)? };
                let new = self.0.restrict(moved, &mask)?;
                match Indices::are_all(&region, shape) {
                    true => (new, Cleared::Everywhere),
                    false => (new, Cleared::Within(distinct)),
                }
            }
        };
        self.merge(destination, &mask, new, cleared)
    }

    /// The source as an array of the region's shape.
    fn fitted(self, source: Matrix, region: &[Indices; 2]) -> Result<Array> {
        let [rows, columns] = Indices::shape(region);
        let fills_column = source.is_vector() && rows != 1 && columns == 1;
        let source = if fills_column { source.transposed() } else { source };
        let [its_rows, its_columns] = source.shape();
        if [its_rows, its_columns] != [rows, columns] {
            return Err(Error::invalid(format!(
                "cannot assign {its_rows} × {its_columns} values to {rows} × {columns} places"
            )));
        }
        source.array(self.0)
    }
}

/// One value at one place joins the pending writes.
fn assign_entry(
    destination: Destination,
    place: [usize; 2],
    mut value: AnyValue,
) -> Result<Matrix> {
    let mut matrix = destination.matrix.clone();
    if let Some(op) = destination.accumulator
        && let Some(old) = matrix.get(place)?
    {
        let alone =
            |it: AnyValue| Array::from(HostMatrix::with_values(Pattern::full([1, 1]), it.0));
        let operands = [old, value].map(|it| alone(it).into());
        value = AnyValue(Calls(&Engine::on_cpu()).intersection(operands, op)?.values()?);
    }
    matrix.set(place, value)?;
    Ok(matrix)
}
