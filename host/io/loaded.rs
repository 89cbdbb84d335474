//! A graph as a file gave it, and the network that it means.

use super::labels::Labels;
use super::report::Report;
use super::weights::Weighing;
use crate::graph::{EdgeList, Network};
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
