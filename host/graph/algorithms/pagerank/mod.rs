//! PageRank, on the public operations.
//!
//! With A the weights of the arcs and loops, d the damping, and v the shares of the restarts, a round is
//!
//! ```text
//! p  = Aᵀ·(r ⊙ d / (A·1))     what follows the arcs
//! r′ = p + (1 − Σp)·v         all else restarts, the rank of dead ends too
//! ```
//!
//! [`rank`] is that formula. Beside it, `walk` multiplies by A, which in a large network is a copy in an order that
//! suits the caches, and under MPI is one process's share. `restarts` holds v, and `isolated` follows the vertices
//! that no vector has room for.

mod isolated;
mod real;
mod restarts;
mod walk;

use std::sync::Arc;

use self::isolated::Isolated;
pub use self::real::Real;
use self::restarts::Restarts;

use self::walk::{Join, Walk};
use crate::algebra::{Abs, Minus, Plus, Times};
use crate::graph::findings::{Findings, Table, Unconverged};
use crate::graph::{Algorithm, AsNetwork, Needs, Network, PerVertex, Weighing};
use crate::{Engine, Error, Mask, Result, Vector};

const ALL: Mask = Mask::NONE;

/// The settings of a ranking. [`pagerank`] has an example. As an [`Algorithm`], it gives each vertex's `pagerank`
/// in `f64`, the `rounds`, and whether the ranks `converged`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PageRank {
    /// The share of a rank that follows the arcs, from 0 to 1. The rest restarts. It is 0.85 by default.
    pub damping: f64,
    /// The ranks have converged once a round's changes add up to less. It is 10⁻⁹ by default.
    pub tolerance: f64,
    /// The rounds after which ranks that have not converged are given up on. It is 1000 by default.
    pub most_rounds: u64,
    /// Exactly this many rounds, whether or not the ranks converge.
    pub rounds: Option<u64>,
    /// The vertices that share what restarts, and the rank of those with no way out. If it is empty, all do.
    pub restart: Vec<usize>,
    /// The share that goes to each of `restart`, in any unit. If it is empty, all have the same.
    pub restart_shares: Vec<f64>,
}

impl Default for PageRank {
    fn default() -> Self {
        Self {
            damping: 0.85,
            tolerance: 1e-9,
            most_rounds: 1000,
            rounds: None,
            restart: Vec::new(),
            restart_shares: Vec::new(),
        }
    }
}

/// How often a random walk is at each vertex. It leaves by an arc or a loop in proportion to its weight. The ranks
/// start uniform, and sum to 1.
///
/// ```
/// use warpblas::graph::{Direction, EdgeList, Network, PageRank, pagerank};
///
/// let engine = warpblas::Engine::auto()?;
/// let chain = Network::new(&engine, &EdgeList::new(3, vec![[0, 1], [1, 2]])?, Direction::Directed)?;
/// let mut settings = PageRank::default();
/// settings.restart = vec![1];
/// let ranks = pagerank::<f64>(&engine, &chain, &settings)?;
/// assert!(ranks.converged && (ranks.values()?.get(1).unwrap() - 1.0 / 1.85).abs() < 1e-8);
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// The first ranking of a large network keeps a second copy of its arcs, in an order that suits the caches.
///
/// # Errors
/// If a weight is negative, a setting is out of its range, memory is too small, or the device fails.
pub fn pagerank<T: Real>(
    engine: &Engine,
    graph: &impl AsNetwork,
    settings: &PageRank,
) -> Result<Ranks<T>> {
    settings.rank_shared(engine, graph.as_network(), None)
}

