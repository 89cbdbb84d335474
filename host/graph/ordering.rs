//! Renumbers a network so that a product with a vector finds the vector's values in the cache.
//!
//! The hubs come first, if they have much of the arcs. Each other vertex follows its neighbour of the highest
//! degree, and those with one leader are put together, which gathers a community.

use super::Network;
use super::network::{both_ways, row_lengths, with_loops};
use crate::algebra::SemiringName;
use crate::api::sealed::{FromArray, ToArray};
use crate::cpu::{memory, sort::sort_by_key};
use crate::ops::pull;
use crate::ops::relabel::{Relabel, names::invert};
use crate::storage::HostMatrix;
use crate::{Engine, Mask, Resident, Result, Select, Vector};

/// The most vertices that count as hubs. Their values about fill a multiprocessor's shared memory.
const HUBS: usize = 1 << 15;

/// A network's arcs and loops between other numbers.
pub(super) struct Ordered {
    pub(super) arcs: Resident<f64>,
    /// The number of each slot.
    pub(super) places: Vec<u32>,
    has_hubs: bool,
}

impl Ordered {
    /// The engine as it should multiply by these arcs.
    pub(super) fn suited(&self, engine: &Engine) -> Engine {
        let hot_bytes = engine.setting(pull::Tuning::pull_hot).unwrap_or(4 * HUBS as u32);
        engine.with_setting(pull::Tuning::pull_hot, if self.has_hubs { hot_bytes } else { 0 })
    }
}

impl Network {
    /// `None` if the vector would fit in a cache anyway.
    pub(super) fn ordered(&self, engine: &Engine) -> Result<Option<&Ordered>> {
        if self.arcs.rows() < engine.algorithm_tuning().order_from as usize {
            return Ok(None);
        }
        if let Some(ordered) = self.ordered.get() {
            return Ok(Some(ordered));
        }
        let (places, has_hubs) = places(engine, &self.arcs)?;
        let half = if self.is_directed() {
            self.arcs.clone()
        } else {
            engine.select(&self.arcs, Select::Upper)?
        };
        let relabelled = |triangle: Resident<f64>| {
            let names = HostMatrix::column(memory::copied(&places)?);
            let inputs = [triangle.array(engine)?, names.into()];
            drop(triangle);
            // SAFETY: the places are a permutation. In an undirected network it is given half of the
            // symmetric matrix, or a diagonal, and both are triangular.
            let relabel = unsafe { Relabel::new(!self.is_directed()) };
            Resident::from_array(engine, engine.run(&relabel, inputs)?)
        };
        let loops = self.loops.clone().map(relabelled).transpose()?;
        let moved = with_loops(engine, relabelled(half)?, loops.as_ref())?;
        let arcs = if self.is_directed() { moved } else { both_ways(engine, &moved)? };
        Ok(Some(self.ordered.get_or_init(|| Ordered { arcs, places, has_hubs })))
    }
}

/// Also says whether hubs come first.
fn places(engine: &Engine, arcs: &Resident<f64>) -> Result<(Vec<u32>, bool)> {
    let slots = arcs.rows();
    let degrees = row_lengths(engine, arcs)?;
    let key = |slot: usize| degrees[slot] << 32 | slot as u64;
    let keys = Vector::from_dense(engine.install(|| memory::tabulated(slots, key))?)?;
    let greatest = "max_second".parse::<SemiringName>()?.on::<u64, u64>()?;
    let leaders = engine.mxv(Mask::NONE, arcs, &keys, greatest)?.to_dense(0)?;
    engine.install(|| {
        let most = degrees.iter().max().map_or(0, |&most| most as usize);
        let mut order = memory::tabulated(slots, |slot| slot as u32)?;
        sort_by_key(&mut order, most + 1, |&slot| (most as u64 - degrees[slot as usize]) as u32)?;
        let hubs = HUBS.min(slots / 8);
        let has_hubs = 3 * order[..hubs].iter().map(|&slot| degrees[slot as usize]).sum::<u64>()
            > arcs.entries() as u64;
        let leader = |&slot: &u32| leaders[slot as usize].max(key(slot as usize)) as u32;
        sort_by_key(&mut order[if has_hubs { hubs } else { 0 }..], slots, leader)?;
        Ok((invert(&order)?, has_hubs))
    })
}
