//! Eigenvector centrality: the leading eigenvector of Aᵀ.

use super::power::{Spectrum, leading_eigenvector};
use super::products::{Norm, Products};
use super::{Convergence, Iterated, needs_of};
use crate::graph::findings::{Findings, Table};
use crate::graph::{Algorithm, AsNetwork, Needs, Network, PerVertex};
use crate::{Engine, Result};

/// The settings of [`eigenvector`], which has an example. As an [`Algorithm`], it gives each vertex's
/// `eigenvector`, the `rounds`, and whether the scores `converged`.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Eigenvector {
    /// Whether an arc counts by its weight. By default each counts as 1.
    pub weighted: bool,
    /// When to stop.
    pub until: Convergence,
}

/// Scores in proportion to the sum of the scores of the vertices that point to each. Their squares sum to 1.
///
/// Only the component with the greatest eigenvalue, and what it leads to, scores above 0. If the arcs form no cycle
/// there are no such scores, and the iteration does not converge. [`katz`](super::katz()) suits those graphs.
///
/// ```
/// use warpblas::graph::{EdgeList, Eigenvector, Graph, eigenvector};
///
/// let engine = warpblas::Engine::auto()?;
/// let path = Graph::new(&engine, &EdgeList::new(3, vec![[0, 1], [1, 2]])?)?;
/// let found = eigenvector(&engine, &path, &Eigenvector::default())?;
/// assert!(found.converged && (found.scores.get(0).unwrap() - 0.5).abs() < 1e-8);
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// If a weight that counts is negative, a setting is out of its range, memory is too small, or the device fails.
pub fn eigenvector(
    engine: &Engine,
    graph: &impl AsNetwork,
    settings: &Eigenvector,
) -> Result<Iterated<PerVertex<f64>>> {
    settings.scores(engine, graph.as_network())
}

impl Eigenvector {
    fn scores(&self, engine: &Engine, network: &Network) -> Result<Iterated<PerVertex<f64>>> {
        self.until.check()?;
        let products = Products::new(engine, network, self.weighted)?;
        let spectrum = if products.is_symmetric() { Spectrum::Real } else { Spectrum::Complex };
        leading_eigenvector(&products, |x| products.over_sources(x), spectrum, self.until)?
            .try_map(|x| products.finished(&x, 0.0, Norm::SumOfSquares))
    }
}

impl Algorithm for Eigenvector {
    fn needs(&self) -> Needs {
        needs_of(self.weighted)
    }

    fn run(&self, engine: &Engine, network: &Network) -> Result<Findings> {
        let found = self.scores(engine, network)?;
        Ok(found.findings(|scores| Table::of_vertices("eigenvector", scores)))
    }
}
