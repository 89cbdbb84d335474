//! Times strong components, on three in four of a graph's arcs. They are checked against Kosaraju's two searches.

use rayon::prelude::*;
use warpblas::graph::{Components, Direction, EdgeList, Network, strong_components};

use super::inputs::Csr;
use super::name::Name;
use super::row::Checksum::Whole;
use super::row::{Row, Timer};
use crate::failure::{Failure, Result};

fn is_kept(from: u32, to: u32) -> bool {
    let hash = (u64::from(from) * 2_654_435_761).wrapping_add(u64::from(to) * 40_503);
    !(hash >> 7).is_multiple_of(4)
}

/// `graph` is symmetric. The checksum is the number of components.
pub fn run(timer: &Timer, name: &Name, graph: &Csr) -> Result<Row> {
    let arcs_from = |from: u32| targets(graph, from).map(move |to| [from, to]);
    let arcs = (0..graph.rows() as u32).into_par_iter().flat_map_iter(arcs_from).collect();
    let arcs = EdgeList::new(graph.rows(), arcs)?;
    let network = Network::new(&timer.engine, &arcs, Direction::Directed)?;
    drop(arcs);

    let expected = smallest_vertices(graph);
    let mut stray = None;
    let checksum = |found: Components| {
        let entries = found.smallest_vertices()?.to_entries()?;
        stray = entries.into_iter().find(|&(vertex, least)| least != u64::from(expected[vertex]));
        Ok(Whole(found.numbered()?.count as u64))
    };
    let row = timer.time(name, |engine| strong_components(engine, &network), checksum)?;
    if let Some((vertex, _)) = stray {
        let reason = format!("{name}: a plain loop puts vertex {vertex} in another component");
        return Err(Failure::Run(reason));
    }
    let count = expected.iter().zip(0..).filter(|&(&least, vertex)| least == vertex).count();
    row.checked(Whole(count as u64), "a plain loop")
}

fn targets(graph: &Csr, from: u32) -> impl Iterator<Item = u32> {
    graph.row(from as usize).iter().copied().filter(move |&to| is_kept(from, to))
}

/// The vertices, in the order in which a depth-first search leaves them.
fn finishing_order(graph: &Csr) -> Vec<u32> {
    let mut is_seen = vec![false; graph.rows()];
    let mut order = Vec::new();
    let mut way = Vec::new();
    for first in 0..graph.rows() as u32 {
        if !std::mem::replace(&mut is_seen[first as usize], true) {
            way.push((first, targets(graph, first)));
        }
        while let Some((vertex, rest)) = way.last_mut() {
            if let Some(next) = rest.find(|&next| !is_seen[next as usize]) {
                is_seen[next as usize] = true;
                way.push((next, targets(graph, next)));
            } else {
                order.push(*vertex);
                way.pop();
            }
        }
    }
    order
}

/// The smallest vertex in the component of each.
fn smallest_vertices(graph: &Csr) -> Vec<u32> {
    let mut is_placed = vec![false; graph.rows()];
    let mut smallest = vec![0; graph.rows()];
    for last in finishing_order(graph).into_iter().rev() {
        if std::mem::replace(&mut is_placed[last as usize], true) {
            continue;
        }
        let mut members = vec![last];
        let mut next = 0;
        while let Some(&to) = members.get(next) {
            for &from in graph.row(to as usize) {
                if !is_placed[from as usize] && is_kept(from, to) {
                    is_placed[from as usize] = true;
                    members.push(from);
                }
            }
            next += 1;
        }
        let least = members.iter().copied().fold(last, u32::min);
        members.iter().for_each(|&member| smallest[member as usize] = least);
    }
    smallest
}
