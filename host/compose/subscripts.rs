//! Reading and writing parts of an array. Writing is also the output stage of every operation.

use std::ops::Range;
use std::sync::Arc;

use warpblas_kernels::algebra::{BuiltinSemiring, FunctionOp, MonoidOp, MultiplyOp, Type};
use warpblas_kernels::ops::select::Rule as Test;

use super::Masked;
use super::products::Product;
use crate::algebra::{RawFunction, RawSemiring};
use crate::cpu::memory;
use crate::ops::combine::{Combine, DENSE_FROM};
use crate::ops::gather::Gather;
use crate::ops::relocate::Relocate;
use crate::ops::select::Filter;
use crate::primitives::axis::Axis;
use crate::primitives::combine::Rule;
use crate::runtime::Input;
use crate::storage::{Array, HostMatrix, Outline, Pattern, Values, check_shape};
use crate::{Engine, Error, Result};

/// Indices that lie within one side of an array.
#[derive(Clone)]
pub(crate) enum Indices {
    Range(Range<usize>),
    List(Arc<Vec<u32>>),
}

impl Indices {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Range(range) => range.len(),
            Self::List(list) => list.len(),
        }
    }

    fn is_all(&self, side: usize) -> bool {
        matches!(self, Self::Range(range) if range.len() == side)
    }

    /// Maps a coordinate's number among these to the index itself.
    fn forward(&self, axis: Axis) -> Axis {
        match self {
            Self::Range(range) => axis.into_range(range),
            Self::List(list) => axis.into_list(Arc::clone(list)),
        }
    }

    /// Maps a coordinate that is among these to some number below their count.
    fn backward(&self, axis: Axis) -> Axis {
        match self {
            Self::Range(range) => axis.out_of_range(range),
            Self::List(list) => axis.out_of_list(Arc::clone(list)),
        }
    }

    /// The same indices, ascending and once each, and one that was repeated.
    fn distinct(&self) -> Result<(Self, Option<u32>)> {
        let Self::List(list) = self else { return Ok((self.clone(), None)) };
        let mut sorted = memory::copied(list)?;
        sorted.sort_unstable();
        let repeat = sorted.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0]);
        sorted.dedup();
        Ok((Self::List(Arc::new(sorted)), repeat))
    }
}

fn axes([rows, columns]: &[Indices; 2], map: fn(&Indices, Axis) -> Axis) -> [Axis; 2] {
    [map(rows, Axis::rows(0)), map(columns, Axis::columns(0))]
}

fn shape_of(region: &[Indices; 2]) -> [usize; 2] {
    region.each_ref().map(Indices::len)
}

/// The matrix with a row for each index, which has one entry, in that column.
fn selector(list: &[u32], side: usize) -> Result<Array> {
    let offsets = memory::tabulated(list.len() + 1, |row| row)?;
    let pattern =
        Pattern::from_compressed([list.len(), side], None, offsets, memory::copied(list)?);
    Ok(HostMatrix::structure_of(pattern).into())
}

/// `out<mask>(region) = accumulator(out(region), source)`.
pub(crate) struct Assignment {
    pub(crate) mask: Masked,
    pub(crate) replaces: bool,
    pub(crate) accumulator: Option<RawFunction>,
    pub(crate) region: [Indices; 2],
}

