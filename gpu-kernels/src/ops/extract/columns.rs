//! Keeps the entries whose columns a list has, once for each time that it has them.
//!
//! Each entry counts its copies. After a scan, the copies are dealt out evenly, and each finds its entry.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::warp::WARP_SIZE;

use super::add_to_total;
use crate::collective::{lane_id, warp_share};
use crate::primitives::compact::move_value;
use crate::primitives::copy_runs::walk_runs;
use crate::primitives::indices::{Chosen, Marks};
use crate::primitives::is_given;
use crate::view::View;

/// A list of columns, in order.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct SortedColumns {
    /// Its columns, ascending and once each.
    pub distinct: Chosen,
    /// Those of the list, or null to bisect it.
    pub marks: Marks,
    /// Where each distinct column starts in the sorted list, or null if none is repeated.
    pub starts: Global<u32>,
    /// Where each item of the sorted list was given, or null if it was given in order.
    pub sources: Global<u32>,
}

impl SortedColumns {
    /// Where the sorted list has a column.
    #[inline(always)]
    fn places_of(&self, column: u32) -> Range<u32> {
        let found = match is_given(self.marks.words) {
            true => self.marks.find(column),
            false => self.distinct.sorted().find(column),
        };
        match found {
            None => 0..0,
            Some(at) if is_given(self.starts) => {
                self.starts.read(at as usize)..self.starts.read(at as usize + 1)
            }
            Some(at) => at..at + 1,
        }
    }

    /// The column of the result for a place in the sorted list.
    #[inline(always)]
    fn new_column(&self, place: u32) -> u32 {
        if is_given(self.sources) { self.sources.read(place as usize) } else { place }
    }
}

/// The arguments of [`CountCopies`] and [`PlaceCopies`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct ColumnsArgs {
    /// A compressed matrix, with values of `ValueSize` bytes.
    pub from: View,
    /// Gets the copies.
    pub to: View,
    /// The columns to take.
    pub columns: SortedColumns,
    /// Gets the number of copies of each entry, which is scanned before they are placed.
    pub copies: Global<u32>,
    /// Those numbers are added to it.
    pub total: Global<u64>,
    /// The entries of `from`.
    pub entries: u32,
    /// The entries of `to`.
    pub new_entries: u32,
    /// How many entries a warp takes.
    pub per_warp: u32,
    /// Fills the struct.
    pub padding: u32,
}

crate::kernel! {
    /// A lane looks up the column of one entry.
    CountCopies = "extract_count", |args: &ColumnsArgs| {
        let share = warp_share(args.entries, args.per_warp);
        let mut position = share.start + lane_id();
        let mut total = 0;
        while position < share.end {
            let places = args.columns.places_of(args.from.indices.read(position as usize));
            let copies = places.end - places.start;
            args.copies.store(position as usize, copies);
            total += u64::from(copies);
            position += WARP_SIZE;
        }
        add_to_total(args.total, total);
    }
}

crate::kernel! {
    /// A lane writes one entry of the result.
    PlaceCopies = "extract_place", |args: &ColumnsArgs| {
        let mut slice = walk_runs(args.copies, args.entries, args.new_entries, args.per_warp);
        while let Some(copy) = slice.step() {
            let source = copy.slot as usize;
            let first = args.columns.places_of(args.from.indices.read(source)).start;
            let column = args.columns.new_column(first + (copy.position - args.copies.read(source)));
            if copy.live {
                move_value(args.to.values, copy.position as usize, args.from.values, source);
                args.to.indices.store(copy.position as usize, column);
            }
        }
    }
}
