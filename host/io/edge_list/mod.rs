//! Edge lists: a sample of the file gives a dialect, by which its chunks are parsed in parallel.

mod banner;
mod column_names;
mod dialect;
mod fields;
mod guess;
mod line_breaks;
mod plain_rows;
mod row_doubts;
mod rows;
mod sample;
#[cfg(feature = "parquet")]
mod table;
mod weight_column;

pub(super) use self::column_names::is_noun as is_column_name;
pub(super) use self::dialect::Dialect;
use self::fields::BLANKS;
pub(super) use self::fields::is_empty_row;
use self::line_breaks::unfinished_bytes;
pub(super) use self::row_doubts::RowDoubts;
use self::rows::RowParser;
use self::sample::{Sample, skip};
#[cfg(feature = "parquet")]
pub(super) use self::{sample::SAMPLE_ROWS, table::TableColumns};
use super::choices::Choices;
use super::report::Report;
use super::rows::{Collect, Rows};
use super::text::{Lines, Text};
use super::weights::Weights;
use crate::Result;

impl Dialect {
    /// Passes the title and the header, counting them in `report`.
    pub(super) fn sniff(
        text: &mut Text<'_>,
        choices: &Choices,
        report: &mut Report,
    ) -> Result<Self> {
        let mut sample = Sample::default();
        sample.fill(text, report)?;
        if sample.rows.iter().any(|row| row.text.contains('\n')) {
            sample.separator = Some(guess::separator(&sample));
            sample.fill(text, report)?;
        }
        let dialect = guess::dialect(&sample, choices, report)?;
        let top_bytes = dialect.rows[..dialect.top_rows].last().map_or(0, |row| row.end);
        skip(text, top_bytes, report).map(|()| dialect)
    }

    /// The rows that are left in `text`.
    pub(super) fn read_rows<C: Collect>(
        &self,
        text: &mut Text<'_>,
        report: &mut Report,
        collect: &C,
    ) -> Result<Rows<Vec<C::Chunk>>> {
        let mut rows = Rows::new(Vec::new(), Weights::default());
        let mut doubts = RowDoubts::default();
        let separator = self.separator;
        if separator != BLANKS {
            text.unfinished = Some(Box::new(move |chunk| unfinished_bytes(chunk, separator)));
        }
        let is_decoded = text.is_decoded();
        let parse = |lines: Lines<'_>, count| {
            let mut parser = RowParser::new(self, is_decoded);
            let mut edges = collect.open(count)?;
            parser.parse(lines, &mut edges)?;
            collect.close(&mut edges).map(|()| (parser, edges))
        };
        text.parse(parse, |(parser, edges), lines_before| {
            report.add(&parser.counts);
            doubts.add(&parser.doubts, lines_before);
            let chunk = Rows { ways: parser.ways, ..Rows::new(vec![edges], parser.weights) };
            rows.append(chunk, lines_before)
        })?;
        doubts.report(self, report)?;
        Ok(rows)
    }
}
