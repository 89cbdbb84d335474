//! Tells the formats of a graph apart by their content.

use super::choices::Choices;
use super::dimacs::Problem;
use super::edge_list::Dialect;
use super::fault::{fault, file_fault};
use super::ids::RawEdges;
use super::labels::Labels;
use super::market::{Header, has_banner};
use super::report::Report;
use super::text::Text;
use super::weight::Marks;
use crate::Result;
use crate::cpu::{GRAIN, parallel};
use crate::graph::EdgeList;

/// A file's format, with all that its head says about the rest.
pub(super) enum Format {
    Market { header: Header, bipartite: bool },
    Dimacs(Problem),
    EdgeList(Dialect),
}

/// A file's edges, in its own order.
pub(super) enum Edges {
    /// Among vertices that the file declares: each end counts from 0 on its own side.
    Declared(Vec<[u32; 2]>, Labels),
    Ids(RawEdges),
}

/// [`Edges::Declared`], with the second side's vertices after the first's.
pub(super) fn declared(mut edges: Vec<[u32; 2]>, labels: &Labels) -> Result<EdgeList> {
    if let Some(first) = labels.second_side() {
        parallel::map(edges.chunks_mut(GRAIN), |edges| {
            edges.iter_mut().for_each(|[_, column]| *column += first as u32)
        });
    }
    EdgeList::new(labels.vertices(), edges)
}

impl Format {
    /// Passes all that is above the first edge.
    pub(super) fn sniff(text: &mut Text<'_>, choices: &Choices) -> Result<(Self, Report)> {
        let mut report = Report { matrix_market: has_banner(text)?, ..Report::default() };
        let format = if report.matrix_market {
            if choices.columns.is_some() {
                report.warn(None, "--columns is ignored, as this is Matrix Market");
            }
            let mut header = Header::read(text, &mut report)?;
            (header.is_graph, report.ignored_weights) = (true, header.has_values());
            if choices.weights.is_some() && !header.has_values() {
                return Err(file_fault("--weights needs values, and this matrix is a pattern"));
            }
            Self::Market { header, bipartite: choices.bipartite }
        } else if choices.columns.is_none()
            && let Some(problem) = Problem::sniff(text, &mut report)?
        {
            if choices.bipartite {
                return Err(file_fault(
                    "--bipartite does not apply to DIMACS, which numbers all vertices together",
                ));
            }
            Self::Dimacs(problem)
        } else {
            Self::EdgeList(Dialect::sniff(text, choices, &mut report)?)
        };
        if let Some(name) = &choices.weights {
            if !matches!(format, Self::EdgeList(_)) && !["value", "3"].contains(&name.as_str()) {
                return Err(file_fault(
                    "this format has no named columns; `--weights value` takes its values",
                ));
            }
            report.ignored_weights = false;
        }
        Ok((format, report))
    }

    /// The edges that are left in `text`, and a weight for each if `choices` asks for them.
    pub(super) fn read_edges(
        &self,
        text: &mut Text<'_>,
        choices: &Choices,
        report: &mut Report,
    ) -> Result<(Edges, Vec<f64>)> {
        Ok(match self {
            Self::Market { header, bipartite } => {
                let (labels, (edges, weights)) =
                    (header.labels(*bipartite)?, header.read_edges(text, choices, report)?);
                (Edges::Declared(edges, labels), weights)
            }
            Self::Dimacs(problem) => {
                let weighed = |line, ends, last: Option<&str>| {
                    Marks::default()
                        .parse(last, line)
                        .map(|it| (ends, it))
                        .map_err(|why| fault(line, why))
                };
                let (edges, weights) = match choices.weights {
                    Some(_) => problem.read_edges(text, report, weighed)?.into_iter().unzip(),
                    None => (problem.read_edges(text, report, |_, ends, _| Ok(ends))?, Vec::new()),
                };
                (Edges::Declared(edges, Labels::starting_at(1, problem.vertices)), weights)
            }
            Self::EdgeList(dialect) => {
                dialect.read_ids(text, report).map(|(ids, weights)| (Edges::Ids(ids), weights))?
            }
        })
    }

    /// The checks that need the counts of the whole file.
    pub(super) fn check_totals(&self, vertices: usize, report: &mut Report) -> Result<()> {
        match self {
            Self::Market { header, .. } => header.check_count(report.rows),
            Self::Dimacs(problem) => problem.check_count(report.rows, report),
            Self::EdgeList(dialect) => dialect.check_totals(vertices, report),
        }
    }
}
