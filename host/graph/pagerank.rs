//! PageRank, on the public operations.

use super::network::beside;
use super::numbering::Numbering;
use super::results::LeftOut;
use super::{Network, PerVertex};
use crate::algebra::{Abs, Div, Max, Minus, Plus, Scalar, SemiringName, Times};
use crate::cpu::memory;
use crate::{BindFirst, BindSecond, Engine, Error, Mask, Matrix, Result, Select, Vector};

const ALL: Mask = Mask::NONE;

/// The settings of a ranking. [`pagerank`] has an example.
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

/// The types that ranks can have: `f32` and `f64`.
pub trait Real: Scalar + Default + Into<f64> {
    /// The nearest value.
    #[doc(hidden)]
    fn nearest(value: f64) -> Self;
}

impl Real for f32 {
    fn nearest(value: f64) -> Self {
        value as Self
    }
}

impl Real for f64 {
    fn nearest(value: f64) -> Self {
        value
    }
}

/// Ranks, kept where they were computed. [`pagerank`] has an example.
#[derive(Clone, Debug)]
pub struct Ranks<T> {
    /// The rounds that were run.
    pub rounds: u64,
    /// Whether the last one's changes add up to less than the tolerance.
    pub converged: bool,
    network: Network,
    /// By slot, or by its place in the network's other order.
    vector: Vector<T>,
    is_ordered: bool,
    outside: Outside,
}

/// The vertices that have no slot. They have no arcs, so all their rank comes from restarts.
#[derive(Clone, Debug)]
struct Outside {
    /// Those of them that are listed to restart at, ascending.
    listed: Vec<u32>,
    /// For each of those.
    shares: Vec<f64>,
    ranks: Vec<f64>,
    /// The number of the others, and the rank of each.
    others: usize,
    other_rank: f64,
}

/// Replaces each number by its sum over the processes that share a network's arcs.
pub(crate) type Join<'a> = &'a dyn Fn(&mut [f64]) -> Result<()>;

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
/// If a weight is negative, a setting is out of its range, the network belongs to another engine, memory
/// is too small, or the device fails.
pub fn pagerank<T: Real>(
    engine: &Engine,
    network: &Network,
    settings: &PageRank,
) -> Result<Ranks<T>> {
    rank(engine, network, settings, None)
}

impl PageRank {
    /// Gives the distinct vertices to restart at, ascending, with their shares.
    fn checked(&self, network: &Network) -> Result<Vec<(usize, f64)>> {
        let shares = &self.restart_shares;
        let reason = if !(0.0..=1.0).contains(&self.damping) {
            format!("the damping must be from 0 to 1, not {}", self.damping)
        } else if self.tolerance.is_nan() || self.tolerance < 0.0 {
            format!("the tolerance must be 0 or more, not {}", self.tolerance)
        } else if network.weights.has_negative {
            "PageRank cannot take a negative weight".to_owned()
        } else if !shares.is_empty() && shares.len() != self.restart.len() {
            format!("there are {} shares for {} restart vertices", shares.len(), self.restart.len())
        } else if !shares.iter().all(|share| (0.0..f64::INFINITY).contains(share))
            || (!shares.is_empty() && shares.iter().all(|&share| share == 0.0))
        {
            "the restart shares must be finite and not negative, and not all 0".to_owned()
        } else {
            return self.restarts(network);
        };
        Err(Error::invalid(reason))
    }

    /// A vertex that is listed again adds to its share, if shares are given.
    fn restarts(&self, network: &Network) -> Result<Vec<(usize, f64)>> {
        let greatest = self.restart_shares.iter().fold(0.0, |most, share| share.max(most));
        let mut restarts = memory::with_capacity(self.restart.len())?;
        for (at, &vertex) in self.restart.iter().enumerate() {
            network.slot_of(vertex)?;
            restarts.push((vertex, self.restart_shares.get(at).map_or(1.0, |it| it / greatest)));
        }
        restarts.sort_by_key(|&(vertex, _)| vertex);
        restarts.dedup_by(|again, first| {
            if again.0 == first.0 && !self.restart_shares.is_empty() {
                first.1 += again.1;
            }
            again.0 == first.0
        });
        Ok(restarts)
    }
}

