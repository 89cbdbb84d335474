//! Clips two rows to the range of columns in which they can meet.

use crate::collective::sorted::Sorted;

/// A row that is not empty, with its least and greatest columns.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub row: Sorted,
    pub first: u32,
    pub last: u32,
}

impl Extent {
    #[inline(always)]
    pub fn of(row: Sorted) -> Self {
        Self { row, first: row.at(row.start), last: row.at(row.end - 1) }
    }

    /// The part of the row within `other`'s range, and perhaps a little more at the end.
    #[inline(always)]
    fn clipped_to(self, other: Self) -> Sorted {
        let mut row = self.row;
        if self.first < other.first {
            row.start = row.lower_bound(other.first);
        }
        // Most rows end near each other, so one probe asks whether a search would pay.
        if self.last > other.last && row.at(row.end - 1 - row.len() / 8) > other.last {
            row.end = row.lower_bound(other.last + 1);
        }
        row
    }
}

/// Parts of the two rows that hold all their common columns. If there are none, one may be empty.
#[inline(always)]
pub(crate) fn overlap(a: Extent, b: Extent) -> (Sorted, Sorted) {
    let first = a.first.max(b.first);
    let last = a.last.min(b.last);
    if first > last {
        return (a.row.emptied(), b.row.emptied());
    }
    // Neighbouring lanes share A's row, so it is in the cache. Each has a row of B to itself, which
    // is searched only if much of its range goes.
    let span = b.last - b.first;
    let narrow = last - first < span - span / 8;
    (a.clipped_to(b), if narrow { b.clipped_to(a) } else { b.row })
}
