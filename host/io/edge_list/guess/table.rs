//! Sampled rows, split into fields.

use crate::io::edge_list::column_names::{numbered_columns, usual_columns};
use crate::io::edge_list::fields::{Fields, cell, filled_width};
use crate::io::edge_list::sample::Row;
use crate::io::number::{is_decimal, plain};

/// The rows that decide the separator and the header.
pub(super) const DECIDING_ROWS: usize = 256;

/// The most rows of titles and headers above the data.
pub(super) const TOP_ROWS: usize = 20;

#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    pub(super) rows: &'a [Row],
    pub(super) fields: &'a [Fields<'a>],
}

impl<'a> Table<'a> {
    pub(super) fn first(self, count: usize) -> Self {
        let count = count.min(self.rows.len());
        Self { rows: &self.rows[..count], fields: &self.fields[..count] }
    }

    pub(super) fn skip(self, count: usize) -> Self {
        Self { rows: &self.rows[count..], fields: &self.fields[count..] }
    }

    pub(super) fn column(self, column: usize) -> impl Iterator<Item = &'a str> + Clone {
        self.fields.iter().map(move |fields| cell(fields, column))
    }

    pub(super) fn is_mostly(self, test: impl Fn(&Fields<'_>) -> bool) -> bool {
        2 * self.fields.iter().filter(|fields| test(fields)).count() > self.fields.len()
    }

    /// Whether the word in a column of `row` is an id in some other row.
    pub(super) fn recurs(self, row: &Fields<'_>, column: usize, ids: [usize; 2]) -> bool {
        let mut others = self.fields.iter().filter(|other| *other != row);
        others.any(|other| ids.iter().any(|&id| cell(other, id) == cell(row, column)))
    }

    /// Whether each row starts with a running number, and has one field more than there are names.
    pub(super) fn has_index_beside(self, names: &Fields<'_>) -> bool {
        let is_wider = |row: &Fields<'_>| filled_width(row) == names.len() + 1;
        counts_up(self.column(0)) && self.fields.iter().all(is_wider)
    }

    /// The id columns, if `header` has well-known names for them.
    pub(super) fn named_columns(self, header: &Fields<'_>) -> Option<[usize; 2]> {
        usual_columns(header).or_else(|| {
            // In `node1 node2` above `node2 node3`, they are ids.
            let (columns, stem) = numbered_columns(header)?;
            let others = self.fields.iter().filter(|other| *other != header);
            let mut ids = others.flat_map(|other| columns.map(|id| cell(other, id))).peekable();
            let has_rows = ids.peek().is_some();
            (has_rows && !ids.any(|id| id.to_lowercase().starts_with(stem))).then_some(columns)
        })
    }
}

pub(super) fn is_numeric(fields: &Fields<'_>, columns: [usize; 2]) -> bool {
    columns.iter().all(|&column| is_decimal(cell(fields, column)))
}

/// Whether these are two or more consecutive numbers.
pub(super) fn counts_up<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let numbers: Vec<u64> = cells.map(plain).collect::<Option<_>>().unwrap_or_default();
    numbers.len() > 1 && numbers.is_sorted_by(|a, b| b.checked_sub(*a) == Some(1))
}