impl Engine {
    /// The entries in a region, whose lists ascend, where they are.
    fn within(&self, array: Array, region: &[Indices; 2]) -> Result<Array> {
        let inside = Masked::none(shape_of(region)).array;
        self.combine(
            Rule::masking(false, false).through(1, axes(region, Indices::backward)),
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
        let shape = shape_of(region);
        check_shape(shape)?;
        let is_listed = |indices: &Indices| matches!(indices, Indices::List(_));
        match region {
            [rows, columns] if rows.is_all(outline.rows) && columns.is_all(outline.columns) => {
                Ok(array)
            }
            _ if shape.contains(&0) || outline.entries == 0 => Array::empty(shape, outline.element),
            [_, columns] if outline.is_dense() || (shape[0] == 1 && is_listed(columns)) => {
                self.look_up(array, axes(region, Indices::forward), shape)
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
            (shape[side], window[side]) = (indices.len(), indices.clone());
            let selector = match indices {
                _ if indices.is_all(len) => continue,
                Indices::List(list) => selector(list, len)?,
                // A few rows are found sooner than all entries are tested.
                Indices::Range(range) if side == 0 && range.len() * DENSE_FROM <= outline.slots => {
                    selector(&memory::tabulated(range.len(), |at| (range.start + at) as u32)?, len)?
                }
                Indices::Range(_) => {
                    // SAFETY: the entries lie in the window, which is only shifted.
                    let shift = unsafe { Relocate::new(axes(&window, Indices::backward), shape) };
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
                    taking(MultiplyOp::Second),
                )?,
                _ => Product::new(
                    Masked::none(shape),
                    array.into(),
                    selector.flipped(),
                    taking(MultiplyOp::First),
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
        let positions = self
            .map_entries(array.clone(), RawFunction::of_place(FunctionOp::Position, Type::U32))?;
        let positions = self.select_by_products(positions, region)?;
        match array.iso() {
            _ if self.count(&positions)? == 0 => Array::empty(shape_of(region), element),
            Some(value) => self
                .restrict(Array::uniform(shape_of(region), value), &Masked::structure(positions)),
            // SAFETY: those are positions of the array.
            None => self.run(&unsafe { Gather::new() }, [self.compressed(positions)?, array]),
        }
    }

    fn compressed(&self, array: Array) -> Result<Array> {
        if array.outline().is_dense() {
            self.reformat(array, crate::Format::Sparse)
        } else {
            Ok(array)
        }
    }

    /// The new output, from the old one and an array of the region's shape, or one value.
    pub(crate) fn assigned(
        &self,
        old: Array,
        how: &Assignment,
        source: Result<Array, Values>,
    ) -> Result<Array> {
        let Assignment { mask, replaces, accumulator, region } = how;
        let shape = old.outline().shape();
        mask.check(shape)?;
        let (rows, repeated_row) = region[0].distinct()?;
        let (columns, repeated_column) = region[1].distinct()?;
        let sorted = [rows, columns];
        let is_whole = region[0].is_all(shape[0]) && region[1].is_all(shape[1]);
        let covers_region = source.is_err();
        let to = if source.is_err() { &sorted } else { region };
        let new = source.unwrap_or_else(|value| Array::uniform(shape_of(&sorted), value));
        let given = new.outline();
        let [rows, columns] = shape_of(to);
        if given.shape() != [rows, columns] {
            return Err(Error::invalid(format!(
                "cannot assign {} × {} values to {rows} × {columns} places",
                given.rows, given.columns
            )));
        }
        if let Some(index) = repeated_row.or(repeated_column).filter(|_| !covers_region) {
            return Err(Error::invalid(format!("cannot assign to index {index} twice")));
        }

        let new = match mask.array.outline() {
            _ if is_whole => new,
            allowed
                if covers_region && !mask.is_complement && allowed.positions < given.positions =>
            {
                let rule = Rule::intersection(RawFunction::First)
                    .through(0, axes(&sorted, Indices::backward));
                self.combine(rule, [new.into(), mask.array.clone().into()])?
            }
            // SAFETY: the indices lie within the shape and are distinct, and a range keeps their order.
            _ => self.run(&unsafe { Relocate::new(axes(to, Indices::forward), shape) }, [new])?,
        };
        let new = self.restrict(new, mask)?;
        let mut kept = if *replaces { self.restrict(old, mask)? } else { old };
        // Without an accumulator, an old entry goes where the source may write and has none.
        if accumulator.is_none() && !covers_region {
            kept = match is_whole {
                true => self.restrict(kept, &mask.clone().complement())?,
                false => {
                    let overwritten = self.restrict(self.within(kept.clone(), &sorted)?, mask)?;
                    self.restrict(kept, &Masked::structure(overwritten).complement())?
                }
            };
        }
        self.union([kept.into(), new.into()], accumulator.unwrap_or(RawFunction::Second))
    }

    /// The square matrix with a vector on the diagonal that starts at this place of its edge.
    pub(crate) fn spread_diagonal(
        &self,
        vector: Array,
        [row, column]: [usize; 2],
    ) -> Result<Array> {
        let size = vector.outline().columns;
        let shape = [size.saturating_add(row).saturating_add(column); 2];
        check_shape(shape)?;
        let axes = [row, column].map(|first| Axis::columns(0).into_range(&(first..first + size)));
        // SAFETY: the entries of one row go to distinct places of the diagonal, in order.
        self.run(&unsafe { Relocate::new(axes, shape) }, [vector])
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
        let diagonal = self
            .run(&Filter { rule: Test { bound: 0, outcomes: Test::EQUAL }, of: None }, [square])?;
        // SAFETY: a diagonal's entries have distinct, ascending columns.
        self.run(
            &unsafe { Relocate::new([Axis::ZERO, Axis::columns(size)], [1, size]) },
            [diagonal],
        )
    }
}
