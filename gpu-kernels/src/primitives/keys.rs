//! Maps over arrays of keys, a thread for each element.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::index_1d;

use super::axis::Axis;
use super::{ROW_SHIFT, is_given, key};
use crate::collective::ek_slice::Slice;
use crate::collective::sorted::Sorted;
use crate::collective::warp_share;
use crate::constants::constant;
use crate::primitives::compact::move_value;
use crate::view::{Matrix, View};

/// The arguments of the kernels that make one array from another, with a thread for each element.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct MapArgs {
    /// The input.
    pub from: Global<u8>,
    /// The output.
    pub to: Global<u8>,
    /// The elements in the output.
    pub count: u64,
    /// A word that each kernel defines for itself.
    pub parameter: u64,
}

impl MapArgs {
    /// This thread's element, if it has one.
    #[inline(always)]
    fn element(&self) -> Option<usize> {
        Some(index_1d()).filter(|&at| at < self.count as usize)
    }
}

#[inline(always)]
fn upper_key(a: u32, b: u32) -> u64 {
    key(a.min(b), a.max(b))
}

crate::kernel! {
    /// Makes the key of each pair of `u32`, with the first as its row, or if `parameter` is 1 the smaller.
    EdgeKeys = "edge_keys", |args: &MapArgs| {
        if let Some(at) = args.element() {
            let ends = args.from.cast::<u64>().read_once(at);
            let [u, v] = [ends as u32, (ends >> u32::BITS) as u32];
            args.to.cast().store(at, if args.parameter == 1 { upper_key(u, v) } else { key(u, v) });
        }
    }
}

crate::kernel! {
    /// Takes the 32 bits of each key from bit `parameter` on.
    SplitKeys = "split_keys", |args: &MapArgs| {
        if let Some(at) = args.element() {
            let key = args.from.cast::<u64>().read_once(at);
            args.to.cast().store(at, (key >> args.parameter as u32) as u32);
        }
    }
}

crate::kernel! {
    /// Makes a key in row 0 of each `u32`.
    Widen = "widen", |args: &MapArgs| {
        if let Some(at) = args.element() {
            args.to.cast().store(at, key(0, args.from.cast::<u32>().read_once(at)));
        }
    }
}

crate::kernel! {
    /// Takes `parameter` from each `u32`.
    Subtract = "subtract", |args: &MapArgs| {
        if let Some(at) = args.element() {
            args.to.cast().store(at, args.from.cast::<u32>().read_once(at) - args.parameter as u32);
        }
    }
}

crate::kernel! {
    /// Finds where each row starts among `parameter` sorted keys.
    RowStarts = "row_starts", |args: &MapArgs| {
        if let Some(row) = args.element() {
            let mut start = 0;
            let mut len = args.parameter as u32;
            while len > 0 {
                let half = len / 2;
                if args.from.cast::<u64>().read((start + half) as usize) >> ROW_SHIFT < row as u64 {
                    start += len - half;
                }
                len = half;
            }
            args.to.cast().store(row, start);
        }
    }
}

crate::kernel! {
    /// Inverts a permutation of `u32`.
    Invert = "invert", |args: &MapArgs| {
        if let Some(at) = args.element() {
            args.to.cast().store(args.from.cast::<u32>().read_once(at) as usize, at as u32);
        }
    }
}

crate::kernel! {
    /// Fetches values of `ValueSize` bytes. `parameter` is the address of their `u32` sources.
    Gather = "gather", |args: &MapArgs| {
        if let Some(at) = args.element() {
            let source = Global::<u32>::from_address(args.parameter).read_once(at);
            move_value(args.to, at, args.from, source as usize);
        }
    }
}

/// The arguments of [`EntryKeys`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct EntryKeysArgs {
    /// Of `FormA`, and not a bitmap.
    pub matrix: View,
    /// The new row and the new column of an entry, unless there are `names`.
    pub axes: [Axis; 2],
    /// If not null, the new number of each row and column.
    pub names: Global<u32>,
    /// If not null, the ascending numbers that `names` is for. The others close up from 0.
    pub listed: Global<u32>,
    /// Gets a key for each entry.
    pub keys: Global<u64>,
    /// The length of `names`.
    pub named: u32,
    /// 1 if an entry that is renamed to below the diagonal is mirrored.
    pub to_upper: u32,
    /// The number of entries.
    pub count: u32,
    /// How many of them a warp takes.
    pub per_warp: u32,
}

impl EntryKeysArgs {
    #[inline(always)]
    fn name(&self, number: u32) -> u32 {
        if !is_given(self.listed) {
            return self.names.read(number as usize);
        }
        let listed = Sorted { array: self.listed, start: 0, end: self.named };
        let at = listed.lower_bound(number);
        let is_listed = at < listed.end && listed.at(at) == number;
        if is_listed { self.names.read(at as usize) } else { number - at }
    }

    #[inline(always)]
    fn key(&self, row: u32, column: u32) -> u64 {
        if !is_given(self.names) {
            let place = [row, column];
            return key(self.axes[0].of(place).unwrap_or(0), self.axes[1].of(place).unwrap_or(0));
        }
        let (row, column) = (self.name(row), self.name(column));
        if self.to_upper != 0 { upper_key(row, column) } else { key(row, column) }
    }
}

crate::kernel! {
    /// Makes the key of the place to which each entry moves.
    EntryKeys = "entry_keys", |args: &EntryKeysArgs| {
        let matrix = Matrix::new(args.matrix, constant!(FormA));
        let mut slice = Slice::new(matrix, warp_share(args.count, args.per_warp));
        while let Some(place) = slice.step() {
            if place.live {
                let key = args.key(matrix.row_in(place.slot), place.column);
                args.keys.store(place.position as usize, key);
            }
        }
    }
}
