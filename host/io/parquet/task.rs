//! One thread's rows of a table, turned into edges.

use std::ops::Range;

use super::cells::{Cells, Spelled};
use super::decoder::{BATCH_ROWS, Decoder};
use crate::Result;
use crate::cpu::{memory, parallel};
use crate::io::edge_list::{Dialect, RowDoubts};
use crate::io::fault::fault;
use crate::io::id_text::{check_characters, id_of};
use crate::io::ids::EdgeCollector;
use crate::io::keys::Keys;
use crate::io::labels::Id;
use crate::io::rows::{Collect, Rows};
use crate::io::text::trim;
use crate::io::weights::Weights;

pub(super) struct Task<'a> {
    pub(super) dialect: &'a Dialect,
    /// As a message names them.
    pub(super) id_columns: [String; 2],
    pub(super) ids: [Decoder<'a>; 2],
    pub(super) weights: Option<Decoder<'a>>,
    pub(super) ways: Option<Decoder<'a>>,
    /// Of the table.
    pub(super) rows: Range<usize>,
}

/// Its lines are rows of the table, from 1.
pub(super) struct Decoded<C> {
    pub(super) rows: Rows<Vec<C>>,
    pub(super) doubts: RowDoubts,
}

impl Task<'_> {
    pub(super) fn run<C: Collect>(mut self, collect: &C) -> Result<Decoded<C::Chunk>> {
        let mut rows = Rows::new(Vec::new(), Weights::default());
        let mut doubts = RowDoubts::default();
        for batch in parallel::cut(self.rows.clone(), BATCH_ROWS) {
            let first_line = batch.start as u64 + 1;
            let mut edges = match [self.ids[0].take(batch.len())?, self.ids[1].take(batch.len())?] {
                [Cells::Whole(sources), Cells::Whole(targets)] => {
                    collect.open_with(first_line, [sources, targets])?
                }
                [sources, targets] => {
                    let mut edges = collect.open(batch.len())?;
                    let ids = [sources.spelled()?, targets.spelled()?];
                    self.push_spelled(&ids, first_line, &mut edges, &mut doubts)?;
                    edges
                }
            };
            collect.close(&mut edges)?;
            rows.edges.push(edges);

            if let Some(weights) = &mut self.weights {
                rows.weights.append(weights.take(batch.len())?.weights()?, batch.start as u64)?;
            }
            if let Some(ways) = &mut self.ways {
                memory::reserve(&mut rows.ways, batch.len())?;
                for (line, word) in (first_line..).zip(ways.take(batch.len())?.spelled()?.iter()) {
                    rows.ways.extend(self.dialect.way(trim(word)).map_err(|why| fault(line, why))?);
                }
            }
        }
        Ok(Decoded { rows, doubts })
    }

    fn push_spelled(
        &self,
        ids: &[Spelled; 2],
        first_line: u64,
        edges: &mut impl EdgeCollector,
        doubts: &mut RowDoubts,
    ) -> Result<()> {
        for (line, at) in (first_line..).zip(0..ids[0].texts.count()) {
            let mut id = |end: usize| {
                let id = self.id(&ids[end], end, at).map_err(|why| fault(line, why));
                if let Ok(Id::Text(text)) = id {
                    doubts.inspect(line, end, text);
                }
                id
            };
            edges.push(line, [id(0)?, id(1)?])?;
        }
        Ok(())
    }

    /// The id in place `at` of a batch, at end 0 or 1 of its edge.
    fn id<'c>(&self, cells: &'c Spelled, end: usize, at: usize) -> Result<Id<'c>, String> {
        let column = &self.id_columns[end];
        match (cells.flaw, cells.texts.key(at)) {
            (Some((flawed, flaw)), _) if flawed == at => {
                Err(format!("the id in {column} {}", flaw.describe()))
            }
            (_, text) if trim(text).is_empty() => Err(format!("the id in {column} is empty")),
            (_, text) => check_characters(text).and_then(|()| id_of(text, self.dialect.id_kind())),
        }
    }
}
