//! One share of a graph file, parsed alone, so that several processes can read the file together.
//!
//! Each sniffs the same head, then takes its part of what follows, cut at line ends. A
//! gzipped file has no such parts, so each unpacks it all and parses its share of the chunks.
//! Each decodes its own run of Parquet's rows, and parses all of GraphML to keep its share.

use std::ops::Range;
use std::path::Path;

use super::choices::IdKind;
use super::fault::{file_fault, in_file, shifted, system_fault};
use super::format::Format;
use super::graph_reader::GraphReader;
use super::ids::{Column, Interner, RawEdges};
use super::keys::Names;
use super::labels::Labels;
use super::number::whole;
use super::report::Report;
use super::rows::{Edges, Rows, numbered};
use super::ways::follow;
use super::weights::Weights;
use crate::cpu::{GRAIN, Threads, memory, parallel};
use crate::graph::EdgeList;
use crate::{Error, Result};

/// The rows of one share, with their ids as written.
pub(crate) struct Share {
    name: String,
    format: Format,
    ids: Option<IdKind>,
    rows: Rows<Edges>,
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
        let open = || -> Result<_> {
            let mut text = reader.text_of_file(path)?;
            let (format, head) = reader.start(&mut text)?;
            Ok((text, format, head))
        };
        // Only a message needs this count, so the other shares are not normally read at all.
        let count_lines_before = || -> Result<u64> {
            let (mut text, ..) = open()?;
            text.keep_parts(0..part, parts)?;
            let top = text.line;
            text.parse(|_, _| Ok(()), |(), _| Ok(()))?;
            Ok(text.line - top)
        };
        in_file(&name, || {
            let found = path.metadata().map_err(system_fault)?;
            if !found.is_file() && !found.is_dir() {
                return Err(file_fault("several processes cannot share a pipe; save it to a file"));
            }
            let (mut text, mut format, head) = open()?;
            let is_cut = !format.keep_part(part, parts) && !is_array(&format);
            if is_cut {
                text.keep_parts(part..part + 1, parts)?;
            }
            let skips_lines = is_cut && part > 0 && !text.is_stream();
            let lines_before = || if skips_lines { count_lines_before() } else { Ok(0) };
            let mut report = head.without_counts();
            let labels = match &format {
                Format::Market { header, bipartite } => Some(header.labels(*bipartite)?),
                _ => None,
            };
            let rows = match labels.filter(|_| is_array(&format) && part > 0) {
                Some(labels) => {
                    Ok(Rows::new(Edges::Declared(Vec::new(), labels), Weights::default()))
                }
                None => format.read_rows(&mut text, &reader.choices, &mut report),
            };
            let rows = match rows {
                Ok(rows) => rows,
                Err(error) => return Err(shifted(error, lines_before()?)),
            };
            if report.messages().next().is_some() {
                let shift = lines_before()?;
                report.messages().flat_map(|it| &mut it.line).for_each(|line| *line += shift);
            }
            if part == 0 {
                report.add(&head);
                report.warnings.extend(head.warnings);
            }
            let own = std::mem::replace(&mut report.objections, head.objections);
            report.objections.add(own, 0);
            report.finish(&name);
            Ok(Self { name: name.clone(), format, ids: reader.choices.ids, rows, report })
        })
    }

    /// The ids of each side, if the file declares its vertices. Otherwise there are none.
    pub(crate) fn declared_ids(&self) -> Vec<Range<u64>> {
        let Edges::Declared(_, labels) = &self.rows.edges else { return Vec::new() };
        let sides = [Some(&labels.first), labels.second.as_ref()];
        sides.into_iter().flatten().map(|ids| 1..ids.len() as u64 + 1).collect()
    }

    /// Whether any id is not a whole number: in each column if the graph is bipartite, and
    /// otherwise in the first place for both.
    pub(crate) fn has_names(&self) -> [bool; 2] {
        let Edges::Ids(raw) = &self.rows.edges else { return [false; 2] };
        let has_name =
            |ids: &Interner<Names>| Threads::current(|| ids.any(|id| whole(id).is_none()));
        [has_name(&raw.spellings), raw.second_spellings.as_ref().is_some_and(has_name)]
    }

    /// How the ids of each side compare, given whether any share [has names](Self::has_names) there.
    pub(crate) fn id_kinds(&self, has_names: [bool; 2]) -> [Option<IdKind>; 2] {
        match self.rows.edges {
            Edges::Declared(..) => [None; 2],
            Edges::Ids(_) => has_names.map(|any| any.then_some(IdKind::Text).or(self.ids)),
        }
    }

    /// As [`Self::id_kinds`], for merging the ids of several shares.
    #[cfg(feature = "mpi")]
    pub(crate) fn id_orders(&self, has_names: [bool; 2]) -> [super::IdOrder; 2] {
        self.id_kinds(has_names).map(|kind| super::IdOrder { kind, file: self.name.clone() })
    }

    /// Gives up the rows, numbered among the ids that they use. Whether `7` and `7.0` are one vertex
    /// depends on whether any share [has names](Self::has_names).
    pub(crate) fn take_edges(&mut self, has_names: [bool; 2]) -> Result<(EdgeList, Labels)> {
        let kinds = self.id_kinds(has_names);
        let raw = match std::mem::replace(&mut self.rows.edges, Edges::Ids(RawEdges::default())) {
            Edges::Declared(edges, labels) => RawEdges {
                second_spellings: labels.second.map(|_| Interner::default()),
                ..raw_positions(edges, 1)?
            },
            Edges::Ids(raw) => raw,
        };
        let (rows, labels) =
            in_file(&self.name, || numbered(raw, kinds, self.rows.listed_vertices))?;
        let Rows { ways, weights, .. } = &mut self.rows;
        Ok((follow(ways, rows, &mut weights.values, &mut self.report)?, labels))
    }

    /// Gives up the weights, once the edges have been taken.
    #[cfg(feature = "mpi")]
    pub(crate) fn take_weights(&mut self) -> Option<Vec<f64>> {
        self.report.weights.as_ref().map(|_| std::mem::take(&mut self.rows.weights.values))
    }

    /// What the weights show of the file's decimal mark.
    #[cfg(feature = "mpi")]
    pub(crate) fn decimal_marks(&self) -> [bool; 4] {
        self.rows.weights.marks.0.map(|line| line.is_some())
    }

    /// Fails if a weight could not be read, given the [`Self::decimal_marks`] of all shares.
    #[cfg(feature = "mpi")]
    pub(crate) fn check_readable(&self, decimal_marks: [bool; 4]) -> Result<()> {
        self.report.objections.check_readable()?;
        let marks = super::weights::Marks(decimal_marks.map(|is_seen| is_seen.then_some(0)));
        let mut objections = marks.objections(self.format.has_semicolons());
        // Only the share that has that line knows it.
        objections.iter_mut().for_each(|objection| objection.line = None);
        in_file(&self.name, || objections.check_readable())
    }

    /// Gives up the rows, if the file declares its vertices.
    #[cfg(feature = "mpi")]
    pub(crate) fn take_declared(&mut self) -> Result<Option<(EdgeList, Labels)>> {
        let Edges::Declared(edges, labels) = &mut self.rows.edges else { return Ok(None) };
        Ok(Some((super::rows::declared(std::mem::take(edges), labels)?, labels.clone())))
    }

    /// The checks that need the whole file, given a report with the `rows` of all shares.
    pub(crate) fn check_totals(&self, vertices: usize, total: &mut Report) -> Result<()> {
        in_file(&self.name, || self.format.check_totals(vertices, total))?;
        total.finish(&self.name);
        Ok(())
    }
}

