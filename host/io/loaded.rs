//! A graph as a file gave it, and the network that it means.

use super::labels::Labels;
use super::report::{Report, WeightColumn};
use crate::cpu::{GRAIN, parallel};
use crate::graph::{EdgeList, Generator, Graph, Needs, Network, Weighing};
use crate::{Engine, Result};

/// A graph as a file gave it.
///
/// ```
/// let graph = warpblas::io::GraphReader::new().read("-", "Bob,Ann\n".as_bytes())?;
/// assert!(graph.edges.iter().eq([(1, 0)]));
/// assert_eq!(graph.labels.find("Ann"), Some(0));
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LoadedGraph {
    /// One edge for each row, in the file's order, loops and repeats included. Any
    /// [mirror images](Report::mirrored) follow.
    pub edges: EdgeList,
    /// A finite weight for each edge, if [`GraphReader::weights`](super::GraphReader::weights) named them or
    /// the file declares them. Declared weights with a fault are left out, and [`Self::network`]
    /// raises that fault.
    pub weights: Option<Vec<f64>>,
    /// The file's id for each vertex.
    pub labels: Labels,
    /// What was skipped, and any warnings.
    pub report: Report,
}

impl Eq for LoadedGraph {}

impl LoadedGraph {
    /// A generator's edges, as if an undirected file had listed them under the vertices' numbers.
    ///
    /// ```
    /// use warpblas::{graph::Generator, io::LoadedGraph};
    ///
    /// let mesh = LoadedGraph::drawn(Generator::Mesh(2), 1)?.with_drawn_weights()?;
    /// assert_eq!((mesh.report.rows, mesh.weights.unwrap().len()), (5, 5));
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Generator::edges`].
    pub fn drawn(generator: Generator, seed: u64) -> Result<Self> {
        let edges = generator.edges(seed)?;
        let count_loops = |edges: &[[u32; 2]]| edges.iter().filter(|[u, v]| u == v).count() as u64;
        let loops = parallel::map(edges.edges().chunks(GRAIN), count_loops).into_iter().sum();
        let report = Report { rows: edges.len() as u64, loops, ..Report::default() };
        Ok(Self { labels: Labels::consecutive(edges.vertices()), edges, weights: None, report })
    }

    /// The same edges, with their [drawn weights](EdgeList::drawn_weights).
    ///
    /// # Errors
    /// If host memory is too small.
    pub fn with_drawn_weights(mut self) -> Result<Self> {
        let weights = self.edges.drawn_weights()?;
        self.report.weights = Some(WeightColumn::of_values(weights.first().copied()));
        Ok(Self { weights: Some(weights), ..self })
    }

    /// As much of the network as an [`Algorithm`](crate::graph::Algorithm) needs, in the form that it takes.
    ///
    /// # Errors
    /// As for [`Self::network`].
    pub fn prepare(&self, engine: &Engine, needs: Needs) -> Result<Network> {
        match needs {
            Needs::Simple => Graph::new(engine, &self.edges).map(Network::from),
            Needs::Arcs | Needs::ArcsAndLoops => {
                Network::new(engine, &self.edges, self.report.direction())
            }
            Needs::Weights(weighing) => self.network(engine, weighing),
        }
    }

    /// The network that the file means, with its direction and any weights.
    ///
    /// ```
    /// use warpblas::graph::shortest_paths;
    /// use warpblas::io::{GraphReader, Weighing};
    ///
    /// let engine = warpblas::Engine::auto()?;
    /// let read = |text: &str| GraphReader::new().read("-", text.as_bytes());
    /// let roads = read("from,to,weight\na,b,10\nb,c,5\n")?.network(&engine, Weighing::Lengths)?;
    /// assert_eq!(shortest_paths(&engine, &roads, 0)?.get(2)?, Some(15.0));
    /// assert!(read("from,to,km\na,b,10\n")?.network(&engine, Weighing::Lengths).is_err());
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Report::check_weights`] and [`Network::weighted`].
    pub fn network(&self, engine: &Engine, weighing: Weighing) -> Result<Network> {
        self.report.check_weights(weighing)?;
        let direction = self.report.direction();
        match &self.weights {
            Some(weights) => {
                Network::weighted(engine, &self.edges, direction, weights, weighing.repeats())
            }
            None => Network::new(engine, &self.edges, direction),
        }
    }
}
