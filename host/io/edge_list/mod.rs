//! Edge lists: a sample of the file gives a dialect, by which its chunks are parsed in parallel.

mod column_names;
mod dialect;
mod fields;
mod guess;
mod line_breaks;
mod row_warnings;
mod rows;
mod sample;

pub(super) use self::column_names::is_noun as is_column_name;
pub(super) use self::dialect::Dialect;
use self::fields::BLANKS;
use self::line_breaks::unfinished_bytes;
use self::row_warnings::RowWarnings;
use self::rows::RowParser;
use self::sample::{Sample, skip};
use super::choices::Choices;
use super::ids::{Column, EdgeCollector, Interner, RawEdges};
use super::report::Report;
use super::text::{Lines, Text};
use super::weight::Marks;
use crate::Result;
use crate::cpu::memory;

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

    /// The ids of the rows that are left in `text`, and any weights.
    pub(super) fn read_ids(
        &self,
        text: &mut Text<'_>,
        report: &mut Report,
    ) -> Result<(RawEdges, Vec<f64>)> {
        let (spellings, second) = (Interner::default(), self.bipartite.then(Interner::default));
        let open = |rows| Ok([Column::with_room(rows)?, Column::with_room(rows)?]);
        let (chunks, weights) = self.read_rows(text, report, open, |[sources, targets]| {
            sources.close(&spellings)?;
            targets.close(second.as_ref().unwrap_or(&spellings))
        })?;
        Ok((RawEdges { chunks, spellings, second_spellings: second }, weights))
    }

    /// Fills a collector for each chunk, and gives any weights. `open` is told the most rows that the chunk can have.
    pub(super) fn read_rows<C: EdgeCollector + Send>(
        &self,
        text: &mut Text<'_>,
        report: &mut Report,
        open: impl Fn(usize) -> Result<C> + Sync,
        close: impl Fn(&mut C) -> Result<()> + Sync,
    ) -> Result<(Vec<C>, Vec<f64>)> {
        let (mut chunks, mut weights, mut warnings) =
            (Vec::new(), Vec::new(), RowWarnings::default());
        let (separator, mut marks) = (self.separator, Marks::default());
        if separator != BLANKS {
            text.unfinished = Some(Box::new(move |chunk| unfinished_bytes(chunk, separator)));
        }
        let parse = |lines: Lines<'_>, count| {
            let (mut parser, mut edges) = (RowParser::new(self), open(count)?);
            parser.parse(lines, &mut edges)?;
            close(&mut edges).map(|()| (parser, edges))
        };
        text.parse(parse, |(parser, edges), lines_before| {
            report.add(&parser.counts);
            warnings.add(&parser.warnings, lines_before);
            marks.add(parser.marks, lines_before)?;
            chunks.push(edges);
            memory::reserve(&mut weights, parser.weights.len())
                .map(|()| weights.extend(parser.weights))
        })?;
        warnings.report(self.bipartite, report);
        Ok((chunks, weights))
    }
}
