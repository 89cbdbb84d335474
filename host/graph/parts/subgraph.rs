//! The edges of a network: all of them, or those among some vertices.

use crate::cpu::{interrupt, memory, parallel, sort::sort_by_key};
use crate::graph::forms::Edge;
use crate::graph::numbering::Numbering;
use crate::graph::{AsNetwork, Listing, Network};
use crate::storage::prefers_hypersparse;
use crate::{Engine, Result};

/// The vertices whose edges one task looks through.
const TASK_VERTICES: usize = 1024;

/// A search of a vertex's edges costs about as much as a look at this many.
const LOOKS_IN_A_SEARCH: usize = 8;

/// Some vertices of a network, and the edges among them. [`around`](super::around) has an example.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Subgraph {
    /// It has the direction, weights and loops of the whole, and merges repeated edges as that does.
    pub network: Network,
    /// What each of its vertices is in the whole. They ascend. [`Labels::only`](crate::io::Labels::only)
    /// gives their ids.
    pub vertices: Vec<usize>,
}

/// Every edge and loop, in order of its vertices, with the lesser first unless it is an arc.
/// [`around`](super::around) has an example.
///
/// A repeated edge comes once, unless the network [keeps each of its weights](Network::from_listing).
///
/// # Errors
/// If a listing's weights will not do, host memory is too small, or the device fails.
pub fn edges(engine: &Engine, graph: &impl AsNetwork) -> Result<Listing> {
    let network = graph.as_network();
    engine.install(|| {
        let sorted = network.sorted()?;
        sorted.listing_of(network.vertices(), &sorted.edges)
    })
}

/// These vertices, which may come in any order and more than once, and the [`edges`] among them.
///
/// # Errors
/// As for that, and if the network has no such vertex.
#[doc(alias = "induced_subgraph")]
pub fn subgraph(engine: &Engine, graph: &impl AsNetwork, vertices: &[usize]) -> Result<Subgraph> {
    let whole = graph.as_network();
    engine.note_cpu_step("subgraph");
    engine.install(|| {
        let chosen = Chosen::new(whole.vertices(), vertices)?;
        let sorted = whole.sorted()?;
        let listing = sorted.listing_of(chosen.vertices.len(), &chosen.edges(&sorted.edges)?)?;
        Ok(Subgraph { network: Network::from_listing(listing), vertices: chosen.vertices })
    })
}

/// The vertices of a subgraph. The *place* of one among them is its number there.
struct Chosen {
    vertices: Vec<usize>,
    /// For each vertex of the whole, one more than its place, or 0. It is not worth making for a few.
    places: Option<Vec<u32>>,
}

impl Chosen {
    fn new(all: usize, listed: &[usize]) -> Result<Self> {
        if let Some(&greatest) = listed.iter().max() {
            Numbering::all(all).find(greatest)?;
        }
        let mut vertices = memory::copied(listed)?;
        sort_by_key(&mut vertices, all, |&vertex| vertex as u32)?;
        vertices.dedup();
        if prefers_hypersparse(all, vertices.len()) {
            return Ok(Self { vertices, places: None });
        }
        let mut places = memory::zeroed(all)?;
        for (place, &vertex) in vertices.iter().enumerate() {
            places[vertex] = place as u32 + 1;
        }
        Ok(Self { vertices, places: Some(places) })
    }

    fn place(&self, vertex: usize) -> Option<u32> {
        match &self.places {
            Some(places) => places[vertex].checked_sub(1),
            None => self.vertices.binary_search(&vertex).ok().map(|place| place as u32),
        }
    }

    /// Those of the sorted edges that join two of these vertices, between their places.
    fn edges(&self, sorted: &[Edge]) -> Result<Vec<Edge>> {
        let tasks = parallel::cut(0..self.vertices.len(), TASK_VERTICES);
        let found = parallel::map(tasks, |mut places| {
            let mut found = Vec::new();
            places.try_for_each(|place| self.add_edges_from(place, sorted, &mut found))?;
            Ok(found)
        });
        let found = found.into_iter().collect::<Result<Vec<_>>>()?;
        let mut all = memory::with_capacity(found.iter().map(Vec::len).sum())?;
        found.into_iter().for_each(|part| all.extend(part));
        Ok(all)
    }

    fn add_edges_from(&self, place: usize, sorted: &[Edge], found: &mut Vec<Edge>) -> Result<()> {
        interrupt::check()?;
        let row = with_end(sorted, 0, self.vertices[place]);
        let mut add = |edge: &Edge| match self.place(edge.ends[1] as usize) {
            Some(other) => memory::push(found, Edge { ends: [place as u32, other], ..*edge }),
            None => Ok(()),
        };
        // A hub may have far more edges than the subgraph has vertices.
        match row.len() / LOOKS_IN_A_SEARCH > self.vertices.len() {
            true => {
                self.vertices.iter().flat_map(|&it| with_end(row, 1, it)).try_for_each(&mut add)
            }
            false => row.iter().try_for_each(&mut add),
        }
    }
}

/// Takes edges that are in order of this end.
fn with_end(edges: &[Edge], end: usize, vertex: usize) -> &[Edge] {
    let rest = &edges[edges.partition_point(|edge| (edge.ends[end] as usize) < vertex)..];
    &rest[..rest.partition_point(|edge| edge.ends[end] as usize == vertex)]
}
