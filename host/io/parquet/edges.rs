//! A table as a list of edges: which columns to decode, and how threads share the rows.

use std::ops::Range;

use super::chunk::Chunk;
use super::decoder::{BATCH_ROWS, Decoder};
use super::guard::check_room;
use super::part::Field;
use super::table::{Run, Table};
use super::task::Task;
use crate::Result;
use crate::cpu::{interrupt, memory, parallel};
use crate::io::choices::Choices;
use crate::io::edge_list::{Dialect, RowDoubts, TableColumns};
use crate::io::fault::file_fault;
use crate::io::report::Report;
use crate::io::rows::{Collect, Rows};
use crate::io::text::Progress;
use crate::io::weights::Weights;

/// The rows in a thread's piece of a row group. Each piece decodes the dictionary again, and perhaps a page at
/// either end, so pieces are short only if threads would otherwise be idle.
const FEWEST_TASK_ROWS: usize = 1 << 18;
const MOST_TASK_ROWS: usize = 1 << 20;

/// The least that an edge takes while it is read: its ids, and then their numbers.
const BYTES_PER_ROW: usize = 16;

pub(in crate::io) struct EdgeTable {
    table: Table,
    dialect: Dialect,
    columns: TableColumns,
    /// The rows that this process reads.
    own_rows: Range<usize>,
}

/// The chunks that a run's rows are read from.
struct Chunks<'a> {
    run: Run,
    ids: [Chunk<'a>; 2],
    weights: Option<Chunk<'a>>,
    ways: Option<Chunk<'a>>,
}

impl EdgeTable {
    /// Chooses the columns, and tells `report`.
    pub(in crate::io) fn new(table: Table, choices: &Choices, report: &mut Report) -> Result<Self> {
        if table.rows > 0 && table.names.len() < 2 {
            return Err(file_fault("this table has fewer than two columns, and an edge needs two"));
        }
        if choices.header == Some(false) {
            report.warn(None, "--no-header is ignored, as this is Parquet");
        }
        let sample = table.sample(choices, report)?;
        let choices = &Choices {
            directed: choices.directed.or(table.is_directed().then_some(true)),
            ..choices.clone()
        };
        let dialect = Dialect::of_table(sample, choices, report);
        let dialect = dialect.map_err(|error| table.located(error))?;
        let mut columns = dialect.table_columns();
        columns.watched.retain(|&column| {
            let is_number =
                |field| matches!(field, Some(&Field::Stored { kind, .. }) if kind.is_number());
            table.fields(column).all(|(_, field)| field.is_none() || is_number(field))
        });
        let edges = Self { own_rows: 0..table.rows, table, dialect, columns };
        if edges.table.rows > 0 {
            edges.check_columns(report)?;
        }
        edges.locate_messages(report);
        Ok(edges)
    }

    fn check_columns(&self, report: &mut Report) -> Result<()> {
        let table = &self.table;
        for (end, column) in self.columns.ids.into_iter().enumerate() {
            if let Some(why) = table.why_unreadable(column) {
                return Err(file_fault(format!("{why}; name columns of ids with --columns A,B")));
            }
            // The sample may have cut this id short, or left it out.
            let first = table.first_cells(column, 1, usize::MAX)?.concat();
            if let Some(id_columns) = &mut report.id_columns {
                id_columns.first_edge[end] = first;
            }
        }
        if let Some(why) = self.columns.weights.and_then(|column| table.why_unreadable(column)) {
            let mut weights = Weights::default();
            weights.object(0, &format!("{why}, so weights are missing"));
            report.objections.add(weights.objections, 0);
        }
        Ok(())
    }

    pub(in crate::io) fn is_bipartite(&self) -> bool {
        self.dialect.is_bipartite()
    }

    /// Narrows the rows to part `part` of `parts`. Only the pages that hold those are decoded.
    #[cfg(any(feature = "mpi", test))]
    pub(in crate::io) fn keep_part(&mut self, part: usize, parts: usize) {
        let start = |part| (self.table.rows as u128 * part as u128 / parts as u128) as usize;
        self.own_rows = start(part)..start(part + 1);
    }

    pub(in crate::io) fn read_rows<C: Collect>(
        &self,
        progress: &Progress,
        report: &mut Report,
        collect: &C,
    ) -> Result<Rows<Vec<C::Chunk>>> {
        let rows = self.decode(progress, report, collect);
        self.locate_messages(report);
        rows.map_err(|error| self.table.located(error))
    }