/// Runs the rounds.
fn rank<T: Real>(
    walk: &Walk<T>,
    restarts: &Restarts<T>,
    mut isolated: Isolated,
    settings: &PageRank,
) -> Result<Ranks<T>> {
    let engine = &walk.engine;
    let last = settings.rounds.unwrap_or(settings.most_rounds);
    let stops_early = settings.rounds.is_none();
    let watcher = engine.watcher("rounds", settings.rounds);

    // d / (A·1), and 0 at a dead end
    let damped = walk.damped(settings.damping)?;
    // r = 1 / n
    let mut ranks = walk.uniform(1.0 / walk.vertices() as f64)?;
    let mut rounds = 0;
    let mut converged = false;
    while rounds < last && !(stops_early && converged) {
        rounds += 1;
        // p = Aᵀ·(r ⊙ d / (A·1))
        let passed = walk.pass_on(&engine.ewise_mult(ALL, &ranks, &damped.by_place, Times)?)?;
        // Σp, which is d unless there is a dead end
        let followed = match damped.has_dead_ends {
            true => engine.reduce(&passed, Plus)?.into(),
            false => settings.damping,
        };
        // r′ = p + (1 − Σp)·v
        let per_share = restarts.per_share((1.0 - followed).max(0.0));
        let next = engine.ewise_add(ALL, &passed, &restarts.times(walk, per_share)?, Plus)?;
        let before = std::mem::replace(&mut ranks, next);
        let change_of_isolated = isolated.restart(per_share);
        // Σ|r′ − r| < tolerance
        if stops_early || rounds == last {
            let changes =
                engine.apply(ALL, &engine.ewise_mult(ALL, &ranks, &before, Minus)?, Abs)?;
            let change = engine.reduce(&changes, Plus)?.into() + change_of_isolated;
            converged = walk.has_settled(change, settings.tolerance)?;
        }
        watcher(rounds);
    }
    Ok(Ranks { rounds, converged, by_place: ranks, places: walk.places(), isolated })
}

impl PageRank {
    /// [`pagerank`], on a network whose arcs may be shared out among processes.
    pub(crate) fn rank_shared<T: Real>(
        &self,
        engine: &Engine,
        network: &Network,
        join: Option<Join>,
    ) -> Result<Ranks<T>> {
        self.check()?;
        let arcs = network.weighted_arcs(engine, Weighing::Strengths)?;
        if arcs.weights.has_negative {
            return Err(Error::invalid("PageRank cannot take a negative weight"));
        }
        let listed = restarts::listed(&arcs.numbering, &self.restart, &self.restart_shares)?;
        let isolated = Isolated::new(&arcs.numbering, &listed);
        if network.vertices() == 0 {
            let rounds = self.rounds.unwrap_or(0);
            let by_place = Vector::new(0)?;
            return Ok(Ranks { rounds, converged: true, by_place, places: None, isolated });
        }
        let walk = Walk::new(engine, &arcs, join)?;
        rank(&walk, &Restarts::new(&walk, &listed)?, isolated, self)
    }

    fn check(&self) -> Result<()> {
        let reason = if !(0.0..=1.0).contains(&self.damping) {
            format!("the damping must be from 0 to 1, not {}", self.damping)
        } else if self.tolerance.is_nan() || self.tolerance < 0.0 {
            format!("the tolerance must be 0 or more, not {}", self.tolerance)
        } else {
            return Ok(());
        };
        Err(Error::invalid(reason))
    }

    pub(crate) fn findings(&self, ranks: &Ranks<f64>) -> Result<Findings> {
        let mut findings = Findings::of(Table::of_vertices("pagerank", ranks.values()?))
            .with("rounds", ranks.rounds)
            .with("converged", ranks.converged);
        if !ranks.converged && self.rounds.is_none() {
            findings.unconverged = Some(Unconverged { what: "the ranks", rounds: ranks.rounds });
        }
        Ok(findings)
    }
}

impl Algorithm for PageRank {
    fn needs(&self) -> Needs {
        Needs::Weights(Weighing::Strengths)
    }

    fn run(&self, engine: &Engine, network: &Network) -> Result<Findings> {
        self.findings(&pagerank(engine, network, self)?)
    }
}

/// Ranks, kept where they were computed. [`pagerank`] has an example.
#[derive(Clone, Debug)]
pub struct Ranks<T> {
    /// The rounds that were run.
    pub rounds: u64,
    /// Whether the last one's changes add up to less than the tolerance.
    pub converged: bool,
    by_place: Vector<T>,
    /// The place of each index, unless they are the same.
    places: Option<Arc<Vec<u32>>>,
    isolated: Isolated,
}

impl<T: Real> Ranks<T> {
    /// Brings the ranks to the host.
    ///
    /// # Errors
    /// If host memory is too small, or the device fails.
    pub fn values(&self) -> Result<PerVertex<T>> {
        let by_place = self.by_place.to_dense(T::default())?;
        let place = |index: usize| self.places.as_ref().map_or(index, |it| it[index] as usize);
        self.isolated.beside(|index| by_place[place(index)])
    }
}