pub(crate) fn rank<T: Real>(
    engine: &Engine,
    network: &Network,
    settings: &PageRank,
    join: Option<Join>,
) -> Result<Ranks<T>> {
    let engine = &engine.with_cpu_fallback();
    let restart = settings.checked(network)?;
    let numbering = &network.numbering;
    let ordered = if join.is_none() { network.ordered(engine)? } else { None };
    let engine = &ordered.map_or_else(|| engine.clone(), |it| it.suited(engine));
    let arcs = &ordered.map_or_else(|| network.arcs_and_loops(engine), |it| Ok(it.arcs.clone()))?;
    let slots = numbering.slots();
    let (plus_times, zero) = ("plus_times".parse::<SemiringName>()?.on::<T, T>()?, T::nearest(0.0));
    let joined = |vector: Vector<T>| -> Result<Vector<T>> {
        let Some(join) = join else { return Ok(vector) };
        let mut sums: Vec<f64> = vector.to_dense(zero)?.into_iter().map(T::into).collect();
        join(&mut sums)?;
        Vector::from_dense(sums.into_iter().map(T::nearest).collect())
    };

    let totals =
        joined(engine.mxv(ALL, arcs, &Vector::iso_full(slots, T::nearest(1.0))?, plus_times)?)?;
    let damped = engine.apply(
        ALL,
        &engine.select(&totals, Select::Greater(zero))?,
        BindFirst(Div, T::nearest(settings.damping)),
    )?;
    let has_dead_ends = damped.entries()? < numbering.vertices;
    let damped = engine.to_full(&damped, zero)?;
    if [engine.reduce(&totals, Max)?, engine.reduce(&damped, Max)?]
        .iter()
        .any(|&it| it.into() == f64::INFINITY)
    {
        return Err(Error::invalid(
            "the weights are too large or too small for the ranks' type; scale them",
        ));
    }

    let place = |slot: usize| ordered.map_or(slot, |it| it.places[slot] as usize);
    let restarts = match restart.len() {
        0 => Vector::iso_full(slots, T::nearest(1.0))?,
        _ => {
            let inside = restart.iter().filter_map(|&(vertex, share)| {
                Some((0, place(numbering.slot_of(vertex)?), T::nearest(share)))
            });
            let shares = Matrix::from_triplets(1, slots, inside)?;
            engine.to_full(&beside::<Vector<T>>(engine, arcs, shares)?, zero)?
        }
    };
    let all_shares = match restart.len() {
        0 => numbering.vertices as f64,
        _ => restart.iter().map(|&(_, share)| share).sum(),
    };
    let uniform = 1.0 / numbering.vertices as f64;
    let outside = Outside::new(numbering, &restart, uniform);
    let vector = Vector::iso_full(slots, T::nearest(uniform))?;
    let mut ranks = Ranks {
        rounds: 0,
        converged: numbering.vertices == 0,
        network: network.clone(),
        vector,
        is_ordered: ordered.is_some(),
        outside,
    };

    if numbering.vertices == 0 {
        return Ok(Ranks { rounds: settings.rounds.unwrap_or(0), ..ranks });
    }
    let last = settings.rounds.unwrap_or(settings.most_rounds);
    let watcher = engine.watcher("rounds", settings.rounds);
    while ranks.rounds < last && (settings.rounds.is_some() || !ranks.converged) {
        ranks.rounds += 1;
        let shares = engine.ewise_mult(ALL, &ranks.vector, &damped, Times)?;
        let passed = joined(match network.is_directed() {
            true => engine.vxm(ALL, &shares, arcs, plus_times)?,
            false => engine.mxv(ALL, arcs, &shares, plus_times)?,
        })?;
        // All that did not follow an arc restarts.
        let followed =
            if has_dead_ends { engine.reduce(&passed, Plus)?.into() } else { settings.damping };
        let each = (1.0 - followed).max(0.0) / all_shares;
        let restarted = match restart.len() {
            0 => Vector::iso_full(slots, T::nearest(each))?,
            _ => engine.apply(ALL, &restarts, BindSecond(Times, T::nearest(each)))?,
        };
        let before =
            std::mem::replace(&mut ranks.vector, engine.ewise_add(ALL, &passed, &restarted, Plus)?);
        let change_outside = ranks.outside.set(each, if restart.is_empty() { each } else { 0.0 });
        if settings.rounds.is_none() || ranks.rounds == last {
            let changes =
                engine.apply(ALL, &engine.ewise_mult(ALL, &ranks.vector, &before, Minus)?, Abs)?;
            let is_moving =
                engine.reduce(&changes, Plus)?.into() + change_outside >= settings.tolerance;
            // Processes may round differently, and must stop together.
            let mut moving = [f64::from(u8::from(is_moving))];
            join.map_or(Ok(()), |join| join(&mut moving))?;
            ranks.converged = moving == [0.0];
        }
        watcher(ranks.rounds);
    }
    Ok(ranks)
}

impl Outside {
    fn new(numbering: &Numbering, restarts: &[(usize, f64)], rank: f64) -> Self {
        let outside = restarts.iter().filter(|&&(vertex, _)| numbering.slot_of(vertex).is_none());
        let (listed, shares): (Vec<_>, _) =
            outside.map(|&(vertex, share)| (vertex as u32, share)).unzip();
        Self {
            ranks: vec![rank; listed.len()],
            others: numbering.vertices - numbering.slots() - listed.len(),
            other_rank: rank,
            listed,
            shares,
        }
    }

    /// Takes the rank that a share of 1 brings, and that of the others. Gives the sum of the changes.
    fn set(&mut self, per_share: f64, other_rank: f64) -> f64 {
        let change = |rank: &mut f64, new: f64| (std::mem::replace(rank, new) - new).abs();
        let listed = self.ranks.iter_mut().zip(&self.shares);
        let of_listed: f64 = listed.map(|(rank, share)| change(rank, share * per_share)).sum();
        of_listed + self.others as f64 * change(&mut self.other_rank, other_rank)
    }

    /// The rank of a listed vertex.
    fn rank_of(&self, vertex: usize) -> f64 {
        self.ranks[self.listed.partition_point(|&other| (other as usize) < vertex)]
    }
}

impl<T: Real> Ranks<T> {
    /// Brings the ranks to the host.
    ///
    /// # Errors
    /// If host memory is too small, or the device fails.
    pub fn values(&self) -> Result<PerVertex<T>> {
        let found = self.vector.to_dense(T::default())?;
        let numbering = &self.network.numbering;
        let ordered = self.network.ordered.get().filter(|_| self.is_ordered);
        let other = T::nearest(self.outside.other_rank);
        let wider: Numbering = numbering.with(&self.outside.listed)?;
        let rank = |slot: usize| found[ordered.map_or(slot, |it| it.places[slot] as usize)];
        let values = memory::tabulated(wider.slots(), |slot| {
            let vertex = wider.vertex_in(slot);
            numbering.slot_of(vertex).map_or_else(|| T::nearest(self.outside.rank_of(vertex)), rank)
        })?;
        Ok(PerVertex { numbering: wider, values, left_out: LeftOut::Same(other) })
    }
}
