//! The products with A, and the steps on vectors between them. Every vector is full, and by place.

use std::sync::Arc;

use crate::algebra::{Div, Max, Plus, PlusFirst, PlusSecond, PlusTimes, Times};
use crate::cpu::memory;
use crate::graph::forms::{Arcs, Placed};
use crate::graph::results::{LeftOut, PerVertex};
use crate::graph::{Network, Weighing};
use crate::{BindSecond, Engine, Error, Mask, Result, Vector};

const ALL: Mask = Mask::NONE;

pub(super) struct Products {
    arcs: Arc<Arcs>,
    placed: Placed,
    /// If not, each entry of A counts as 1.
    is_weighted: bool,
}

/// What is 1 in the finished scores.
#[derive(Clone, Copy)]
pub(super) enum Norm {
    Sum,
    SumOfSquares,
}

impl Products {
    pub(super) fn new(engine: &Engine, network: &Network, is_weighted: bool) -> Result<Self> {
        let arcs = match is_weighted {
            true => network.weighted_arcs(engine, Weighing::Strengths)?,
            false => network.arcs(engine)?,
        };
        if is_weighted && arcs.weights.has_negative {
            return Err(Error::invalid(
                "eigenvector, Katz and HITS scores cannot take a negative weight",
            ));
        }
        let placed = Placed::for_many_products(engine, &arcs)?;
        Ok(Self { arcs, placed, is_weighted })
    }

    pub(super) fn engine(&self) -> &Engine {
        &self.placed.engine
    }

    pub(super) fn is_symmetric(&self) -> bool {
        !self.arcs.is_directed()
    }

    pub(super) fn places(&self) -> usize {
        self.placed.matrix.rows()
    }

    /// It is 0 if no arc weighs anything.
    pub(super) fn greatest_weight(&self) -> Result<f64> {
        match self.placed.matrix.entries() {
            0 => Ok(0.0),
            _ if self.is_weighted => self.engine().reduce(&self.placed.matrix, Max),
            _ => Ok(1.0),
        }
    }

    pub(super) fn uniform(&self, value: f64) -> Result<Vector<f64>> {
        Vector::iso_full(self.places(), value)
    }

    /// `A·x`: for each vertex, the sum over those that it points to.
    pub(super) fn over_targets(&self, x: &Vector<f64>) -> Result<Vector<f64>> {
        let Placed { engine, matrix, .. } = &self.placed;
        let sums = match self.is_weighted {
            true => engine.mxv(ALL, matrix, x, PlusTimes.of::<f64>())?,
            false => engine.mxv(ALL, matrix, x, PlusSecond.of::<f64>())?,
        };
        engine.to_full(&sums, 0.0)
    }

    /// `Aᵀ·x`: for each vertex, the sum over those that point to it.
    pub(super) fn over_sources(&self, x: &Vector<f64>) -> Result<Vector<f64>> {
        if self.is_symmetric() {
            return self.over_targets(x);
        }
        let Placed { engine, matrix, .. } = &self.placed;
        let sums = match self.is_weighted {
            true => engine.vxm(ALL, x, matrix, PlusTimes.of::<f64>())?,
            false => engine.vxm(ALL, x, matrix, PlusFirst.of::<f64>())?,
        };
        engine.to_full(&sums, 0.0)
    }

    pub(super) fn sum(&self, x: &Vector<f64>) -> Result<f64> {
        self.engine().reduce(x, Plus)
    }

    pub(super) fn times(&self, x: &Vector<f64>, factor: f64) -> Result<Vector<f64>> {
        self.engine().apply(ALL, x, BindSecond(Times, factor))
    }

    pub(super) fn divided(&self, x: &Vector<f64>, divisor: f64) -> Result<Vector<f64>> {
        self.engine().apply(ALL, x, BindSecond(Div, divisor))
    }

    /// `x + factor·y`.
    pub(super) fn plus(
        &self,
        x: &Vector<f64>,
        factor: f64,
        y: &Vector<f64>,
    ) -> Result<Vector<f64>> {
        let scaled = if factor == 1.0 { y } else { &self.times(y, factor)? };
        self.engine().ewise_add(ALL, x, scaled, Plus)
    }

    /// The scores of all vertices, on the host and scaled. Those that have no index get `of_others`. If all are
    /// 0, nothing sets a vertex above another, and they get the same score.
    pub(super) fn finished(
        &self,
        x: &Vector<f64>,
        of_others: f64,
        norm: Norm,
    ) -> Result<PerVertex<f64>> {
        let numbering = self.arcs.numbering.clone();
        let by_place = x.to_dense(0.0)?;
        let greatest = by_place.iter().fold(of_others, |most, score| score.max(most));
        // Momentum can leave a score that should be 0 just below it. Shares of the greatest have finite squares.
        let share = |score: f64| if greatest > 0.0 { score.max(0.0) / greatest } else { 1.0 };
        let shares = by_place.iter().map(|&score| share(score));
        let others = (numbering.vertices - numbering.indices()) as f64;
        let divisor = match norm {
            Norm::Sum => shares.sum::<f64>() + others * share(of_others),
            Norm::SumOfSquares => {
                (shares.map(|it| it * it).sum::<f64>() + others * share(of_others).powi(2)).sqrt()
            }
        };
        let places = self.placed.places.as_deref();
        let score_at = |index: usize| {
            share(by_place[places.map_or(index, |places| places[index] as usize)]) / divisor
        };
        let values = self.engine().install(|| memory::tabulated(by_place.len(), score_at))?;
        Ok(PerVertex { numbering, values, left_out: LeftOut::Same(share(of_others) / divisor) })
    }
}
