//! What all algorithms have in common, so that a program can run and show any of them.

use std::time::Duration;

use super::findings::Findings;
use super::meaning::Weighing;
use super::network::Network;
use crate::{Engine, Result};

/// An algorithm with its settings. Their defaults are those of the command and the Python package.
///
/// ```
/// use warpblas::graph::{Algorithm, AsNetwork, Figure, Generator, Graph, Stats};
///
/// let engine = warpblas::Engine::auto()?;
/// let mesh = Graph::new(&engine, &Generator::Mesh(4).edges(1)?)?;
/// let found = Stats.run(&engine, mesh.as_network())?;
/// assert_eq!(found.get("triangles"), Some(Figure::Count(18)));
/// assert_eq!(found.table.unwrap().columns()[0].name, "degree");
/// # Ok::<(), warpblas::Error>(())
/// ```
pub trait Algorithm {
    /// What it reads of a network, so that a caller need prepare no more.
    fn needs(&self) -> Needs;

    /// Runs it, and brings the result to the host.
    ///
    /// # Errors
    /// If a setting is out of its range, memory is too small, or the device fails.
    fn run(&self, engine: &Engine, network: &Network) -> Result<Findings>;

    /// A rough guess at the time of [`Self::run`], if that is so long that a user should hear of it first.
    ///
    /// # Errors
    /// As for [`Self::run`], since it may prepare the network.
    fn long_run(&self, _engine: &Engine, _network: &Network) -> Result<Option<Duration>> {
        Ok(None)
    }
}

/// What an [`Algorithm`] reads of a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Needs {
    /// The simple graph, so a [`Graph`](super::Graph) will do.
    Simple,
    /// The arcs, whatever they weigh.
    Arcs,
    /// The same, and the loops count too.
    ArcsAndLoops,
    /// The arcs with their weights.
    Weights(Weighing),
}

impl Needs {
    /// What any weights are taken to be. `None` if they are ignored.
    pub fn weighing(self) -> Option<Weighing> {
        match self {
            Self::Weights(weighing) => Some(weighing),
            Self::Simple | Self::Arcs | Self::ArcsAndLoops => None,
        }
    }

    /// Whether loops are among what is read.
    pub fn keeps_loops(self) -> bool {
        matches!(self, Self::ArcsAndLoops | Self::Weights(_))
    }
}
