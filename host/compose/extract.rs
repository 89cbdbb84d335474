//! Takes a region or a diagonal of an array.

use warpblas_kernels::ops::select::Rule as Test;

use super::{Indices, Masked};
use crate::algebra::RawFunction;
use crate::ops::combine::{Combine, DENSE_FROM};
use crate::ops::extract::{TakeColumns, TakeFull, TakeRows};
use crate::ops::relocate::Relocate;
use crate::ops::select::Filter;
use crate::primitives::axis::Axis;
use crate::primitives::combine::Rule;
use crate::storage::{Array, Format, check_shape};
use crate::{Engine, Result};

impl Engine {
    /// The entries in a region, whose lists ascend, where they are.
    pub(crate) fn within(&self, array: Array, region: &[Indices; 2]) -> Result<Array> {
        let inside = Masked::none(Indices::shape(region)).array;
        self.combine(
            Rule::inside().through(1, Axis::backward(region)),
            [array.into(), inside.into()],
        )
    }

    /// The dense array whose entries are another's at the places that two axes give.
    fn look_up(&self, array: Array, axes: [Axis; 2], shape: [usize; 2]) -> Result<Array> {
        let rule = Rule::intersection(RawFunction::First).through(0, axes);
        self.run(&Combine { rule, shape }, [array, Masked::none(shape).array])
    }

    pub(crate) fn extract_region(&self, array: Array, region: &[Indices; 2]) -> Result<Array> {
        let outline = array.outline();
        let shape = Indices::shape(region);
        check_shape(shape)?;
        match region {
            _ if Indices::are_all(region, outline.shape()) => Ok(array),
            _ if shape.contains(&0) || outline.entries == 0 => Array::empty(shape, outline.element),
            _ if outline.format == Format::Full && !outline.is_iso => {
                self.run(&TakeFull(region), [array])
            }
            _ if outline.is_dense() => self.look_up(array, Axis::forward(region), shape),
            // One row may be far longer than the list, so the list's columns are sought in it.
            [_, Indices::List(_)] if shape[0] == 1 => {
                self.look_up(array, Axis::forward(region), shape)
            }
            [rows, Indices::Range(columns)] => {
                self.run(&TakeRows { rows, columns: columns.clone() }, [array])
            }
            [rows, Indices::List(columns)] => {
                let rows = self.whole_rows(array, rows)?;
                self.run(&TakeColumns(&self.sorted(columns)?), [rows])
            }
        }
    }

    pub(crate) fn whole_rows(&self, array: Array, rows: &Indices) -> Result<Array> {
        let columns = Indices::Range(0..array.outline().columns);
        self.extract_region(array, &[rows.clone(), columns])
    }

    /// The mask of some rows of a result.
    pub(crate) fn mask_of_rows(&self, mask: &Masked, rows: &Indices) -> Result<Masked> {
        match mask.is_given {
            true => Ok(Masked { array: self.whole_rows(mask.array.clone(), rows)?, ..*mask }),
            false => Ok(Masked::none([rows.len(), mask.array.outline().columns])),
        }
    }

    /// The diagonal that starts at this place of a matrix's edge, as a vector.
    pub(crate) fn take_diagonal(&self, matrix: Array, [row, column]: [usize; 2]) -> Result<Array> {
        let outline = matrix.outline();
        let size = outline.rows.saturating_sub(row).min(outline.columns.saturating_sub(column));
        if size == 0 {
            return Array::empty([1, 0], outline.element);
        }
        let ranges = [row, column].map(|first| first..first + size);
        if outline.is_dense() || size <= DENSE_FROM * outline.entries {
            return self.look_up(
                matrix,
                ranges.map(|range| Axis::columns(0).into_range(&range)),
                [1, size],
            );
        }
        let square = self.extract_region(matrix, &ranges.map(Indices::Range))?;
        let diagonal = self.run(&Filter::of_diagonals(0, Test::EQUAL), [square])?;
        // SAFETY: a diagonal's entries have distinct, ascending columns.
        self.run(
            &unsafe { Relocate::new([Axis::ZERO, Axis::columns(size)], [1, size]) },
            [diagonal],
        )
    }
}
