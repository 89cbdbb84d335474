//! A matrix in device memory, in any format.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;

use crate::collective::sorted::Sorted;
use crate::operators::Codec;
use crate::unroll;

/// The most positions that a mask or a sparse matrix may have on a device. The gap below 2³² lets
/// kernels step past the end without overflow.
pub const MAX_POSITIONS: usize = (1 << 32) - (1 << 24);

/// A matrix's arrays. Those that its [`Form`] does not use are null.
///
/// A *slot* is a stored row: the row itself, unless the matrix is hypersparse. A *position* numbers
/// the stored entries, or in a dense matrix is `row * columns + column`.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct View {
    /// The row in each slot, ascending.
    pub row_ids: Global<u32>,
    /// The first position of each slot, and the end of the last.
    pub offsets: Global<u32>,
    /// The end of each slot: `offsets` from its second word on, unless the rows have been cut short.
    pub ends: Global<u32>,
    /// The column at each position. Padded with zeros to a multiple of four, for vector loads.
    pub indices: Global<u32>,
    /// A bit for each position of a bitmap.
    pub present: Global<u32>,
    /// The value at each position, or the one value of an iso matrix.
    pub values: Global<u8>,
    /// The number of slots.
    pub slots: u32,
    /// The number of columns.
    pub columns: u32,
}

/// A matrix's format, as flags in a specialisation constant. No flag means sparse.
#[derive(Clone, Copy)]
pub struct Form(pub u32);

impl Form {
    /// Has `row_ids`.
    pub const HYPERSPARSE: u32 = 1;
    /// Has neither `offsets` nor `indices`.
    pub const DENSE: u32 = 2;
    /// Has `present`. Comes with [`Self::DENSE`], except on a mask of which a product computes only some entries.
    pub const BITMAP: u32 = 4;
    /// Has one value.
    pub const ISO: u32 = 8;
}

/// A [`View`] with the [`Form`] that says how to read it.
#[derive(Clone, Copy)]
pub(crate) struct Matrix {
    pub view: View,
    form: u32,
}

impl Matrix {
    #[inline(always)]
    pub fn new(view: View, form: u32) -> Self {
        Self { view, form }
    }

    #[inline(always)]
    pub fn is(self, flag: u32) -> bool {
        self.form & flag != 0
    }

    #[inline(always)]
    pub fn offsets(self) -> Sorted {
        Sorted { array: self.view.offsets, start: 0, end: self.view.slots }
    }

    #[inline(always)]
    pub fn row_in(self, slot: u32) -> u32 {
        if self.is(Form::HYPERSPARSE) { self.view.row_ids.read(slot as usize) } else { slot }
    }

    #[inline(always)]
    pub fn slot_of(self, row: u32) -> Option<u32> {
        if self.is(Form::HYPERSPARSE) {
            Sorted { array: self.view.row_ids, ..self.offsets() }.find(row)
        } else {
            Some(row)
        }
    }

    #[inline(always)]
    pub fn slot_holding(self, position: u32) -> u32 {
        if self.is(Form::DENSE) {
            position / self.view.columns.max(1)
        } else {
            self.offsets().lower_bound(position + 1) - 1
        }
    }

    #[inline(always)]
    pub fn column_at(self, position: u32) -> u32 {
        if self.is(Form::DENSE) {
            position % self.view.columns.max(1)
        } else {
            self.view.indices.read(position as usize)
        }
    }

    /// The columns at some positions of a sparse matrix.
    #[inline(always)]
    pub fn run(self, start: u32, end: u32) -> Sorted {
        Sorted { array: self.view.indices, start, end }
    }

    /// The columns in a slot of a sparse matrix.
    #[inline(always)]
    pub fn slot(self, slot: u32) -> Sorted {
        self.run(self.offsets().at(slot), self.view.ends.read(slot as usize))
    }

    /// The columns in a row of a sparse matrix, or none unless it is `wanted`.
    #[inline(always)]
    pub fn row(self, row: u32, wanted: bool) -> Sorted {
        match if wanted { self.slot_of(row) } else { None } {
            Some(slot) => self.slot(slot),
            None => self.run(0, 0),
        }
    }

    /// The first position of a row of a dense matrix.
    #[inline(always)]
    pub fn dense_start(self, row: u32) -> usize {
        row as usize * self.view.columns as usize
    }

    /// The position of the first entry at or after a place of a compressed matrix, and whether that
    /// entry is at the place.
    #[inline(always)]
    pub fn position_from(self, [row, column]: [u32; 2]) -> (u32, bool) {
        let slot = self.slot_from(row);
        if self.is(Form::HYPERSPARSE) && (slot == self.view.slots || self.row_in(slot) != row) {
            return (self.offsets().at(slot), false);
        }
        let columns = self.slot(slot);
        let position = columns.lower_bound(column);
        (position, position < columns.end && columns.at(position) == column)
    }

    /// The first slot whose row is `row` or later.
    #[inline(always)]
    pub fn slot_from(self, row: u32) -> u32 {
        if self.is(Form::HYPERSPARSE) {
            Sorted { array: self.view.row_ids, ..self.offsets() }.lower_bound(row)
        } else {
            row
        }
    }

    /// The position of the entry at a place within the shape, if there is one.
    #[inline(always)]
    pub fn find(self, [row, column]: [u32; 2]) -> Option<usize> {
        if self.is(Form::DENSE) {
            let position = self.dense_start(row) + column as usize;
            return self.holds(position).then_some(position);
        }
        let (position, is_there) = self.position_from([row, column]);
        is_there.then_some(position as usize)
    }

    #[inline(always)]
    pub fn holds(self, position: usize) -> bool {
        !self.is(Form::BITMAP) || self.view.present.read(position / 32) >> (position % 32) & 1 != 0
    }

    /// A bit for each position of a quad that [`Self::holds`].
    #[inline(always)]
    pub fn holds_quad(self, quad: usize) -> u32 {
        if self.is(Form::BITMAP) {
            self.view.present.read(quad / 8) >> (4 * (quad % 8)) & 15
        } else {
            15
        }
    }

    #[inline(always)]
    pub fn value<C: Codec>(self, codec: C, position: usize) -> C::Value {
        codec.read(self.view.values, if self.is(Form::ISO) { 0 } else { position })
    }

    #[inline(always)]
    pub fn value_quad<C: Codec>(self, codec: C, quad: usize) -> [C::Value; 4] {
        if self.is(Form::ISO) {
            [codec.read(self.view.values, 0); 4]
        } else {
            codec.read_quad(self.view.values, quad)
        }
    }

    /// [`Self::value_quad`] of a quad that may reach past the matrix's `count` positions, of which
    /// there is at least one. The last value then stands for the missing ones.
    #[inline(always)]
    pub fn last_value_quad<C: Codec>(self, codec: C, quad: u32, count: u32) -> [C::Value; 4] {
        if quad < count / 4 {
            return self.value_quad(codec, quad as usize);
        }
        let mut values = [Zeroable::zeroed(); 4];
        unroll!(k in 4 => {
            values[k] = self.value(codec, (4 * quad + k as u32).min(count - 1) as usize);
        });
        values
    }
}
