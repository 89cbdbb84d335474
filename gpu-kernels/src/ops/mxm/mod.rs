//! The masked dot product: `C(i,j)` is row i of A times row j of B, for each entry of the mask.
//!
//! Each variant is one file. All but the resident row and the wedges take their entries through `batches`, and
//! all hand their sums to `sink`.

pub mod buckets;
pub mod deal;
pub mod dense;
pub mod giants;
pub mod hubs;
pub mod join_parts;
pub mod merge_path;
pub mod mirrors;
pub mod narrow;
pub mod parts;
pub mod resident;
pub mod search;
pub mod sieve;
pub mod sparse_dense;
pub mod survey;
pub mod thread;
pub mod wedges;

mod batches;
mod long_pairs;
pub(crate) mod mask;
mod multiplier;
pub(crate) mod overlap;
mod pair_by_pair;
mod resident_table;
mod sink;
mod stream;

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::{Global, Quad};

pub use sink::Sink;

use crate::view::View;

/// The three matrices of a product.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct Operands {
    /// The mask.
    pub mask: View,
    /// A.
    pub a: View,
    /// B, by rows.
    pub b: View,
    /// If `Windowed`, the column of the mask that is B's first row, and the number of B's rows.
    pub window: [u32; 2],
}

/// Where the sums go. The [`Sink`] says which of these are used.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct Outputs {
    /// A value for each position of the mask.
    pub values: Global<u8>,
    /// A bit for each position of the mask, zeroed.
    pub present: Global<u32>,
    /// Two words, zeroed: the total, and one that the wedges set if it is not to be believed.
    pub total: Global<u64>,
    /// A counter for each position of the mask, of A and of B. They may be one array.
    pub tallies: [Global<u32>; 3],
}

/// A bucket's note of one entry: its mask position and slot, or for the resident row the start and
/// the end of the run to stream.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(8))]
pub struct Item(pub u32, pub u32);

/// What only the wedges need.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct WedgeArgs {
    /// A byte for each row, if `Mode` is 1.
    pub signatures: Global<u8>,
    /// One word, which is set if the pattern is not within its `Triangle`.
    pub refuted: Global<u32>,
    /// The position from which to the triangle's tip the caches are to keep the rows.
    pub hot: u32,
    /// Fills the struct.
    pub padding: u32,
}

/// The arguments of every variant.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct DotArgs {
    /// What is multiplied.
    pub operands: Operands,
    /// Where the sums go.
    pub outputs: Outputs,
    /// The bucket's items, if the entries are listed.
    pub items: Global<Item>,
    /// Resident row: the mask position of each item, if the sink or the semiring needs it.
    pub positions: Global<u32>,
    /// Resident row: one task for each block.
    pub tasks: Global<resident::Task>,
    /// Resident row: the task of each block, or null if they are in order.
    pub order: Global<u32>,
    /// Sieve: a bit for each position of the mask, if `Mode` is 1.
    pub short: Global<u32>,
    /// Resident row: the codes of the columns of A and of B, if `Mode` is 1.
    pub codes: [Global<Quad>; 2],
    /// For the wedges.
    pub wedges: WedgeArgs,
    /// How the pairs are cut, if `Split`.
    pub parts: parts::Parts,
    /// Added to `i` and `j` for positional multiplies.
    pub origin: [u32; 2],
    /// The number of items, or of mask positions. For the wedges, the rows count too.
    pub count: u32,
    /// How many of them a warp takes: a power of two.
    pub per_warp: u32,
    /// A run longer than this gets the whole warp, not a group.
    pub long: u32,
    /// Resident row: the bytes of shared memory.
    pub table_bytes: u32,
}
