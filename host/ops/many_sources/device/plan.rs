//! How many sources a batch has, and the arrays that it needs.

use warpblas_kernels::ops::many_sources::{
    BatchArgs, LANES_PER_THREAD, Level, MOST_LANES, Mode, Piece,
};
use warpblas_kernels::view::MAX_POSITIONS;

use crate::ops::many_sources::{Goal, Metric, Tuning};
use crate::ops::prelude::*;

#[derive(Clone, Copy)]
pub(in crate::ops::many_sources) struct Plan {
    pub(super) metric: Metric,
    pub(super) goal: Goal,
    pub(super) is_directed: bool,
    pub(super) vertices: usize,
    arcs: usize,
    piece_bits: u32,
    /// In each copy.
    pub(super) lanes: usize,
    pub(super) copies: usize,
}

/// As [`BatchArgs`] describes them. Those that the plan does not use are empty.
pub(super) struct Arrays {
    pub(super) marks: Buffer<u32>,
    listed: Buffer<u16>,
    found: Buffer<u32>,
    distances: Buffer<u64>,
    counts: Buffer<f64>,
    pub(super) scales: Buffer<u32>,
    shares: Buffer<f64>,
    pieces: Buffer<Piece>,
    lanes: Buffer<u16>,
    pub(super) levels: Buffer<Level>,
}

/// The lengths of the [`Arrays`].
struct Sizes {
    marks: usize,
    /// Also of those that are found.
    listed: usize,
    distances: usize,
    counts: usize,
    pieces: usize,
    lanes: usize,
    levels: usize,
}

impl Plan {
    /// The one that takes the least memory.
    pub(in crate::ops::many_sources) fn least(
        cx: &Context,
        arcs: Outline,
        metric: Metric,
        goal: Goal,
        is_directed: bool,
    ) -> Self {
        Self {
            metric,
            goal,
            is_directed,
            vertices: arcs.rows,
            arcs: arcs.entries,
            piece_bits: Tuning::of(cx).source_piece.ilog2(),
            lanes: if metric == Metric::Edges { LANES_PER_THREAD as usize } else { 1 },
            copies: 1,
        }
    }

    /// With as many of the sources in a batch as fill the card and fit on it.
    pub(super) fn widened(self, cx: &Context, sources: usize) -> Self {
        let tuning = Tuning::of(cx);
        let mut plan = self;
        if self.metric == Metric::Edges {
            plan.lanes =
                sources.next_power_of_two().clamp(self.lanes, tuning.source_lanes as usize);
        }
        let filling = tuning.source_cells as usize / (plan.lanes * self.pieces()).max(1);
        plan.copies = sources.div_ceil(plan.lanes).min(filling).max(1);
        while !plan.bytes().is_some_and(|bytes| cx.device.has_room_for(bytes)) {
            match plan {
                Self { copies: 2.., .. } => plan.copies /= 2,
                _ if plan.lanes > self.lanes => plan.lanes /= 2,
                _ => break,
            }
        }
        plan
    }

    /// The most pieces in one list.
    pub(super) fn pieces(self) -> usize {
        let ways = if self.is_directed { 2 } else { 1 };
        self.copies * (self.vertices + ((ways * self.arcs) >> self.piece_bits))
    }

    pub(super) fn threads_per_piece(self) -> usize {
        match self.goal {
            Goal::Distances => 1,
            Goal::Dependencies => self.lanes.div_ceil(LANES_PER_THREAD as usize),
        }
    }

    pub(super) fn mode(self) -> u32 {
        let flag = |holds: bool, flag: u32| if holds { flag } else { 0 };
        flag(self.metric == Metric::Lengths, Mode::BY_LENGTHS)
            | flag(self.goal == Goal::Dependencies, Mode::COUNTS)
            | flag(self.is_directed, Mode::DIRECTED)
    }

    fn sizes(self) -> Sizes {
        let nodes = self.copies * self.vertices;
        let cells = nodes * self.lanes;
        let is_by_edges = self.metric == Metric::Edges;
        let counts_paths = self.goal == Goal::Dependencies;
        let pieces = self.pieces() * if is_by_edges { self.lanes } else { 2 };
        Sizes {
            marks: if is_by_edges { cells.div_ceil(MOST_LANES as usize) } else { nodes },
            listed: if is_by_edges { nodes } else { 0 },
            distances: if is_by_edges && counts_paths { 0 } else { cells },
            counts: if counts_paths { cells } else { 0 },
            pieces,
            lanes: if is_by_edges { pieces } else { 0 },
            levels: self.vertices + 3,
        }
    }

    /// `None` if the kernels could not number so much.
    pub(in crate::ops::many_sources) fn bytes(self) -> Option<u64> {
        let sizes = self.sizes();
        let bytes = 4 * sizes.marks
            + (2 + 4) * sizes.listed
            + 8 * sizes.distances
            + (8 + 4 + 8) * sizes.counts
            + size_of::<Piece>() * sizes.pieces
            + 2 * sizes.lanes
            + size_of::<Level>() * sizes.levels;
        // Each of the ten arrays is rounded up.
        (sizes.pieces.max(self.arcs) <= MAX_POSITIONS).then_some(bytes as u64 + 10 * 16)
    }

    pub(super) fn allocate(self, cx: &Context) -> Result<Arrays> {
        let device = &cx.device;
        let sizes = self.sizes();
        Ok(Arrays {
            marks: device.allocate(sizes.marks)?,
            listed: device.allocate(sizes.listed)?,
            found: device.allocate(sizes.listed)?,
            distances: device.allocate(sizes.distances)?,
            counts: device.allocate(sizes.counts)?,
            scales: device.allocate(sizes.counts)?,
            shares: device.allocate(sizes.counts)?,
            pieces: device.allocate(sizes.pieces)?,
            lanes: device.allocate(sizes.lanes)?,
            levels: device.allocate(sizes.levels)?,
        })
    }

    /// All that stays the same from batch to batch, but the matrices and the results.
    pub(super) fn args(self, cx: &Context, arrays: &Arrays) -> BatchArgs {
        let nodes = (self.copies * self.vertices) as u32;
        BatchArgs {
            marks: arrays.marks.pointer(),
            listed: arrays.listed.pointer(),
            found: arrays.found.pointer(),
            distances: arrays.distances.pointer(),
            counts: arrays.counts.pointer(),
            scales: arrays.scales.pointer(),
            shares: arrays.shares.pointer(),
            pieces: arrays.pieces.pointer(),
            lanes: arrays.lanes.pointer(),
            levels: arrays.levels.pointer(),
            nodes,
            wide: nodes / Tuning::of(cx).source_wide,
            room: self.pieces() as u32,
            piece_bits: self.piece_bits,
            ..Zeroable::zeroed()
        }
    }
}

impl Arrays {
    /// Gets them ready for a batch. Few searches need scales, so those wait.
    pub(super) fn clear(&self, cx: &Context) -> Result<()> {
        let device = &cx.device;
        device.fill(&self.counts, 0..self.counts.len(), 0)?;
        device.fill(&self.shares, 0..self.shares.len(), 0)?;
        device.fill(&self.distances, 0..self.distances.len(), u8::MAX)?;
        device.fill(&self.listed, 0..self.listed.len(), 0)?;
        device.fill(&self.marks, 0..self.marks.len(), 0)
    }
}
