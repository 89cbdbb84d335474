//! Numbers columns of integers that are on the host. Each is first made an *offset* from the least of all, so
//! that every type, sign and range becomes `u64`, in no more bits than it needs.

use std::ops::Range;

use warpblas_kernels::view::MAX_POSITIONS;

use super::pieces::{Piece, Pieces, edges_of, renumber, tasks};
use super::{Ids, Numbered, check_lengths};
use crate::cpu::{GRAIN, parallel};
use crate::io::ids::{Bitmap, Interner};
use crate::ops::edges::{OwnedEdges, number_ends};
use crate::primitives::Context;
use crate::runtime::{Cost, Input, Op, STEPS_TO_SORT};
use crate::storage::{DeviceMatrix, HostMatrix, Outline};
use crate::{Engine, Result};

/// A piece of a column of integers.
pub trait Integers: Piece {
    /// The least and the greatest in these rows, if there are any.
    fn extremes(&self, rows: Range<usize>) -> Option<[i128; 2]>;

    /// Appends the low 64 bits of each of these rows, less `least`.
    fn offsets(&self, rows: Range<usize>, least: i128, to: &mut Vec<u64>);
}

impl<T: Copy + Ord + Into<i128> + Sync> Integers for &[T] {
    fn extremes(&self, rows: Range<usize>) -> Option<[i128; 2]> {
        let (&first, rest) = self[rows].split_first()?;
        let widen = |[least, greatest]: [T; 2], &id| [least.min(id), greatest.max(id)];
        Some(rest.iter().fold([first; 2], widen).map(T::into))
    }

    fn offsets(&self, rows: Range<usize>, least: i128, to: &mut Vec<u64>) {
        to.extend(self[rows].iter().map(|&id| (id.into() - least) as u64));
    }
}

type Column<'a> = Pieces<Box<dyn Integers + 'a>>;

/// The least of some ids, and the offset of the greatest.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) least: i128,
    pub(super) span: u64,
}

impl Extent {
    /// Of some pairs of the least and the greatest, unless 64 bits cannot span them.
    pub(super) fn of(extremes: impl IntoIterator<Item = [i128; 2]>) -> Option<Self> {
        let widen = |a: [i128; 2], b: [i128; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        let [least, greatest] = extremes.into_iter().reduce(widen).unwrap_or_default();
        let span = u64::try_from(greatest - least).ok()?;
        Some(Self { least, span })
    }
}

/// Numbers the sources and the targets. It starts no device, so that the process can still fork, but one that
/// has started sorts long columns. The edges end on the host.
///
/// It gives `None` if the ids lie 2⁶⁴ or more apart, as those of a signed and an unsigned column can.
pub fn number_integers(engine: &Engine, columns: &[Column; 2]) -> Result<Option<Numbered>> {
    let rows = check_lengths(columns.each_ref().map(Pieces::rows), "source and target")?;
    let parts =
        tasks(rows).flat_map(|task| columns.iter().flat_map(move |it| it.parts(task.clone())));
    let extremes = parallel::map(parts, |(piece, rows)| piece.extremes(rows));
    let Some(extent) = Extent::of(extremes.into_iter().flatten()) else { return Ok(None) };
    let engine = engine.sorter_of(rows);
    let (edges, offsets) = engine.run(&NumberColumns { columns, extent }, [] as [Input; 0])?;
    let ids = Ids::Integers { least: extent.least, offsets };
    Ok(Some(Numbered { edges: OwnedEdges::Host(edges), engine, ids }))
}

/// Gives the edges, and the distinct offsets in order.
pub(super) struct NumberColumns<'a, 'b> {
    /// They have one length.
    pub(super) columns: &'a [Column<'b>; 2],
    pub(super) extent: Extent,
}

impl NumberColumns<'_, '_> {
    fn ends(&self) -> usize {
        2 * self.columns[0].rows()
    }

    fn offsets<'p>(
        &self,
        parts: impl IntoIterator<Item = (&'p dyn Integers, Range<usize>)>,
    ) -> Vec<u64> {
        let mut offsets = Vec::new();
        for (piece, rows) in parts {
            piece.offsets(rows, self.extent.least, &mut offsets);
        }
        offsets
    }

    /// Ranks ids that lie close together, by their bits in a map.
    fn by_bitmap(&self, greatest: u32) -> Result<(Vec<[u32; 2]>, Vec<u64>)> {
        // Another thread may have changed an id since the greatest was found.
        let narrowed = |offset: u64| offset.min(greatest.into()) as u32;
        let mut edges = edges_of(self.columns, |piece, rows| {
            Ok(self.offsets([(&**piece, rows)]).into_iter().map(narrowed).collect())
        })?;
        let parts: Vec<&[u32]> = edges.as_flattened().chunks(2 * GRAIN).collect();
        let bitmap = Bitmap::new(&parts, 0..=greatest)?;
        if !bitmap.has_all() {
            renumber(&mut edges, |offset| bitmap.rank(offset));
        }
        Ok((edges, bitmap.numbers()?))
    }

    fn by_hashing(&self) -> Result<(Vec<[u32; 2]>, Vec<u64>)> {
        let interner = Interner::default();
        let mut edges = edges_of(self.columns, |piece, rows| {
            interner.intern(&self.offsets([(&**piece, rows)]))
        })?;
        let (offsets, ranks) = interner.finish().sort_numbers()?;
        renumber(&mut edges, |ticket| ranks[ticket as usize]);
        Ok((edges, offsets))
    }
}

impl Op<0> for NumberColumns<'_, '_> {
    type Out = (Vec<[u32; 2]>, Vec<u64>);
    const NAME: &'static str = "numbering the ids";

    fn check(&self, []: &[Outline; 0]) -> Result<Cost> {
        let ends = self.ends();
        let steps = if Bitmap::suits(self.extent.span, ends) { 2.0 } else { STEPS_TO_SORT };
        // Each end goes up in eight bytes, and comes down in four.
        Ok(Cost { to_device: 12 * ends as u64, ..Cost::of(steps, ends) })
    }

    fn scratch(&self, _: &Context, []: &[Outline; 0]) -> Option<u64> {
        (self.ends() <= MAX_POSITIONS).then_some(12 * self.ends() as u64)
    }

    fn on_device(&self, cx: &Context, []: [DeviceMatrix; 0]) -> Result<Self::Out> {
        let rows = self.columns[0].rows();
        let ends = cx.device.upload_with(rows, |first, edges: &mut [[u64; 2]]| {
            let rows = first..first + edges.len();
            let [sources, targets] = self.columns.each_ref().map(|column| {
                self.offsets(column.parts(rows.clone()).map(|(piece, rows)| (&**piece as _, rows)))
            });
            let pairs = sources.into_iter().zip(targets);
            edges.iter_mut().zip(pairs).for_each(|(edge, pair)| *edge = pair.into());
        })?;
        let (pairs, offsets) = number_ends(cx, ends.into_cast(), self.extent.span)?;
        Ok((OwnedEdges::Device(pairs).into_host()?, offsets))
    }

    fn on_cpu(&self, []: [HostMatrix; 0]) -> Result<Self::Out> {
        match Bitmap::suits(self.extent.span, self.ends()) {
            true => self.by_bitmap(self.extent.span as u32),
            false => self.by_hashing(),
        }
    }
}
