//! Times the lightest spanning forest under the drawn weights. It is checked against Kruskal's loop.

use rayon::prelude::*;
use warpblas::Repeats;
use warpblas::algebra::Min;
use warpblas::graph::{
    Direction, EdgeList, Forest, Network, SpanningForest, drawn_weight, spanning_forest,
};

use super::inputs::Csr;
use super::name::Name;
use super::row::Checksum::Whole;
use super::row::{Row, Timer};
use crate::failure::{Failure, Result};

/// `graph` is the symmetric matrix of the edges. The checksum is the forest's weight.
pub fn run(timer: &Timer, name: &Name, edges: &EdgeList, graph: &Csr) -> Result<Row> {
    let network = Network::weighted(
        &timer.engine,
        edges,
        Direction::Undirected,
        &edges.drawn_weights()?,
        Repeats::merge(Min),
    )?;
    let expected = lightest_forest(graph);
    let mut is_the_same = false;
    let checksum = |found: Forest| {
        let edges = found.edges()?;
        is_the_same = edges.iter().map(|(u, v, _)| (u, v)).eq(expected.iter().copied());
        Ok(Whole(edges.iter().map(|(.., weight)| weight as u64).sum()))
    };
    let row = timer.time(
        name,
        |engine| spanning_forest(engine, &network, &SpanningForest::MINIMUM),
        checksum,
    )?;
    if !is_the_same {
        return Err(Failure::Run(format!("{name}: a plain loop gives other edges")));
    }
    let weight = expected.iter().map(|&(u, v)| u64::from(drawn_weight(u, v))).sum();
    row.checked(Whole(weight), "a plain loop")
}

/// Its edges, in ascending order. Of equal weights, it prefers the earlier edge.
fn lightest_forest(graph: &Csr) -> Vec<(usize, usize)> {
    let mut by_weight = vec![Vec::new(); 256];
    for u in 0..graph.rows() {
        for &v in graph.row(u).iter().filter(|&&v| u < v as usize) {
            by_weight[usize::from(drawn_weight(u, v as usize))].push([u as u32, v]);
        }
    }
    let mut parents: Vec<u32> = (0..graph.rows() as u32).collect();
    let mut forest = Vec::new();
    for [u, v] in by_weight.into_iter().flatten() {
        let a = root(&mut parents, u);
        let b = root(&mut parents, v);
        if a != b {
            parents[a.max(b) as usize] = a.min(b);
            forest.push((u as usize, v as usize));
        }
    }
    forest.par_sort_unstable();
    forest
}

fn root(parents: &mut [u32], mut vertex: u32) -> u32 {
    while parents[vertex as usize] != vertex {
        parents[vertex as usize] = parents[parents[vertex as usize] as usize];
        vertex = parents[vertex as usize];
    }
    vertex
}
