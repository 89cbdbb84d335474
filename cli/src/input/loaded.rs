//! From a graph as it was read or drawn, to a network that is ready for an algorithm.

use warpblas::graph::{Generator, Needs, Network};
use warpblas::io::{Labels, LoadedGraph};

use super::account::describe;
use crate::failure::{Failure, Result};
use crate::session::{Phase, Session};
use crate::summary::Summary;

/// About how long a generated graph would be as text, for each vertex.
const TEXT_BYTES_PER_VERTEX: f64 = 200.0;

/// A graph as it was read or drawn.
pub struct LoadedEdges(pub LoadedGraph);

pub struct LoadedNetwork {
    pub network: Network,
    pub labels: Labels,
    /// Its size, and what was skipped, dropped and merged on the way.
    pub summary: Summary,
}

impl LoadedEdges {
    pub fn draw(session: &'static Session, generator: Generator) -> Result<Self> {
        let scale = match generator {
            Generator::Kron(scale) | Generator::Urand(scale) => scale,
            // A mesh has a fifth of the edges.
            Generator::Mesh(scale) => scale.saturating_sub(2),
            _ => 0,
        };
        session.expect_input((f64::from(scale).exp2() * TEXT_BYTES_PER_VERTEX) as u64);
        let seed = session.options.seed;
        Ok(Self(session.on_host(Phase::Read, || LoadedGraph::drawn(generator, seed))?))
    }

    pub fn labels(&self) -> &Labels {
        &self.0.labels
    }

    /// Makes the form that is needed, and lets the list go.
    pub fn prepare(self, session: &Session, needs: Needs) -> Result<LoadedNetwork> {
        let network = session.on_engine(Phase::Prepare, |engine| self.0.prepare(engine, needs))?;
        let LoadedGraph { edges, weights, labels, report, .. } = self.0;
        // Unmapping a large list takes longer than counting its triangles on a GPU.
        rayon::spawn(move || drop((edges, weights)));
        let summary = describe(&report, needs, network.vertices(), network.edges());
        Ok(LoadedNetwork { network, labels, summary })
    }
}

/// The vertex that the value of a flag names.
pub fn vertex(labels: &Labels, flag: &str, id: &str) -> Result<usize> {
    labels
        .find_guarded(id)
        .ok_or_else(|| Failure::Run(format!("{flag} {id:?} is not a vertex of the graph")))
}
