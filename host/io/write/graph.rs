//! A whole graph under its own ids, in any format.

use super::cells::{Attribute, Cell, Kind};
use super::edges::Edges;
use super::file::OutputFile;
use super::format::{Content, OutputFormat};
use super::ids::VertexIds;
use super::market::Adjacency;
use super::notice::Notice;
use super::rereading;
use super::sheet::{ENDS, Field, Sheet, VERTEX};
use crate::graph::{Direction, EdgeList, Row, Weighing};
use crate::io::LoadedGraph;
use crate::io::declared::DIRECTED_KEY;
use crate::{Error, Result};

/// A graph with the ids of its vertices, and any weights and attributes.
///
/// ```
/// use warpblas::graph::{Direction, EdgeList};
/// use warpblas::io::{Attribute, AttributeValues, Content, LabelledGraph, OutputFile, VertexIds};
///
/// let edges = EdgeList::new(2, vec![[1, 0]])?;
/// let ids = VertexIds::listed(AttributeValues::Integers(&[-7, 30]));
/// let graph = LabelledGraph::new(&edges, Direction::Undirected, ids).weights(&[0.5]);
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("graph.csv");
/// let file = OutputFile::new(&path, Content::Edges)?;
/// file.write_graph(&graph)?;
/// assert_eq!(std::fs::read_to_string(&path)?, "source,target,weight\n-7,30,0.5\n");
///
/// let ages = Attribute::new("age", AttributeValues::Counts(&[0, 41])).missing(&[true, false]);
/// file.write_graph(&graph.attribute(ages))?;
/// assert_eq!(std::fs::read_to_string(&path)?, "vertex,age\n-7,\n30,41\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct LabelledGraph<'a> {
    pub(super) edges: &'a EdgeList,
    pub(super) direction: Direction,
    pub(super) ids: VertexIds<'a>,
    pub(super) weights: Option<&'a [f64]>,
    pub(super) merged_as: Option<Weighing>,
    pub(super) attributes: Vec<Attribute<'a>>,
}

impl<'a> From<&'a LoadedGraph> for LabelledGraph<'a> {
    fn from(loaded: &'a LoadedGraph) -> Self {
        let graph = Self::new(&loaded.edges, loaded.report.direction(), &loaded.labels);
        Self { weights: loaded.weights.as_deref(), ..graph }
    }
}

impl<'a> LabelledGraph<'a> {
    /// One without weights, whose repeated edges are written once.
    pub fn new(edges: &'a EdgeList, direction: Direction, ids: impl Into<VertexIds<'a>>) -> Self {
        let ids = ids.into();
        Self { edges, direction, ids, weights: None, merged_as: None, attributes: Vec::new() }
    }

    /// Takes a weight for each edge. A repeated edge is then written with each of its weights, so that every
    /// measure can merge them [in its own way](Weighing).
    #[must_use]
    pub fn weights(self, weights: &'a [f64]) -> Self {
        Self { weights: Some(weights), ..self }
    }

    /// Writes a repeated edge once, with its weights merged in this way.
    #[must_use]
    pub fn merged_as(self, weighing: Weighing) -> Self {
        Self { merged_as: Some(weighing), ..self }
    }

    /// Adds a value for each vertex.
    #[must_use]
    pub fn attribute(mut self, attribute: Attribute<'a>) -> Self {
        self.attributes.push(attribute);
        self
    }

    /// Fails unless the parts belong together.
    pub(super) fn check(&self) -> Result<()> {
        let check = |what: &str, found: usize, items: &str, needed: usize| match found == needed {
            true => Ok(()),
            false => Err(Error::invalid(format!("there are {found} {what} for {needed} {items}"))),
        };
        let vertices = self.edges.vertices();
        check("ids", self.ids.len(), "vertices", vertices)?;
        if let Some(weights) = self.weights {
            check("weights", weights.len(), "edges", self.edges.len())?;
        }
        for Attribute { name, values, missing } in &self.attributes {
            check(&format!("values of {name:?}"), values.len(), "vertices", vertices)?;
            if let Some(missing) = missing {
                check(
                    &format!("marks of a missing {name:?}"),
                    missing.len(),
                    "vertices",
                    vertices,
                )?;
            }
        }
        Ok(())
    }
}

