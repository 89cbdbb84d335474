//! `extract` and `assign`. The one row of a vector is [`Indices::ONE_ROW`].

use warpblas::untyped::{self, Calls, Matrix, Output, Region, Side, Source, Subscript};

use super::Write;
use super::write::check_fits;
use crate::border::{Given, Items, Result};
use crate::methods::check_bounds;
use crate::objects::{Collection, Kind, check_index};

/// What `GrB_ALL` points to.
pub static ALL: u64 = 0;

#[derive(Clone, Copy)]
pub enum Indices<'a> {
    /// So many, from 0. It stands for `GrB_ALL`.
    First(usize),
    List(&'a [u64]),
}

impl<'a> Indices<'a> {
    pub const ONE_ROW: Self = Self::First(1);

    /// # Safety
    /// As for [`Items::first`], unless it is `GrB_ALL`.
    pub unsafe fn new(items: Items<u64>, count: usize) -> Result<Self> {
        if items.starts_at(&ALL) {
            return Ok(Self::First(count));
        }
        // SAFETY: the caller's promise.
        unsafe { items.first(count) }.map(Self::List)
    }

    /// Programs for SuiteSparse, which takes `GrB_ALL` for the whole side, give it any count. So the count holds only if it
    /// is that of the part that is extracted or assigned.
    fn along(self, side: usize, part: usize) -> Self {
        match self {
            Self::First(count) if count != part => Self::First(side),
            _ => self,
        }
    }

    fn len(self) -> usize {
        match self {
            Self::First(count) => count,
            Self::List(list) => list.len(),
        }
    }

    fn subscript(self) -> Subscript<'a> {
        match self {
            Self::First(count) => (0..count).into(),
            Self::List(list) => bytemuck::cast_slice::<u64, usize>(list).into(),
        }
    }

    fn check_within(self, side: usize) -> Result {
        match self {
            Self::First(0) => Ok(()),
            Self::First(count) => check_bounds(&[count as u64 - 1], side),
            Self::List(list) => check_bounds(list, side),
        }
    }

    /// The same places, each once. A list is made in `room`.
    fn distinct(self, room: &'a mut Vec<u64>) -> Result<Self> {
        let Self::List(list) = self else { return Ok(self) };
        *room = untyped::copied(list)?;
        room.sort_unstable();
        room.dedup();
        Ok(Self::List(room))
    }
}

/// As [`Indices::along`], for both sides.
fn within(block: [Indices; 2], shape: [usize; 2], part: [usize; 2]) -> [Indices; 2] {
    [0, 1].map(|side| block[side].along(shape[side], part[side]))
}

/// The block that one value fills. `GrB_ALL` is the whole side if its count could not be meant. It is also if a masked
/// matrix is given its rows' count twice, as LAGraph does to take the structure of a matrix of any shape.
fn filled<'a>(write: &Write, block: [Indices<'a>; 2]) -> [Indices<'a>; 2] {
    let shape = write.output.shape();
    let is_rows =
        |indices: &Indices| matches!(*indices, Indices::First(count) if count == shape[0]);
    let repeats_rows =
        write.is_masked() && write.output.kind == Kind::Matrix && block.iter().all(is_rows);
    [0, 1].map(|side| match block[side] {
        Indices::First(count) if repeats_rows || !(1..=shape[side]).contains(&count) => {
            Indices::First(shape[side])
        }
        indices => indices,
    })
}

/// Gives a failure its own code if an index is the cause.
fn explained<T>(result: warpblas::Result<T>, block: [Indices; 2], shape: [usize; 2]) -> Result<T> {
    if result.is_err() {
        block.into_iter().zip(shape).try_for_each(|(indices, side)| indices.check_within(side))?;
    }
    Ok(result?)
}

pub fn extract(write: &Write, a: &Collection, block: [Indices; 2]) -> Result {
    let a = write.operand(a, Side::First);
    let block = within(block, a.shape(), write.output.shape());
    write.result((a.domain(), block.map(Indices::len)), |calls, output| {
        explained(calls.extract(output, &a.read(), block.map(Indices::subscript)), block, a.shape())
    })
}

pub fn extract_column(write: &Write, a: &Collection, rows: Indices, column: usize) -> Result {
    let a = write.operand(a, Side::First).flipped();
    check_index(column, a.shape()[0])?;
    let column = [column as u64];
    let block = within([Indices::List(&column), rows], a.shape(), write.output.shape());
    write.result((a.domain(), block.map(Indices::len)), |calls, output| {
        explained(calls.extract(output, &a.read(), block.map(Indices::subscript)), block, a.shape())
    })
}

fn assign_block(
    calls: Calls,
    output: Output,
    block: [Indices; 2],
    source: Source,
) -> Result<Matrix> {
    let destination = output.destination.expect("an operation has an output");
    let region = Region::Block(block.map(Indices::subscript));
    let assigned = calls.assign(destination, output.mask, region, source);
    explained(assigned, block, destination.matrix.shape())
}

pub fn assign(write: &Write, a: &Collection, block: [Indices; 2]) -> Result {
    let a = write.operand(a, Side::First);
    let block = within(block, write.output.shape(), a.shape());
    check_fits("the operand", a.shape(), block.map(Indices::len))?;
    write.result((a.domain(), write.output.shape()), |calls, output| {
        assign_block(calls, output, block, Source::Array(a.read().clone()))
    })
}

/// An empty scalar is assigned as an empty matrix is.
pub fn assign_value(write: &Write, value: &Given, block: [Indices; 2]) -> Result {
    let domain = value.domain_for(write.incoming_domain())?;
    let value = value.get(&domain)?;
    let shape = write.output.shape();
    let block = filled(write, block);
    write.result((&domain, shape), |calls, output| {
        if let Some(value) = value {
            return assign_block(calls, output, block, Source::Scalar(value));
        }
        let [rows, columns] = &mut [Vec::new(), Vec::new()];
        let block = [block[0].distinct(rows)?, block[1].distinct(columns)?];
        let nothing = Matrix::empty(domain.any_type, block.map(Indices::len));
        assign_block(calls, output, block, Source::Array(explained(nothing, block, shape)?))
    })
}

#[derive(Clone, Copy)]
pub enum Line {
    Row(usize),
    Column(usize),
}

/// The mask covers only the line.
pub fn assign_line(write: &Write, u: &Collection, line: Line, indices: Indices) -> Result {
    let [rows, columns] = write.output.shape();
    let length = match line {
        Line::Row(row) => check_index(row, rows).map(|()| columns)?,
        Line::Column(column) => check_index(column, columns).map(|()| rows)?,
    };
    let indices = indices.along(length, u.shape()[1]);
    let region = match line {
        Line::Row(row) => Region::Row(row, indices.subscript()),
        Line::Column(column) => Region::Column(indices.subscript(), column),
    };
    write.check(&u.domain, [1, length])?;
    check_fits("the operand", u.shape(), [1, indices.len()])?;
    write.run(|calls, output| {
        let destination = output.destination.expect("an operation has an output");
        let source = Source::Array(u.read().clone());
        let assigned = calls.assign(destination, output.mask, region, source);
        explained(assigned, [Indices::ONE_ROW, indices], [1, length])
    })
}
