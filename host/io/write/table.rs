//! An algorithm's table, under the graph's own ids.

use std::fmt;

use super::cells::{Cell, Kind};
use super::delimited::Delimited;
use super::file::OutputFile;
use super::format::{Content, OutputFormat};
use super::graph::LabelledGraph;
use super::market::Adjacency;
use super::notice::Notice;
use super::sheet::{Field, Sheet};
use crate::Result;
use crate::graph::{Column, Direction, Row, Table, Values};
use crate::io::Labels;

/// The rows of a [`Table`], with the ids of their vertices. It displays as text with tabs.
/// [`OutputFile`] has an example.
#[derive(Clone, Debug)]
pub struct LabelledTable<'a> {
    table: &'a Table,
    labels: &'a Labels,
    top: Option<Vec<Row>>,
    graph: Option<&'a LabelledGraph<'a>>,
}

impl<'a> LabelledTable<'a> {
    /// All rows.
    pub fn new(table: &'a Table, labels: &'a Labels) -> Self {
        Self { table, labels, top: None, graph: None }
    }

    /// Only the [highest](Table::top) rows, the best first.
    #[must_use]
    pub fn top(self, count: usize) -> Self {
        Self { top: Some(self.table.top(count)), ..self }
    }

    /// Names the graph that the table is about, which GraphML needs.
    #[must_use]
    pub fn within(self, graph: &'a LabelledGraph<'a>) -> Self {
        Self { graph: Some(graph), ..self }
    }

    /// The rows that are written, in order.
    pub fn rows(&self) -> Box<dyn Iterator<Item = Row> + '_> {
        match &self.top {
            Some(rows) => Box::new(rows.iter().copied()),
            None => self.table.rows(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.top.as_ref().map_or(self.table.len(), Vec::len)
    }

    pub(super) fn is_of_vertices(&self) -> bool {
        self.table.keys().len() == 1
    }

    pub(super) fn sheet(&self) -> Sheet<'a> {
        let field = |column: &'a Column| {
            let kind = match column.values {
                Values::Counts(_) => Kind::Integer,
                Values::Reals(_) => Kind::Real,
            };
            Field::new(column.name, kind, |row| {
                column.get(row.at).map_or(Cell::Missing, Cell::from)
            })
        };
        let fields = self.table.columns().iter().map(field).collect();
        Sheet { keys: self.table.keys(), ids: self.labels.into(), fields }
    }
}

impl fmt::Display for LabelledTable<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sheet = self.sheet();
        let tabs = Delimited::with_tabs();
        let mut text = Vec::new();
        let header = tabs.write_header(&mut text, &sheet);
        match header.and_then(|()| tabs.write_rows(&mut text, &sheet, self.rows())) {
            Ok(()) => formatter.write_str(&String::from_utf8_lossy(&text)),
            Err(cause) => write!(formatter, "{cause}"),
        }
    }
}

impl OutputFile {
    /// Writes a table, with a header.
    ///
    /// Parquet's ids are integers if all are spelled as such, and otherwise text. Matrix Market takes only
    /// rows that were announced as [`Content::Edges`], and the first column as their values.
    ///
    /// GraphML gets [the table's graph](LabelledTable::within), with the columns as attributes of the vertices
    /// or edges that have a row. If the rows are edges and there is no column, it gets only those edges
    /// and their ends. A spanning forest is written as a graph of its own, on all the vertices.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) if the format cannot hold the table or one of its ids, and
    /// [`Error::Io`](crate::Error::Io) if the file cannot be written.
    pub fn write_table(&self, table: &LabelledTable) -> Result<Vec<Notice>> {
        self.check(match self.content {
            _ if table.is_of_vertices() => Content::Vertices,
            Content::Edges => Content::Edges,
            _ => Content::Pairs,
        })?;
        match self.format() {
            OutputFormat::Market => self.write_adjacency(table)?,
            #[cfg(feature = "graphml")]
            OutputFormat::GraphMl if table.table.is_weighted_graph() => {
                self.write_rows_as_graph(table)?
            }
            #[cfg(feature = "graphml")]
            OutputFormat::GraphMl => {
                let advice = "GraphML holds a table only with its graph; call `within`";
                let graph = table.graph.ok_or_else(|| self.refusal(advice))?;
                self.write_graphml(graph, Some(table))?;
            }
            _ => return self.write_sheet(&table.sheet(), table.rows(), &[]),
        }
        Ok(Vec::new())
    }

    #[cfg(feature = "graphml")]
    fn write_rows_as_graph(&self, table: &LabelledTable) -> Result<()> {
        use crate::cpu::memory;
        use crate::graph::{EdgeList, Figure};

        let mut ends = memory::with_capacity(table.len())?;
        let mut weights = memory::with_capacity(table.len())?;
        for row in table.rows() {
            ends.push(row.ends());
            weights.extend(table.table.figures(row).map(Figure::to_f64));
        }
        let edges = EdgeList::new(table.labels.vertices(), ends)?;
        let graph = LabelledGraph::new(&edges, Direction::Undirected, table.labels);
        self.write_graphml(&graph.weights(&weights), None)
    }

    fn write_adjacency(&self, table: &LabelledTable) -> Result<()> {
        let sheet = table.sheet();
        let ends = table.rows().flat_map(Row::vertices);
        let matrix = Adjacency::new(self, sheet.ids, Direction::Undirected, ends)?;

        self.write_with(|out| matrix.write(out, &sheet, table.len(), table.rows()))
    }
}
