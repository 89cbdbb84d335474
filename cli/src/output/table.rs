//! Tables with a row for each vertex or edge.

use std::io::{self, Write};

use serde_json::Value;
use warpblas::graph::top_by;
use warpblas::io::Labels;

use super::ids::IdWriter;
use super::market::Adjacency;
use super::rows::{Cell, write_rows};
use super::{Form, Output};
use crate::failure::{Failure, Result};
use crate::session::Session;

/// Rows of `N` vertices and a value, under a header.
#[derive(Clone)]
pub struct Table<'a, Rows> {
    header: Vec<&'a str>,
    labels: &'a Labels,
    rows: Rows,
}

pub fn of_vertices<'a, T: Cell>(
    measures: &[&'a str],
    labels: &'a Labels,
    rows: impl Iterator<Item = (usize, T)>,
) -> Table<'a, impl Iterator<Item = ([usize; 1], T)>> {
    let rows = rows.map(|(vertex, value)| ([vertex], value));
    Table { header: [&["vertex"], measures].concat(), labels, rows }
}

pub fn of_edges<'a, T: Cell>(
    measures: &[&'a str],
    labels: &'a Labels,
    rows: impl Iterator<Item = (usize, usize, T)>,
) -> Table<'a, impl Iterator<Item = ([usize; 2], T)>> {
    let rows = rows.map(|(source, target, value)| ([source, target], value));
    let header = [&["source", "target"], measures].concat();
    Table { header, labels, rows }
}

impl<'a, const N: usize, T: Cell, Rows: Iterator<Item = ([usize; N], T)>> Table<'a, Rows> {
    /// Writes the form that the name of `output` asks for, if there is an output. It is Matrix Market only
    /// where the rows are distinct edges, each with its lesser vertex first.
    pub fn save(self, session: &Session, output: Option<Output>) -> Result<()> {
        let Some(market) = output.as_ref().filter(|output| output.form() == Form::Market) else {
            return session.write(output, |out, output| {
                let ids = IdWriter::new(output);
                self.write_with(out, &ids).map(|()| ids.warn(output))
            });
        };
        // The size line comes first, and needs all the rows.
        let mut edges = Vec::new();
        for edge in self.rows {
            let no_room = |_| Failure::Run("host memory cannot hold the edges to write".to_owned());
            edges.try_reserve(1).map_err(no_room)?;
            edges.push(edge);
        }
        let ends = edges.iter().flat_map(|edge| edge.0);
        let matrix = Adjacency::new(self.labels, ends).ok_or_else(|| {
            Failure::wrong_call(format!(
                "{}: Matrix Market holds only ids that are whole numbers from 1 to {}; name a .csv \
                 or .tsv file",
                market.path.display(),
                u32::MAX
            ))
        })?;
        session.write(output, |out, _| matrix.write(out, &edges))
    }

    /// The highest rows, best first, and in their order in a tie.
    pub fn top(self, count: usize) -> Table<'a, std::vec::IntoIter<([usize; N], T)>> {
        let Self { header, labels, rows } = self;
        Table { header, labels, rows: top_by(rows, count, |row| row.1.merit()).into_iter() }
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
        let labels = self.labels;
        let separator = ids.separator;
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
