//! Follows the elements of GraphML. The nodes and edges of nested graphs join those of the outer one.

use std::borrow::Cow;

use super::edge_data::EdgeData;
use super::gather::Gatherer;
use super::keys::Keys;
use super::xml::{Element, Visitor};
use crate::Result;
use crate::cpu::memory;
use crate::io::choices::Choices;
use crate::io::fault::{excerpt, file_fault};
use crate::io::id_text::{check_characters, check_decoded, id_of};
use crate::io::labels::Id;
use crate::io::report::Report;
use crate::io::rows::{Collect, Rows};
use crate::io::text::trim;
use crate::io::ways::Way;

/// The text of a value is cut after this. No number is as long.
const MOST_VALUE_BYTES: usize = 1 << 12;

/// An element that is open.
#[derive(Clone, Copy)]
enum Open {
    Root,
    EdgeKey,
    Default {
        line: u64,
    },
    Graph {
        is_directed: bool,
    },
    Node,
    Edge {
        line: u64,
        is_kept: bool,
    },
    EdgeData {
        line: u64,
    },
    /// It may hold anything, such as yEd's drawings.
    Content,
    /// Any other, such as a port.
    Unused,
}

pub(super) struct Body<'a, C: Collect> {
    choices: &'a Choices,
    open: Vec<Open>,
    has_root: bool,
    has_graph: bool,
    /// They go to `data` where the graph starts.
    keys: Keys,
    data: EdgeData,
    /// The key and the text of the latest `<data>` or `<default>`.
    key: String,
    value: String,
    /// Each as a loop.
    nodes: Gatherer<'a, C>,
    edges: Gatherer<'a, C>,
    ways: Vec<Way>,
    declares_direction: bool,
}

impl<'a, C: Collect> Body<'a, C> {
    pub(super) fn new(choices: &'a Choices, own: [usize; 2], collect: &'a C) -> Self {
        Self {
            choices,
            open: Vec::new(),
            has_root: false,
            has_graph: false,
            keys: Keys::default(),
            data: EdgeData::default(),
            key: String::new(),
            value: String::new(),
            nodes: Gatherer::new(collect, own),
            edges: Gatherer::new(collect, own),
            ways: Vec::new(),
            declares_direction: false,
        }
    }

    pub(super) fn finish(mut self, report: &mut Report) -> Result<Rows<Vec<C::Chunk>>> {
        if !self.has_graph {
            return Err(file_fault("this XML has no <graph>, as GraphML must"));
        }
        report.rows += self.edges.kept as u64;
        report.directed = self.choices.directed.unwrap_or(self.declares_direction);
        if !(report.directed && self.declares_direction) {
            self.ways = Vec::new();
        }
        let listed_vertices = self.nodes.kept;
        let mut edges = self.edges.finish()?;
        edges.extend(self.nodes.finish()?);
        Ok(Rows { edges, weights: self.data.finish(report), ways: self.ways, listed_vertices })
    }

    fn enter(&mut self, element: &Element<'_>) -> Result<Open> {
        let line = element.line;
        Ok(match (self.open.last().copied(), element.name()) {
            (None, "graphml") if !self.has_root => {
                self.has_root = true;
                Open::Root
            }
            (None, name) if !self.has_root => {
                let name = excerpt(name);
                return Err(element.fault(format!("this is XML of the kind {name}, not GraphML")));
            }
            (Some(Open::Content | Open::EdgeData { .. } | Open::Default { .. }), _) => {
                Open::Content
            }
            (_, "key") if self.keys.declare(element)? => match self.has_graph {
                true => return Err(element.fault("a key for edges must come above the <graph>")),
                false => Open::EdgeKey,
            },
            (Some(Open::EdgeKey), "default") => {
                self.value.clear();
                Open::Default { line }
            }
            (Some(Open::Root), "graph") if !self.has_graph => {
                self.has_graph = true;
                self.data =
                    EdgeData::new(std::mem::take(&mut self.keys), &self.choices.weights, line)?;
                self.graph(element, false)?
            }
            (Some(Open::Root), "graph") | (None, _) => {
                return Err(element.fault("a second graph starts here; save each in its own file"));
            }
            (Some(Open::Node), "graph") => {
                let outer = self.open[self.open.len() - 2];
                self.graph(element, matches!(outer, Open::Graph { is_directed: true }))?
            }
            (Some(Open::Graph { .. }), "node") => self.node(element)?,
            (Some(Open::Graph { is_directed }), "edge") => self.edge(element, is_directed)?,
            (Some(Open::Edge { .. }), "data") => {
                let [key] = element.attributes(["key"])?;
                key.as_deref().unwrap_or_default().clone_into(&mut self.key);
                self.value.clear();
                Open::EdgeData { line }
            }
            (_, "data" | "default" | "desc") => Open::Content,
            (_, "hyperedge") => {
                return Err(element.fault("hyperedges are not read; make each a node, with edges"));
            }
            (_, "locator") => return Err(element.fault("a graph in another file is not read")),
            (_, name @ ("graph" | "node" | "edge")) => {
                return Err(element.fault(format!("<{name}> is not read in this place")));
            }
            _ => Open::Unused,
        })
    }

