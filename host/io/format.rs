//! Tells the formats of a graph apart by their content.

use super::choices::Choices;
use super::dimacs::Problem;
use super::edge_list::Dialect;
use super::fault::file_fault;
use super::ids::RawEdges;
use super::labels::Labels;
use super::market::{Header, has_banner};
use super::report::Report;
use super::text::Text;
use crate::Result;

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

impl Format {
    /// Passes all that is above the first edge.
    pub(super) fn sniff(text: &mut Text<'_>, choices: &Choices) -> Result<(Self, Report)> {
        let mut report = Report { matrix_market: has_banner(text)?, ..Report::default() };
        let format = if report.matrix_market {
            if choices.columns.is_some() {
                report.warn(None, "--columns is ignored, as this is Matrix Market");
            }
            Self::Market { header: Header::read(text, &mut report)?, bipartite: choices.bipartite }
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
        Ok((format, report))
    }

    /// The edges that are left in `text`.
    pub(super) fn read_edges(&self, text: &mut Text<'_>, report: &mut Report) -> Result<Edges> {
        Ok(match self {
            Self::Market { header, bipartite } => {
                let labels = header.labels(*bipartite)?;
                Edges::Declared(header.read_positions(text, report)?.positions, labels)
            }
            Self::Dimacs(problem) => {
                let edges = problem.read_edges(text, report, |_, ends| Ok(ends))?;
                Edges::Declared(edges, Labels::starting_at(1, problem.vertices))
            }
            Self::EdgeList(dialect) => Edges::Ids(dialect.read_ids(text, report)?),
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