impl Report {
    /// What a file's head says about how its rows are read, which holds for every share.
    fn without_counts(&self) -> Self {
        Self {
            matrix_market: self.matrix_market,
            ignored_columns: self.ignored_columns,
            ignored_weights: self.ignored_weights,
            directed: self.directed,
            weights: self.weights.clone(),
            id_columns: self.id_columns.clone(),
            ..Self::default()
        }
    }
}

/// An array's lines do not say their positions, so the first share has them all.
fn is_array(format: &Format) -> bool {
    matches!(format, Format::Market { header, .. } if header.array)
}

/// Edges numbered among the vertices that they use, whose ids are their positions plus `first`.
#[cfg(feature = "mpi")]
pub(crate) fn number_positions(positions: Vec<[u32; 2]>, first: u32) -> Result<(EdgeList, Labels)> {
    raw_positions(positions, first)?.number([None; 2])
}

fn raw_positions(positions: Vec<[u32; 2]>, first: u32) -> Result<RawEdges> {
    let column = |edges: &[[u32; 2]], end: usize| -> Result<_> {
        let mut ids = memory::with_capacity(edges.len())?;
        ids.extend(edges.iter().map(|edge| edge[end] + first));
        Ok(Column::Narrow(ids))
    };
    let chunks = parallel::map(positions.chunks(GRAIN), |it| Ok([column(it, 0)?, column(it, 1)?]));
    let chunks = chunks.into_iter().collect::<Result<_>>()?;
    Ok(RawEdges { chunks, ..RawEdges::default() })
}
