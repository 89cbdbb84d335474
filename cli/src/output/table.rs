//! Tables with a row for each vertex or edge.

use std::io::{self, Write};

use serde_json::Value;
use warpblas::graph::top_by;
use warpblas::io::Labels;

use super::ids::IdWriter;
use super::market::Adjacency;
use super::rows::{Cell, write_rows};
use super::{Form, Output};

/// Rows of `N` vertices and a value, under a header.
#[derive(Clone)]
pub struct Table<'a, Rows> {
    header: Vec<&'a str>,
    labels: &'a Labels,
    rows: Rows,
    /// Whether the rows are distinct edges, each with its lesser vertex first.
    is_graph: bool,
}

pub fn of_vertices<'a, T: Cell>(
    measures: &[&'a str],
    labels: &'a Labels,
    rows: impl Iterator<Item = (usize, T)>,
) -> Table<'a, impl Iterator<Item = ([usize; 1], T)>> {
    let rows = rows.map(|(vertex, value)| ([vertex], value));
    Table { header: [&["vertex"], measures].concat(), labels, rows, is_graph: false }
}

pub fn of_edges<'a, T: Cell>(
    measures: &[&'a str],
    labels: &'a Labels,
    rows: impl Iterator<Item = (usize, usize, T)>,
) -> Table<'a, impl Iterator<Item = ([usize; 2], T)>> {
    let rows = rows.map(|(source, target, value)| ([source, target], value));
    let header = [&["source", "target"], measures].concat();
    Table { header, labels, rows, is_graph: true }
}

impl<'a, const N: usize, T: Cell, Rows: Iterator<Item = ([usize; N], T)>> Table<'a, Rows> {
    /// Says whether the rows are pairs that the user listed, which may repeat and so are no graph.
    pub fn of_listed_pairs(self, listed: bool) -> Self {
        Self { is_graph: !listed, ..self }
    }

    /// Writes the form that the name of `output` asks for, or else warns.
    pub fn write(self, out: &mut dyn Write, output: &Output) -> io::Result<()> {
        let Self { header, labels, rows, is_graph } = self;
        let ids = IdWriter::new(output);
        if is_graph && output.form() == Form::Market {
            // The size line comes first, and needs all the rows.
            let mut edges = Vec::new();
            for edge in rows {
                edges.try_reserve(1)?;
                edges.push(edge);
            }
            if let Some(matrix) = Adjacency::new(labels, edges.iter().flat_map(|edge| edge.0)) {
                return matrix.write(out, &edges);
            }
            Table { header, labels, rows: edges.into_iter(), is_graph }.write_with(out, &ids)?;
        } else {
            Self { header, labels, rows, is_graph }.write_with(out, &ids)?;
        }
        ids.warn(output);
        Ok(())
    }

    /// The highest rows, best first, and in their order in a tie.
    pub fn top(self, count: usize) -> Table<'a, std::vec::IntoIter<([usize; N], T)>> {
        let Self { header, labels, rows, is_graph } = self;
        Table {
            header,
            labels,
            rows: top_by(rows, count, |row| row.1.merit()).into_iter(),
            is_graph,
        }
    }

    /// A JSON object for each row, with the header's names as its keys, and the ids as strings.
    pub fn into_objects(self) -> impl Iterator<Item = Value> {
        self.rows.map(move |(vertices, cell)| {
            let ids = vertices
                .map(|vertex| self.labels.get(vertex).map(|label| label.to_string()).into());
            let names = self.header.iter().map(|&name| name.to_owned());
            Value::Object(names.zip(ids.into_iter().chain(cell.values())).collect())
        })
    }

    pub fn into_text(self) -> String {
        let mut text = Vec::new();
        self.write_with(&mut text, &IdWriter::plain()).expect("a vector takes any write");
        String::from_utf8_lossy(&text).into_owned()
    }

    fn write_with(self, out: &mut dyn Write, ids: &IdWriter) -> io::Result<()> {
        let (labels, separator) = (self.labels, ids.separator);
        writeln!(out, "{}", self.header.join(&char::from(separator).to_string()))?;
        write_rows(out, self.rows, |(vertices, value), text| {
            for (column, &vertex) in vertices.iter().enumerate() {
                text.extend((column > 0).then_some(separator));
                ids.append(
                    labels.get(vertex).expect("every vertex has a label"),
                    column == 0,
                    text,
                );
            }
            value.append(separator, text);
        })
    }
}
