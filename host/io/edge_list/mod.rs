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
mod weight_column;

pub(super) use self::column_names::is_noun as is_column_name;
pub(super) use self::dialect::Dialect;
use self::fields::BLANKS;
use self::line_breaks::unfinished_bytes;
use self::row_doubts::RowDoubts;
use self::rows::RowParser;
use self::sample::{Sample, skip};
use super::choices::Choices;
use super::ids::{Column, EdgeCollector, Interner, RawEdges};
use super::report::Report;
use super::rows::{Edges, Rows};
use super::text::{Lines, Text};
use super::weights::Weights;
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

    /// The rows that are left in `text`, with their ids as written.
    pub(super) fn read_ids(&self, text: &mut Text<'_>, report: &mut Report) -> Result<Rows<Edges>> {
        let spellings = Interner::default();
        let second = self.bipartite.then(Interner::default);
        let open = |rows| Ok([Column::with_room(rows)?, Column::with_room(rows)?]);
        let Rows { edges: chunks, weights, ways } =
            self.read_rows(text, report, open, |[sources, targets]| {
                sources.close(&spellings)?;
                targets.close(second.as_ref().unwrap_or(&spellings))
            })?;
        let edges = Edges::Ids(RawEdges { chunks, spellings, second_spellings: second });
        Ok(Rows { edges, weights, ways })
    }

    /// Fills a collector for each chunk. `open` is told the most rows that the chunk can have.
    pub(super) fn read_rows<C: EdgeCollector + Send>(
        &self,
        text: &mut Text<'_>,
        report: &mut Report,
        open: impl Fn(usize) -> Result<C> + Sync,
        close: impl Fn(&mut C) -> Result<()> + Sync,
    ) -> Result<Rows<Vec<C>>> {
        let mut rows = Rows::new(Vec::new(), Weights::default());
        let mut doubts = RowDoubts::default();
        let separator = self.separator;
        if separator != BLANKS {
            text.unfinished = Some(Box::new(move |chunk| unfinished_bytes(chunk, separator)));
        }
        let is_decoded = text.is_decoded();
        let parse = |lines: Lines<'_>, count| {
            let mut parser = RowParser::new(self, is_decoded);
            let mut edges = open(count)?;
            parser.parse(lines, &mut edges)?;
            close(&mut edges).map(|()| (parser, edges))
        };
        text.parse(parse, |(parser, edges), lines_before| {
            report.add(&parser.counts);
            doubts.add(&parser.doubts, lines_before);
            rows.edges.push(edges);
            memory::reserve(&mut rows.ways, parser.ways.len())?;
            rows.ways.extend(parser.ways);
            rows.weights.append(parser.weights, lines_before)
        })?;
        doubts.report(self, report)?;
        Ok(rows)
    }
}
