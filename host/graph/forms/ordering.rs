//! Renumbers a network so that a product with a vector finds the vector's values in the cache.
//!
//! The hubs come first, if they have much of the arcs. Each other vertex follows its neighbour of the highest
//! degree, and those with one leader are put together, which gathers a community. On a device, the hubs' values
//! then lie in shared memory.

use std::sync::Arc;

use super::matrices::{both_ways, row_lengths, with_loops};
use crate::algebra::MaxSecond;
use crate::api::sealed::{FromArray, ToArray};
use crate::cpu::{memory, sort::sort_by_key};
use crate::graph::meaning::Direction;
use crate::ops::pull;
use crate::ops::relabel::{Relabel, names::invert};
use crate::storage::HostMatrix;
use crate::{Engine, Mask, Resident, Result, Select, Vector};

/// The most vertices that count as hubs. Their values about fill a multiprocessor's shared memory.
const HUBS: usize = 1 << 15;

/// A network's arcs and loops, by place.
pub(crate) struct Ordered {
    pub(crate) arcs: Resident<f64>,
    /// The place of each index.
    pub(crate) places: Arc<Vec<u32>>,
    has_hubs: bool,
}

impl Ordered {
    /// Takes arcs without loops, and a diagonal matrix of any loops, both by index.
    pub(super) fn new(
        engine: &Engine,
        arcs: &Resident<f64>,
        loops: Option<&Resident<f64>>,
        direction: Direction,
    ) -> Result<Self> {
        let Order { places, has_hubs } = order(engine, arcs)?;
        let moved = |matrix: Resident<f64>, relabel: Relabel| {
            assert_eq!([matrix.rows(), matrix.columns()], [places.len(); 2]);
            let names = HostMatrix::column(memory::copied(&places)?);
            let inputs = [matrix.array(engine)?, names.into()];
            drop(matrix);
            Resident::from_array(engine, engine.run(&relabel, inputs)?)
        };
        // SAFETY: `moved` runs it with the places, which are a permutation of the matrix's rows.
        let whole = |matrix: &Resident<f64>| moved(matrix.clone(), unsafe { Relabel::new() });
        let loops = loops.map(whole).transpose()?;
        let arcs = match direction {
            Direction::Directed => with_loops(engine, whole(arcs)?, loops.as_ref())?,
            Direction::Undirected => {
                let upper = engine.select(arcs, Select::Upper)?;
                // SAFETY: as above, and the matrix is triangular.
                let upper = moved(upper, unsafe { Relabel::to_upper() })?;
                both_ways(engine, &with_loops(engine, upper, loops.as_ref())?)?
            }
        };
        Ok(Self { arcs, places: Arc::new(places), has_hubs })
    }

    /// The engine as it should multiply by these arcs.
    pub(crate) fn suited(&self, engine: &Engine) -> Engine {
        let hot_bytes = engine.setting(pull::Tuning::pull_hot).unwrap_or(4 * HUBS as u32);
        engine.with_setting(pull::Tuning::pull_hot, if self.has_hubs { hot_bytes } else { 0 })
    }
}

struct Order {
    places: Vec<u32>,
    /// Whether hubs come first.
    has_hubs: bool,
}

fn order(engine: &Engine, arcs: &Resident<f64>) -> Result<Order> {
    let indices = arcs.rows();
    let degrees = row_lengths(engine, arcs)?;
    let key = |index: usize| degrees[index] << 32 | index as u64;
    let keys = Vector::from_dense(engine.install(|| memory::tabulated(indices, key))?)?;
    let leaders = engine.mxv(Mask::NONE, arcs, &keys, MaxSecond.of::<u64>())?.to_dense(0)?;
    engine.install(|| {
        let most = degrees.iter().max().map_or(0, |&most| most as usize);
        let mut order = memory::tabulated(indices, |index| index as u32)?;
        sort_by_key(&mut order, most + 1, |&index| (most as u64 - degrees[index as usize]) as u32)?;
        let hubs = HUBS.min(indices / 8);
        let has_hubs = 3 * order[..hubs].iter().map(|&index| degrees[index as usize]).sum::<u64>()
            > arcs.entries() as u64;
        let leader = |&index: &u32| leaders[index as usize].max(key(index as usize)) as u32;
        sort_by_key(&mut order[if has_hubs { hubs } else { 0 }..], indices, leader)?;
        Ok(Order { places: invert(&order)?, has_hubs })
    })
}
