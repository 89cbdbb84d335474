//! The graph measures, each straight from its definition.

use std::collections::{BTreeMap, BTreeSet};

/// A simple undirected graph on the vertices `0..n`. An edge is `(u, v)` with `u < v`.
#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    pub neighbours: Vec<BTreeSet<usize>>,
}

/// Zero where there is nothing to divide by.
fn ratio(part: f64, whole: usize) -> f64 {
    if whole == 0 { 0.0 } else { part / whole as f64 }
}

impl Graph {
    /// Ignores direction, drops loops and merges repeats.
    pub fn new(vertices: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut neighbours = vec![BTreeSet::new(); vertices];
        for (u, v) in edges.into_iter().filter(|(u, v)| u != v) {
            neighbours[u].insert(v);
            neighbours[v].insert(u);
        }
        Self { neighbours }
    }

    pub fn vertices(&self) -> usize {
        self.neighbours.len()
    }

    /// In ascending order.
    pub fn edges(&self) -> Vec<(usize, usize)> {
        let above = |u: usize| self.neighbours[u].range(u..).map(move |&v| (u, v));
        (0..self.vertices()).flat_map(above).collect()
    }

    fn shared(&self, u: usize, v: usize) -> u64 {
        self.neighbours[u].intersection(&self.neighbours[v]).count() as u64
    }

    fn neighbour_pairs(&self, vertex: usize) -> usize {
        let degree = self.neighbours[vertex].len();
        degree * degree.saturating_sub(1) / 2
    }

    pub fn triangles(&self) -> u64 {
        self.triangles_by_edge().values().sum::<u64>() / 3
    }

    pub fn triangles_by_edge(&self) -> BTreeMap<(usize, usize), u64> {
        self.edges().into_iter().map(|(u, v)| ((u, v), self.shared(u, v))).collect()
    }

    pub fn triangles_by_vertex(&self) -> Vec<u64> {
        let at = |u: usize| self.neighbours[u].iter().map(|&v| self.shared(u, v)).sum::<u64>() / 2;
        (0..self.vertices()).map(at).collect()
    }

    pub fn clustering(&self) -> Vec<f64> {
        let triangles = self.triangles_by_vertex().into_iter().enumerate();
        triangles.map(|(vertex, count)| ratio(count as f64, self.neighbour_pairs(vertex))).collect()
    }

    pub fn average_clustering(&self) -> f64 {
        ratio(self.clustering().iter().sum(), self.vertices())
    }

    pub fn transitivity(&self) -> f64 {
        let paths = (0..self.vertices()).map(|vertex| self.neighbour_pairs(vertex)).sum();
        ratio(3.0 * self.triangles() as f64, paths)
    }

    /// The largest subgraph in which every edge lies in at least `k − 2` triangles.
    pub fn truss(&self, k: u64) -> Self {
        let mut graph = self.clone();
        loop {
            let strong = graph.edges().into_iter().filter(|&(u, v)| graph.shared(u, v) + 2 >= k);
            let next = Self::new(self.vertices(), strong);
            if next == graph {
                return graph;
            }
            graph = next;
        }
    }

    /// The largest k whose truss has an edge, or 0 if the graph has none.
    pub fn truss_numbers(&self) -> BTreeMap<(usize, usize), u64> {
        let mut numbers = BTreeMap::new();
        let mut left = self.truss(2);
        for k in 2.. {
            if left.edges().is_empty() {
                break;
            }
            numbers.extend(left.edges().into_iter().map(|edge| (edge, k)));
            left = left.truss(k + 1);
        }
        numbers
    }

    pub fn largest_truss(&self) -> u64 {
        (2..).take_while(|&k| !self.truss(k).edges().is_empty()).last().unwrap_or(0)
    }

    pub fn jaccard(&self, u: usize, v: usize) -> f64 {
        ratio(self.shared(u, v) as f64, self.neighbours[u].union(&self.neighbours[v]).count())
    }
}
