//! Renumbers a network so that a product with a vector finds the vector's values in the cache.
//!
//! Each vertex follows its neighbour of the highest degree. Those with one leader are put together, which
//! gathers a community, and the highest degrees first among them, which gathers the hubs.

use super::Network;
use super::network::{both_ways, row_lengths};
use crate::algebra::SemiringName;
use crate::api::sealed::{FromArray, ToArray};
use crate::cpu::{memory, sort::sort_by_key};
use crate::ops::relabel::{Relabel, names::invert};
use crate::storage::HostMatrix;
use crate::{Engine, Mask, Resident, Result, Select, Vector};

/// A network's arcs between other numbers.
pub(super) struct Ordered {
    pub(super) arcs: Resident<f64>,
    /// The number of each slot.
    pub(super) places: Vec<u32>,
}

impl Network {
    /// `None` if the vector would fit in a cache anyway.
    pub(super) fn ordered(&self, engine: &Engine) -> Result<Option<&Ordered>> {
        if self.arcs.rows() < engine.tuned("order_from", 1 << 18) as usize {
            return Ok(None);
        }
        if let Some(ordered) = self.ordered.get() {
            return Ok(Some(ordered));
        }
        let places = places(engine, &self.arcs)?;
        let half = if self.is_directed() {
            self.arcs.clone()
        } else {
            engine.select(&self.arcs, Select::Upper)?
        };
        let inputs = [half.array(engine)?, HostMatrix::column(memory::copied(&places)?).into()];
        drop(half);
        // SAFETY: the places are a permutation, and half of a symmetric matrix is triangular.
        let moved = Resident::from_array(
            engine,
            engine.run(&unsafe { Relabel::new(!self.is_directed()) }, inputs)?,
        )?;
        let arcs = if self.is_directed() { moved } else { both_ways(engine, &moved)? };
        Ok(Some(self.ordered.get_or_init(|| Ordered { arcs, places })))
    }
}

fn places(engine: &Engine, arcs: &Resident<f64>) -> Result<Vec<u32>> {
    let (slots, degrees) = (arcs.rows(), row_lengths(engine, arcs)?);
    let key = |slot: usize| degrees[slot] << 32 | slot as u64;
    let keys = Vector::from_dense(engine.install(|| memory::tabulated(slots, key))?)?;
    let greatest = "max_second".parse::<SemiringName>()?.on::<u64, u64>()?;
    let leaders = engine.mxv(Mask::NONE, arcs, &keys, greatest)?.to_dense(0)?;
    engine.install(|| {
        let entry = |slot: usize| {
            [leaders[slot].max(key(slot)) as u32, degrees[slot].leading_zeros(), slot as u32]
        };
        let mut order = memory::tabulated(slots, entry)?;
        sort_by_key(&mut order, 65, |entry| entry[1])?;
        sort_by_key(&mut order, slots, |entry| entry[0])?;
        invert(&memory::tabulated(slots, |place| order[place][2])?)
    })
}
