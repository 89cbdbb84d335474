//! Tells the formats of a graph apart by their content.

use super::choices::{Choices, WantedWeights};
use super::dimacs::Problem;
use super::edge_list::Dialect;
use super::fault::file_fault;
use super::labels::Labels;
use super::market::{Header, has_banner};
use super::report::{Report, WeightColumn};
use super::rows::{Edges, Rows};
use super::text::Text;
use super::weights::ThirdField;
use crate::Result;

/// A file's format, with all that its head says about the rest.
pub(super) enum Format {
    Market { header: Header, bipartite: bool },
    Dimacs(Problem),
    EdgeList(Box<Dialect>),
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
            header.is_graph = true;
            header.declared(choices.bipartite).settle(choices, &mut report)?;
            Self::Market { header, bipartite: choices.bipartite }
        } else if choices.columns.is_none()
            && let Some(problem) = Problem::sniff(text, &mut report)?
        {
            if choices.bipartite {
                return Err(file_fault(
                    "--bipartite does not apply to DIMACS, which numbers all vertices together",
                ));
            }
            problem.declared.settle(choices, &mut report)?;
            Self::Dimacs(problem)
        } else {
            Self::EdgeList(Box::new(Dialect::sniff(text, choices, &mut report)?))
        };
        Ok((format, report))
    }

    /// The rows that are left in `text`, read as `report` says. It gets the faults of their weights.
    pub(super) fn read_rows(
        &self,
        text: &mut Text<'_>,
        choices: &Choices,
        report: &mut Report,
    ) -> Result<Rows<Edges>> {
        let third = if report.weights.is_some() {
            ThirdField::Weight
        } else if choices.weights == WantedWeights::Declared {
            ThirdField::Undeclared
        } else {
            ThirdField::Ignored
        };
        let mut rows = match self {
            Self::Market { header, bipartite } => {
                let labels = header.labels(*bipartite)?;
                let (edges, weights) = header.read_edges(text, third, report)?;
                Rows::new(Edges::Declared(edges, labels), weights)
            }
            Self::Dimacs(problem) => {
                let labels = Labels::starting_at(1, problem.vertices);
                let (edges, weights) =
                    problem.read_edges(text, third, report, |_, ends| Ok(ends))?;
                Rows::new(Edges::Declared(edges, labels), weights)
            }
            Self::EdgeList(dialect) => dialect.read_ids(text, report)?,
        };
        report.objections.add(std::mem::take(&mut rows.weights.objections), 0);
        if report.weights.is_some() && !matches!(self, Self::EdgeList(_)) {
            report.weights = Some(WeightColumn::of_values(rows.weights.values.first().copied()));
        }
        Ok(rows)
    }

    pub(super) fn has_semicolons(&self) -> bool {
        matches!(self, Self::EdgeList(dialect) if dialect.has_semicolons())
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
