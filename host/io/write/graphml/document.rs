//! The XML of a GraphML file, with a line for each key, node and edge.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesStart, BytesText, Event};

use crate::graph::{Direction, Row};
use crate::io::write::cells::{Cell, Kind};
use crate::io::write::sheet::{Rows, Sheet};

const NAMESPACE: &str = "http://graphml.graphdrawing.org/xmlns";

pub(super) struct Document<'a> {
    pub(super) direction: Direction,
    pub(super) nodes: Sheet<'a>,
    pub(super) edges: Sheet<'a>,
    /// If it is set, each node's id starts with its side: `0:` or `1:`.
    pub(super) second_side: Option<usize>,
}

/// The nodes, or the edges.
struct Elements<'s, 'a> {
    name: &'static str,
    /// The XML attributes that name its vertices.
    ends: &'static [&'static str],
    sheet: &'s Sheet<'a>,
    /// The id of each field's key.
    keys: Vec<String>,
}

impl<'s, 'a> Elements<'s, 'a> {
    fn new(name: &'static str, ends: &'static [&'static str], sheet: &'s Sheet<'a>) -> Self {
        let keys = (0..sheet.fields.len()).map(|field| format!("{name}{field}")).collect();
        Self { name, ends, sheet, keys }
    }

    fn write_keys(&self, out: &mut dyn Write) -> io::Result<()> {
        for (key, field) in self.keys.iter().zip(&self.sheet.fields) {
            let kind = match field.kind {
                Kind::Integer | Kind::Unsigned => "long",
                Kind::Real => "double",
                Kind::Truth => "boolean",
                Kind::Text => "string",
            };
            let attributes = [
                ("id", &**key),
                ("for", self.name),
                ("attr.name", field.name),
                ("attr.type", kind),
            ];
            write_line(out, Event::Empty(BytesStart::new("key").with_attributes(attributes)))?;
        }
        Ok(())
    }
}

impl Document<'_> {
    pub(super) fn write<'r>(
        &self,
        out: &mut dyn Write,
        vertices: Rows<'r>,
        edges: Rows<'r>,
    ) -> io::Result<()> {
        let parts = [
            (Elements::new("node", &["id"], &self.nodes), vertices),
            (Elements::new("edge", &["source", "target"], &self.edges), edges),
        ];
        let direction = match self.direction {
            Direction::Directed => "directed",
            Direction::Undirected => "undirected",
        };
        let root = BytesStart::new("graphml").with_attributes([("xmlns", NAMESPACE)]);
        let graph = BytesStart::new("graph").with_attributes([("edgedefault", direction)]);

        write_line(out, Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        write_line(out, Event::Start(root.borrow()))?;
        parts.iter().try_for_each(|(elements, _)| elements.write_keys(out))?;
        write_line(out, Event::Start(graph.borrow()))?;
        for (elements, rows) in parts {
            elements.sheet.write_lines(out, rows, |row, text| {
                self.append(&elements, row, text).expect("a vector takes any write");
            })?;
        }
        write_line(out, Event::End(graph.to_end()))?;
        write_line(out, Event::End(root.to_end()))
    }

    fn append(&self, elements: &Elements, row: Row, text: &mut Vec<u8>) -> io::Result<()> {
        let mut spelling = Vec::new();
        let mut element = BytesStart::new(elements.name);
        for (&end, vertex) in elements.ends.iter().zip(row.vertices()) {
            spelling.clear();
            if let Some(second_side) = self.second_side {
                spelling.extend(if vertex < second_side { b"0:" } else { b"1:" });
            }
            elements.sheet.ids.cell(vertex).append(&mut spelling);
            element.push_attribute((end, String::from_utf8_lossy(&spelling)));
        }

        let mut writer = Writer::new(text);
        let cells = elements.sheet.fields.iter().map(|field| (field.cell)(row));
        let mut data =
            elements.keys.iter().zip(cells).filter(|it| it.1 != Cell::Missing).peekable();
        if data.peek().is_none() {
            return writer.write_event(Event::Empty(element));
        }
        writer.write_event(Event::Start(element.borrow()))?;
        for (key, cell) in data {
            spelling.clear();
            in_java(cell).append(&mut spelling);
            let value = String::from_utf8_lossy(&spelling);
            let data = writer.create_element("data").with_attribute(("key", key.as_str()));
            data.write_text_content(BytesText::new(&value))?;
        }
        writer.write_event(Event::End(element.to_end()))
    }
}

/// GraphML's types are Java's, which has its own word for infinity. Python reads that too.
fn in_java(cell: Cell) -> Cell {
    match cell {
        Cell::Real(f64::INFINITY) => Cell::Text("Infinity"),
        Cell::Real(f64::NEG_INFINITY) => Cell::Text("-Infinity"),
        other => other,
    }
}

fn write_line(out: &mut dyn Write, event: Event) -> io::Result<()> {
    let mut line = Vec::new();
    Writer::new(&mut line).write_event(event)?;
    line.push(b'\n');
    out.write_all(&line)
}
