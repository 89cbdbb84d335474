//! Graph attention in one pass, and its gradients in two.

use std::fmt;

use super::Stored;
use super::sealed::ToArray;
use crate::algebra::{Float, Scalar};
use crate::untyped::layers::{Pass, Step};
use crate::untyped::{self, Calls};
use crate::{Adjacency, Engine, Error, Matrix, Result, Scoring};

/// The settings of [`Engine::attention`], which has an example.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Attention {
    /// The columns of each matrix are split evenly among this many heads, which do not meet.
    pub heads: usize,
    /// How an edge is scored.
    pub scoring: Scoring,
    /// The chance that a head drops an edge's share, after the softmax. The others are raised to make up for it.
    pub dropout: f64,
    /// Decides which are dropped, alike on every back end. Give each step of training another.
    pub seed: u64,
}

impl Attention {
    /// With no dropout.
    pub const fn new(heads: usize, scoring: Scoring) -> Self {
        Self { heads, scoring, dropout: 0.0, seed: 0 }
    }

    /// The same, with dropout.
    #[must_use]
    pub const fn with_dropout(self, dropout: f64, seed: u64) -> Self {
        Self { dropout, seed, ..self }
    }
}

/// What [`Engine::attention`] gives. It shares the operands' memory, for [`Engine::attention_gradients`].
#[derive(Clone, Debug)]
pub struct Attended<M> {
    /// A row for each target, with the columns of the values.
    pub result: M,
    forward: Forward,
}

/// What the way back needs.
#[derive(Clone)]
struct Forward {
    pass: Pass,
    adjacency: Adjacency,
    operands: [untyped::Matrix; 3],
    seed: Option<untyped::Matrix>,
    result: untyped::Matrix,
    totals: untyped::Matrix,
}

impl fmt::Debug for Forward {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.adjacency.fmt(formatter)
    }
}

fn both(written: Vec<untyped::Matrix>) -> [untyped::Matrix; 2] {
    written.try_into().unwrap_or_else(|_| unreachable!("each pass of attention writes two arrays"))
}

impl Engine {
    /// Checks and arranges the edges from each of `sources` to the target at the same place, on the device if
    /// that pays. `counts` is how many sources and targets there are.
    ///
    /// # Errors
    /// If the lists differ in length, an index is past its count, or there are over about 2³¹ edges.
    pub fn adjacency(
        &self,
        sources: &[usize],
        targets: &[usize],
        counts: [usize; 2],
    ) -> Result<Adjacency> {
        Calls(self).adjacency_of_lists([sources, targets], counts)
    }

    /// Gives each target the mean of its sources' values, weighted by the softmax of its edges' scores. A target
    /// with no edges gets zeros.
    ///
    /// The three matrices are full. The queries have a row for each target, and the others one for each source.
    /// Halves are summed in `f32`. Nothing is stored for an edge, and a result repeats bit for bit.
    ///
    /// ```
    /// use warpblas::{Attention, Engine, Matrix, Scoring};
    ///
    /// let engine = Engine::auto()?;
    /// let adjacency = engine.adjacency(&[0, 1], &[0, 0], [2, 1])?;
    /// let queries = Matrix::from_dense(1, 1, vec![0.0_f32])?;
    /// let values = Matrix::from_dense(2, 1, vec![2.0, 4.0])?;
    /// let settings = Attention::new(1, Scoring::Dot);
    /// let attended = engine.attention(&adjacency, [&queries, &values, &values], settings)?;
    /// assert_eq!(attended.result.get(0, 0), Some(3.0));
    ///
    /// let gradient = Matrix::from_dense(1, 1, vec![1.0])?;
    /// let [of_queries, _, of_values] = engine.attention_gradients(&attended, &gradient)?;
    /// assert_eq!((of_queries.get(0, 0), of_values.get(1, 0)), (Some(1.0), Some(0.5)));
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a matrix has gaps or the wrong shape, a setting is out of range, or the device fails.
    pub fn attention<M: Stored<Value: Float>>(
        &self,
        adjacency: &Adjacency,
        [queries, keys, values]: [&M; 3],
        settings: Attention,
    ) -> Result<Attended<M>> {
        let Attention { heads, scoring, dropout, seed } = settings;
        let operands = [queries, keys, values].map(|it| it.handle().clone());
        let width = |matrix: &untyped::Matrix| match matrix.shape()[1] {
            columns if heads > 0 && columns % heads == 0 => Ok(columns / heads),
            columns => Err(Error::invalid(format!("{columns} columns do not make {heads} heads"))),
        };
        let pass = Pass {
            heads,
            key_width: width(&operands[1])?,
            width: width(&operands[2])?,
            scoring,
            dropout,
            ..Pass::new(Step::Attend, M::Value::SCALAR)
        };
        let seed = (dropout > 0.0).then(|| Matrix::from_dense(1, 1, vec![seed])).transpose()?;
        let seed = seed.map(|it| it.handle().clone());
        let read: Vec<_> = operands.iter().chain(&seed).collect();
        let [result, totals] = both(Calls(self).pass(pass, adjacency, &read)?);
        let adjacency = adjacency.clone();
        let forward = Forward { pass, adjacency, operands, seed, result, totals };
        Ok(Attended { result: M::view(forward.result.clone())?, forward })
    }

    /// The gradients of a loss by the queries, the keys and the values, from its gradient by the result of
    /// [`Self::attention`]. That has an example.
    ///
    /// # Errors
    /// If the gradient has gaps or the wrong shape, or the device fails.
    pub fn attention_gradients<M: Stored>(
        &self,
        attended: &Attended<M>,
        gradient: &M,
    ) -> Result<[M; 3]> {
        let Forward { pass, adjacency, operands, seed, result, totals } = &attended.forward;
        let repay = |step, last: &untyped::Matrix| {
            let read = operands.iter().chain([gradient.handle(), totals, last]).chain(seed);
            Calls(self).pass(Pass { step, ..*pass }, adjacency, &read.collect::<Vec<_>>()).map(both)
        };
        let [of_queries, means] = repay(Step::RepayTargets, result)?;
        let [of_keys, of_values] = repay(Step::RepaySources, &means)?;
        Ok([M::view(of_queries)?, M::view(of_keys)?, M::view(of_values)?])
    }
}
