//! The textbook algorithms that benchmarks are checked against. Each takes a symmetric matrix.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;
use warpblas::graph::drawn_weight;

use super::inputs::Csr;

/// The searches that a time is the mean of.
pub const SOURCES: usize = 5;

/// Seeded vertices in the largest component.
pub fn sources(graph: &Csr, count: usize) -> Vec<usize> {
    let mut largest = parts(graph).max_by_key(Vec::len).unwrap_or_default();
    largest.sort_unstable();
    let pick =
        |number: usize| largest.get((number + 1) * 2_654_435_761 % largest.len().max(1)).copied();
    (0..count).filter_map(pick).collect()
}

/// Gives the vertices that a source reaches among those with no distance yet, and sets theirs.
fn spread(graph: &Csr, source: usize, distances: &mut [u32]) -> Vec<usize> {
    let mut reached = vec![source];
    let mut next = 0;
    distances[source] = 0;
    while let Some(&vertex) = reached.get(next) {
        for &neighbour in graph.row(vertex) {
            if distances[neighbour as usize] == u32::MAX {
                distances[neighbour as usize] = distances[vertex] + 1;
                reached.push(neighbour as usize);
            }
        }
        next += 1;
    }
    reached
}

fn parts(graph: &Csr) -> impl Iterator<Item = Vec<usize>> {
    let mut distances = vec![u32::MAX; graph.rows()];
    let part = move |first: usize| match distances[first] {
        u32::MAX => Some(spread(graph, first, &mut distances)),
        _ => None,
    };
    (0..graph.rows()).filter_map(part)
}

pub fn components(graph: &Csr) -> u64 {
    parts(graph).count() as u64
}

/// The sum of the distances from a source.
pub fn search(graph: &Csr, source: usize) -> u64 {
    let mut distances = vec![u32::MAX; graph.rows()];
    spread(graph, source, &mut distances).iter().map(|&vertex| u64::from(distances[vertex])).sum()
}

/// The same under the drawn weights.
pub fn distances(graph: &Csr, source: usize) -> u64 {
    let mut best = vec![u64::MAX; graph.rows()];
    let mut queue = BinaryHeap::from([Reverse((0, source))]);
    let mut sum = 0;
    best[source] = 0;
    while let Some(Reverse((distance, vertex))) = queue.pop() {
        if distance > best[vertex] {
            continue;
        }
        sum += distance;
        for next in graph.row(vertex).iter().map(|&it| it as usize) {
            let further = distance + u64::from(drawn_weight(vertex, next));
            if further < best[next] {
                best[next] = further;
                queue.push(Reverse((further, next)));
            }
        }
    }
    sum
}

pub fn ranks(graph: &Csr, damping: f64, rounds: u64) -> Vec<f64> {
    let vertices = graph.rows();
    (0..rounds).fold(vec![1.0 / vertices as f64; vertices], |ranks, _| {
        let stuck: f64 =
            (0..vertices).filter(|&it| graph.row(it).is_empty()).map(|it| ranks[it]).sum();
        let shares: Vec<f64> = ranks
            .par_iter()
            .enumerate()
            .map(|(it, rank)| rank / graph.row(it).len() as f64)
            .collect();
        let passed =
            |vertex| graph.row(vertex).iter().map(|&from| shares[from as usize]).sum::<f64>();
        (0..vertices)
            .into_par_iter()
            .map(|it| damping * passed(it) + (1.0 - damping + damping * stuck) / vertices as f64)
            .collect()
    })
}

/// The sum of the core numbers.
pub fn cores(graph: &Csr) -> u64 {
    let mut degrees: Vec<u32> =
        (0..graph.rows()).map(|vertex| graph.row(vertex).len() as u32).collect();
    let mut left: Vec<usize> = (0..graph.rows()).collect();
    while let Some(k) = left.iter().map(|&vertex| degrees[vertex]).min() {
        let mut going: Vec<usize> =
            left.iter().copied().filter(|&vertex| degrees[vertex] == k).collect();
        while let Some(vertex) = going.pop() {
            for next in graph.row(vertex).iter().map(|&it| it as usize) {
                if degrees[next] > k {
                    degrees[next] -= 1;
                    going.extend((degrees[next] == k).then_some(next));
                }
            }
        }
        left.retain(|&vertex| degrees[vertex] > k);
    }
    degrees.into_iter().map(u64::from).sum()
}
