//! Strong components, which follow direction.
//!
//! `ops::strong` has the methods: one depth-first search on the CPU, and on a device a search each way for the
//! giant, and labels for the rest.

use super::components::{Components, ConnectedComponents, components};
use crate::api::sealed::{FromArray, ToArray};
use crate::graph::findings::Findings;
use crate::graph::{Algorithm, AsNetwork, Needs, Network};
use crate::ops::strong::StrongRoots;
use crate::{Engine, Result, Vector};

/// [`strong_components`], as an [`Algorithm`]. Its findings are named as those of [`ConnectedComponents`].
#[derive(Clone, Copy, Debug, Default)]
pub struct StrongComponents;

impl Algorithm for StrongComponents {
    fn needs(&self) -> Needs {
        Needs::Arcs
    }

    fn run(&self, engine: &Engine, network: &Network) -> Result<Findings> {
        ConnectedComponents::findings(&strong_components(engine, network)?)
    }
}

/// The sets of vertices that all reach each other along arcs. In an undirected network, those are its
/// [`components`].
///
/// ```
/// use warpblas::graph::{Direction, EdgeList, Network, strong_components};
///
/// let engine = warpblas::Engine::auto()?;
/// let payments = EdgeList::new(4, vec![[0, 1], [1, 2], [2, 3], [3, 1]])?;
/// let found = strong_components(&engine, &Network::new(&engine, &payments, Direction::Directed)?)?;
/// let found = found.numbered()?;
/// assert_eq!((found.count, found.largest(), found.numbers.get(0)), (2, 3, Some(1)));
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// If memory is too small, or the device fails.
#[doc(alias("scc", "strongly_connected_components", "tarjan"))]
pub fn strong_components(engine: &Engine, graph: &impl AsNetwork) -> Result<Components> {
    let network = graph.as_network();
    let engine = &engine.with_cpu_fallback();
    let arcs = network.arcs(engine)?;
    if !arcs.is_directed() || arcs.edges() == 0 {
        return components(engine, network);
    }
    let op = StrongRoots {
        watcher: &engine.watcher("rounds", None),
        hands_over: &|name| engine.note_cpu_step(name),
    };
    let roots = engine.run(&op, [arcs.matrix.array(engine)?.into(), arcs.transposed(engine)?])?;
    Ok(Components {
        engine: engine.clone(),
        numbering: arcs.numbering.clone(),
        roots: Vector::from_array(engine, roots)?,
    })
}
