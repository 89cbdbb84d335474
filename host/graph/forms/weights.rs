//! Checks a network's weights, and notes what the algorithms need to know of them.

use crate::algebra::{Abs, Min, Plus};
use crate::api::sealed::{FromArray, ToArray};
use crate::cpu::{GRAIN, memory, parallel};
use crate::graph::meaning::Direction;
use crate::ops::frontier::Scale;
use crate::untyped::Calls;
use crate::{Engine, Error, Mask, Repeats, Resident, Result, Vector};

pub(crate) const TOO_HEAVY: &str = "the weights add up to more than an f64 holds; scale them down";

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

/// What is known of finite weights before repeats are merged.
pub(super) struct Checked {
    has_negative: bool,
    /// As [`Scale::sampled`] draws them.
    sample: Vec<f64>,
    /// The indices that have one.
    negative_loops: Vec<u32>,
}

impl Weights {
    pub(super) const ONES: Self =
        Self { has_negative: false, scale: Scale::UNWEIGHTED, on_negative_cycles: Vec::new() };
}

impl Checked {
    /// Takes a weight for each edge between indices.
    pub(super) fn new(engine: &Engine, edges: &[[u32; 2]], values: &[f64]) -> Result<Self> {
        let has_negative = engine.install(|| check_weights(values, edges.len()))?;
        let negative_loop = |at: usize| {
            let [u, v] = edges[at];
            (u == v && values[at] < 0.0).then_some(u)
        };
        let negative_loops = match has_negative {
            true => engine.install(|| memory::filtered(edges.len(), negative_loop))?,
            false => Vec::new(),
        };
        let sample = Scale::sampled(values.len()).map(|at| values[at]).collect();
        Ok(Self { has_negative, sample, negative_loops })
    }

    /// Takes a square matrix of finite weights, and leaves it where it is.
    pub(super) fn of_matrix(engine: &Engine, weights: &Resident<f64>) -> Result<Self> {
        let has_negative = engine.reduce(weights, Min)? < 0.0;
        let negative_loops = match has_negative {
            true => where_negative(&engine.diagonal(weights, 0)?)?,
            false => Vec::new(),
        };
        let values = Vector::<f64>::view(Calls(engine).values(weights.handle())?)?;
        let drawn: Vec<usize> = Scale::sampled(values.size()).collect();
        let sample = engine.extract_row(Mask::NONE, &values, 0, &drawn[..])?.to_dense(0.0)?;
        Ok(Self { has_negative, sample, negative_loops })
    }

    /// `arcs` are these edges, merged and without loops.
    pub(super) fn survey(
        self,
        engine: &Engine,
        arcs: &Resident<f64>,
        direction: Direction,
    ) -> Result<Weights> {
        let has_negative = self.has_negative || engine.reduce(arcs, Min)? < 0.0;
        let magnitudes = if has_negative { &engine.apply(Mask::NONE, arcs, Abs)? } else { arcs };
        let total = engine.reduce(magnitudes, Plus)?;
        if !total.is_finite() {
            return Err(Error::invalid(TOO_HEAVY));
        }
        // In an undirected network, a search for paths ends before it follows a negative edge.
        let scale = match has_negative && direction == Direction::Directed {
            true => Scale::signed(arcs.download()?.iter().map(|arc| arc.2), total),
            false => Scale::unsigned(self.sample, total / arcs.entries().max(1) as f64),
        };
        let mut on_negative_cycles = self.negative_loops;
        if has_negative && direction == Direction::Undirected {
            let least = engine.reduce_to_vector(Mask::NONE, arcs, Min)?;
            on_negative_cycles.extend(where_negative(&least)?);
        }
        Ok(Weights { has_negative, scale, on_negative_cycles })
    }
}

fn where_negative(by_index: &Vector<f64>) -> Result<Vec<u32>> {
    let entries = by_index.to_entries()?.into_iter();
    Ok(entries.filter(|&(_, weight)| weight < 0.0).map(|(index, _)| index as u32).collect())
}

/// Says whether any is negative.
pub(super) fn check_weights(weights: &[f64], edges: usize) -> Result<bool> {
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
