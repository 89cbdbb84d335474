//! Triangles: in all, on each edge and at each vertex.
//!
//! With U the upper triangle of the simple graph, `C<U> = U·Uᵀ` meets each triangle once.

use std::str::FromStr;

use crate::algebra::PlusPair;
use crate::cpu::{GRAIN, parallel};
use crate::error::parse_choice;
use crate::graph::findings::{Findings, Table};
use crate::graph::forms::Simple;
use crate::graph::{Algorithm, AsNetwork, Needs, Network, PerEdge, PerVertex};
use crate::storage::Array;
use crate::{Engine, Error, Resident, Result};

/// Counts triangles, as an [`Algorithm`]. It gives the `vertices`, the `edges` and the `triangles`, and may give a
/// column of `triangles` too.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Triangles {
    /// What gets a count of its own.
    pub per: Per,
}

/// What [`Triangles`] are counted for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Per {
    /// Only the whole graph, which is the quickest.
    #[default]
    Graph,
    /// Each vertex.
    Vertex,
    /// Each edge.
    Edge,
}

impl FromStr for Per {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        parse_choice("thing to count for", name, &[Self::Graph, Self::Vertex, Self::Edge])
    }
}

impl Algorithm for Triangles {
    fn needs(&self) -> Needs {
        Needs::Simple
    }

    fn run(&self, engine: &Engine, network: &Network) -> Result<Findings> {
        let graph = network.simple(engine)?;
        // Each triangle has three vertices and three edges.
        let total = |counts: &[u64]| counts.iter().sum::<u64>() / 3;
        let (triangles, findings) = match self.per {
            Per::Graph => (count_triangles(engine, &graph)?, Findings::default()),
            Per::Vertex => {
                let counts = triangles_by_vertex(engine, &graph)?;
                let triangles = total(&counts.values);
                (
                    triangles,
                    Findings::of(Table::of_vertices("triangles", counts)).charting("vertices"),
                )
            }
            Per::Edge => {
                let counts = triangles_by_edge(engine, &graph)?;
                let triangles = total(&counts.values);
                (triangles, Findings::of(Table::of_edges("triangles", counts)).charting("edges"))
            }
        };
        Ok(findings
            .with("vertices", graph.vertices())
            .with("edges", graph.edges())
            .with("triangles", triangles))
    }
}

/// The number of triangles.
///
/// ```
/// use warpblas::graph::{Generator, Graph, count_triangles};
///
/// let engine = warpblas::Engine::auto()?;
/// let graph = Graph::new(&engine, &Generator::Mesh(4).edges(1)?)?;
/// assert_eq!(count_triangles(&engine, &graph)?, 18);
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// As for every measure: if memory is too small, or the device fails.
pub fn count_triangles(engine: &Engine, graph: &impl AsNetwork) -> Result<u64> {
    let graph = graph.as_network().simple_form(engine)?;
    let upper = graph.upper();
    engine.mxm_reduce(upper.structure(), upper, upper.transposed(), PlusPair.of::<u64>())
}

/// The triangles on each entry of [`Graph::upper`](crate::graph::Graph::upper), kept where the engine computes. An edge that is
/// in none has a stored zero.
///
/// ```
/// use warpblas::graph::{Generator, Graph, support};
///
/// let engine = warpblas::Engine::auto()?;
/// let support = support(&engine, &Graph::new(&engine, &Generator::Mesh(2).edges(1)?)?)?;
/// assert_eq!(engine.reduce(&support, warpblas::algebra::Max)?, 2);
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// As for [`count_triangles`].
pub fn support(engine: &Engine, graph: &impl AsNetwork) -> Result<Resident<u32>> {
    Ok(graph.as_network().simple_form(engine)?.support(engine)?.matrix().clone())
}

/// The triangles that each edge is in.
///
/// ```
/// use warpblas::graph::{Generator, Graph, triangles_by_edge};
///
/// let engine = warpblas::Engine::auto()?;
/// let square = Graph::new(&engine, &Generator::Mesh(2).edges(1)?)?;
/// let diagonal = triangles_by_edge(&engine, &square)?.iter().max_by_key(|edge| edge.2);
/// assert_eq!(diagonal, Some((0, 3, 2)));
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// As for [`count_triangles`].
pub fn triangles_by_edge(engine: &Engine, graph: &impl AsNetwork) -> Result<PerEdge<u64>> {
    let graph = graph.as_network().simple_form(engine)?;
    graph.per_edge(engine, graph.support(engine)?)
}

/// The triangles that each vertex is in.
///
/// ```
/// use warpblas::graph::{Generator, Graph, triangles_by_vertex};
///
/// let engine = warpblas::Engine::auto()?;
/// let square = Graph::new(&engine, &Generator::Mesh(2).edges(1)?)?;
/// assert!(triangles_by_vertex(&engine, &square)?.iter().eq([(0, 2), (1, 1), (2, 1), (3, 2)]));
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// As for [`count_triangles`].
pub fn triangles_by_vertex(engine: &Engine, graph: &impl AsNetwork) -> Result<PerVertex<u64>> {
    let graph = graph.as_network().simple_form(engine)?;
    halved(engine, &graph, twice_the_triangles(engine, &graph)?)
}

/// A column of `u64` by index. A triangle lies on two of the edges at each of its vertices.
pub(super) fn twice_the_triangles(engine: &Engine, graph: &Simple) -> Result<Array> {
    graph.sums_by_index(engine, graph.support(engine)?)
}

/// Brings [`twice_the_triangles`] to the host, as the triangles.
pub(super) fn halved(engine: &Engine, graph: &Simple, sums: Array) -> Result<PerVertex<u64>> {
    engine.install(|| {
        let mut values = sums.into_host()?.values.into_vec::<u64>()?;
        parallel::map(values.chunks_mut(GRAIN), |sums| sums.iter_mut().for_each(|sum| *sum /= 2));
        Ok(PerVertex::new(graph.numbering.clone(), values))
    })
}
