//! Betweenness and closeness, from the table of all distances. Lengths must add up without rounding.

use std::collections::{BTreeMap, BTreeSet};

use super::Network;

/// The shortest paths between each two of the vertices that have arcs.
pub struct AllPairs {
    vertices: usize,
    /// The row of each such vertex.
    rows: BTreeMap<usize, usize>,
    distances: Vec<Vec<f64>>,
    /// They mean nothing if a length is zero.
    counts: Vec<Vec<f64>>,
}

impl AllPairs {
    /// By Floyd and Warshall's method.
    pub fn new(network: &Network, by_lengths: bool) -> Self {
        let linked: BTreeSet<usize> = network.arcs.keys().flat_map(|&(u, v)| [u, v]).collect();
        let size = linked.len();
        let rows: BTreeMap<usize, usize> = linked.into_iter().zip(0..).collect();
        let mut distances = vec![vec![f64::INFINITY; size]; size];
        let mut counts = vec![vec![0.0; size]; size];
        for ((u, v), &weight) in &network.arcs {
            distances[rows[u]][rows[v]] = if by_lengths { weight } else { 1.0 };
            counts[rows[u]][rows[v]] = 1.0;
        }
        for middle in 0..size {
            for (from, to) in (0..size).flat_map(|from| (0..size).map(move |to| (from, to))) {
                let through = distances[from][middle] + distances[middle][to];
                if from == to || through > distances[from][to] {
                    continue;
                }
                if through < distances[from][to] {
                    distances[from][to] = through;
                    counts[from][to] = 0.0;
                }
                counts[from][to] += counts[from][middle] * counts[middle][to];
            }
        }
        Self { vertices: network.vertices, rows, distances, counts }
    }

    pub fn betweenness(&self, sources: &BTreeSet<usize>) -> Vec<f64> {
        let Self { distances, counts, .. } = self;
        let n = self.vertices as f64;
        let scale = n / sources.len() as f64 / ((n - 1.0) * (n - 2.0));
        let mut scores = vec![0.0; self.vertices];
        for &from in sources.iter().filter_map(|source| self.rows.get(source)) {
            for (&vertex, &middle) in &self.rows {
                for (to, &distance) in distances[from].iter().enumerate() {
                    if distance.is_finite()
                        && distances[from][middle] + distances[middle][to] == distance
                    {
                        scores[vertex] +=
                            scale * counts[from][middle] * counts[middle][to] / counts[from][to];
                    }
                }
            }
        }
        scores
    }

    /// From each other vertex that reaches this one.
    fn distances_to(&self, vertex: usize) -> Vec<f64> {
        let Some(&to) = self.rows.get(&vertex) else { return Vec::new() };
        self.distances.iter().map(|row| row[to]).filter(|distance| distance.is_finite()).collect()
    }

    pub fn closeness(&self, vertex: usize) -> f64 {
        let distances = self.distances_to(vertex);
        let total: f64 = distances.iter().sum();
        let others = distances.len() as f64;
        if total == 0.0 { 0.0 } else { others * others / total / (self.vertices - 1) as f64 }
    }

    pub fn harmonic(&self, vertex: usize) -> f64 {
        self.distances_to(vertex)
            .iter()
            .filter(|&&distance| distance > 0.0)
            .map(|it| 1.0 / it)
            .sum()
    }
}
