//! What can be asked of the sampled rows together.

use super::values::Values;
use crate::io::edge_list::column_names::{
    is_noun, numbered_columns, paired_columns, usual_columns,
};
use crate::io::edge_list::sample::Row;
use crate::io::number::{is_decimal, plain};

/// The rows among which a title and a header are looked for.
pub(super) fn top(rows: &[Row]) -> &[Row] {
    &rows[..rows.len().min(20)]
}

pub(super) fn column(rows: &[Row], column: usize) -> impl Iterator<Item = &str> {
    rows.iter().map(move |row| row.cell(column))
}

pub(super) fn is_mostly(rows: &[Row], test: impl Fn(&Row) -> bool) -> bool {
    2 * rows.iter().filter(|row| test(row)).count() > rows.len()
}

/// Whether a column holds mostly other things than numbers.
pub(super) fn is_words(rows: &[Row], at: usize) -> bool {
    is_mostly(rows, |row| !is_decimal(row.cell(at)))
}

/// Whether the word in a column of `row` is an id in some other row.
pub(super) fn recurs(rows: &[Row], row: &Row, column: usize, ids: [usize; 2]) -> bool {
    let mut others = rows.iter().filter(|other| other.fields != row.fields);
    others.any(|other| ids.iter().any(|&id| other.cell(id) == row.cell(column)))
}

/// The [`paired_columns`] that could hold ids, unless the first two are named for ids.
pub(super) fn paired_ids(rows: &[Row], header: &Row) -> Vec<[usize; 2]> {
    let below = || top(rows).iter().filter(|row| row.line > header.line);
    let holds_ids = |&pair: &[usize; 2]| {
        let is_id = |cell: &str| cell.is_empty() || Values::could_be_id(cell);
        below().all(|row| pair.iter().all(|&at| is_id(row.cell(at))))
            && !pair.iter().any(|&at| recurs(rows, header, at, pair))
    };
    let starts_with_ids = is_noun(header.cell(0)) && is_noun(header.cell(1));
    let mut pairs = paired_columns(&header.fields);
    pairs.retain(|pair| holds_ids(pair) && !starts_with_ids);
    pairs
}

/// The id columns, if `header` has well-known names for them, or a pair of such words in its names.
pub(super) fn named_columns(rows: &[Row], header: &Row) -> Option<[usize; 2]> {
    known_columns(rows, header).or_else(|| paired_ids(rows, header).first().copied())
}

/// The id columns, if `header` has well-known names for them.
pub(super) fn known_columns(rows: &[Row], header: &Row) -> Option<[usize; 2]> {
    usual_columns(&header.fields).or_else(|| {
        // In `node1 node2` above `node2 node3`, they are ids.
        let (columns, stem) = numbered_columns(&header.fields)?;
        let others = rows.iter().filter(|other| other.fields != header.fields);
        let mut ids = others.flat_map(|other| columns.map(|id| other.cell(id))).peekable();
        let has_rows = ids.peek().is_some();
        (has_rows && !ids.any(|id| id.to_lowercase().starts_with(stem))).then_some(columns)
    })
}

/// Whether these are two or more consecutive numbers.
pub(super) fn counts_up<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let numbers: Vec<u64> = cells.map(plain).collect::<Option<_>>().unwrap_or_default();
    numbers.len() > 1 && numbers.is_sorted_by(|a, b| b.checked_sub(*a) == Some(1))
}
