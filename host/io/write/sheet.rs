//! Typed columns, whatever they come from and whatever format they go to.

use std::io::{self, Write};

use super::cells::{Attribute, Cell, Kind};
use super::ids::VertexIds;
use super::lines::Lines;
use crate::Error;
use crate::cpu::{interrupt, memory};
use crate::graph::Row;

pub(super) const VERTEX: &[&str] = &["vertex"];
pub(super) const ENDS: &[&str] = &["source", "target"];

/// The rows of a sheet, in order.
pub(super) type Rows<'a> = Box<dyn Iterator<Item = Row> + 'a>;

/// A column that is no id.
pub(super) struct Field<'a> {
    pub(super) name: &'a str,
    pub(super) kind: Kind,
    pub(super) cell: Box<dyn Fn(Row) -> Cell<'a> + Sync + 'a>,
}

impl<'a> Field<'a> {
    pub(super) fn new(
        name: &'a str,
        kind: Kind,
        cell: impl Fn(Row) -> Cell<'a> + Sync + 'a,
    ) -> Self {
        Self { name, kind, cell: Box::new(cell) }
    }
}

impl<'a> From<Attribute<'a>> for Field<'a> {
    fn from(attribute: Attribute<'a>) -> Self {
        Self::new(attribute.name, attribute.values.kind(), move |row| attribute.cell(row.at))
    }
}

/// The ids of a row's one or two vertices, and then the fields.
pub(super) struct Sheet<'a> {
    /// The headings of the ids.
    pub(super) keys: &'static [&'static str],
    pub(super) ids: VertexIds<'a>,
    pub(super) fields: Vec<Field<'a>>,
}

impl<'a> Sheet<'a> {
    pub(super) fn width(&self) -> usize {
        self.keys.len() + self.fields.len()
    }

    pub(super) fn headings(&self) -> impl Iterator<Item = &'a str> {
        self.keys.iter().copied().chain(self.fields.iter().map(|field| field.name))
    }

    #[inline]
    pub(super) fn cell(&self, row: Row, column: usize) -> Cell<'a> {
        match column.checked_sub(self.keys.len()) {
            Some(field) => (self.fields[field].cell)(row),
            None => self.ids.cell(row.ends()[column] as usize),
        }
    }

    /// Hands on the rows, `size` at a time.
    pub(super) fn in_blocks(
        &self,
        mut rows: Rows<'_>,
        size: usize,
        mut take: impl FnMut(&[Row]) -> io::Result<()>,
    ) -> io::Result<()> {
        let vertices = self.ids.len();
        let mut block = memory::with_capacity(size.min(rows.size_hint().1.unwrap_or(size)))
            .map_err(io::Error::other)?;
        loop {
            interrupt::check().map_err(io::Error::other)?;
            block.clear();
            block.extend(rows.by_ref().take(size));
            if block.is_empty() {
                return Ok(());
            }
            if block.iter().flat_map(|row| row.ends()).any(|vertex| vertex as usize >= vertices) {
                let reason = format!("the table has a vertex beyond the {vertices} that have ids");
                return Err(io::Error::other(Error::invalid(reason)));
            }
            take(&block)?;
        }
    }

    /// Writes a line for each row, which `append` gives without its end.
    pub(super) fn write_lines(
        &self,
        out: &mut dyn Write,
        rows: Rows<'_>,
        append: impl Fn(Row, &mut Vec<u8>) + Sync,
    ) -> io::Result<()> {
        let mut lines = Lines::new();
        self.in_blocks(rows, lines.block(), |block| {
            lines.write(out, block.len(), &|range, text| {
                for &row in &block[range] {
                    append(row, text);
                    text.push(b'\n');
                }
            })
        })
    }
}
