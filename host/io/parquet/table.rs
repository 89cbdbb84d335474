//! The parts of a file or a folder, as one table whose rows are numbered through them all.

use std::ops::Range;

use hashbrown::HashMap;

use super::cells::Cells;
use super::chunk::{Chunk, StoredChunk};
use super::decoder::{BATCH_ROWS, Decoder};
use super::folder;
use super::guard::damaged;
use super::pages::Pages;
use super::part::{Field, Part, Store};
use crate::cpu::parallel;
use crate::io::declared::DIRECTED_KEY;
use crate::io::fault::excerpt;
use crate::io::text::Binary;
use crate::{Error, Result};

pub(in crate::io) struct Table {
    /// Those of all parts, in the order in which they first occur.
    pub(super) names: Vec<String>,
    pub(super) rows: usize,
    parts: Vec<PlacedPart>,
    /// Those that have rows.
    groups: Vec<Group>,
}

struct PlacedPart {
    part: Part,
    first_row: usize,
    /// The place among its fields of each of the table's columns that it has.
    places: HashMap<usize, usize>,
}

impl PlacedPart {
    fn field(&self, column: usize) -> Option<&Field> {
        self.places.get(&column).map(|&place| &self.part.fields[place].1)
    }
}

struct Group {
    part: usize,
    /// Its place in the part.
    index: usize,
    rows: Range<usize>,
}

/// Some rows of one row group.
#[derive(Clone)]
pub(super) struct Run {
    group: usize,
    /// The rows of the table before the group.
    pub(super) rows_before: usize,
    /// Counted from the start of the group.
    pub(super) rows: Range<usize>,
}

impl Table {
    /// Reads the footers.
    pub(in crate::io) fn open(input: Binary) -> Result<Self> {
        let mut parts = match input {
            Binary::File(file) => vec![Part::new(Store::File(file))?],
            Binary::Bytes(bytes) => vec![Part::new(Store::Bytes(bytes))?],
            Binary::Folder(top) => {
                let parts = parallel::map(folder::parts(&top)?, |it| Part::in_folder(&top, it));
                parts.into_iter().collect::<Result<_>>()?
            }
        };
        // The columns of a part without rows may be anything.
        if parts.iter().any(has_rows) {
            parts.retain(has_rows);
        }
        let mut table = Self { names: Vec::new(), rows: 0, parts: Vec::new(), groups: Vec::new() };
        let mut columns = HashMap::new();
        for part in parts {
            table.add(part, &mut columns)?;
        }
        Ok(table)
    }

    /// `columns` has the table's column for each name, and for each repeat of a name within a part.
    fn add(&mut self, part: Part, columns: &mut HashMap<(String, usize), usize>) -> Result<()> {
        let mut repeats = HashMap::<&str, usize>::new();
        let mut places = HashMap::new();
        for (place, (name, _)) in part.fields.iter().enumerate() {
            let repeat = repeats.entry(name).and_modify(|count| *count += 1).or_default();
            let column = columns.entry((name.clone(), *repeat)).or_insert_with(|| {
                self.names.push(name.trim().to_owned());
                self.names.len() - 1
            });
            places.insert(*column, place);
        }
        drop(repeats);

        let first_row = self.rows;
        for (index, group) in part.footer.row_groups().iter().enumerate() {
            let end = self.rows.checked_add(group.num_rows() as usize);
            let rows = self.rows..end.ok_or_else(|| damaged("it claims too many rows"))?;
            self.rows = rows.end;
            if !rows.is_empty() {
                self.groups.push(Group { part: self.parts.len(), index, rows });
            }
        }
        self.parts.push(PlacedPart { part, first_row, places });
        Ok(())
    }

    /// The bytes of all columns, as they are stored.
    pub(super) fn bytes(&self) -> u64 {
        let groups = self.parts.iter().flat_map(|it| it.part.footer.row_groups());
        let chunks = groups.flat_map(|group| group.columns());
        chunks.fold(0, |sum, chunk| sum.saturating_add_signed(chunk.compressed_size()))
    }

