//! Searches for all shortest paths from a batch of sources at once, for betweenness and closeness.
//!
//! A batch works on some *copies* of the graph, which share its matrix. A *node* is a vertex of one copy. Each
//! copy serves up to 16 sources, its *lanes*, and a *cell* is one lane of a node. Lanes that come to a node in
//! the same level read its arcs once, and their cells lie together. By lengths few would, so a copy has one lane.
//!
//! A level is a list of [`Piece`]s of rows, so a hub is shared among many threads. The lists are kept for the way
//! back. Each kernel runs on a grid of any size under 2²⁴ threads, unless it says otherwise.

pub mod lengths;
pub mod levels;
pub mod numbers;
pub mod reach;

mod links;
mod marks;
mod queue;
mod task;

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;

pub use self::queue::SHARED_BYTES;
use self::reach::Reach;
use crate::constants::constant;
use crate::view::{Matrix, View};

/// The most lanes in a copy. Each takes two bits of a mark.
pub const MOST_LANES: u32 = 16;

/// The lanes whose paths one thread counts. Their cells fill a sector of the cache.
pub const LANES_PER_THREAD: u32 = 4;

/// The flags of the `Mode` constant.
pub struct Mode;

impl Mode {
    /// A path is as long as its `f64` weights, and not its number of arcs.
    pub const BY_LENGTHS: u32 = 1;
    /// Paths are counted. Otherwise only distances are found.
    pub const COUNTS: u32 = 2;
    /// The arcs into a vertex are not those out of it. Comes with [`Self::COUNTS`].
    pub const DIRECTED: u32 = 4;
    /// Counts may have [scales](numbers::SCALE).
    pub const SCALED: u32 = 8;
}

#[inline(always)]
fn is(flag: u32) -> bool {
    constant!(Mode) & flag != 0
}

/// The lanes in a copy, which is the `Group` constant.
#[inline(always)]
fn lanes_per_copy() -> u32 {
    constant!(Group).max(1)
}

/// Some of the arcs out of a node, and as many of those into it. A node in a list has at least one.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(8))]
pub struct Piece {
    node: u32,
    /// Among the node's pieces.
    number: u32,
}

/// What the launch for one level leaves for the next.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Level {
    /// The length of its list.
    pub pieces: u32,
    /// Where its list starts.
    start: u32,
    /// 1 if a count in the level before is so great that this one needs [`Mode::SCALED`].
    pub needs_scales: u32,
    /// By edges, the nodes that the level before has `found`.
    found: u32,
}

/// The words of a level, for threads to change one at a time.
impl Level {
    const PIECES: usize = 0;
    const START: usize = 1;
    const NEEDS_SCALES: usize = 2;
    const FOUND: usize = 3;
}

/// The arguments of the kernels here. An array that the mode does not use may be null.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct BatchArgs {
    /// Of `FormA`: the arcs out of each vertex.
    pub out: View,
    /// Of `FormB`: the arcs into each vertex.
    pub into: View,
    /// The vertex of each lane, copy after copy. No two are the same.
    pub sources: Global<u32>,
    /// By edges, two bits for each cell, which tell its level. By lengths, a word for each node: first the last round
    /// that queued it, and then the number of its arcs from nodes whose paths are yet to be counted.
    pub marks: Global<u32>,
    /// By edges, the lanes of each node that have been in a list.
    pub listed: Global<u16>,
    /// By edges, the nodes of the next level. It has room for all.
    pub found: Global<u32>,
    /// For each cell, the bits of an `f64`, or [`UNREACHED`](numbers::UNREACHED).
    pub distances: Global<u64>,
    /// For each cell, the number of shortest paths to it.
    pub counts: Global<f64>,
    /// For each cell, the scale of its count.
    pub scales: Global<u32>,
    /// For each cell, one plus the source's dependency on it, over its count.
    pub shares: Global<f64>,
    /// The lists of all levels.
    pub pieces: Global<Piece>,
    /// By edges, the lanes that each of the pieces serves.
    pub lanes: Global<u16>,
    /// One more than there are vertices, and at least three.
    pub levels: Global<Level>,
    /// For each vertex, the sum of the dependencies on it.
    pub totals: Global<f64>,
    /// For each source.
    pub reaches: Global<Reach>,
    /// What dependencies are multiplied by.
    pub factor: f64,
    /// The number of sources.
    pub batch: u32,
    /// The number of nodes.
    pub nodes: u32,
    /// The level, or the round, that this launch works on.
    pub level: u32,
    /// The most pieces in one list.
    pub room: u32,
    /// A piece has at most `1 << piece_bits` arcs each way.
    pub piece_bits: u32,
    /// By edges, a level with more pieces is *wide*.
    pub wide: u32,
}

impl BatchArgs {
    #[inline(always)]
    fn out(&self) -> Matrix {
        Matrix::new(self.out, constant!(FormA))
    }

    #[inline(always)]
    fn arcs_into(&self) -> Matrix {
        Matrix::new(self.into, constant!(FormB))
    }

    #[inline(always)]
    fn vertex_of(&self, node: u32) -> u32 {
        node % self.out.columns.max(1)
    }

    #[inline(always)]
    fn words_of(&self, level: u32) -> Global<u32> {
        self.levels.offset(level as usize).cast()
    }
}

#[inline(always)]
fn cell(node: u32, lane: u32) -> usize {
    node as usize * lanes_per_copy() as usize + lane as usize
}
