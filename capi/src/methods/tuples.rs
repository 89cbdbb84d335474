//! `build` and `extractTuples`. A vector has no rows.

use warpblas::untyped::{self, Calls, List, Matrix, Rows, Tuples};

use crate::border::{Code, Items, Result, Slot, Values};
use crate::context;
use crate::objects::{Collection, Operator};

/// Fails if an index is outside the side. It takes a pass, so entries' indices get it only once a call has failed.
pub fn check_bounds(indices: &[u64], side: usize) -> Result {
    match indices.iter().find(|&&index| index >= side as u64) {
        Some(index) => {
            Code::IndexOutOfBounds.because(format!("index {index} is outside a side of {side}"))
        }
        None => Ok(()),
    }
}

/// # Safety
/// Each array must have `count` items.
pub unsafe fn build(
    c: &Collection,
    (rows, columns): (Option<Items<u64>>, Items<u64>),
    values: &Values,
    count: usize,
    merge: Option<&Operator>,
) -> Result {
    let domain = merge.map_or(&c.domain, |op| &op.output);
    merge.map_or(Ok(()), Operator::check_is_closed)?;
    c.domain.check_converts("the output", domain)?;
    // SAFETY: the caller's promise.
    let (rows, columns, values) = unsafe {
        let rows = rows.map(|rows| rows.first(count)).transpose()?;
        (rows, columns.first(count)?, values.list(count, domain)?)
    };
    if c.count()? > 0 {
        return Code::OutputNotEmpty.because("the output already has entries");
    }
    let engine = context::engine()?;
    let shape = c.shape();
    let merge = merge.map(|op| op.function);
    let built = Calls(&engine).build((domain.any_type, shape), (rows, columns), values, merge);
    if built.is_err() {
        check_bounds(rows.unwrap_or_default(), shape[0])?;
        check_bounds(columns, shape[1])?;
    }
    c.replace(Calls(&engine).cast_whole(&built?, c.domain.any_type)?)
}

/// As in SuiteSparse, on which LAGraph counts, a list that is null is left out.
///
/// # Safety
/// Each array must have room for as many items as `count` says.
pub unsafe fn extract_tuples(
    [rows, columns]: [Option<Items<u64>>; 2],
    values: Option<Values>,
    count: &Slot<usize>,
    a: &Collection,
) -> Result {
    let of = values.as_ref().map_or(Ok(a.domain.any_type), |it| it.type_for(&a.domain))?;
    let matrix = a.read();
    let entries = matrix.entries()?;
    // SAFETY: the caller's promise, once there is known to be room.
    let tuples = unsafe {
        check_room(count.get(), entries)?;
        let rows = rows.map_or(Ok(Rows::Omitted), |rows| rows.room(entries).map(Rows::Listed))?;
        let columns = columns.map(|it| it.room(entries)).transpose()?;
        let values = values.map(|it| it.room(entries, of)).transpose()?;
        Tuples { rows, columns, of, values }
    };
    Calls(&context::engine()?).tuples(&matrix, tuples)?;
    count.set(entries)
}

pub(super) fn check_room(room: usize, needed: usize) -> Result {
    if room < needed {
        let reason = format!("there is room for {room} items, and {needed} are needed");
        return Code::InsufficientSpace.because(reason);
    }
    Ok(())
}

/// The entries of a matrix, in lists of their own.
pub struct Listed {
    pub rows: Vec<u64>,
    pub columns: Vec<u64>,
    pub bytes: Vec<u8>,
    of: untyped::AnyType,
}

impl Listed {
    pub fn values(&self) -> Result<List> {
        Ok(List::from_bytes(self.of, &self.bytes)?)
    }
}

pub fn listed(calls: Calls, matrix: &Matrix) -> Result<Listed> {
    let entries = matrix.entries()?;
    let of = matrix.any_type();
    let mut rows = zeros(entries)?;
    let mut columns = zeros(entries)?;
    let mut bytes = zeros(entries.saturating_mul(of.size()))?;
    let tuples = Tuples {
        rows: Rows::Listed(&mut rows),
        columns: Some(&mut columns),
        of,
        values: Some(&mut bytes),
    };
    calls.tuples(matrix, tuples)?;
    Ok(Listed { rows, columns, bytes, of })
}

fn zeros<T: Clone + Default>(len: usize) -> Result<Vec<T>> {
    let mut zeros = untyped::with_capacity(len)?;
    zeros.resize(len, T::default());
    Ok(zeros)
}
