//! One share of a graph file, parsed alone, so that several processes can read the file together.
//!
//! Each sniffs the same head, then takes its part of what follows, cut at line ends. A
//! gzipped file has no such parts, so each unpacks it all and parses its share of the chunks.

use std::ops::Range;
use std::path::Path;

use super::fault::{file_fault, in_file, shifted, system_fault};
use super::format::{Edges, Format};
use super::graph_reader::GraphReader;
use super::ids::{Column, Interner, RawEdges};
use super::keys::Names;
use super::labels::Labels;
use super::number::whole;
use super::report::Report;
use super::text::Text;
use crate::cpu::{GRAIN, Threads, memory, parallel};
use crate::graph::EdgeList;
use crate::{Error, Result};

/// The rows of one share, with their ids as written.
pub(crate) struct Share {
    name: String,
    format: Format,
    edges: Edges,
    /// One for each edge, if the reader asks for them.
    #[cfg_attr(not(feature = "mpi"), allow(unused, reason = "only a cluster takes them"))]
    pub(crate) weights: Option<Vec<f64>>,
    /// The counts of all shares add up to the file's, but for `loops`, which needs the numbering.
    pub(crate) report: Report,
}

impl Share {
    /// Reads part `part` of `parts` of a file.
    pub(crate) fn read(
        reader: &GraphReader,
        path: &Path,
        part: usize,
        parts: usize,
    ) -> Result<Self> {
        if part >= parts {
            return Err(Error::invalid(format!("there is no share {part} among {parts}")));
        }
        let name = path.display().to_string();
        let open = |range| -> Result<_> {
            let mut text = Text::open(path)?;
            let (format, head) = reader.start(&mut text)?;
            text.keep_parts(range, parts)?;
            Ok((text, format, head))
        };
        // Only a message needs this count, so the other shares are not normally read at all.
        let lines_before = || -> Result<u64> {
            let (mut text, ..) = open(0..part)?;
            if text.is_stream() {
                return Ok(0);
            }
            let top = text.line;
            text.parse(|_, _| Ok(()), |(), _| Ok(()))?;
            Ok(text.line - top)
        };
        in_file(&name, || {
            let found = path.metadata().map_err(system_fault)?;
            if !found.is_file() && !found.is_dir() {
                return Err(file_fault("several processes cannot share a pipe; save it to a file"));
            }
            let (mut text, format, head) = open(part..part + 1)?;
            let mut report = Report {
                matrix_market: head.matrix_market,
                ignored_columns: head.ignored_columns,
                ignored_weights: head.ignored_weights,
                id_columns: head.id_columns.clone(),
                ..Report::default()
            };
            if matches!(&format, Format::Market { header, .. } if header.array) {
                return Err(file_fault("a Matrix Market array cannot be read in shares"));
            } else if let Format::Market { header, bipartite } = &format {
                header.labels(*bipartite)?;
            }
            let (edges, weights) = match format.read_edges(&mut text, &reader.choices, &mut report)
            {
                Ok(edges) => edges,
                Err(error) => return Err(shifted(error, lines_before()?)),
            };
            if !report.warnings.is_empty() {
                let shift = lines_before()?;
                report
                    .warnings
                    .iter_mut()
                    .flat_map(|warning| &mut warning.line)
                    .for_each(|line| *line += shift);
            }
            if part == 0 {
                report.add(&head);
                report.warnings.extend(head.warnings);
            }
            report.finish(&name);
            Ok(Self {
                name: name.clone(),
                format,
                edges,
                weights: reader.choices.weights.as_ref().map(|_| weights),
                report,
            })
        })
    }

    /// The ids of each side, if the file declares its vertices. Otherwise there are none.
    pub(crate) fn declared_ids(&self) -> Vec<Range<u64>> {
        let Edges::Declared(_, labels) = &self.edges else { return Vec::new() };
        let sides = [Some(&labels.first), labels.second.as_ref()];
        sides.into_iter().flatten().map(|ids| 1..ids.len() as u64 + 1).collect()
    }

    /// Whether any id is not a whole number: in each column if the graph is bipartite, and
    /// otherwise in the first place for both.
    pub(crate) fn has_names(&self) -> [bool; 2] {
        let Edges::Ids(raw) = &self.edges else { return [false; 2] };
        let has_name =
            |ids: &Interner<Names>| Threads::current(|| ids.any(|id| whole(id).is_none()));
        [has_name(&raw.spellings), raw.second_spellings.as_ref().is_some_and(has_name)]
    }

    /// Gives up the rows, numbered among the ids that they use. Whether `7` and `007` are one vertex
    /// depends on all shares, so `as_text` is whether any of them [has names](Self::has_names).
    pub(crate) fn take_edges(&mut self, as_text: [bool; 2]) -> Result<(EdgeList, Labels)> {
        match std::mem::replace(&mut self.edges, Edges::Ids(RawEdges::default())) {
            Edges::Declared(edges, labels) => {
                raw_positions(edges, 1, labels.second.is_some())?.number()
            }
            Edges::Ids(raw) => raw.number_as(as_text),
        }
    }

    /// Gives up the rows, if the file declares its vertices.
    #[cfg(feature = "mpi")]
    pub(crate) fn take_declared(&mut self) -> Result<Option<(EdgeList, Labels)>> {
        let Edges::Declared(edges, labels) = &mut self.edges else { return Ok(None) };
        Ok(Some((super::format::declared(std::mem::take(edges), labels)?, labels.clone())))
    }

    /// The checks that need the whole file, given a report with the `rows` of all shares.
    pub(crate) fn check_totals(&self, vertices: usize, total: &mut Report) -> Result<()> {
        in_file(&self.name, || self.format.check_totals(vertices, total))?;
        total.finish(&self.name);
        Ok(())
    }
}

/// Edges numbered among the vertices that they use, whose ids are their positions plus `first`.
#[cfg(feature = "mpi")]
pub(crate) fn number_positions(positions: Vec<[u32; 2]>, first: u32) -> Result<(EdgeList, Labels)> {
    raw_positions(positions, first, false)?.number()
}

fn raw_positions(positions: Vec<[u32; 2]>, first: u32, bipartite: bool) -> Result<RawEdges> {
    let column = |edges: &[[u32; 2]], end: usize| -> Result<_> {
        let mut ids = memory::with_capacity(edges.len())?;
        ids.extend(edges.iter().map(|edge| edge[end] + first));
        Ok(Column::Narrow(ids))
    };
    let chunks = parallel::map(positions.chunks(GRAIN), |it| Ok([column(it, 0)?, column(it, 1)?]));
    let chunks = chunks.into_iter().collect::<Result<_>>()?;
    let second_spellings = bipartite.then(Interner::default);
    Ok(RawEdges { chunks, spellings: Interner::default(), second_spellings })
}
