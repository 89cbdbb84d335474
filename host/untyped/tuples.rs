//! Entries as lists of 64-bit indices and of values, as the C API has them.

use std::iter::zip;

use super::{AnyType, Calls, Function, List, Matrix, Monoid};
use crate::cpu::{GRAIN, memory, parallel};
use crate::ops::build::Build;
use crate::runtime::Input;
use crate::storage::{Array, HostMatrix, check_shape, checked_places};
use crate::{Error, Format, Result};

/// Room for the entries of a matrix, in order. Each list has exactly the length that it needs.
pub struct Tuples<'a> {
    /// For their rows.
    pub rows: Rows<'a>,
    /// For their columns, or their indices in a vector, if those are wanted.
    pub columns: Option<&'a mut [u64]>,
    /// The type that the values are cast to.
    pub of: AnyType,
    /// For the bytes of the values, if those are wanted.
    pub values: Option<&'a mut [u8]>,
}

/// How [`Tuples`] tells the rows.
pub enum Rows<'a> {
    /// Not at all, as for a vector.
    Omitted,
    /// By that of each entry.
    Listed(&'a mut [u64]),
    /// By the number of entries before each row, and then that of all.
    Offsets(&'a mut [u64]),
}

impl Tuples<'_> {
    fn check(&self, rows: usize, entries: usize) -> Result<()> {
        let has_room_for_rows = match &self.rows {
            Rows::Omitted => true,
            Rows::Listed(list) => list.len() == entries,
            Rows::Offsets(list) => list.len() == rows + 1,
        };
        let has_room = has_room_for_rows
            && self.columns.as_ref().is_none_or(|it| it.len() == entries)
            && self.values.as_ref().is_none_or(|it| it.len() == entries * self.of.size());
        let refusal = || Error::invalid(format!("the lists are not those of {entries} entries"));
        has_room.then_some(()).ok_or_else(refusal)
    }
}

impl Calls<'_> {
    /// A matrix from entries in any order, or with no `rows` a vector. The values are cast to `of`. Those at one
    /// place are merged by a function on that type, and without one are an error.
    ///
    /// A function that is no built-in monoid merges on the CPU, from the first value to the last.
    pub fn build(
        self,
        (of, shape): (AnyType, [usize; 2]),
        (rows, columns): (Option<&[u64]>, &[u64]),
        values: List,
        merge: Option<Function>,
    ) -> Result<Matrix> {
        check_shape(shape)?;
        merge.map_or(Ok(()), |function| function.check_merges(of.0))?;
        let count = values.0.len();
        if columns.len() != count || rows.is_some_and(|rows| rows.len() != count) {
            return Err(Error::invalid("the indices and the values differ in number"));
        }
        let place =
            |at: usize| Ok([rows.map_or(0, |rows| rows[at]), columns[at]].map(|it| it as usize));
        let places = checked_places(shape, count, place)?;
        let monoid = merge.and_then(Monoid::of).map(|monoid| monoid.0);
        // SAFETY: each place has just been checked, and has a value.
        let build = unsafe { Build::of_places(shape, places, values.cast(of.0)?, monoid) };
        let array: Array = match (merge, monoid) {
            (Some(function), None) => self.install(|| build.merged_in_order(function.raw))?.into(),
            _ => self.0.run(&build, [] as [Input; 0])?,
        };
        let matrix = self.result(match array.copies().host.get() {
            Some(on_host) => on_host.clone().iso_if_uniform()?.into(),
            None => array,
        })?;
        if rows.is_none() { matrix.into_vector() } else { Ok(matrix) }
    }

    /// Lists the entries. The matrix keeps its download.
    pub fn tuples(self, matrix: &Matrix, tuples: Tuples) -> Result<()> {
        tuples.check(matrix.shape()[0], matrix.entries()?)?;
        let Tuples { rows, columns, of, values } = tuples;
        let mut entries = self.cast_on_host(matrix, of)?;
        self.install(|| {
            let listed_rows = match rows {
                Rows::Omitted => None,
                Rows::Listed(rows) => Some(rows),
                Rows::Offsets(offsets) => {
                    entries = entries.to_format(Format::Sparse)?;
                    let own = entries.pattern.compressed().expect("it is sparse").offsets;
                    offsets.copy_from_slice(bytemuck::cast_slice(own));
                    None
                }
            };
            list(&entries, [listed_rows, columns], values);
            Ok(())
        })
    }
}

/// The lists have room for each entry.
fn list(matrix: &HostMatrix, [rows, columns]: [Option<&mut [u64]>; 2], values: Option<&mut [u8]>) {
    let pattern = &matrix.pattern;
    let size = matrix.element().size;
    let tasks = pattern.tasks();
    let counts: Vec<usize> = match pattern.bitmap() {
        Some(words) => parallel::map(words.chunks(GRAIN / 32), |words| {
            words.iter().map(|word| word.count_ones() as usize).sum()
        }),
        None => tasks.iter().map(ExactSizeIterator::len).collect(),
    };
    let places = zip(pieces(rows, &counts, 1), pieces(columns, &counts, 1));
    let lists = zip(places, pieces(values, &counts, size));
    parallel::map(zip(tasks, lists), |(task, ((rows, columns), values))| {
        let entries = || pattern.walk(task.clone());
        zip(rows, entries()).for_each(|(to, (row, _, _))| *to = row as u64);
        zip(columns, entries()).for_each(|(to, (_, column, _))| *to = column as u64);
        if !values.is_empty() {
            let positions = entries().map(|(_, _, at)| if matrix.iso { 0 } else { at });
            matrix.element().gather(matrix.values.bytes(), positions, values);
        }
    });
}

/// A piece of the list for each count of entries. They are empty if there is no list.
fn pieces<'a, T>(
    list: Option<&'a mut [T]>,
    counts: &[usize],
    per_entry: usize,
) -> Vec<&'a mut [T]> {
    let per_entry = if list.is_some() { per_entry } else { 0 };
    memory::pieces(list.unwrap_or_default(), counts.iter().map(|count| count * per_entry))
}
