//! Sorts a list of edges into the rows of one side, and cuts those into tasks.

use std::ops::Range;

use warpblas_kernels::ops::layers::tasks::{
    CountParts, Cut, CutArgs, PairKeys, PlaceTasks, rank_bound,
};
use warpblas_kernels::primitives::keys::{RowStarts, SplitKeys};

use crate::cpu::sort::sort_by_key;
use crate::ops::prelude::*;
use crate::primitives::indices::List;
use crate::primitives::keys::{arrays, map};
use crate::primitives::scan::{Weight, scan};
use crate::primitives::sort::{Sorted, sort, sort_with_sources};

/// Where things lie in the one array of words that holds a side: its tasks, offsets, far ends and edges' numbers.
/// One array is the cheapest for another library to keep and to pass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub(super) rows: usize,
    pub(super) edges: usize,
    /// Of the long rows.
    pub(super) parts: usize,
}

impl Layout {
    /// That of an array of this many words.
    pub(super) fn of(rows: usize, edges: usize, words: usize) -> Result<Self> {
        let whole = Self::checked(rows, edges, 0)?;
        match words.checked_sub(whole.words()) {
            Some(more) if more % 4 == 0 => Self::checked(rows, edges, more / 4),
            _ => Err(Error::invalid("the adjacency is of another graph")),
        }
    }

    fn checked(rows: usize, edges: usize, parts: usize) -> Result<Self> {
        let layout = Self { rows, edges, parts };
        let most = u32::MAX as usize;
        if rows.max(edges).max(parts) < most && layout.words() < most {
            return Ok(layout);
        }
        Err(Error::too_large(format!(
            "an adjacency takes 5 words for a vertex and 2 for an edge, and has room for 2³² in all, \
             which is too few for {rows} vertices and {edges} edges"
        )))
    }

    pub(super) fn tasks(self) -> usize {
        self.parts + self.rows
    }

    pub(super) fn offsets(self) -> Range<usize> {
        4 * self.tasks()..4 * self.tasks() + self.rows + 1
    }

    pub(super) fn ends(self) -> Range<usize> {
        self.offsets().end..self.offsets().end + self.edges
    }

    pub(super) fn numbers(self) -> Range<usize> {
        self.ends().end..self.words()
    }

    fn words(self) -> usize {
        self.ends().end + self.edges
    }
}

/// Gives the words of a [`Layout`], as one row. A row's edges keep their order.
pub(crate) struct Arrange<'a> {
    /// The row of each edge. The list's bound is the number of rows.
    pub(crate) rows: &'a List,
    /// Its other end.
    pub(crate) ends: &'a List,
    /// The most edges in a row that stays whole.
    pub(crate) longest: u32,
}

impl Op<0> for Arrange<'_> {
    type Out = Array;
    const NAME: &'static str = "arrange edges";

    fn check(&self, _: &[Outline; 0]) -> Result<Cost> {
        let edges = self.rows.len();
        if edges != self.ends.len() {
            return Err(Error::invalid(
                "the sources and the targets of the edges differ in number",
            ));
        }
        if !(1..=1024).contains(&self.longest) {
            return Err(Error::invalid("layer_longest must be from 0 to 1024"));
        }
        Layout::checked(self.rows.bound(), edges, 0)?;
        let to_host = self.rows.bytes_to_host() + self.ends.bytes_to_host();
        Ok(Cost { to_host, ..Cost::in_loop(STEPS_TO_SORT, edges + self.rows.bound()) })
    }

    fn on_device(&self, cx: &Context, _: [DeviceMatrix; 0]) -> Result<Array> {
        let device = &cx.device;
        let rows = self.rows.bound();
        let edges = self.rows.len();
        let keys = device.allocate::<u64>(edges)?;
        let ends = self.ends.on_device(cx)?;
        let of_edges = self.rows.on_device(cx)?;
        // SAFETY: all three have a place for each edge.
        unsafe { map::<PairKeys>(cx, arrays(&of_edges, &keys), edges, ends.pointer().address())? };
        drop((ends, of_edges));
        let Sorted { keys, sources: numbers } = sort_with_sources(cx, keys, [rows, 1])?;

        let offsets = device.allocate::<u32>(rows + 1)?;
        let parts = device.allocate::<u32>(rows + 1)?;
        let order = device.allocate::<u64>(rows)?;
        let args = CutArgs {
            offsets: offsets.pointer(),
            parts: parts.pointer(),
            order: order.pointer(),
            tasks: Global::NULL,
            rows: rows as u32,
            longest: self.longest,
        };
        // SAFETY: each kernel is given the lengths of its arrays.
        unsafe {
            map::<RowStarts>(cx, arrays(&keys, &offsets), rows + 1, edges as u64)?;
            cx.launch::<CountParts>(Constants::default(), cx.thread_each(rows), &args)?;
        }
        let total = scan(cx, &parts, &parts, Weight::Itself)?;
        let order = sort(cx, order, [rank_bound(rows, self.longest), 1])?;

        let layout = Layout::checked(rows, edges, total.receive()? as usize)?;
        let words = device.allocate::<u32>(layout.words())?;
        device.copy(&words, layout.offsets().start, &offsets, 0..rows + 1)?;
        device.copy(&words, layout.numbers().start, &numbers, 0..edges)?;
        let args = CutArgs { order: order.pointer(), tasks: words.pointer(), ..args };
        let ends = words.pointer().offset(layout.ends().start).cast();
        // SAFETY: the layout has room for each edge's end, and for the tasks that were counted.
        unsafe {
            map::<SplitKeys>(cx, [keys.pointer().cast(), ends], edges, 0)?;
            cx.launch::<PlaceTasks>(Constants::default(), cx.thread_each(rows), &args)?;
        }
        Ok(DeviceMatrix::row(words).into())
    }

    /// The CPU's passes need no tasks, but a device may be given these words.
    fn on_cpu(&self, _: [HostMatrix; 0]) -> Result<Array> {
        let rows = self.rows.bound();
        let of_edges = self.rows.on_host()?;
        let ends = self.ends.on_host()?;
        let mut sorted = memory::tabulated(ends.len(), |at| [of_edges[at], ends[at], at as u32])?;
        sort_by_key(&mut sorted, rows, |edge| edge[0])?;
        let start_of = |row| sorted.partition_point(|edge| (edge[0] as usize) < row) as u32;
        let offsets = memory::tabulated(rows + 1, start_of)?;
        let cut = |row: u32| {
            let start = offsets[row as usize];
            Cut { row, start, end: offsets[row as usize + 1], longest: self.longest }
        };
        let mut order = memory::tabulated(rows, |row| [cut(row as u32).rank(), row as u32])?;
        sort_by_key(&mut order, rank_bound(rows, self.longest), |row| row[0])?;

        let cuts = (0..rows as u32).map(cut);
        let parts = cuts.clone().map(|cut| cut.parts() as usize).sum();
        let mut words = memory::with_capacity(Layout::checked(rows, ends.len(), parts)?.words())?;
        for cut in cuts {
            words.extend((0..cut.parts()).flat_map(|number| cut.part(number).words()));
        }
        words.extend(order.iter().flat_map(|&[_, row]| cut(row).task().words()));
        words.extend_from_slice(&offsets);
        words.extend(sorted.iter().map(|&[_, end, _]| end));
        words.extend(sorted.iter().map(|&[_, _, number]| number));
        Ok(HostMatrix::row(words).into())
    }
}
