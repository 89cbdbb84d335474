//! The ends of arcs and loops at each vertex: the sums of the rows and the columns of A.

use super::spectral::needs_of;
use crate::algebra::{One, Plus};
use crate::cpu::memory;
use crate::graph::findings::{Findings, Table};
use crate::graph::{Algorithm, Needs, Network, PerVertex, Weighing};
use crate::{Engine, Mask, Result, Vector};

const ALL: Mask = Mask::NONE;

/// Gives the arcs `in` and `out` of each vertex, or in an undirected network its `degree`.
///
/// As in NetworkX, a loop has two ends: it adds 1 to each of `in` and `out`, or 2 to `degree`.
/// [`Degrees`](super::Degrees) counts neighbours instead.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct DegreeCentrality {
    /// Whether to add up the weights. By default it counts.
    pub weighted: bool,
}

impl Algorithm for DegreeCentrality {
    fn needs(&self) -> Needs {
        needs_of(self.weighted)
    }

    fn run(&self, engine: &Engine, network: &Network) -> Result<Findings> {
        let arcs = match self.weighted {
            true => network.weighted_arcs(engine, Weighing::Strengths)?,
            false => network.arcs(engine)?,
        };
        let engine = &engine.with_cpu_fallback();
        let mut a = arcs.with_loops(engine)?;
        if !self.weighted {
            a = engine.apply(ALL, &a, One)?;
        }
        let table = |name, sums: &Vector<f64>| -> Result<Table> {
            let numbering = arcs.numbering.clone();
            let sums = sums.to_dense(0.0)?;
            if self.weighted {
                return Ok(Table::of_vertices(name, PerVertex::new(numbering, sums)));
            }
            let counts = engine.install(|| memory::tabulated(sums.len(), |at| sums[at] as u64))?;
            Ok(Table::of_vertices(name, PerVertex::new(numbering, counts)))
        };

        let outgoing = engine.reduce_to_vector(ALL, &a, Plus)?;
        if arcs.is_directed() {
            let incoming = engine.reduce_to_vector(ALL, a.transposed(), Plus)?;
            return Ok(Findings::of(table("in", &incoming)?.beside(table("out", &outgoing)?)));
        }
        let ends = engine.ewise_add(ALL, &outgoing, &engine.diagonal(&a, 0)?, Plus)?;
        Ok(Findings::of(table("degree", &ends)?))
    }
}
