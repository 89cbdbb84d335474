//! Checks a network's weights, and notes what the algorithms need to know of them.

use crate::algebra::{Abs, Min, Plus};
use crate::cpu::{GRAIN, memory, parallel};
use crate::graph::meaning::Direction;
use crate::ops::frontier::Scale;
use crate::{Engine, Error, Mask, Repeats, Resident, Result};

/// A weight for each edge, and what becomes of those of a repeated edge.
#[derive(Clone, Copy)]
pub(crate) struct Weighted<'a> {
    pub(crate) values: &'a [f64],
    pub(crate) repeats: Repeats<f64>,
}

/// What the algorithms need to know of the weights.
#[derive(Clone)]
pub(crate) struct Weights {
    /// Whether any is negative, as given or after merging.
    pub(crate) has_negative: bool,
    /// For shortest paths.
    pub(crate) scale: Scale,
    /// The indices that lie on a negative loop, or on a negative edge that leads both ways.
    pub(crate) on_negative_cycles: Vec<u32>,
}

/// Edges between indices, each with a finite weight.
pub(super) struct Checked<'a> {
    edges: &'a [[u32; 2]],
    values: &'a [f64],
    has_negative: bool,
}

impl Weights {
    pub(super) const ONES: Self =
        Self { has_negative: false, scale: Scale::UNWEIGHTED, on_negative_cycles: Vec::new() };
}

impl<'a> Checked<'a> {
    pub(super) fn new(engine: &Engine, edges: &'a [[u32; 2]], values: &'a [f64]) -> Result<Self> {
        let has_negative = engine.install(|| check_weights(values, edges.len()))?;
        Ok(Self { edges, values, has_negative })
    }

    /// `arcs` are these edges, merged and without loops.
    pub(super) fn survey(
        &self,
        engine: &Engine,
        arcs: &Resident<f64>,
        direction: Direction,
    ) -> Result<Weights> {
        let has_negative = self.has_negative || engine.reduce(arcs, Min)? < 0.0;
        let magnitudes = if has_negative { &engine.apply(Mask::NONE, arcs, Abs)? } else { arcs };
        let total = engine.reduce(magnitudes, Plus)?;
        if !total.is_finite() {
            return Err(Error::invalid(
                "the weights add up to more than an f64 holds; scale them down",
            ));
        }
        // In an undirected network, a search for paths ends before it follows a negative edge.
        let scale = match has_negative && direction == Direction::Directed {
            true => Scale::signed(arcs.download()?.iter().map(|arc| arc.2), total),
            false => Scale::unsigned(self.values, total / arcs.entries().max(1) as f64),
        };
        let on_negative_cycles = match has_negative {
            true => self.on_short_negative_cycles(engine, arcs, direction)?,
            false => Vec::new(),
        };
        Ok(Weights { has_negative, scale, on_negative_cycles })
    }

    fn on_short_negative_cycles(
        &self,
        engine: &Engine,
        arcs: &Resident<f64>,
        direction: Direction,
    ) -> Result<Vec<u32>> {
        let negative_loop = |at: usize| {
            let [u, v] = self.edges[at];
            (u == v && self.values[at] < 0.0).then_some(u)
        };
        let mut indices = engine.install(|| memory::filtered(self.edges.len(), negative_loop))?;
        if direction == Direction::Undirected {
            let least = engine.reduce_to_vector(Mask::NONE, arcs, Min)?.to_entries()?;
            indices.extend(least.iter().filter(|it| it.1 < 0.0).map(|it| it.0 as u32));
        }
        Ok(indices)
    }
}

/// Says whether any is negative.
fn check_weights(weights: &[f64], edges: usize) -> Result<bool> {
    if weights.len() != edges {
        return Err(Error::invalid(format!(
            "there are {} weights for {edges} edges",
            weights.len()
        )));
    }
    let is_plain = |part: &[f64]| {
        part.iter().fold(true, |all, weight| all & (0.0..f64::INFINITY).contains(weight))
    };
    if parallel::map(weights.chunks(GRAIN), is_plain).into_iter().all(|it| it) {
        return Ok(false);
    }
    match weights.iter().position(|weight| !weight.is_finite()) {
        Some(at) => Err(Error::invalid(format!(
            "the weight of edge {at} is {}, and not a finite number",
            weights[at]
        ))),
        None => Ok(true),
    }
}
