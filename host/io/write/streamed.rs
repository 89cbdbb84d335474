//! A table of vertices that is written as its rows arrive, for a graph whose ids no process has all of.

use std::io;

use super::cells::{Attribute, AttributeValues};
use super::file::OutputFile;
use super::format::Content;
use super::ids::{IdSurvey, VertexIds};
use super::notice::Notice;
use super::sheet::{Sheet, VERTEX};
use super::tabular::Tabular;
use crate::Result;
use crate::graph::Row;
use crate::io::Label;

const ROWS_PER_BATCH: usize = 1 << 19;

/// The rows that have arrived, and are not yet written.
struct Batch<'a> {
    name: &'a str,
    ids: Vec<String>,
    counts: Vec<u64>,
}

impl Batch<'_> {
    fn sheet(&self) -> Sheet<'_> {
        let ids = VertexIds::listed(AttributeValues::Texts(&self.ids));
        let counts = Attribute::new(self.name, AttributeValues::Counts(&self.counts));
        Sheet { keys: VERTEX, ids, fields: vec![counts.into()] }
    }

    fn move_to(&mut self, table: &mut Tabular) -> io::Result<()> {
        let written =
            table.append(&self.sheet(), Box::new((0..self.ids.len()).map(Row::of_vertex)));
        self.ids.clear();
        self.counts.clear();
        written
    }
}

impl OutputFile {
    /// Writes a row for each id and count that `feed` gives. `ids` must have seen them all. After a failure
    /// the rest are dropped, and `feed` is not called if the file cannot be started. Not a stable interface.
    #[doc(hidden)]
    pub fn write_counts(
        &self,
        name: &str,
        ids: IdSurvey,
        feed: impl FnOnce(&mut dyn FnMut(Label<'_>, u64)) -> Result<()>,
    ) -> Result<Vec<Notice>> {
        self.check(Content::Pairs)?;
        let mut notices = Vec::new();
        self.write_with(|out| {
            let mut batch = Batch { name, ids: Vec::new(), counts: Vec::new() };
            let mut table = Tabular::start(self, out, &batch.sheet(), || ids.kind(), &[])?;
            let mut written = Ok(());
            let mut take = |label: Label<'_>, count| {
                if written.is_ok() {
                    batch.ids.push(label.to_string());
                    batch.counts.push(count);
                    if batch.ids.len() == ROWS_PER_BATCH {
                        written = batch.move_to(&mut table);
                    }
                }
            };
            feed(&mut take).map_err(io::Error::other)?;
            written?;
            batch.move_to(&mut table)?;
            table.finish().map(|found| notices = found)
        })?;
        Ok(notices)
    }
}
