//! Takes a region or a diagonal of an array.

use warpblas_kernels::algebra::{BuiltinSemiring, MonoidOp, Operator, Type};
use warpblas_kernels::ops::select::Rule as Test;

use super::{Indices, Masked, Product};
use crate::algebra::{RawFunction, RawSemiring};
use crate::cpu::memory;
use crate::ops::combine::{Combine, DENSE_FROM};
use crate::ops::gather::Gather;
use crate::ops::relocate::Relocate;
use crate::ops::select::Filter;
use crate::primitives::axis::Axis;
use crate::primitives::combine::Rule;
use crate::runtime::Input;
use crate::storage::{Array, HostMatrix, Outline, Pattern, check_shape};
use crate::{Engine, Error, Result};

/// The matrix with a row for each index, which has one entry, in that column.
fn selector(list: &[u32], side: usize) -> Result<Array> {
    let offsets = memory::tabulated(list.len() + 1, |row| row)?;
    let pattern =
        Pattern::from_compressed([list.len(), side], None, offsets, memory::copied(list)?);
    Ok(HostMatrix::structure_of(pattern).into())
}

impl Engine {
    /// The entries in a region, whose lists ascend, where they are.
    pub(crate) fn within(&self, array: Array, region: &[Indices; 2]) -> Result<Array> {
        let inside = Masked::none(Indices::shape(region)).array;
        self.combine(
            Rule::inside().through(1, Indices::backward(region)),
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
        let is_listed = |indices: &Indices| matches!(indices, Indices::List(_));
        match region {
            _ if Indices::are_all(region, outline.shape()) => Ok(array),
            _ if shape.contains(&0) || outline.entries == 0 => Array::empty(shape, outline.element),
            [_, columns] if outline.is_dense() || (shape[0] == 1 && is_listed(columns)) => {
                self.look_up(array, Indices::forward(region), shape)
            }
            _ if outline.element.scalar.is_some() => self.select_by_products(array, region),
            _ => self.select_users_values(array, region),
        }
    }

    /// Takes the rows and then the columns of a compressed matrix of a built-in type.
    fn select_by_products(&self, mut array: Array, region: &[Indices; 2]) -> Result<Array> {
        for (side, indices) in region.iter().enumerate() {
            let outline = array.outline();
            let mut shape = outline.shape();
            let len = outline.shape()[side];
            let mut window = shape.map(|side| Indices::Range(0..side));
            shape[side] = indices.len();
            window[side] = indices.clone();
            let selector = match indices {
                _ if indices.is_all(len) => continue,
                Indices::List(list) => selector(list, len)?,
                // A few rows are found sooner than all entries are tested.
                Indices::Range(range) if side == 0 && range.len() * DENSE_FROM <= outline.slots => {
                    selector(&memory::tabulated(range.len(), |at| (range.start + at) as u32)?, len)?
                }
                Indices::Range(_) => {
                    // SAFETY: the entries lie in the window, which is only shifted.
                    let shift = unsafe { Relocate::new(Indices::backward(&window), shape) };
                    array = self.run(&shift, [self.within(array, &window)?])?;
                    continue;
                }
            };
            let of = outline.element.scalar.expect("the type is built in");
            let selector = Input::from(selector);
            let taking = |multiply| {
                RawSemiring::Builtin(BuiltinSemiring {
                    monoid: MonoidOp::Any,
                    multiply,
                    domain: of,
                    a: of,
                    b: of,
                })
            };
            array = self.multiply(&match side {
                0 => Product::new(
                    Masked::none(shape),
                    selector,
                    array.into(),
                    taking(Operator::Second),
                )?,
                _ => Product::new(
                    Masked::none(shape),
                    array.into(),
                    selector.flipped(),
                    taking(Operator::First),
                )?,
            })?;
        }
        Ok(array)
    }

    /// No semiring passes such values on, so the products take their positions.
    fn select_users_values(&self, array: Array, region: &[Indices; 2]) -> Result<Array> {
        let Outline { entries, element, .. } = array.outline();
        if u32::try_from(entries).is_err() {
            return Err(Error::too_large(format!(
                "cannot extract from {entries} entries of your own type: the limit is {}",
                u32::MAX
            )));
        }
        let positions =
            self.map_entries(array.clone(), RawFunction::of_place(Operator::Position, Type::U32))?;
        let positions = self.select_by_products(positions, region)?;
        match array.iso() {
            _ if self.count(&positions)? == 0 => Array::empty(Indices::shape(region), element),
            Some(value) => self.restrict(
                Array::uniform(Indices::shape(region), value),
                &Masked::structure(positions),
            ),
            // SAFETY: those are positions of the array.
            None => self.run(&unsafe { Gather::new() }, [self.compressed(positions)?, array]),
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
