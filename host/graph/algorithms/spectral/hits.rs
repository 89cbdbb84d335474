//! HITS: the authorities a are the leading eigenvector of Aᵀ·A, and the hubs are A·a.

use super::power::{Spectrum, leading_eigenvector};
use super::products::{Norm, Products};
use super::{Convergence, Iterated, needs_of};
use crate::graph::findings::{Findings, Table};
use crate::graph::{Algorithm, AsNetwork, Needs, Network, PerVertex};
use crate::{Engine, Result, Vector};

/// The settings of [`hits`]. As an [`Algorithm`], it gives each vertex's `hub` and `authority`, the `rounds`, and
/// whether the scores `converged`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Hits {
    /// Whether an arc counts by its weight, as it does by default.
    pub weighted: bool,
    /// When to stop.
    pub until: Convergence,
}

impl Default for Hits {
    fn default() -> Self {
        Self { weighted: true, until: Convergence::default() }
    }
}

/// The two scores of [`hits`]. Each sums to 1.
#[derive(Clone, Debug)]
pub struct HubsAndAuthorities {
    /// In proportion to the sum of the authorities that a vertex points to.
    pub hubs: PerVertex<f64>,
    /// In proportion to the sum of the hubs that point to a vertex.
    pub authorities: PerVertex<f64>,
}

/// Kleinberg's hubs and authorities. Where several answers fit, as on an undirected bipartite graph, it gives the
/// one that uniform authorities lead to. It is called as [`eigenvector`](super::eigenvector()) is.
///
/// # Errors
/// If a weight that counts is negative, a setting is out of its range, memory is too small, or the device fails.
pub fn hits(
    engine: &Engine,
    graph: &impl AsNetwork,
    settings: &Hits,
) -> Result<Iterated<HubsAndAuthorities>> {
    settings.scores(engine, graph.as_network())
}

impl Hits {
    fn scores(&self, engine: &Engine, network: &Network) -> Result<Iterated<HubsAndAuthorities>> {
        self.until.check()?;
        let products = Products::new(engine, network, self.weighted)?;
        // The square of a weight might not fit an `f64`.
        let scale = products.greatest_weight()?;
        let there_and_back = |authorities: &Vector<f64>| {
            let hubs = products.divided(&products.over_targets(authorities)?, scale)?;
            products.over_sources(&hubs)
        };
        let found =
            leading_eigenvector(&products, there_and_back, Spectrum::NotNegative, self.until)?;
        found.try_map(|authorities| {
            Ok(HubsAndAuthorities {
                hubs: products.finished(&products.over_targets(&authorities)?, 0.0, Norm::Sum)?,
                authorities: products.finished(&authorities, 0.0, Norm::Sum)?,
            })
        })
    }
}

impl Algorithm for Hits {
    fn needs(&self) -> Needs {
        needs_of(self.weighted)
    }

    fn run(&self, engine: &Engine, network: &Network) -> Result<Findings> {
        let found = self.scores(engine, network)?;
        Ok(found
            .findings(|it| Table::of_vertices("hub", it.hubs).with("authority", it.authorities)))
    }
}
