//! Tells the formats of a graph apart by their content.

use super::choices::{Choices, WantedWeights};
use super::dimacs::Problem;
use super::edge_list::Dialect;
use super::fault::file_fault;
#[cfg(feature = "graphml")]
use super::graphml::Document;
use super::labels::Labels;
use super::market::{Header, has_banner};
#[cfg(feature = "parquet")]
use super::parquet::{EdgeTable, Table};
use super::report::{Report, WeightColumn};
use super::rows::{Edges, Rows, with_ids};
use super::text::Text;
use super::weights::ThirdField;
use crate::Result;

/// A file's format, with all that its head says about the rest.
pub(super) enum Format {
    Market {
        header: Header,
        bipartite: bool,
    },
    Dimacs(Problem),
    EdgeList(Box<Dialect>),
    #[cfg(feature = "graphml")]
    Graphml(Document),
    #[cfg(feature = "parquet")]
    Parquet(Box<EdgeTable>),
}

impl Format {
    /// Passes all that is above the first edge.
    pub(super) fn sniff(text: &mut Text<'_>, choices: &Choices) -> Result<(Self, Report)> {
        let mut report = Report::default();
        #[cfg(feature = "parquet")]
        if let Some(input) = text.take_table()? {
            let edges = EdgeTable::new(Table::open(input)?, choices, &mut report)?;
            return Ok((Self::Parquet(Box::new(edges)), report));
        }
        #[cfg(not(feature = "parquet"))]
        text.refuse_table()?;
        #[cfg(feature = "graphml")]
        if let Some(document) = Document::sniff(text, choices, &mut report)? {
            return Ok((Self::Graphml(document), report));
        }
        report.matrix_market = has_banner(text)?;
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
            Self::EdgeList(dialect) => {
                with_ids(dialect.is_bipartite(), |ids| dialect.read_rows(text, report, ids))?
            }
            #[cfg(feature = "graphml")]
            Self::Graphml(document) => {
                with_ids(false, |ids| document.read_rows(text, report, ids))?
            }
            #[cfg(feature = "parquet")]
            Self::Parquet(table) => {
                with_ids(table.is_bipartite(), |ids| table.read_rows(&text.progress, report, ids))?
            }
        };
        report.objections.add(std::mem::take(&mut rows.weights.objections), 0);
        if report.weights.is_some() && matches!(self, Self::Market { .. } | Self::Dimacs(_)) {
            report.weights = Some(WeightColumn::of_values(rows.weights.values.first().copied()));
        }
        Ok(rows)
    }

    /// Narrows the rows to part `part` of `parts`, unless they are lines, and says whether it did.
    #[cfg(any(feature = "mpi", test))]
    #[cfg_attr(not(any(feature = "graphml", feature = "parquet")), expect(unused_variables))]
    pub(super) fn keep_part(&mut self, part: usize, parts: usize) -> bool {
        match self {
            Self::Market { .. } | Self::Dimacs(_) | Self::EdgeList(_) => false,
            #[cfg(feature = "graphml")]
            Self::Graphml(document) => {
                document.own = [part, parts];
                true
            }
            #[cfg(feature = "parquet")]
            Self::Parquet(table) => {
                table.keep_part(part, parts);
                true
            }
        }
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
            #[cfg(feature = "graphml")]
            Self::Graphml(_) => Ok(()),
            #[cfg(feature = "parquet")]
            Self::Parquet(table) => table.check_totals(vertices, report),
        }
    }
}
