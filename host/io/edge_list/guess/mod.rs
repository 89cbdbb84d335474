//! All guessing about an edge list: one function from a sample to a dialect.

mod alignment;
mod columns;
mod direction;
mod doubts;
mod foreign;
mod header;
mod overlap;
mod separator;
mod table;
mod values;
mod weights;

use std::collections::VecDeque;

use self::direction::holds_ways;
use self::table::recurs;
use super::dialect::Dialect;
use super::fields::{BLANKS, Splitter};
use super::sample::{Row, Sample};
use crate::io::choices::{Choices, WantedWeights};
use crate::io::fault::file_fault;
use crate::io::number::{is_decimal, plain};
use crate::io::report::{IdColumns, Report};
use crate::io::warning::Warning;
use crate::{Error, Result};

/// The rows that decide the separator and the header.
const DECIDING_ROWS: usize = 256;

pub(super) fn separator(Sample { rows, separator, .. }: &Sample) -> u8 {
    separator.unwrap_or_else(|| separator::guess(&rows[..rows.len().min(DECIDING_ROWS)]))
}

/// Flags decide first, then well-known headers, then the values. `report` is told the outcome.
pub(super) fn dialect(sample: &Sample, choices: &Choices, report: &mut Report) -> Result<Dialect> {
    if choices.columns.is_none() {
        foreign::refuse_other_formats(&sample.rows)?;
    }
    let deciding = ..sample.rows.len().min(DECIDING_ROWS);
    let separator = separator(sample);
    let mut splitter = Splitter::new(separator);
    let mut rows: Vec<_> = sample.rows.iter().map(|row| row.split(&mut splitter)).collect();
    rows.iter_mut().for_each(|row| splitter.split_typed_numbers(&mut row.fields));
    let dialect = Dialect {
        separator,
        choices: choices.clone(),
        banner: sample.banner,
        bipartite: choices.bipartite || sample.banner.is_bipartite,
        rows: rows[deciding].to_vec(),
        ..Dialect::default()
    };
    let comment = sample.comments.back().map(|row| row.split(&mut splitter));
    settle(dialect, &rows, &sample.comments, comment.as_ref(), report)
}

/// As [`dialect`], where the first of `rows` is known to hold the names.
#[cfg(feature = "parquet")]
pub(super) fn dialect_of_table(
    rows: &[Row],
    choices: &Choices,
    report: &mut Report,
) -> Result<Dialect> {
    let dialect = Dialect {
        separator: b',',
        has_schema: true,
        choices: Choices { header: Some(true), ..choices.clone() },
        bipartite: choices.bipartite,
        rows: rows[..rows.len().min(DECIDING_ROWS)].to_vec(),
        ..Dialect::default()
    };
    settle(dialect, rows, &VecDeque::new(), None, report)
}

/// Finds what the columns of `rows` hold. `comment` is the last of the `comments` above them, split.
fn settle(
    mut dialect: Dialect,
    rows: &[Row],
    comments: &VecDeque<Row>,
    comment: Option<&Row>,
    report: &mut Report,
) -> Result<Dialect> {
    let choices = &dialect.choices.clone();
    dialect.find_columns(choices, comment)?;
    if let WantedWeights::Column(name) = &choices.weights {
        dialect.find_named_weights(name, comment)?;
    }
    let body = &rows[dialect.top_rows..];
    if dialect.columns[0] == dialect.columns[1] {
        return Err(file_fault("--columns names the same column twice"));
    }
    if !dialect.chosen && holds_ways(body, 1) && body[0].width() > 2 {
        dialect.columns = [0, 2];
        dialect.chosen = true;
    }
    if !dialect.is_vouched_for() && !dialect.has_schema {
        dialect.refuse_punctuation()?;
    }
    if let Err(Error::Parse { line, reason, .. }) = dialect.judge(body, report) {
        dialect.doubt = Some(Warning::at(line, reason));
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
    report.directed = dialect.settle_direction(body);
    dialect.settle_weights(body, comments, report);

    dialect.report_columns(body, report);
    Ok(dialect)
}

impl Dialect {
    /// Tells `report` where the ids are, and how many columns are left unread.
    fn report_columns(&self, body: &[Row], report: &mut Report) {
        let Some(first) = body.iter().find(|row| row.fields != self.repeated_header) else {
            return;
        };
        let ids = |row: &Row| self.columns.map(|column| row.cell(column).to_owned());
        report.id_columns = Some(IdColumns {
            positions: self.columns.map(|id| id + 1),
            names: self.header.as_ref().filter(|_| self.header_fits()).map(ids),
            first_edge: ids(first),
        });
        let used = 2 + usize::from(self.weights.is_some()) + usize::from(self.has_arrows);
        report.ignored_columns = first.width().saturating_sub(used);
    }

    /// Checks the id columns and the top against the values in `body`, and refuses what is in doubt.
    fn judge(&mut self, body: &[Row], report: &mut Report) -> Result<()> {
        if !self.is_vouched_for() {
            overlap::judge_columns(self, body, report)?;
            self.refuse_values_as_ids()?;
            if self.separator == BLANKS {
                self.refuse_names_with_spaces()?;
            }
        }
        if self.choices.columns.as_ref().is_none_or(|names| plain(&names[0]).is_none()) {
            self.judge_kinds_of_thing(report)?;
        }
        if self.choices.header.is_none() && !self.banner.is_konect {
            self.judge_top(body, report)?;
        }
        Ok(())
    }
}
