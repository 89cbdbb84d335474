//! What lies near a vertex.

use super::subgraph::{Subgraph, subgraph};
use crate::cpu::{interrupt, memory};
use crate::graph::AsNetwork;
use crate::graph::forms::{Arcs, Rows};
use crate::storage::bit;
use crate::{Engine, Result};

/// The vertices to which an edge leads from this one, ascending. A loop makes it one of them. [`around`] has
/// an example.
///
/// # Errors
/// If the network has no such vertex, memory is too small, or the device fails.
#[doc(alias("neighbours", "successors"))]
pub fn neighbors(engine: &Engine, graph: &impl AsNetwork, vertex: usize) -> Result<Vec<usize>> {
    let arcs = graph.as_network().arcs(engine)?;
    let Some(index) = arcs.numbering.find(vertex)? else { return Ok(Vec::new()) };
    let leaving = Rows::leaving(engine, &arcs)?;
    let row = leaving.at(index as u32);
    let mut found = memory::with_capacity(row.len() + 1)?;
    found.extend(row.map(|(other, _)| arcs.numbering.vertex_at(other as usize)));
    if arcs.has_loop(index)? {
        found.insert(found.partition_point(|&other| other < vertex), vertex);
    }
    Ok(found)
}

/// The [`subgraph`] of the vertices that are at most `hops` edges from this one. It goes both ways along arcs.
///
/// ```
/// use warpblas::graph::{self, Direction, EdgeList, Network};
///
/// let engine = warpblas::Engine::auto()?;
/// let edges = EdgeList::new(5, vec![[0, 1], [1, 2], [2, 4], [4, 3]])?;
/// let chain = Network::new(&engine, &edges, Direction::Directed)?;
/// assert_eq!(graph::neighbors(&engine, &chain, 2)?, [4]);
///
/// let part = graph::around(&engine, &chain, 2, 1)?;
/// assert_eq!(part.vertices, [1, 2, 4]);
/// assert!(graph::edges(&engine, &part.network)?.edges.iter().eq([(0, 1), (1, 2)]));
/// assert_eq!(graph::subgraph(&engine, &chain, &[3, 0, 4])?.network.edges(), 1);
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// As for [`subgraph`].
#[doc(alias("ego_graph", "neighbourhood"))]
pub fn around(
    engine: &Engine,
    graph: &impl AsNetwork,
    vertex: usize,
    hops: usize,
) -> Result<Subgraph> {
    let arcs = graph.as_network().arcs(engine)?;
    let vertices = match arcs.numbering.find(vertex)? {
        Some(index) => within(engine, &arcs, index, hops)?,
        None => vec![vertex],
    };
    subgraph(engine, graph, &vertices)
}

/// The vertices that are at most `hops` edges from an index.
fn within(engine: &Engine, arcs: &Arcs, start: usize, hops: usize) -> Result<Vec<usize>> {
    let mut ways = vec![Rows::leaving(engine, arcs)?];
    if arcs.is_directed() {
        ways.push(Rows::entering(engine, arcs)?);
    }
    let mut seen = memory::zeroed::<u32>(arcs.numbering.indices().div_ceil(32))?;
    seen[start / 32] |= 1 << (start % 32);
    let mut found = vec![start];
    let mut done = 0;
    for _ in 0..hops {
        let frontier = done..found.len();
        if frontier.is_empty() {
            break;
        }
        done = frontier.end;
        for at in frontier {
            interrupt::check()?;
            let index = found[at] as u32;
            for other in ways.iter().flat_map(|rows| rows.at(index)).map(|arc| arc.0 as usize) {
                if !bit(&seen, other) {
                    seen[other / 32] |= 1 << (other % 32);
                    memory::push(&mut found, other)?;
                }
            }
        }
    }
    found.iter_mut().for_each(|index| *index = arcs.numbering.vertex_at(*index));
    Ok(found)
}
