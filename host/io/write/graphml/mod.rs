//! GraphML: what its vertices and edges are, and which attributes they get.

mod document;

use self::document::Document;
use super::cells::{Cell, Kind};
use super::edges::Edges;
use super::file::OutputFile;
use super::graph::LabelledGraph;
use super::ids::VertexIds;
use super::sheet::{ENDS, Field, Rows, Sheet, VERTEX};
use super::table::LabelledTable;
use crate::Result;
use crate::cpu::memory;
use crate::graph::{Row, lesser_first};
use crate::io::fault::excerpt;

/// The rows of a table, to be found by their vertex or by their edge in either direction.
struct Lookup(Vec<Row>);

impl Lookup {
    fn new(table: &LabelledTable) -> Result<Self> {
        let mut rows = memory::with_capacity(table.len())?;
        rows.extend(table.rows());
        rows.sort_unstable_by_key(|row| lesser_first(row.ends()));
        Ok(Self(rows))
    }

    fn find(&self, ends: [u32; 2]) -> Option<Row> {
        let at = self.0.binary_search_by_key(&lesser_first(ends), |row| lesser_first(row.ends()));
        at.ok().map(|at| self.0[at])
    }

    /// One of the table's fields, for the vertices or edges of the graph.
    fn spread<'a>(&'a self, field: Field<'a>) -> Field<'a> {
        let Field { name, kind, cell } = field;
        Field::new(name, kind, move |row| self.find(row.ends()).map_or(Cell::Missing, &cell))
    }
}

impl OutputFile {
    pub(super) fn write_graphml(
        &self,
        graph: &LabelledGraph,
        table: Option<&LabelledTable>,
    ) -> Result<()> {
        graph.check()?;
        let ids = graph.ids;
        let mut edges = Edges::of(graph)?;
        let lookup = table.map(Lookup::new).transpose()?;
        let mut of_vertices: Vec<_> = graph.attributes.iter().copied().map(Field::from).collect();
        let mut of_edges = Vec::new();
        let mut only = None;
        if let Some((table, lookup)) = table.zip(lookup.as_ref()) {
            let fields = table.sheet().fields.into_iter().map(|field| lookup.spread(field));
            if table.is_of_vertices() {
                of_vertices.extend(fields);
            } else if fields.len() > 0 {
                of_edges.extend(fields);
            } else {
                edges.list.retain(|edge| lookup.find(edge.ends).is_some());
                only = Some(edges.ends(ids.len())?);
            }
        }
        let vertices = || -> Rows {
            match &only {
                Some(ends) => Box::new(ends.iter().map(|&end| Row::of_vertex(end as usize))),
                None => Box::new((0..ids.len()).map(Row::of_vertex)),
            }
        };

        let are_ambiguous = ids.are_ambiguous();
        for field in side_fields(ids, are_ambiguous) {
            if of_vertices.iter().all(|given| given.name != field.name) {
                of_vertices.push(field);
            }
        }
        let of_edges = edges.weights().into_iter().chain(of_edges).collect();
        let document = Document {
            direction: graph.direction,
            nodes: Sheet { keys: VERTEX, ids, fields: of_vertices },
            edges: Sheet { keys: ENDS, ids, fields: of_edges },
            second_side: ids.second_side().filter(|_| are_ambiguous),
        };
        self.check_nodes(&document.nodes, vertices())?;
        self.write_with(|out| document.write(out, vertices(), edges.rows()))
    }

    /// Refuses what GraphML cannot hold, before a stream has had any of it.
    fn check_nodes(&self, nodes: &Sheet, mut vertices: Rows) -> Result<()> {
        self.check_distinct(nodes.fields.iter().map(|field| field.name))?;
        for Field { name, kind, .. } in &nodes.fields {
            self.check_characters(name)?;
            if *kind == Kind::Unsigned {
                let most = i64::MAX;
                return Err(self.refusal(&format!(
                    "{name:?} has a number past {most}, which GraphML cannot hold; give it as text"
                )));
            }
        }
        let is_text = |&column: &usize| column == 0 || nodes.fields[column - 1].kind == Kind::Text;
        let columns: Vec<_> = (0..nodes.width()).filter(is_text).collect();
        vertices.try_for_each(|row| {
            columns.iter().try_for_each(|&column| match nodes.cell(row, column) {
                Cell::Text(text) => self.check_characters(text),
                _ => Ok(()),
            })
        })
    }

    /// XML has no way to write most control characters, not even as references.
    fn check_characters(&self, text: &str) -> Result<()> {
        let is_allowed =
            |it: &char| matches!(it, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..);
        let Some(character) = text.chars().find(|it| !is_allowed(it)) else { return Ok(()) };
        Err(self.refusal(&format!(
            "{} has the character U+{:04X}, which XML cannot hold; name a .parquet or .tsv file",
            excerpt(text),
            u32::from(character)
        )))
    }
}

/// In a bipartite graph, each vertex's side under NetworkX's name for it. Where the node's id is not the
/// vertex's own, also that, under the name by which Gephi shows it.
fn side_fields(ids: VertexIds<'_>, are_ambiguous: bool) -> Vec<Field<'_>> {
    let Some(second_side) = ids.second_side() else { return Vec::new() };
    let side = move |row: Row| Cell::Count((row.at >= second_side).into());
    let mut fields = vec![Field::new("bipartite", Kind::Integer, side)];
    if are_ambiguous {
        fields.push(Field::new("label", Kind::Text, move |row| ids.cell(row.at)));
    }
    fields
}
