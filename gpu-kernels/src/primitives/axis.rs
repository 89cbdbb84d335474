//! Maps a place in one matrix to a row or a column of another.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;

use super::is_given;
use crate::collective::sorted::Sorted;

/// Takes one coordinate of a place, shifts it, and looks it up in a list if there is one.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct Axis {
    /// Null, or `len` indices.
    pub list: Global<u32>,
    /// A shifted coordinate from this on maps to nothing, unless the list is searched.
    pub len: u32,
    /// Is added to the coordinate, wrapping.
    pub shift: u32,
    /// 0 takes the row, 1 the column, and 2 takes zero.
    pub coordinate: u32,
    /// 1 if the list ascends, and the result is where it holds the coordinate.
    pub is_searched: u32,
}

impl Axis {
    #[inline(always)]
    pub(crate) fn of(&self, [row, column]: [u32; 2]) -> Option<u32> {
        let index = match self.coordinate {
            0 => row,
            1 => column,
            _ => 0,
        };
        let index = index.wrapping_add(self.shift);
        if self.is_searched != 0 {
            Sorted { array: self.list, start: 0, end: self.len }.find(index)
        } else if index >= self.len {
            None
        } else {
            Some(if is_given(self.list) { self.list.read(index as usize) } else { index })
        }
    }
}
