//! The layers of graph networks, forward and backward.
//!
//! Each kernel is a pass over the edges at every vertex of one side, which is that vertex's *row*. A few lanes
//! take one head of one row, and keep its sums in registers. `walk` deals the rows out and joins the parts of
//! long ones, in a fixed order and with no atomics, so results repeat bit for bit.
//!
//! `TypeA` is that of the features, and `TypeB` that of single numbers: weights, and additive scores.

pub mod aggregate;
pub mod attention;
pub mod dots;
mod lanes;
pub mod real;
pub mod rules;
pub mod softmax;
pub mod tasks;
mod walk;

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
pub use lanes::MOST_SPAN;
pub use walk::SAVED_REALS;
use warpblas_simt::Global;

use crate::constants::constant;

/// What an array is to a layer. A *slope* is the derivative of the loss by the array of that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Role {
    Queries,
    QuerySlopes,
    Keys,
    KeySlopes,
    Values,
    ValueSlopes,
    Results,
    ResultSlopes,
    /// A result's slope, divided among the edges that made it.
    Portions,
    /// The numbers on edges, which to a softmax are its scores.
    Weights,
    WeightSlopes,
    /// A softmax of the weights.
    Shares,
    ShareSlopes,
    /// What a target's softmax ended with, as a [`rules::Total`].
    Totals,
    /// The mean, under a target's softmax, of the slopes of its shares.
    Means,
    /// One `u64`, for dropout.
    Seed,
}

/// How many [`Role`]s there are.
pub const ROLES: usize = Role::Seed as usize + 1;

/// The bits of `Mode`.
#[derive(Clone, Copy)]
pub enum Flag {
    /// Values are multiplied by their edges' weights.
    Weighted,
    /// A sum is divided by the number of edges.
    Mean,
    /// The greatest term is taken in place of a sum.
    Max,
    /// The least is.
    Min,
    /// A score is the leaky sum of two numbers, and not a dot product.
    Additive,
    /// Some shares are dropped.
    Dropout,
    /// A head has more values than its group of lanes holds.
    Wide,
}

impl Flag {
    #[inline(always)]
    fn is_set(self) -> bool {
        constant!(Mode) >> self as u32 & 1 != 0
    }
}

/// The arguments of every pass.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct LayerArgs {
    /// Four words for each [`tasks::Task`].
    pub tasks: Global<u32>,
    /// Where each row starts in the next two, and the end of the last.
    pub offsets: Global<u32>,
    /// The vertex at the far end of each edge.
    pub ends: Global<u32>,
    /// Its number in the caller's order.
    pub edges: Global<u32>,
    /// By [`Role`]. Each is aligned to 16 bytes.
    pub arrays: [Global<u8>; ROLES],
    /// [`SAVED_REALS`] for each thread of a part.
    pub scratch: Global<u8>,
    /// What multiplies a dot product, or a negative sum.
    pub factor: f64,
    /// Which shares are dropped.
    pub dropout: rules::Dropout,
    /// The tasks of this launch.
    pub count: u32,
    /// How many of the first tasks are parts of long rows.
    pub parts: u32,
    /// 1 if this launch joins the parts that an earlier one has saved.
    pub joins: u32,
    /// The heads of each vertex.
    pub heads: u32,
    /// The values in a head of the queries and the keys.
    pub key_width: u32,
    /// Those in a head of the values and the results.
    pub width: u32,
    /// The slices in the wider of the two. A group of lanes holds one.
    pub slices: u32,
    /// The groups for each head: one for each slice, or one in all if nothing is summed by column.
    pub groups: u32,
}

impl LayerArgs {
    #[inline(always)]
    fn array(&self, role: Role) -> Global<u8> {
        self.arrays[role as usize]
    }
}
