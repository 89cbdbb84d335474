//! Typed views of matrices in device memory. Each is `Pod`, so it can be a field of a kernel's arguments.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};
use warpblas_simt::Global;

use crate::collective::ek_slice::Slice;
use crate::collective::sorted::Sorted;
use crate::collective::warp_share;
use crate::view::{Matrix, View};

/// A matrix in compressed rows, or a sparse vector as one row.
///
/// A *position* numbers the entries from 0, by row and then by column.
#[repr(C)]
pub struct Sparse<T> {
    offsets: Global<u32>,
    indices: Global<u32>,
    values: Global<T>,
    shape: [u32; 2],
    entries: u32,
    /// 0 if one value stands for all, and else all ones.
    value_mask: u32,
}

/// A full matrix, or a full vector as one row.
#[repr(C)]
pub struct Dense<T> {
    values: Global<T>,
    shape: [u32; 2],
}

// Deriving these would ask the same of `T`.
macro_rules! plain_data {
    ($($view:ident),*) => {$(
        impl<T> Clone for $view<T> {
            #[inline(always)]
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Copy for $view<T> {}

        // SAFETY: every field is `Pod`.
        unsafe impl<T> Zeroable for $view<T> {}

        // SAFETY: it is `repr(C)`, with an even number of `u32` after its addresses, so it has no padding.
        unsafe impl<T: 'static> Pod for $view<T> {}

        impl<T> $view<T> {
            /// The number of rows.
            #[inline(always)]
            pub fn rows(self) -> u32 {
                self.shape[0]
            }

            /// The number of columns.
            #[inline(always)]
            pub fn columns(self) -> u32 {
                self.shape[1]
            }
        }
    )*};
}
plain_data!(Sparse, Dense);

impl<T> Dense<T> {
    #[doc(hidden)]
    pub fn over(view: View) -> Self {
        Self { values: view.values.cast(), shape: [view.slots, view.columns] }
    }

    /// The values, row after row. They are 16-byte aligned.
    #[inline(always)]
    pub fn values(self) -> Global<T> {
        self.values
    }

    /// The values of one row.
    #[inline(always)]
    pub fn row(self, row: u32) -> Global<T> {
        self.values.offset(row as usize * self.columns() as usize)
    }
}

impl<T> Sparse<T> {
    #[doc(hidden)]
    pub fn over(view: View, entries: u32, is_iso: bool) -> Self {
        let View { offsets, indices, values, .. } = view;
        let shape = [view.slots, view.columns];
        let value_mask = if is_iso { 0 } else { u32::MAX };
        Self { offsets, indices, values: values.cast(), shape, entries, value_mask }
    }

    /// The number of entries.
    #[inline(always)]
    pub fn entries(self) -> u32 {
        self.entries
    }

    /// One row. Past the last it is empty, so spare threads need no test.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
    pub fn row(self, row: u32) -> Row {
        let first = row.min(self.rows());
        let last = row.saturating_add(1).min(self.rows());
        let (start, end) = (self.offsets.read(first as usize), self.offsets.read(last as usize));
        Row(Sorted { array: self.indices, start, end })
    }

    /// The column of the entry at a position.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
    pub fn column(self, position: u32) -> u32 {
        self.indices.read(position as usize)
    }

    /// The value of the entry at a position.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
    pub fn value(self, position: u32) -> T
    where
        T: Pod,
    {
        self.values.read((position & self.value_mask) as usize)
    }

    /// Deals the entries out evenly, whatever the lengths of the rows: each warp of the grid gets the next
    /// `per_warp`. Launch `entries.div_ceil(per_warp)` warps or more. The whole warp calls this.
    #[inline(always)]
    pub fn ek_slice(self, per_warp: u32) -> EkSlice {
        let Self { offsets, indices, .. } = self;
        let [slots, columns] = self.shape;
        let view = View {
            offsets,
            ends: offsets.offset(1),
            indices,
            slots,
            columns,
            ..Zeroable::zeroed()
        };
        EkSlice(Slice::new(Matrix::new(view, 0), warp_share(self.entries, per_warp)))
    }
}

/// The entries in one row of a [`Sparse`] matrix.
#[derive(Clone, Copy)]
pub struct Row(Sorted);

impl Row {
    /// Their positions. Their columns ascend.
    #[inline(always)]
    pub fn positions(self) -> Range<u32> {
        self.0.start..self.0.end
    }

    /// How many there are.
    #[inline(always)]
    pub fn len(self) -> u32 {
        self.0.len()
    }

    /// Whether there are none.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// The position of the entry in this column, by bisection.
    #[inline(always)]
    pub fn find(self, column: u32) -> Option<u32> {
        self.0.find(column)
    }
}

/// A warp's walk over its share of a matrix's entries, from [`Sparse::ek_slice`].
pub struct EkSlice(Slice);

/// A lane's entry in one step of an [`EkSlice`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Place {
    /// Its position.
    pub position: u32,
    /// Its row.
    pub row: u32,
    /// Its column.
    pub column: u32,
    /// If not, the lane is past the warp's share. It repeats the last entry, so that it can read and shuffle
    /// with the others, but must not store.
    pub live: bool,
}

impl EkSlice {
    /// The next 32 entries, one for each lane. The whole warp calls this.
    #[inline(always)]
    pub fn step(&mut self) -> Option<Place> {
        let it = self.0.step()?;
        Some(Place { position: it.position, row: it.slot, column: it.column, live: it.live })
    }
}
