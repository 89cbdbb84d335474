//! Which character separates the fields.

use super::table::{column, top};
use super::values::Values;
use crate::io::edge_list::column_names::usual_columns;
use crate::io::edge_list::fields::{BLANKS, Splitter};
use crate::io::edge_list::sample::Row;
use crate::io::number::is_decimal;

/// The separator that gives a usual header, else numbers, else the most rows of two fields.
pub(super) fn guess(rows: &[Row]) -> u8 {
    // In order of preference: a comma is likelier inside a field than a semicolon or a tab is.
    let readings = [b'\t', b';', b',', BLANKS, b'|'].map(|separator| {
        let mut splitter = Splitter::new(separator);
        (separator, rows.iter().map(|row| row.split(&mut splitter)).collect::<Vec<_>>())
    });
    let marks = &readings[..3];
    let [.., blanks, pipes] = &readings;
    let headed = marks.iter().chain([pipes]).find(|(_, table)| {
        let header = top(table).iter().position(|row| usual_columns(&row.fields).is_some());
        header.is_some_and(|at| table.get(at + 1).is_none_or(|row| row.width() >= 2))
    });
    let numbers = |table: &[Row]| table.iter().filter(|row| row.is_numeric([0, 1])).count();
    let numbered = readings.iter().find(|(_, table)| 2 * numbers(table) >= rows.len());
    if let Some((separator, _)) = headed.or(numbered) {
        return *separator;
    }
    let commonest =
        marks.iter().rev().max_by_key(|(_, table)| pairs(table)).filter(|(_, table)| {
            (2 * pairs(table) >= rows.len() || (pairs(&blanks.1) < rows.len() && pairs(table) > 0))
                && (rows.iter().any(|row| row.text.contains('\t'))
                    || !has_marks_in_fields(&blanks.1))
        });
    let (separator, table) = commonest.unwrap_or(blanks);
    if pipes_read_better(&pipes.1, table) { b'|' } else { *separator }
}

/// The rows that have two fields or more.
fn pairs(table: &[Row]) -> usize {
    table.iter().filter(|row| row.width() >= 2).count()
}

fn is_rectangular(table: &[Row]) -> bool {
    table.iter().all(|row| row.fields.len() >= 2 && row.fields.len() == table[0].fields.len())
}

/// Whether pipes separate the ids, and are not part of them as in `sp|P1|A sp|P2|B`.
fn pipes_read_better(piped: &[Row], other: &[Row]) -> bool {
    if !is_rectangular(piped) || pairs(other) < other.len() {
        return pairs(piped) > pairs(other);
    }
    let ends = |table| [0, 1].map(|end| Values::new(column(table, end)));
    let [a, b] = ends(piped);
    let [c, d] = ends(other);
    if a.shared(&b) > 0 || c.shared(&d) > 0 {
        return a.shared(&b) > c.shared(&d);
    }
    let mut ids = c.0.iter().chain(&d.0);
    let recurs = ids.any(|(id, &count)| count > 1 && id.len() > 1 && id.contains('|'));
    let are_alike = |row: &Row| {
        let [source, target] = [0, 1].map(|end| row.cell(end).matches('|').count());
        source == target && !row.fields.contains(&"|".into())
    };
    !(other.iter().all(are_alike) || (recurs && is_rectangular(other)))
}

/// Whether rows split at blanks have marks only in values or quotes, as in `"Lee, Al" Bo 0,5`.
fn has_marks_in_fields(table: &[Row]) -> bool {
    let is_whole = |(column, field): (usize, &str)| {
        (!field.contains([',', ';']) || field.contains(' ') && !field.starts_with('"'))
            || (column >= 2 && is_decimal(&field.replacen(',', ".", 1)))
    };
    is_rectangular(table)
        && table.iter().all(|row| row.fields.iter().map(|it| &**it).enumerate().all(is_whole))
}
