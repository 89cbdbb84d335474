//! The arcs at each index, on the host, for work that visits few of them.

use super::arcs::Arcs;
use crate::api::sealed::ToArray;
use crate::runtime::Input;
use crate::storage::{HostMatrix, Values};
use crate::{Engine, Result};

/// It has no loops. The network's matrix keeps the copy and the transpose, so only the first costs anything.
pub(crate) struct Rows(HostMatrix);

impl Rows {
    /// The arcs that leave each index.
    pub(crate) fn leaving(engine: &Engine, arcs: &Arcs) -> Result<Self> {
        Self::of(engine, arcs.matrix.array(engine)?.into())
    }

    /// The arcs that enter each index.
    pub(crate) fn entering(engine: &Engine, arcs: &Arcs) -> Result<Self> {
        Self::of(engine, arcs.transposed(engine)?)
    }

    fn of(engine: &Engine, matrix: Input) -> Result<Self> {
        engine.install(|| matrix.on_host()).map(Self)
    }

    /// The same arcs, of which each weighs 1.
    pub(crate) fn unweighted(self) -> Self {
        Self(HostMatrix::with_one_value(self.0.pattern, Values::from_vec(vec![1.0_f64])))
    }

    /// Whether all arcs are known to have one weight, which is positive.
    pub(crate) fn are_alike(&self) -> bool {
        self.0.iso && self.0.typed::<f64>()[0] > 0.0
    }

    /// The other end of each arc at an index, ascending, and its weight.
    pub(crate) fn at(&self, index: u32) -> impl ExactSizeIterator<Item = (u32, f64)> + '_ {
        let rows = self.0.pattern.compressed().expect("a network's matrix is compressed");
        let weights = self.0.typed::<f64>();
        let weight = move |at: usize| weights[if self.0.iso { 0 } else { at }];
        rows.row_range(index as usize).map(move |at| (rows.indices[at], weight(at)))
    }
}
