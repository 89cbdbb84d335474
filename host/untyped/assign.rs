//! Writes to a part of a matrix or a vector.

use super::output::{Cleared, check_fit};
use super::{AnyValue, Calls, Destination, Function, Mask, Matrix, Subscript};
use crate::compose::{Indices, Masked, Ordered};
use crate::storage::{Array, Outline, Values};
use crate::{Error, Result};

/// A pending write takes about as long as copying this many entries of a matrix.
const ENTRIES_PER_WRITE: usize = 512;
/// A region with more places is never put off.
const MOST_PLACES_PUT_OFF: usize = 1024;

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

/// The one row or column that a vector masks.
#[derive(Clone, Copy)]
enum Line {
    Row(usize),
    Column(usize),
}

impl Line {
    fn block(self) -> [Subscript<'static>; 2] {
        match self {
            Self::Row(row) => [Subscript::one(row), Subscript::ALL],
            Self::Column(column) => [Subscript::ALL, Subscript::one(column)],
        }
    }

    /// Turns the line's entries into a row, or back.
    fn turn(self, entries: Matrix) -> Matrix {
        match self {
            Self::Row(_) => entries,
            Self::Column(_) => entries.transposed(),
        }
    }
}

/// A [`Source`] for a region whose indices ascend.
enum Incoming {
    Array(Array),
    Scalar(Values),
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
        let (line, indices) = match region {
            Region::Block(block) => return self.assign_block(destination, mask, block, source),
            Region::Row(row, indices) => (Line::Row(row), indices),
            Region::Column(indices, column) => (Line::Column(column), indices),
        };
        let matrix = destination.matrix;
        let old = self.part(matrix, self.region(matrix, &line.block())?)?;
        let old = line.turn(self.result(old)?);
        let source = match source {
            Source::Array(source) if !source.is_vector() => Source::Array(line.turn(source)),
            source => source,
        };
        let into_line = Destination { matrix: &old, ..destination };
        let new = self.assign_block(into_line, mask, [Subscript::ALL, indices], source)?;
        let into_matrix = Destination { matrix, accumulator: None, replaces: false };
        self.assign_block(into_matrix, Mask::NONE, line.block(), Source::Array(line.turn(new)))
    }

    fn assign_block(
        self,
        destination: Destination,
        mask: Mask,
        block: [Subscript; 2],
        source: Source,
    ) -> Result<Matrix> {
        let shape = destination.matrix.shape();
        let region = self.region(destination.matrix, &block)?;
        if let (Some(row), Some(column)) = (region[0].only(), region[1].only())
            && let Source::Scalar(value) = &source
            && mask.is_absent()
        {
            let mut matrix = destination.matrix.clone();
            assign_entry(&mut matrix, destination.accumulator, [row, column], Some(value.clone()))?;
            return Ok(matrix);
        }
        let is_put_off = mask.is_absent() && self.is_small_beside(destination, &region);
        let mask = mask.lower(self.0, shape)?;
        mask.check(shape)?;
        let ordered = [self.0.ordered(&region[0])?, self.0.ordered(&region[1])?];
        let incoming = match source {
            Source::Scalar(value) => Incoming::Scalar(value.0),
            Source::Array(source) => Incoming::Array(self.in_order(source, &region, &ordered)?),
        };
        let region = ordered.map(|it| it.distinct);
        if is_put_off {
            return self.assign_entries(destination, &region, incoming);
        }
        let is_by_rows = region[0].len() < shape[0]
            && spares_rows(destination.matrix.input(self.0)?.outline(), &region[0]);
        // SAFETY: the indices lie within the mask's shape and ascend, and an array has their shape.
        unsafe {
            match is_by_rows {
                true => self.assign_to_rows(destination, &mask, region, incoming),
                false => self.assign_to_whole(destination, &mask, region, incoming),
            }
        }
    }

    /// The source as an array of the region's shape, with its rows and columns in their indices' order.
    fn in_order(
        self,
        source: Matrix,
        region: &[Indices; 2],
        ordered: &[Ordered; 2],
    ) -> Result<Array> {
        let [rows, columns] = Indices::shape(region);
        let fills_column = source.is_vector() && rows != 1 && columns == 1;
        let source = if fills_column { source.transposed() } else { source };
        check_fit(source.shape(), [rows, columns])?;
        if let Some(index) = ordered.iter().find_map(|it| it.repeat) {
            return Err(Error::invalid(format!("cannot assign to index {index} twice")));
        }
        let sources = ordered.each_ref().map(|it| it.sources.clone());
        self.0.extract_region(source.array(self.0)?, &sources)
    }

    /// Whether writing a region place by place on the host costs less than a copy of the matrix. That would lose
    /// an iso matrix its one value.
    fn is_small_beside(self, destination: Destination, region: &[Indices; 2]) -> bool {
        let Destination { matrix, accumulator, .. } = destination;
        let Outline { positions, is_iso, .. } = matrix.stored_outline();
        let most = MOST_PLACES_PUT_OFF.min(positions / ENTRIES_PER_WRITE);
        (1..=most).contains(&region[0].len().saturating_mul(region[1].len()))
            && self.0.may_use_cpu()
            && matrix.owner().is_none()
            && !(is_iso || matrix.is_vector())
            && accumulator.is_none_or(|op| op.raw.coordinate().is_none())
    }

    /// Each place of the region joins the pending writes.
    fn assign_entries(
        self,
        Destination { matrix, accumulator, .. }: Destination,
        region: &[Indices; 2],
        incoming: Incoming,
    ) -> Result<Matrix> {
        let shape = Indices::shape(region);
        let source = self.result(match incoming {
            Incoming::Array(array) => array,
            Incoming::Scalar(value) => Array::uniform(shape, value),
        })?;
        let [rows, columns] = [region[0].on_host()?, region[1].on_host()?];
        let mut matrix = matrix.clone();
        for i in 0..shape[0] {
            for j in 0..shape[1] {
                let place = [rows.at(i), columns.at(j)];
                assign_entry(&mut matrix, accumulator, place, source.get([i, j])?)?;
            }
        }
        Ok(matrix)
    }

    /// Takes the region's rows out, assigns to those alone, and puts them back.
    ///
    /// # Safety
    /// As for [`Self::assign_to_whole`].
    unsafe fn assign_to_rows(
        self,
        destination: Destination,
        mask: &Masked,
        [rows, columns]: [Indices; 2],
        incoming: Incoming,
    ) -> Result<Matrix> {
        let Destination { matrix, accumulator, replaces } = destination;
        let engine = self.0;
        let mut old = matrix.array(engine)?;
        if replaces {
            old = engine.compressed(engine.restrict(old, mask)?)?;
        }
        let width = matrix.shape()[1];
        let old_rows = match accumulator.is_none() && mask.allows_all() && columns.is_all(width) {
            true => Array::empty([rows.len(), width], matrix.element())?,
            false => engine.whole_rows(old.clone(), &rows)?,
        };
        let into_rows =
            Destination { matrix: &self.result(old_rows)?, accumulator, replaces: false };
        let mask = engine.mask_of_rows(mask, &rows)?;
        let region = [Indices::Range(0..rows.len()), columns];
        // SAFETY: the caller's promise, and the region has kept its shape within those rows.
        let spliced = unsafe {
            let new_rows = self.assign_to_whole(into_rows, &mask, region, incoming)?;
            engine.with_rows(old, &rows, new_rows.array(engine)?)?
        };
        Ok(self.result(spliced)?.like(matrix))
    }

    /// Moves the source into place, and leaves the rest to the output stage.
    ///
    /// # Safety
    /// The indices must lie within the mask's shape, and ascend. An array must have the region's shape.
    unsafe fn assign_to_whole(
        self,
        destination: Destination,
        mask: &Masked,
        region: [Indices; 2],
        incoming: Incoming,
    ) -> Result<Matrix> {
        let shape = destination.matrix.shape();
        let (new, cleared) = match incoming {
            Incoming::Scalar(value) => {
                // SAFETY: the caller's promise.
                (unsafe { self.0.spread_value(value, &region, mask)? }, Cleared::Nowhere)
            }
            Incoming::Array(source) => {
                let [rows, columns] = Indices::shape(&region);
                let is_full = source.known_entries() == Some(rows * columns);
                // SAFETY: the caller's promise.
                let moved = unsafe { self.0.moved_into(source, &region, shape)? };
                let cleared = match is_full {
                    _ if Indices::are_all(&region, shape) => Cleared::Everywhere,
                    true => Cleared::Nowhere,
                    false => Cleared::Within(region),
                };
                (self.0.restrict(moved, mask)?, cleared)
            }
        };
        self.merge(destination, mask, new, cleared)
    }
}

/// Whether some rows of a matrix are worth taking out. A range of a hypersparse one may have far more rows
/// than are stored.
fn spares_rows(matrix: Outline, rows: &Indices) -> bool {
    let are_few = matches!(rows, Indices::List(_)) || rows.len() <= matrix.slots;
    !matrix.is_dense() && matrix.entries > 0 && are_few
}

/// A source's entry, or its lack of one, joins the pending writes.
fn assign_entry(
    matrix: &mut Matrix,
    accumulator: Option<Function>,
    place: [usize; 2],
    new: Option<AnyValue>,
) -> Result<()> {
    match (new, accumulator) {
        (Some(new), Some(op)) if let Some(old) = matrix.get(place)? => {
            matrix.set(place, op.of_values([old, new])?)
        }
        (Some(new), _) => matrix.set(place, new),
        (None, Some(_)) => Ok(()),
        (None, None) => matrix.remove(place),
    }
}
