//! Eigenvector, Katz and HITS scores, on the public operations.
//!
//! A holds the arcs and loops, and a loop is one entry. `products` multiplies by it. `power` finds a leading
//! eigenvector, which is all of `eigenvector` and `hits`, and `katz` sums a series.

mod eigenvector;
mod hits;
mod katz;
mod power;
mod products;

pub use self::eigenvector::{Eigenvector, eigenvector};
pub use self::hits::{Hits, HubsAndAuthorities, hits};
pub use self::katz::{Katz, katz};
use crate::graph::findings::{Findings, Table, Unconverged};
use crate::graph::{Needs, Weighing};
use crate::{Error, Result};

/// When an iteration stops.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Convergence {
    /// The scores have converged once a round's changes add up to less than this share of their sum. It is 10⁻⁹
    /// by default.
    pub tolerance: f64,
    /// The rounds after which scores that have not converged are given up on. It is 1000 by default.
    pub most_rounds: u64,
}

impl Default for Convergence {
    fn default() -> Self {
        Self { tolerance: 1e-9, most_rounds: 1000 }
    }
}

impl Convergence {
    pub(super) fn check(self) -> Result<()> {
        if self.tolerance > 0.0 && self.tolerance < 1.0 {
            return Ok(());
        }
        let reason = format!("the tolerance must be above 0 and below 1, not {}", self.tolerance);
        Err(Error::invalid(reason))
    }
}

/// What an iteration has come to. [`eigenvector()`] has an example.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Iterated<T> {
    /// Those of the last round. They may be far from right unless they have converged.
    pub scores: T,
    /// The rounds that were run.
    pub rounds: u64,
    /// Whether the last one met the tolerance.
    pub converged: bool,
}

impl<T> Iterated<T> {
    fn try_map<U>(self, change: impl FnOnce(T) -> Result<U>) -> Result<Iterated<U>> {
        let Self { scores, rounds, converged } = self;
        Ok(Iterated { scores: change(scores)?, rounds, converged })
    }

    fn findings(self, table: impl FnOnce(T) -> Table) -> Findings {
        let Self { scores, rounds, converged } = self;
        let mut findings =
            Findings::of(table(scores)).with("rounds", rounds).with("converged", converged);
        findings.unconverged = (!converged).then_some(Unconverged { what: "the scores", rounds });
        findings
    }
}

/// What a measure that counts loops needs.
pub(super) fn needs_of(weighted: bool) -> Needs {
    if weighted { Needs::Weights(Weighing::Strengths) } else { Needs::ArcsAndLoops }
}
