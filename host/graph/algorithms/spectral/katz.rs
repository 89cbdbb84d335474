//! Katz centrality: the sum of the terms tₖ = (α·Aᵀ)ᵏ·1, which count the walks of k arcs that end at each vertex.
//!
//! It converges if α·λ < 1, where λ is the leading eigenvalue of A. Three facts decide that without knowing λ:
//!
//! - It converges if some term is below 1 at every vertex, as that is a norm of (α·Aᵀ)ᵏ.
//! - If A is symmetric, Σt₂ₖ = ‖tₖ‖², so it diverges if that does not fall. Along arcs, the terms may grow for a
//!   time and then vanish, so they are followed until they overflow or the rounds are up.
//! - For any positive x, λ is at most the greatest (Aᵀ·x)ᵢ / xᵢ (Collatz and Wielandt). That gives the α to suggest.

use super::products::{Norm, Products};
use super::{Convergence, Iterated, needs_of};
use crate::algebra::{Div, Max};
use crate::graph::findings::{Findings, Table};
use crate::graph::{Algorithm, AsNetwork, Needs, Network, PerVertex};
use crate::{Engine, Error, Mask, Result, Vector};

/// The rounds of the power method that tighten the bound on λ.
const ROUNDS_FOR_BOUND: usize = 30;

/// The suggested α·λ is at most this before it is rounded, which converges in a few hundred rounds.
const SUGGESTED_DECAY: f64 = 0.85;

/// The settings of [`katz`]. As an [`Algorithm`], it gives each vertex's `katz`, the `rounds`, and whether the
/// scores `converged`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Katz {
    /// What each further arc of a walk multiplies its worth by. It is 0.1 by default.
    pub alpha: f64,
    /// Whether an arc counts by its weight. By default each counts as 1.
    pub weighted: bool,
    /// When to stop.
    pub until: Convergence,
}

impl Default for Katz {
    fn default() -> Self {
        Self { alpha: 0.1, weighted: false, until: Convergence::default() }
    }
}

/// The walks that end at each vertex, where one of k arcs counts `alpha`ᵏ. The squares of the scores sum to 1. It is
/// called as [`eigenvector`](super::eigenvector()) is.
///
/// # Errors
/// [`Error::Diverges`], with an `alpha` that converges, if the walks multiply faster than `alpha` discounts them.
/// Also if a weight that counts is negative, a setting is out of its range, memory is too small, or the device fails.
pub fn katz(
    engine: &Engine,
    graph: &impl AsNetwork,
    settings: &Katz,
) -> Result<Iterated<PerVertex<f64>>> {
    settings.scores(engine, graph.as_network())
}

impl Katz {
    pub(crate) fn check(&self) -> Result<()> {
        if !(0.0..f64::INFINITY).contains(&self.alpha) {
            let reason = format!("`alpha` must be finite and not negative, not {}", self.alpha);
            return Err(Error::invalid(reason));
        }
        self.until.check()
    }

    fn scores(&self, engine: &Engine, network: &Network) -> Result<Iterated<PerVertex<f64>>> {
        self.check()?;
        let products = Products::new(engine, network, self.weighted)?;
        self.series(&products)?.try_map(|x| products.finished(&x, 1.0, Norm::SumOfSquares))
    }

    fn series(&self, products: &Products) -> Result<Iterated<Vector<f64>>> {
        let engine = products.engine();
        let watcher = engine.watcher("rounds", None);
        let is_below_one = |term: &Vector<f64>| Ok::<_, Error>(engine.reduce(term, Max)? < 1.0);

        let mut term = products.uniform(1.0)?;
        let mut total = products.places() as f64;
        let mut last_even_sum = total;
        let mut found = Iterated { scores: term.clone(), rounds: 0, converged: total == 0.0 };
        while found.rounds < self.until.most_rounds && !found.converged {
            // t′ = α·Aᵀ·t, and x′ = x + t′
            term = products.times(&products.over_sources(&term)?, self.alpha)?;
            found.scores = products.plus(&found.scores, 1.0, &term)?;
            found.rounds += 1;

            let sum = products.sum(&term)?;
            total += sum;
            let shows_trend = products.is_symmetric() && found.rounds.is_multiple_of(2);
            if !total.is_finite() || (shows_trend && sum >= last_even_sum) {
                return Err(divergence(bound_on_eigenvalue(products)?));
            }
            if shows_trend {
                last_even_sum = sum;
            }
            found.converged = sum < self.until.tolerance * total && is_below_one(&term)?;
            watcher(found.rounds);
        }
        if !found.converged && !is_below_one(&term)? {
            let bound = bound_on_eigenvalue(products)?;
            if self.alpha * bound >= 1.0 {
                return Err(divergence(bound));
            }
        }
        Ok(found)
    }
}

/// A number that λ does not exceed. No round raises it.
fn bound_on_eigenvalue(products: &Products) -> Result<f64> {
    let engine = products.engine();
    let mut x = products.uniform(1.0 / products.places() as f64)?;
    let mut product = products.over_sources(&x)?;
    for _ in 0..ROUNDS_FOR_BOUND {
        let sum = products.sum(&product)?;
        if !sum.is_normal() {
            break;
        }
        // A part of x stays, so that it is positive everywhere.
        x = products.plus(&products.times(&x, 0.2)?, 0.8, &products.divided(&product, sum)?)?;
        product = products.over_sources(&x)?;
    }
    engine.reduce(&engine.ewise_mult(Mask::NONE, &product, &x, Div)?, Max)
}

/// Suggests an α of two digits.
fn divergence(bound: f64) -> Error {
    let alpha = SUGGESTED_DECAY / bound;
    Error::Diverges { alpha: format!("{alpha:.1e}").parse().unwrap_or(alpha) }
}

impl Algorithm for Katz {
    fn needs(&self) -> Needs {
        needs_of(self.weighted)
    }

    fn run(&self, engine: &Engine, network: &Network) -> Result<Findings> {
        Ok(self.scores(engine, network)?.findings(|scores| Table::of_vertices("katz", scores)))
    }
}