    fn decode<C: Collect>(
        &self,
        progress: &Progress,
        report: &mut Report,
        collect: &C,
    ) -> Result<Rows<Vec<C::Chunk>>> {
        let bytes = self.table.bytes();
        progress.report(0, Some(bytes));
        let runs = parallel::map(self.table.runs(self.own_rows.clone()), |run| self.chunks(run));
        let runs = runs.into_iter().collect::<Result<Vec<_>>>()?;

        // A few bytes can hold billions of equal rows.
        let count = self.own_rows.len();
        check_room(count.saturating_mul(BYTES_PER_ROW))?;
        let mut rows = Rows::new(Vec::new(), Weights::default());
        memory::reserve(&mut rows.weights.values, self.columns.weights.map_or(0, |_| count))?;
        let mut doubts = RowDoubts::default();

        let step = (count / (2 * parallel::threads())).clamp(FEWEST_TASK_ROWS, MOST_TASK_ROWS);
        let tasks =
            runs.iter().flat_map(|run| run.cut(step).into_iter().map(move |rows| (run, rows)));
        let tasks: Vec<_> = tasks.collect();
        for wave in tasks.chunks(8 * parallel::threads()) {
            interrupt::check()?;
            check_room(0)?;
            let seeks_numbers = !rows.weights.has_other_numbers();
            let decoded = parallel::map(wave, |(chunks, rows)| -> Result<_> {
                let mut decoded = self.task(chunks, rows.clone())?.run(collect)?;
                if seeks_numbers && rows.start == chunks.run.rows.start {
                    self.seek_numbers(&chunks.run, &mut decoded.rows.weights);
                }
                Ok(decoded)
            });
            for (decoded, (_, own)) in decoded.into_iter().zip(wave) {
                let decoded = decoded?;
                rows.append(decoded.rows, 0)?;
                doubts.add(&decoded.doubts, 0);
                report.rows += own.len() as u64;
            }
            let done = report.rows as f64 / count as f64;
            progress.report((bytes as f64 * done) as u64, Some(bytes));
        }
        report.objections.add(std::mem::take(&mut rows.weights.objections), 0);
        doubts.report(&self.dialect, report)?;
        Ok(rows)
    }

    fn chunks(&self, run: Run) -> Result<Chunks<'_>> {
        let TableColumns { ids: [source, target], weights, ways, .. } = self.columns;
        let chunk = |column| self.table.chunk(&run, column);
        let ids = [chunk(source)?, chunk(target)?];
        let weights = weights.map(chunk).transpose()?;
        let ways = ways.map(chunk).transpose()?;
        Ok(Chunks { run, ids, weights, ways })
    }

    fn task<'a>(&'a self, chunks: &Chunks<'a>, rows: Range<usize>) -> Result<Task<'a>> {
        let decoder = |chunk: &Chunk<'a>| Decoder::new(chunk, rows.clone());
        let before = chunks.run.rows_before;
        Ok(Task {
            dialect: &self.dialect,
            id_columns: self.columns.ids.map(|column| self.table.describe(column)),
            ids: [decoder(&chunks.ids[0])?, decoder(&chunks.ids[1])?],
            weights: chunks.weights.as_ref().map(decoder).transpose()?,
            ways: chunks.ways.as_ref().map(decoder).transpose()?,
            rows: before + rows.start..before + rows.end,
        })
    }

    /// Looks through the columns that had no number but 1 in the sample.
    fn seek_numbers(&self, run: &Run, weights: &mut Weights) {
        for &column in &self.columns.watched {
            // What does not decode may be a length too, but it stops no other measure.
            let found = self.first_but_one(run, column).unwrap_or(Some(run.rows.start));
            if let Some(row) = found {
                let line = (run.rows_before + row + 1) as u64;
                return weights.note_other_numbers(line, &[self.table.describe(column)]);
            }
        }
    }

    fn first_but_one(&self, run: &Run, column: usize) -> Result<Option<usize>> {
        let mut decoder = Decoder::new(&self.table.chunk(run, column)?, run.rows.clone())?;
        for batch in parallel::cut(run.rows.clone(), BATCH_ROWS) {
            if let Some(at) = decoder.take(batch.len())?.first_but_one() {
                return Ok(Some(batch.start + at));
            }
        }
        Ok(None)
    }

    /// The checks that need the number of rows in the whole table.
    pub(in crate::io) fn check_totals(&self, vertices: usize, report: &mut Report) -> Result<()> {
        self.dialect.check_totals(vertices, report).map_err(|error| self.table.located(error))
    }

    fn locate_messages(&self, report: &mut Report) {
        report.messages().for_each(|it| self.table.locate(&mut it.line, &mut it.reason));
    }
}

impl Chunks<'_> {
    /// Cuts the run where pages start, into pieces no smaller than `step` or than any page or dictionary,
    /// so that none is decoded more often than its size is worth.
    fn cut(&self, step: usize) -> Vec<Range<usize>> {
        let chunks = self.ids.iter().chain(&self.weights).chain(&self.ways);
        let pages = || chunks.clone().filter_map(Chunk::pages);
        let step = pages().map(|pages| pages.most_values()).fold(step, usize::max);
        let Range { mut start, end } = self.run.rows;
        let mut pieces = Vec::new();
        for page in pages().take(1).flat_map(|pages| pages.holding(&self.run.rows)) {
            if page.first_row >= start + step {
                pieces.push(start..page.first_row);
                start = page.first_row;
            }
        }
        pieces.push(start..end);
        pieces
    }
}
