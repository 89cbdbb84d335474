//! From a graph as it was read to a network, with its direction and weights.

use warpblas::graph::Network;
use warpblas::io::Labels;

use super::account::describe;
use super::graph::{GraphArguments, Listed};
use super::meaning::Meaning;
use crate::failure::{Failure, Result};
use crate::session::{Phase, Session};
use crate::summary::Summary;

/// A network that is ready for any algorithm.
pub struct Linked {
    pub network: Network,
    pub labels: Labels,
    /// Its size, and what was skipped, dropped and merged on the way.
    pub summary: Summary,
}

impl GraphArguments {
    pub fn link(&self, session: &'static Session, meaning: Meaning) -> Result<Linked> {
        self.read_as(session, meaning)?.link(session, meaning)
    }
}

impl Listed {
    pub fn link(self, session: &Session, meaning: Meaning) -> Result<Linked> {
        let Self { edges, weights, labels, report } = self;
        if let Some(weighing) = meaning.weighing {
            report.check_weights(weighing)?;
        }
        let direction = report.direction();
        let network = session.on_engine(Phase::Prepare, |engine| {
            match weights.as_ref().zip(meaning.weighing) {
                Some((weights, weighing)) => {
                    Network::weighted(engine, &edges, direction, weights, weighing.repeats())
                }
                None => Network::new(engine, &edges, direction),
            }
        })?;
        rayon::spawn(move || drop((edges, weights)));
        let summary = describe(&report, meaning.weighing, network.vertices(), network.edges());
        Ok(Linked { network, labels, summary })
    }
}

/// The vertex that the value of a flag names.
pub fn vertex(labels: &Labels, flag: &str, id: &str) -> Result<usize> {
    labels
        .find_guarded(id)
        .ok_or_else(|| Failure::Run(format!("{flag} {id:?} is not a vertex of the graph")))
}
