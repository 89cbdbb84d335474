//! Core numbers, which ignore direction.
//!
//! Rounds over a frontier peel the vertices that have at most k neighbours left. `ops::frontier` runs them.

use crate::api::sealed::ToArray;
use crate::cpu::memory;
use crate::graph::findings::{Findings, Table};
use crate::graph::{Algorithm, AsNetwork, Needs, Network, PerVertex};
use crate::ops::frontier::Cores;
use crate::{Engine, Result};

/// [`core_numbers`], as an [`Algorithm`]. It gives each vertex's `core`, the highest as `k`, and the `vertices`
/// that have it.
#[derive(Clone, Copy, Debug, Default)]
pub struct CoreNumbers;

impl Algorithm for CoreNumbers {
    fn needs(&self) -> Needs {
        Needs::Arcs
    }

    fn run(&self, engine: &Engine, network: &Network) -> Result<Findings> {
        let cores = core_numbers(engine, network)?;
        let k = cores.stored().map(|(_, core)| core).max().unwrap_or(0);
        let inside = match k {
            0 => cores.len(),
            _ => cores.stored().filter(|&(_, core)| core == k).count(),
        };
        Ok(Findings::of(Table::of_vertices("core", cores))
            .with("k", k)
            .with_labelled("vertices", "core vertices", inside)
            .charting("vertices"))
    }
}

/// For each vertex, the highest `k` for which it lies in a subgraph whose degrees are all at least `k`.
///
/// ```
/// use warpblas::graph::{Direction, EdgeList, Network, core_numbers};
///
/// let engine = warpblas::Engine::auto()?;
/// let edges = EdgeList::new(4, vec![[0, 1], [0, 2], [1, 2], [2, 3]])?;
/// let cores = core_numbers(&engine, &Network::new(&engine, &edges, Direction::Undirected)?)?;
/// assert!(cores.iter().eq([(0, 2), (1, 2), (2, 2), (3, 1)]));
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// If memory is too small, or the device fails.
#[doc(alias("kcore", "coreness"))]
pub fn core_numbers(engine: &Engine, graph: &impl AsNetwork) -> Result<PerVertex<u64>> {
    let network = graph.as_network();
    let arcs = network.arcs(engine)?;
    let cores = engine
        .run(&Cores(&engine.watcher("rounds", None)), [arcs.symmetric(engine)?.array(engine)?])?;
    engine.install(|| {
        let cores = cores.into_host()?;
        let narrow = cores.typed::<u32>();
        Ok(PerVertex::new(
            arcs.numbering.clone(),
            memory::tabulated(narrow.len(), |at| narrow[at].into())?,
        ))
    })
}
