//! Transposes a compressed matrix whose columns are all short, with no sort.
//!
//! Each entry draws a ticket for its column, which gives it a place among that column's in no fixed
//! order. It then finds its true place by counting those with an earlier row.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::index_1d;

use super::compact::move_value;
use super::{ROW_SHIFT, key};
use crate::collective::ek_slice::Slice;
use crate::collective::warp_share;
use crate::constants::constant;
use crate::view::{Matrix, View};

/// The arguments of the kernels here.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct ShortColumnsArgs {
    /// Of `FormA`, with values of `ValueSize` bytes.
    pub from: View,
    /// The transpose, which is sparse. Its offsets start as zeros, and first count the tickets.
    pub to: View,
    /// The low byte of each entry's ticket.
    pub tickets: Global<u8>,
    /// For each position of the transpose, the key of some entry of that row: its row, and its position.
    pub sources: Global<u64>,
    /// The number of entries.
    pub count: u32,
    /// How many of them a warp takes.
    pub per_warp: u32,
}

crate::kernel! {
    /// A thread for each entry.
    DrawTickets = "transpose_tickets", |args: &ShortColumnsArgs| {
        if index_1d() < args.count as usize {
            let column = args.from.indices.read_once(index_1d());
            args.tickets.store(index_1d(), args.to.offsets.atomic_add(column as usize, 1) as u8);
        }
    }
}

crate::kernel! {
    /// Runs once the counts have been scanned, if none is over 256.
    PlaceByTickets = "transpose_place", |args: &ShortColumnsArgs| {
        let from = Matrix::new(args.from, constant!(FormA));
        let mut slice = Slice::new(from, warp_share(args.count, args.per_warp));
        while let Some(entry) = slice.step() {
            let at = args.to.offsets.read(entry.column as usize) + u32::from(args.tickets.read(entry.position as usize));
            if entry.live {
                args.sources.store(at as usize, key(from.row_in(entry.slot), entry.position));
            }
        }
    }
}

crate::kernel! {
    /// A lane takes a source, and moves its entry to its rank in the new row.
    OrderRows = "transpose_order", |args: &ShortColumnsArgs| {
        let to = Matrix::new(args.to, 0);
        let mut slice = Slice::of_slots(to, warp_share(args.count, args.per_warp));
        while let Some(entry) = slice.step() {
            let own = args.sources.read(entry.position as usize);
            let row = to.slot(entry.slot);
            let mut at = row.start as usize;
            for other in row.start..row.end {
                at += usize::from(args.sources.read(other as usize) < own);
            }
            if entry.live {
                args.to.indices.store(at, (own >> ROW_SHIFT) as u32);
                move_value(args.to.values, at, args.from.values, own as u32 as usize);
            }
        }
    }
}