    /// `is_directed` holds unless the element says otherwise.
    fn graph(&mut self, element: &Element<'_>, is_directed: bool) -> Result<Open> {
        let [default] = element.attributes(["edgedefault"])?;
        let words = [["directed"].as_slice(), &["undirected"]];
        let is_directed = choice(element, default, words)?.unwrap_or(is_directed);
        self.declares_direction |= is_directed;
        Ok(Open::Graph { is_directed })
    }

    fn node(&mut self, element: &Element<'_>) -> Result<Open> {
        if !self.choices.looks_up_ids {
            let [id] = element.attributes(["id"])?;
            let id = self.id(element, "id", id.as_deref())?;
            self.nodes.add(element.line, [id, id])?;
        }
        Ok(Open::Node)
    }

    /// `is_directed` holds unless the element says otherwise.
    fn edge(&mut self, element: &Element<'_>, is_directed: bool) -> Result<Open> {
        let [source, target, directed] = element.attributes(["source", "target", "directed"])?;
        let source = self.id(element, "source", source.as_deref())?;
        let target = self.id(element, "target", target.as_deref())?;
        let words = [["true", "1"].as_slice(), &["false", "0"]];
        let is_directed = choice(element, directed, words)?.unwrap_or(is_directed);
        self.declares_direction |= is_directed;
        let is_kept = self.edges.add(element.line, [source, target])?;
        if is_kept {
            memory::push(&mut self.ways, if is_directed { Way::Forward } else { Way::Unmarked })?;
        }
        Ok(Open::Edge { line: element.line, is_kept })
    }

    fn id<'t>(
        &self,
        element: &Element<'_>,
        attribute: &str,
        text: Option<&'t str>,
    ) -> Result<Id<'t>> {
        let Some(text) = text.filter(|text| !text.is_empty()) else {
            return Err(element.fault(format!("this <{}> has no {attribute}", element.name())));
        };
        let id = check_characters(text)
            .and_then(|()| if element.is_sound { Ok(()) } else { check_decoded(text) })
            .and_then(|()| id_of(text, self.choices.ids));
        id.map_err(|why| element.fault(why))
    }
}

/// Whether an attribute, if it is there, has one of the words for yes or one of those for no.
fn choice(
    element: &Element<'_>,
    value: Option<Cow<'_, str>>,
    [yes, no]: [&[&str]; 2],
) -> Result<Option<bool>> {
    let Some(value) = value else { return Ok(None) };
    let is_among =
        |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(value.trim()));
    if !is_among(yes) && !is_among(no) {
        let reason =
            format!("the direction {} is neither {} nor {}", excerpt(&value), yes[0], no[0]);
        return Err(element.fault(reason));
    }
    Ok(Some(is_among(yes)))
}

impl<C: Collect> Visitor for Body<'_, C> {
    fn start(&mut self, element: &Element<'_>) -> Result<()> {
        self.enter(element).map(|open| self.open.push(open))
    }

    fn text(&mut self, text: &str) {
        if let Some(Open::Default { .. } | Open::EdgeData { .. }) = self.open.last() {
            let text = if self.value.is_empty() { text.trim_start() } else { text };
            let room = MOST_VALUE_BYTES.saturating_sub(self.value.len());
            let (kept, rest) = text.split_at(text.floor_char_boundary(room));
            self.value.push_str(kept);
            // What was cut short must not pass for a number.
            if !rest.trim_start().is_empty() && !self.value.ends_with('…') {
                self.value.push('…');
            }
        }
    }

    fn end(&mut self) -> Result<()> {
        match self.open.pop() {
            Some(Open::Default { line }) => self.keys.set_default(line, trim(&self.value))?,
            Some(Open::EdgeData { line }) => self.data.add(line, &self.key, trim(&self.value)),
            Some(Open::Edge { line, is_kept }) => self.data.end_edge(line, is_kept)?,
            _ => {}
        }
        Ok(())
    }
}