    /// Whether all parts say that their rows are arcs.
    pub(super) fn is_directed(&self) -> bool {
        self.parts.iter().all(|placed| {
            let mut entries =
                placed.part.footer.file_metadata().key_value_metadata().into_iter().flatten();
            entries.any(|entry| entry.key == DIRECTED_KEY && entry.value.as_deref() == Some("true"))
        })
    }

    /// A column, as a message names it.
    pub(super) fn describe(&self, column: usize) -> String {
        match self.names.get(column) {
            Some(name) => format!("column {} ({})", column + 1, excerpt(name)),
            None => format!("column {}", column + 1),
        }
    }

    /// The field that each part has for a column.
    pub(super) fn fields(&self, column: usize) -> impl Iterator<Item = (&Part, Option<&Field>)> {
        self.parts.iter().map(move |placed| (&placed.part, placed.field(column)))
    }

    /// Why a column cannot hold ids or weights, if its type in some part shows that.
    pub(super) fn why_unreadable(&self, column: usize) -> Option<String> {
        self.fields(column).find_map(|(part, field)| {
            let column = self.describe(column);
            let holder = part.name.as_deref().unwrap_or("the file");
            match field {
                None => Some(format!("{holder} has no {column}")),
                Some(Field::Unreadable(values)) => {
                    Some(format!("{column} of {holder} holds {values}"))
                }
                Some(_) => None,
            }
        })
    }

    /// These rows of the table, by row group.
    pub(super) fn runs(&self, rows: Range<usize>) -> Vec<Run> {
        let run = |(group, Group { rows: all, .. }): (usize, &Group)| {
            let within = |row: usize| row.clamp(all.start, all.end) - all.start;
            Run { group, rows_before: all.start, rows: within(rows.start)..within(rows.end) }
        };
        let first = self.groups.partition_point(|group| group.rows.end <= rows.start);
        let runs = self.groups.iter().enumerate().skip(first).map(run);
        runs.take_while(|run| !run.rows.is_empty()).collect()
    }

    /// A column's chunk, as far as the run goes. It is all null where the part cannot give it.
    pub(super) fn chunk(&self, run: &Run, column: usize) -> Result<Chunk<'_>> {
        let group = &self.groups[run.group];
        let placed = &self.parts[group.part];
        let part = &placed.part;
        Ok(match placed.field(column) {
            Some(&Field::Stored { leaf, kind }) => {
                let metadata = part.footer.row_group(group.index).column(leaf);
                let find =
                    || Pages::find(&part.store.open()?, metadata, group.rows.len(), run.rows.end);
                let pages = find().map_err(|error| part.blame(error))?;
                Chunk::Stored(StoredChunk { part, metadata, kind, pages })
            }
            Some(Field::Constant(value)) => Chunk::Constant(value.as_deref()),
            Some(Field::Unreadable(_)) | None => Chunk::Constant(None),
        })
    }

    /// Decodes the first `rows` of a column on this thread. `take` gets each batch, and the rows before it.
    pub(super) fn scan(
        &self,
        column: usize,
        rows: usize,
        mut take: impl FnMut(Cells, usize) -> Result<()>,
    ) -> Result<()> {
        for run in self.runs(0..rows) {
            let mut decoder = Decoder::new(&self.chunk(&run, column)?, run.rows.clone())?;
            for batch in parallel::cut(run.rows, BATCH_ROWS) {
                take(decoder.take(batch.len())?, run.rows_before + batch.start)?;
            }
        }
        Ok(())
    }

    /// Rewrites a message whose `line` is a row of the table, from 1, or 0 for the names.
    pub(super) fn locate(&self, line: &mut Option<u64>, reason: &mut String) {
        let Some(row @ 1..) = line.take().map(|row| row as usize) else { return };
        let placed = &self.parts[self.parts.partition_point(|it| it.first_row < row) - 1];
        let part = placed.part.name.as_ref().map(|name| format!("{name}, ")).unwrap_or_default();
        *reason = format!("{part}row {}: {reason}", row - placed.first_row);
    }

    /// As [`Self::locate`], for an error.
    pub(super) fn located(&self, mut error: Error) -> Error {
        if let Error::Parse { line, reason, .. } = &mut error {
            self.locate(line, reason);
        }
        error
    }
}

fn has_rows(part: &Part) -> bool {
    part.footer.file_metadata().num_rows() > 0
}
