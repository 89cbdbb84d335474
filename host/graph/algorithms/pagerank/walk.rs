//! The products with A, wherever its rows are and in whatever order.

use std::marker::PhantomData;
use std::sync::Arc;

use super::real::Real;
use crate::algebra::{Div, Max, Min, PlusTimes};
use crate::graph::forms::{Arcs, Placed, beside};
use crate::{BindFirst, Engine, Error, Mask, Matrix, Resident, Result, Select, Vector};

const ALL: Mask = Mask::NONE;

/// Replaces each number by its sum over the processes that share a network's arcs.
pub(crate) type Join<'a> = &'a dyn Fn(&mut [f64]) -> Result<()>;

/// A, for vectors of `T` that are by place.
pub(super) struct Walk<'a, T> {
    /// It is tuned to this matrix.
    pub(super) engine: Engine,
    arcs: &'a Arcs,
    /// The arcs and loops, by place.
    matrix: Resident<f64>,
    /// The place of each index, unless they are the same.
    places: Option<Arc<Vec<u32>>>,
    join: Option<Join<'a>>,
    value: PhantomData<T>,
}

/// The share of a vertex's rank that follows an arc of weight 1.
pub(super) struct Damped<T> {
    pub(super) by_place: Vector<T>,
    /// Whether any vertex has no way out.
    pub(super) has_dead_ends: bool,
}

impl<'a, T: Real> Walk<'a, T> {
    pub(super) fn new(engine: &Engine, arcs: &'a Arcs, join: Option<Join<'a>>) -> Result<Self> {
        // Each process would choose another order for its share.
        let Placed { engine, matrix, places } = match join {
            Some(_) => Placed::by_index(engine, arcs)?,
            None => Placed::for_many_products(engine, arcs)?,
        };
        Ok(Self { engine, arcs, matrix, places, join, value: PhantomData })
    }

    /// Isolated ones count too.
    pub(super) fn vertices(&self) -> usize {
        self.arcs.numbering.vertices
    }

    pub(super) fn places(&self) -> Option<Arc<Vec<u32>>> {
        self.places.clone()
    }

    /// The same value at every place.
    pub(super) fn uniform(&self, value: f64) -> Result<Vector<T>> {
        Vector::iso_full(self.matrix.rows(), T::nearest(value))
    }

    /// These values at their vertices, and 0 at the others. It drops those of vertices that have no index.
    pub(super) fn vector_of(
        &self,
        values: impl Iterator<Item = (usize, f64)>,
    ) -> Result<Vector<T>> {
        let entries = values.filter_map(|(vertex, value)| {
            let index = self.arcs.numbering.index_of(vertex)?;
            let place = self.places.as_ref().map_or(index, |places| places[index] as usize);
            Some((0, place, T::nearest(value)))
        });
        let row = Matrix::from_triplets(1, self.matrix.rows(), entries)?;
        let vector = beside::<Vector<T>>(&self.engine, &self.matrix, row)?;
        self.engine.to_full(&vector, T::nearest(0.0))
    }

    /// `damping / (A·1)`.
    pub(super) fn damped(&self, damping: f64) -> Result<Damped<T>> {
        let engine = &self.engine;
        let zero = T::nearest(0.0);
        let totals = engine.mxv(ALL, &self.matrix, &self.uniform(1.0)?, PlusTimes.of::<T>())?;
        let totals = self.joined(totals)?;
        // Nearly always every total is positive, and finding that out is far quicker than selecting.
        let ways_out = match engine.reduce(&totals, Min)?.into() > 0.0 {
            true => totals.clone(),
            false => engine.select(&totals, Select::Greater(zero))?,
        };
        let damped = engine.apply(ALL, &ways_out, BindFirst(Div, T::nearest(damping)))?;
        let has_dead_ends = damped.entries()? < self.vertices();
        let by_place = engine.to_full(&damped, zero)?;

        let greatest = [engine.reduce(&totals, Max)?, engine.reduce(&by_place, Max)?];
        if greatest.map(T::into).contains(&f64::INFINITY) {
            return Err(Error::invalid(
                "the weights are too large or too small for the ranks' type; scale them",
            ));
        }
        Ok(Damped { by_place, has_dead_ends })
    }

    /// `Aᵀ·shares`.
    pub(super) fn pass_on(&self, shares: &Vector<T>) -> Result<Vector<T>> {
        self.joined(match self.arcs.is_directed() {
            true => self.engine.vxm(ALL, shares, &self.matrix, PlusTimes.of::<T>())?,
            false => self.engine.mxv(ALL, &self.matrix, shares, PlusTimes.of::<T>())?,
        })
    }

    /// Whether no process finds the change too large. They may round differently, and must stop together.
    pub(super) fn has_settled(&self, change: f64, tolerance: f64) -> Result<bool> {
        let mut moving = [f64::from(change >= tolerance)];
        if let Some(join) = self.join {
            join(&mut moving)?;
        }
        Ok(moving == [0.0])
    }

    /// The sum of every process's vector.
    fn joined(&self, own: Vector<T>) -> Result<Vector<T>> {
        let Some(join) = self.join else { return Ok(own) };
        let mut sums: Vec<f64> = own.to_dense(T::default())?.into_iter().map(T::into).collect();
        join(&mut sums)?;
        Vector::from_dense(sums.into_iter().map(T::nearest).collect())
    }
}
