//! Closeness and harmonic centrality. Both come from a search against the arcs from each vertex to be scored.

use std::time::Duration;

use super::sources::{Ground, distinct, needs};
use crate::graph::findings::{Findings, Table};
use crate::graph::forms::TOO_HEAVY;
use crate::graph::{Algorithm, AsNetwork, Needs, Network, PerVertex};
use crate::ops::many_sources::{Goal, Reach, Reaches};
use crate::{Engine, Error, Result, Vector};

/// The settings of [`closeness`]. As an [`Algorithm`], it gives the `closeness` of each vertex that is asked for,
/// and their number as the `sources`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Closeness {
    /// Scores only these. One that is repeated counts once.
    pub vertices: Option<Vec<usize>>,
    /// Whether a path is as long as its weights, which must not be negative. By default its edges are counted.
    pub by_lengths: bool,
}

/// The settings of [`harmonic`]. As an [`Algorithm`], it gives the `harmonic` centrality of each vertex that is
/// asked for, and their number as the `sources`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Harmonic {
    /// Scores only these. One that is repeated counts once.
    pub vertices: Option<Vec<usize>>,
    /// Whether a path is as long as its weights, which must not be negative. By default its edges are counted.
    pub by_lengths: bool,
}

/// For each vertex, one over the mean distance to it from the others that reach it, times their share of all
/// others. It is 0 if there are none. Those are NetworkX's values.
///
/// Each vertex that is asked for has an entry. If all are, an isolated one may have none, and then has 0.
///
/// ```
/// use warpblas::graph::{Closeness, Direction, EdgeList, Harmonic, Network, closeness, harmonic};
///
/// let engine = warpblas::Engine::auto()?;
/// let path = Network::new(&engine, &EdgeList::new(3, vec![[0, 1], [1, 2]])?, Direction::Directed)?;
/// assert_eq!(closeness(&engine, &path, &Closeness::default())?.to_dense(0.0)?, [0.0, 0.5, 2.0 / 3.0]);
///
/// let mut settings = Harmonic::default();
/// settings.vertices = Some(vec![2]);
/// assert_eq!(harmonic(&engine, &path, &settings)?.to_entries()?, [(2, 1.5)]);
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// If the network lacks one of the vertices, a length is negative, memory is too small, or the device fails.
#[doc(alias("closeness_centrality"))]
pub fn closeness(
    engine: &Engine,
    graph: &impl AsNetwork,
    settings: &Closeness,
) -> Result<Vector<f64>> {
    settings.scoring().scores(engine, graph.as_network())
}

/// For each vertex, the sum of one over the distance to it from each other that reaches it. A distance of 0 adds
/// nothing. Those are NetworkX's values. [`closeness`] says which vertices have entries, and has an example.
///
/// # Errors
/// As for [`closeness`].
#[doc(alias("harmonic_centrality"))]
pub fn harmonic(
    engine: &Engine,
    graph: &impl AsNetwork,
    settings: &Harmonic,
) -> Result<Vector<f64>> {
    settings.scoring().scores(engine, graph.as_network())
}

impl Closeness {
    fn scoring(&self) -> Scoring<'_> {
        let score = |reach: Reach, vertices: usize| {
            let others = reach.vertices - 1.0;
            if reach.distance > 0.0 {
                others / reach.distance * (others / (vertices - 1) as f64)
            } else {
                0.0
            }
        };
        Scoring {
            name: "closeness",
            chosen: self.vertices.as_deref(),
            by_lengths: self.by_lengths,
            score,
        }
    }
}

impl Harmonic {
    fn scoring(&self) -> Scoring<'_> {
        let score = |reach: Reach, _| reach.nearness;
        Scoring {
            name: "harmonic",
            chosen: self.vertices.as_deref(),
            by_lengths: self.by_lengths,
            score,
        }
    }
}

macro_rules! algorithms {
    ($($settings:ty),*) => {$(
        impl Algorithm for $settings {
            fn needs(&self) -> Needs {
                needs(self.by_lengths)
            }

            fn run(&self, engine: &Engine, network: &Network) -> Result<Findings> {
                self.scoring().findings(engine, network)
            }

            fn long_run(&self, engine: &Engine, network: &Network) -> Result<Option<Duration>> {
                self.scoring().long_run(engine, network)
            }
        }
    )*};
}

algorithms!(Closeness, Harmonic);

/// Either measure, with its settings.
struct Scoring<'a> {
    name: &'static str,
    chosen: Option<&'a [usize]>,
    by_lengths: bool,
    /// From what reaches a vertex, and the number of all vertices.
    score: fn(Reach, usize) -> f64,
}

impl Scoring<'_> {
    fn scores(&self, engine: &Engine, network: &Network) -> Result<Vector<f64>> {
        let engine = &engine.with_cpu_fallback();
        let ground = Ground::new(engine, network, self.by_lengths, Goal::Distances)?;
        let numbering = &ground.arcs.numbering;
        let chosen = self.chosen.map(distinct).transpose()?;
        let sources = match &chosen {
            Some(chosen) => ground.indices_of(chosen)?,
            None => ground.indices_where(|_| true)?,
        };
        let into = ground.arcs.transposed(engine)?;
        let reaches =
            ground.search(engine, &sources, |searches| engine.run(&Reaches(searches), [into]))?;
        if reaches.iter().any(|reach| reach.distance.is_infinite()) {
            return Err(Error::invalid(TOO_HEAVY));
        }
        // One over the least lengths may overflow.
        let score = |reach| (self.score)(reach, numbering.vertices).min(f64::MAX);
        let vertices = sources.iter().map(|&index| numbering.vertex_at(index as usize));
        let scored = vertices.zip(reaches.into_iter().map(score));
        let isolated =
            chosen.iter().flatten().filter(|&&vertex| numbering.index_of(vertex).is_none());
        Vector::from_entries(
            numbering.vertices,
            scored.chain(isolated.map(|&vertex| (vertex, 0.0))),
        )
    }

    fn findings(&self, engine: &Engine, network: &Network) -> Result<Findings> {
        let scores = self.scores(engine, network)?;
        let table = match self.chosen {
            Some(_) => Table::of_reached(self.name, &scores)?,
            None => Table::of_vertices(self.name, PerVertex::of_vector(&scores, 0.0)?),
        };
        let sources = table.len();
        Ok(Findings::of(table).with("sources", sources))
    }

    fn long_run(&self, engine: &Engine, network: &Network) -> Result<Option<Duration>> {
        let engine = &engine.with_cpu_fallback();
        let sources = self.chosen.map_or(network.vertices(), <[_]>::len);
        Ground::new(engine, network, self.by_lengths, Goal::Distances)?.long_run(engine, sources)
    }
}
