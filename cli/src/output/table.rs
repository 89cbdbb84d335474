//! An algorithm's table, under the graph's own ids.

use std::io::{self, Write};

use serde_json::Value;
use warpblas::graph::{Row, Table};
use warpblas::io::Labels;

use super::ids::IdWriter;
use super::market::Adjacency;
use super::rows::{append_figure, write_rows};
use super::{Form, Output};
use crate::failure::{Failure, Result};
use crate::session::Session;
use crate::summary::json_of;

/// All rows of a table, or its highest.
pub struct Shown<'a> {
    table: &'a Table,
    labels: &'a Labels,
    top: Option<Vec<Row>>,
}

impl<'a> Shown<'a> {
    pub fn new(table: &'a Table, labels: &'a Labels) -> Self {
        Self { table, labels, top: None }
    }

    pub fn top(self, count: usize) -> Self {
        Self { top: Some(self.table.top(count)), ..self }
    }

    /// Writes the form that the name of `output` asks for, if there is an output. It is Matrix Market only
    /// where the rows are distinct edges, each with its lesser vertex first.
    pub fn save(&self, session: &Session, output: Option<Output>) -> Result<()> {
        let Some(market) = output.as_ref().filter(|output| output.form() == Form::Market) else {
            return session.write(output, |out, output| {
                let ids = IdWriter::new(output);
                self.write_with(out, &ids).map(|()| ids.warn(output))
            });
        };
        let ends = self.rows().flat_map(Row::vertices);
        let matrix = Adjacency::new(self.labels, ends).ok_or_else(|| {
            Failure::wrong_call(format!(
                "{}: Matrix Market holds only ids that are whole numbers from 1 to {}; name a .csv \
                 or .tsv file",
                market.path.display(),
                u32::MAX
            ))
        })?;
        let count = self.top.as_ref().map_or(self.table.len(), Vec::len);
        session.write(output, |out, _| matrix.write(out, self.table, count, self.rows()))
    }

    /// A JSON object for each row, with the headings as its keys, and the ids as strings.
    pub fn to_objects(&self) -> Value {
        let object = |row: Row| {
            let id = |vertex| self.labels.get(vertex).map(|label| label.to_string()).into();
            let cells = row.vertices().map(id).chain(self.table.figures(row).map(json_of));
            Value::Object(self.headings().map(str::to_owned).zip(cells).collect())
        };
        self.rows().map(object).collect()
    }

    pub fn to_text(&self) -> String {
        let mut text = Vec::new();
        self.write_with(&mut text, &IdWriter::plain()).expect("a vector takes any write");
        String::from_utf8_lossy(&text).into_owned()
    }

    fn headings(&self) -> impl Iterator<Item = &'static str> {
        let columns = self.table.columns().iter().map(|column| column.name);
        self.table.keys().iter().copied().chain(columns)
    }

    fn rows(&self) -> Box<dyn Iterator<Item = Row> + '_> {
        match &self.top {
            Some(rows) => Box::new(rows.iter().copied()),
            None => self.table.rows(),
        }
    }

    fn write_with(&self, out: &mut dyn Write, ids: &IdWriter) -> io::Result<()> {
        let separator = ids.separator;
        let headings: Vec<&str> = self.headings().collect();
        writeln!(out, "{}", headings.join(&char::from(separator).to_string()))?;
        write_rows(out, self.rows(), |&row, text| {
            let label = |vertex| self.labels.get(vertex).expect("every vertex has a label");
            for (column, vertex) in row.vertices().enumerate() {
                match column {
                    0 => ids.append_first(label(vertex), text),
                    _ => ids.append_next(label(vertex), text),
                }
            }
            self.table.figures(row).for_each(|figure| append_figure(figure, separator, text));
        })
    }
}