impl OutputFile {
    /// Writes a graph, with its edges in order of their vertices.
    ///
    /// | Format | Gets | Its direction is |
    /// |---|---|---|
    /// | GraphML | Every vertex with its attributes, and every edge with its weight | `edgedefault` |
    /// | Matrix Market | The edges, if the ids are whole numbers from 1 | `general` or `symmetric` |
    /// | Parquet | `source`, `target` and any `weight` | The metadata `warpblas.directed` |
    /// | Text | The same | A column `type` that says `Directed`, as Gephi writes it |
    ///
    /// A table cannot hold both edges and vertices. If there are attributes, it gets `vertex` and those.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the ids, weights or values are too few or too many, two columns have one name,
    /// or the format cannot hold the graph. [`Error::Io`] if the file cannot be written.
    pub fn write_graph(&self, graph: &LabelledGraph) -> Result<Vec<Notice>> {
        graph.check()?;
        let of_ids = || rereading::notices(graph.ids, self.format());
        #[cfg(feature = "graphml")]
        if self.format() == OutputFormat::GraphMl {
            let notices = of_ids()?;
            return self.write_graphml(graph, None).map(|()| notices);
        }
        let mut notices = match graph.attributes.is_empty() {
            true => [of_ids()?, self.write_edges(graph)?].concat(),
            false => self.write_attributes(graph)?,
        };
        notices.extend(graph.ids.are_ambiguous().then_some(Notice::SidesShareIds));
        Ok(notices)
    }

    fn write_edges(&self, graph: &LabelledGraph) -> Result<Vec<Notice>> {
        let edges = Edges::of(graph)?;
        if graph.ids.second_side().is_some_and(|second_side| !edges.all_cross_to(second_side)) {
            return Err(self.refusal(
                "a bipartite graph fits this format only if each edge leads from its first side to its \
                 second; name a .graphml file",
            ));
        }
        match self.format() {
            OutputFormat::Market => self.write_edges_as_matrix(graph, &edges),
            _ => self.write_edges_as_table(graph, &edges),
        }
    }

    fn write_attributes(&self, graph: &LabelledGraph) -> Result<Vec<Notice>> {
        self.check(Content::Vertices)?;
        let fields = graph.attributes.iter().copied().map(Field::from).collect();
        let sheet = Sheet { keys: VERTEX, ids: graph.ids, fields };
        self.check_distinct(sheet.headings())?;
        self.write_sheet(&sheet, Box::new((0..graph.ids.len()).map(Row::of_vertex)), &[])
    }

    fn write_edges_as_matrix(&self, graph: &LabelledGraph, edges: &Edges) -> Result<Vec<Notice>> {
        let vertices = graph.ids.len();
        let matrix = Adjacency::new(self, graph.ids, graph.direction, 0..vertices)?;
        let sheet = Sheet { keys: ENDS, ids: graph.ids, fields: Vec::from_iter(edges.weights()) };
        self.write_with(|out| matrix.write(out, &sheet, edges.list.len(), edges.rows()))?;
        let added = matrix.vertices().saturating_sub(vertices);
        Ok(Vec::from_iter((added > 0).then_some(Notice::VerticesAdded(added))))
    }

    fn write_edges_as_table(&self, graph: &LabelledGraph, edges: &Edges) -> Result<Vec<Notice>> {
        let is_directed = graph.direction == Direction::Directed;
        let mut fields = Vec::from_iter(edges.weights());
        if is_directed && self.format() != OutputFormat::Parquet {
            fields.push(Field::new("type", Kind::Text, |_| Cell::Text("Directed")));
        }
        let sheet = Sheet { keys: ENDS, ids: graph.ids, fields };
        let left_out = graph.ids.len() - edges.ends(graph.ids.len())?.len();
        let metadata = [(DIRECTED_KEY, is_directed.to_string())];
        let mut notices = self.write_sheet(&sheet, edges.rows(), &metadata)?;
        notices.extend((left_out > 0).then_some(Notice::VerticesLeftOut(left_out)));
        Ok(notices)
    }

    pub(super) fn check_distinct<'a>(&self, names: impl Iterator<Item = &'a str>) -> Result<()> {
        let mut names: Vec<_> = names.collect();
        names.sort_unstable();
        match names.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(self.refusal(&format!("two columns would be named {:?}", pair[0]))),
            None => Ok(()),
        }
    }
}
