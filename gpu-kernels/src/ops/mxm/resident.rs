//! The resident row: a block holds one row in shared memory, and streams past it the rows that the
//! mask pairs it with, each clipped to its range.
//!
//! Chosen when many entries share their longer row, as in a skewed graph. A probe then costs one
//! shared load, and the long row is read once. A row with much work is split among several blocks.

use bytemuck::{Pod, Zeroable};
use warpblas_simt::thread::{block_dim_x, block_idx_x, thread_idx_x};
use warpblas_simt::warp::WARP_SIZE;

use super::multiplier::{Anchor, Multiplier};
use super::narrow::{NarrowRow, is_narrow};
use super::overlap::Extent;
use super::resident_table::{Bitmap, Ranked, Table};
use super::sink::Output;
use super::stream::{Lookup, Matches, Walk, stream};
use super::{DotArgs, Item, Sink};
use crate::collective::ek_slice::LaneEntry;
use crate::collective::warp_in_block;
use crate::constants::constant;
use crate::operators::Semiring;
use crate::primitives::is_given;

/// One block's work.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Task {
    /// The start and the end of the resident row.
    pub(crate) row: [u32; 2],
    /// Its first and last columns.
    pub(crate) columns: [u32; 2],
    /// The start and the end of the items to stream.
    pub(crate) items: [u32; 2],
    /// 1 if the row is B's, 0 if A's.
    pub(crate) is_b: u64,
}

/// The bytes that hold a row exactly, when its last column is `span` past its first.
#[inline(always)]
pub fn exact_table_bytes(span: u32, needs_positions: bool) -> u32 {
    if needs_positions { Ranked::bytes(span) } else { Bitmap::bytes(span) }
}

/// The resident row, which is the same for every lane.
#[derive(Clone, Copy)]
struct SharedRow<T> {
    table: T,
    is_b: bool,
}

impl<T: Table> Lookup for SharedRow<T> {
    #[inline(always)]
    fn is_b(self) -> bool {
        self.is_b
    }

    #[inline(always)]
    fn of_lane(self, _source: u32) -> Self {
        self
    }

    #[inline(always)]
    fn find(self, columns: [u32; 4], live: u32) -> Matches {
        self.table.find(columns, live)
    }
}

crate::kernel! {
    /// The resident-row variant. `Mode` may be 1 only if it counts or reads values, and keeps no tallies.
    ResidentRow<S: Semiring> = "dot_resident", |args: &DotArgs| {
        let product = Multiplier::<S>::new(args);
        let block = block_idx_x() as usize;
        let task = if is_given(args.order) { args.order.read(block) as usize } else { block };
        let Task { row: [start, end], columns: [first, last], items, is_b } = args.tasks.read(task);
        let is_b = is_b != 0;
        let row = if is_b { product.b.run(start, end) } else { product.a.run(start, end) };
        let extent = Extent { row, first, last };
        let columns = product.a.view.columns;
        let fits = NarrowRow::bytes(columns, product.needs_positions()) <= args.table_bytes
            && row.len() < 1 << 16;
        if constant!(Mode) != 0 && is_narrow(first, columns) && fits {
            let streamed = if is_b { args.codes[0] } else { args.codes[1] };
            stream_items(args, product, NarrowRow::build(&product, row, is_b, streamed), items);
        } else if !product.needs_positions() && Bitmap::bytes(last - first) <= args.table_bytes {
            stream_items(args, product, SharedRow { table: Bitmap::build(extent), is_b }, items);
        } else {
            let table = Ranked::build(extent, args.table_bytes);
            stream_items(args, product, SharedRow { table, is_b }, items);
        }
    }
}

#[inline(always)]
fn stream_items<S: Semiring, W: Walk>(
    args: &DotArgs,
    product: Multiplier<S>,
    table: W,
    [mut next, end]: [u32; 2],
) {
    // The groups of one turn get neighbouring items, which tend to be of like length. Turns go round
    // the warps, so a short list still occupies them all.
    let group = W::group();
    let groups = block_dim_x() / group.width;
    let place_in_batch = group.rank() * groups + thread_idx_x() / group.width;
    let first_of_warp = warp_in_block() * (WARP_SIZE / group.width);

    let mut output = Output::new(product);
    while next + first_of_warp < end {
        let item = next + place_in_batch;
        let mut run = Item(0, 0);
        let mut position = 0;
        let mut anchor = Anchor([0; 2]);
        if item < end {
            run = args.items.read(item as usize);
            if !Sink::Total.is_current() || product.semiring.is_positional() {
                position = args.positions.read(item as usize);
            }
            if product.semiring.is_positional() {
                let mask = args.operands.mask();
                let slot = mask.slot_holding(position);
                let column = mask.column_at(position);
                anchor = product.anchor(args.operands.pair(LaneEntry {
                    position,
                    slot,
                    column,
                    live: false,
                }));
            }
        }
        let run = product.a.run(run.0, run.1);
        output.put(position, stream(&product, run, table, anchor, args.long), false);
        next += block_dim_x();
    }
    output.finish();
}
