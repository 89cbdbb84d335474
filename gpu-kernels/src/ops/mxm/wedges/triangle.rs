//! What it saves when the mask, A and B are one strictly triangular pattern.
//!
//! In the upper triangle, row j has only columns past j. So the entry `(i,j)` needs only the part of row i
//! that follows it, and the last entry of a row needs nothing at all. The lower triangle is its mirror image.

use crate::collective::sorted::Sorted;
use crate::constants::constant;

/// The side of the diagonal on which all entries lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Triangle {
    /// Each column is past its row.
    Upper,
    /// Each column is before its row.
    Lower,
}

impl Triangle {
    #[inline(always)]
    pub(crate) fn current() -> Self {
        if constant!(Triangle) == Self::Upper as u32 { Self::Upper } else { Self::Lower }
    }

    /// Whether these columns of row `i` are all on this side.
    #[inline(always)]
    pub(crate) fn holds(self, i: u32, row: Sorted) -> bool {
        row.is_empty()
            || match self {
                Self::Upper => row.at(row.start) > i,
                Self::Lower => row.at(row.end - 1) < i,
            }
    }

    /// The entries of a row that have any [`Self::beyond`] them.
    #[inline(always)]
    pub(crate) fn inner(self, row: Sorted) -> Sorted {
        let one = u32::from(!row.is_empty());
        match self {
            Self::Upper => Sorted { end: row.end - one, ..row },
            Self::Lower => Sorted { start: row.start + one, ..row },
        }
    }

    /// The part of a row that is further from the diagonal than one of its positions.
    #[inline(always)]
    pub(crate) fn beyond(self, row: Sorted, position: u32) -> Sorted {
        match self {
            Self::Upper => Sorted { start: position + 1, ..row },
            Self::Lower => Sorted { end: position, ..row },
        }
    }
}
