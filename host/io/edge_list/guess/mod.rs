//! All guessing about an edge list: one function from a sample to a dialect.

mod columns;
mod foreign;
mod header;
mod overlap;
mod separator;
mod table;
mod warnings;
mod weights;

use self::table::recurs;
use super::dialect::Dialect;
use super::fields::{BLANKS, Splitter};
use super::sample::{Row, Sample};
use crate::Result;
use crate::io::choices::Choices;
use crate::io::fault::file_fault;
use crate::io::number::{is_decimal, plain};
use crate::io::report::{IdColumns, Report};
use crate::io::weight::WeightPlace;

/// The rows that decide the separator and the header.
const DECIDING_ROWS: usize = 256;

pub(super) fn separator(Sample { rows, separator, .. }: &Sample) -> u8 {
    separator.unwrap_or_else(|| separator::guess(&rows[..rows.len().min(DECIDING_ROWS)]))
}

/// Flags decide first, then well-known headers, then the values. Warnings go to `report`.
pub(super) fn dialect(sample: &Sample, choices: &Choices, report: &mut Report) -> Result<Dialect> {
    if choices.columns.is_none() {
        foreign::refuse_other_formats(&sample.rows)?;
    }
    let deciding = ..sample.rows.len().min(DECIDING_ROWS);
    let separator = separator(sample);
    let mut splitter = Splitter::new(separator);
    let mut rows: Vec<_> = sample.rows.iter().map(|row| row.split(&mut splitter)).collect();
    rows.iter_mut().for_each(|row| splitter.split_typed_numbers(&mut row.fields));
    let mut dialect = Dialect {
        separator,
        bipartite: choices.bipartite || sample.bipartite,
        rows: rows[deciding].to_vec(),
        ..Dialect::default()
    };
    let comment = sample.last_comment.as_ref().map(|row| row.split(&mut splitter));
    dialect.find_columns(comment.as_ref(), choices)?;
    choices.weights.as_ref().map_or(Ok(()), |name| dialect.find_weights(name, comment.as_ref()))?;
    let body = &rows[dialect.top_rows..];
    if dialect.columns[0] == dialect.columns[1] {
        return Err(file_fault("--columns names the same column twice"));
    } else if !dialect.chosen {
        dialect.refuse_punctuation()?;
        let (first_guess, mut objection) =
            (dialect.columns, overlap::judge_columns(&mut dialect, body));
        if matches!(dialect.weights, Some(WeightPlace::Column(it)) if dialect.columns.contains(&it))
        {
            (dialect.columns, objection) = (first_guess, None);
        }
        let spaces = dialect.names_with_spaces().filter(|_| separator == BLANKS && !dialect.chosen);
        spaces.or(objection).into_iter().for_each(|(line, reason)| report.warn(line, reason));
    }
    if choices.columns.as_ref().is_none_or(|names| plain(&names[0]).is_none()) {
        dialect.warn_of_header(report);
    }
    if choices.header.is_none() {
        dialect.warn_of_top(body, report);
    }

    let columns = dialect.columns;
    // A comment such as `# from to` does not vouch for the shape of the rows.
    dialect.chosen &= dialect.top_rows > 0 || choices.columns.is_some() || columns != [0, 1];
    if let Some(header) = dialect.header_row()
        && !columns.iter().all(|&id| recurs(dialect.body(), header, id, columns))
        && !header.fields.iter().any(|name| is_decimal(name))
    {
        dialect.repeated_header = rows[dialect.top_rows - 1].fields.clone();
    }
    let ids = |row: &Row| columns.map(|column| row.cell(column).to_owned());
    if let Some(first) = body.iter().find(|row| row.fields != dialect.repeated_header) {
        let (positions, names) = (columns.map(|id| id + 1), dialect.header.as_ref().map(ids));
        report.id_columns = Some(IdColumns { positions, names, first_edge: ids(first) });
        report.ignored_columns =
            first.width().saturating_sub(2 + usize::from(dialect.weights.is_some()));
        report.ignored_weights = dialect.names_weights();
    }
    Ok(dialect)
}
