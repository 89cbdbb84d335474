//! A network's arcs and loops, as an iteration multiplies by them.

use std::sync::Arc;

use super::arcs::Arcs;
use crate::{Engine, Resident, Result};

/// The arcs and loops, by place.
pub(crate) struct Placed {
    /// It is tuned to the matrix, and falls back to the CPU.
    pub(crate) engine: Engine,
    pub(crate) matrix: Resident<f64>,
    /// The place of each index, unless they are the same.
    pub(crate) places: Option<Arc<Vec<u32>>>,
}

impl Placed {
    /// In an order that suits the caches, if the network is large.
    pub(crate) fn for_many_products(engine: &Engine, arcs: &Arcs) -> Result<Self> {
        let engine = engine.with_cpu_fallback();
        let Some(ordered) = arcs.ordered(&engine)? else { return Self::by_index(&engine, arcs) };
        Ok(Self {
            engine: ordered.suited(&engine),
            matrix: ordered.arcs.clone(),
            places: Some(Arc::clone(&ordered.places)),
        })
    }

    /// Each place is the index.
    pub(crate) fn by_index(engine: &Engine, arcs: &Arcs) -> Result<Self> {
        let engine = engine.with_cpu_fallback();
        let matrix = arcs.with_loops(&engine)?;
        Ok(Self { engine, matrix, places: None })
    }
}
