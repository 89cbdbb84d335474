//! The leading eigenvector of a matrix M that has no negative entry, by the power method.
//!
//! The scores x sum to 1, and start uniform. A round is
//!
//! ```text
//! λ  = Σ M·x
//! x′ = x + pace·(M·x / λ − x)
//! ```
//!
//! Scaling M changes no round. If the leading eigenvalue is repeated, x tends to the part of the uniform vector that
//! lies in its eigenspace.

use super::products::Products;
use super::{Convergence, Iterated};
use crate::algebra::{Abs, Minus};
use crate::{Error, Mask, Result, Vector};

const ALL: Mask = Mask::NONE;

/// A whole step would swing for ever on a bipartite graph or a cycle.
const DAMPED_PACE: f64 = 0.8;

/// Most graphs converge within these, and momentum would slow them.
const ROUNDS_WITHOUT_MOMENTUM: u64 = 100;

/// Where the eigenvalues of M lie.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spectrum {
    Complex,
    Real,
    NotNegative,
}

/// With real eigenvalues, x′ also goes on by a share m of its way from the x before last. Slow errors then shrink up
/// to (1 + m) / (1 − m) times as fast, but none by more than √m in a round. So m starts at 0.8, and nears 1 as the
/// rounds show that the errors are slow.
fn momentum(rounds: u64) -> f64 {
    1.0 - 40.0 / (rounds as f64 + 100.0)
}

/// `multiply` gives `M·x`. The scores are all 0 if M is.
pub(super) fn leading_eigenvector(
    products: &Products,
    multiply: impl Fn(&Vector<f64>) -> Result<Vector<f64>>,
    spectrum: Spectrum,
    until: Convergence,
) -> Result<Iterated<Vector<f64>>> {
    let greatest = products.greatest_weight()?;
    if greatest.is_subnormal() {
        return Err(Error::invalid("the weights are too small; scale them up"));
    }
    if greatest == 0.0 {
        return Ok(Iterated { scores: products.uniform(0.0)?, rounds: 0, converged: true });
    }
    let engine = products.engine();
    let watcher = engine.watcher("rounds", None);
    let pace = if spectrum == Spectrum::NotNegative { 1.0 } else { DAMPED_PACE };

    let mut x = products.uniform(1.0 / products.places() as f64)?;
    let mut x_before = x.clone();
    let mut eigenvalue_before = 0.0;
    let mut found = Iterated { scores: x.clone(), rounds: 0, converged: false };
    while found.rounds < until.most_rounds && !found.converged {
        // λ = Σ M·x
        let product = multiply(&x)?;
        let eigenvalue = products.sum(&product)?;
        if !eigenvalue.is_finite() {
            return Err(Error::invalid("the weights are too large; scale them down"));
        }
        if !eigenvalue.is_normal() {
            break;
        }
        found.scores = products.divided(&product, eigenvalue)?;
        found.rounds += 1;

        // Where arcs form no cycle, x settles while λ goes on falling to 0. That is no answer, so λ must settle too.
        let step = engine.ewise_mult(ALL, &found.scores, &x, Minus)?;
        let change = products.sum(&engine.apply(ALL, &step, Abs)?)?;
        let drift = (1.0 - eigenvalue_before / eigenvalue).abs();
        found.converged = change.max(drift) < until.tolerance;

        // x′ = x + pace·(M·x / λ − x)
        let mut next = products.plus(&x, pace, &step)?;
        if spectrum != Spectrum::Complex && found.rounds > ROUNDS_WITHOUT_MOMENTUM {
            let way = engine.ewise_mult(ALL, &next, &x_before, Minus)?;
            next = products.plus(&next, momentum(found.rounds), &way)?;
        }
        x_before = std::mem::replace(&mut x, next);
        eigenvalue_before = eigenvalue;
        watcher(found.rounds);
    }
    Ok(found)
}
