//! What is known of a matrix without reading it, wherever it is.

use super::{Element, Format, prefers_hypersparse};
use crate::{Error, Result};

/// The sizes and the type of a matrix or a block, from which work is checked and planned.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outline {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    /// A bound, if it is of a vector whose bitmap has not been counted.
    pub(crate) entries: usize,
    pub(crate) slots: usize,
    pub(crate) positions: usize,
    pub(crate) format: Format,
    pub(crate) element: Element,
    pub(crate) is_iso: bool,
}

impl Outline {
    pub(crate) fn shape(self) -> [usize; 2] {
        [self.rows, self.columns]
    }

    pub(crate) fn is_dense(self) -> bool {
        matches!(self.format, Format::Bitmap | Format::Full)
    }

    /// Whether it is a compressed row with at most one entry in so many places.
    pub(crate) fn is_light_row(self, places: usize) -> bool {
        self.rows == 1 && !self.is_dense() && self.entries.saturating_mul(places) <= self.columns
    }

    /// Whether it is one dense row or column, which lies as its transpose does.
    pub(crate) fn is_dense_line(self) -> bool {
        self.is_dense() && self.shape().contains(&1)
    }

    /// Fails unless it has a `u32` of its own on each edge of a graph, as `user` needs.
    pub(crate) fn check_edges(self, user: &str) -> Result<()> {
        if self.rows != self.columns || self.is_dense() || self.is_iso {
            return Err(Error::invalid(format!(
                "{user} takes a square, compressed matrix that is not iso"
            )));
        }
        self.element.check(user, Element::of::<u32>())
    }

    /// Fails unless it is a column with a value of its own in each of `rows`, as `user` needs.
    pub(crate) fn check_column(self, user: &str, element: Element, rows: usize) -> Result<()> {
        if self.shape() != [rows, 1] || self.format != Format::Full || self.is_iso {
            return Err(Error::invalid(format!("{user} takes a full column of {rows} values")));
        }
        self.element.check(user, element)
    }

    /// The entries in a row that has any, on average and at least.
    pub(crate) fn mean_length(self) -> f64 {
        self.entries as f64 / self.rows.min(self.entries).max(1) as f64
    }

    /// A part with this many slots and positions.
    pub(crate) fn part(self, slots: usize, positions: usize) -> Self {
        Self { slots, positions, entries: positions, ..self }
    }

    /// The outline of the transpose. If that is hypersparse, its slots are a bound.
    pub(crate) fn transposed(self) -> Self {
        let (format, slots) = match self.format {
            format if self.is_dense() => (format, self.columns),
            _ if prefers_hypersparse(self.columns, self.entries) => {
                (Format::Hypersparse, self.entries)
            }
            _ => (Format::Sparse, self.columns),
        };
        Self { rows: self.columns, columns: self.rows, slots, format, ..self }
    }

    /// The memory that it takes on a device.
    pub(crate) fn device_bytes(self) -> u64 {
        let Self { slots, positions, .. } = self;
        let words = match self.format {
            Format::Hypersparse => [slots, slots + 1, positions],
            Format::Sparse => [0, slots + 1, positions],
            Format::Bitmap => [0, 0, positions.div_ceil(32)],
            Format::Full => [0; 3],
        };
        let values = self.element.size * if self.is_iso { 1 } else { positions };
        let arrays = words.map(|words| 4 * words).into_iter().chain([values]);
        arrays.map(|bytes| bytes.next_multiple_of(16) as u64).sum()
    }
}
