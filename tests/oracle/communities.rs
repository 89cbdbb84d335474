//! What a division into communities must be, straight from the definitions.

use std::collections::{BTreeMap, BTreeSet};

use super::Network;

/// An undirected view of a network, in which opposite arcs add up. A loop is listed once.
pub struct Ties(BTreeMap<(usize, usize), f64>);

impl Ties {
    pub fn new(network: &Network, is_directed: bool) -> Self {
        let mut ties = BTreeMap::new();
        for ((u, v), weight) in network.arcs_and_loops() {
            if is_directed || u <= v {
                *ties.entry((u.min(v), u.max(v))).or_default() += weight;
            }
        }
        Self(ties)
    }

    pub fn modularity(&self, labels: &[u64], resolution: f64) -> f64 {
        let total: f64 = self.0.values().sum();
        if total == 0.0 {
            return 0.0;
        }
        let mut inside = 0.0;
        let mut volumes = BTreeMap::<u64, f64>::new();
        for (&(u, v), &weight) in &self.0 {
            inside += if labels[u] == labels[v] { weight } else { 0.0 };
            *volumes.entry(labels[u]).or_default() += weight;
            *volumes.entry(labels[v]).or_default() += weight;
        }
        let by_chance: f64 = volumes.values().map(|it| (it / (2.0 * total)).powi(2)).sum();
        inside / total - resolution * by_chance
    }

    /// Each vertex's neighbours and its weight to each, unless that is 0.
    fn neighbours(&self, vertices: usize) -> Vec<Vec<(usize, f64)>> {
        let mut neighbours = vec![Vec::new(); vertices];
        for (&(u, v), &weight) in
            self.0.iter().filter(|(ends, weight)| ends.0 != ends.1 && **weight > 0.0)
        {
            neighbours[u].push((v, weight));
            neighbours[v].push((u, weight));
        }
        neighbours
    }

    /// Whether a search within each community reaches all of it.
    pub fn are_connected(&self, labels: &[u64]) -> bool {
        let neighbours = self.neighbours(labels.len());
        let mut is_reached = vec![false; labels.len()];
        let mut searched = BTreeSet::new();
        for start in 0..labels.len() {
            if !is_reached[start] && !searched.insert(labels[start]) {
                return false;
            }
            let mut stack = vec![start];
            while let Some(u) = stack.pop() {
                if labels[u] == labels[start] && !std::mem::replace(&mut is_reached[u], true) {
                    stack.extend(neighbours[u].iter().map(|it| it.0));
                }
            }
        }
        true
    }

    /// Whether no label weighs more than its own among any vertex's neighbours.
    pub fn are_settled(&self, labels: &[u64]) -> bool {
        self.neighbours(labels.len()).iter().zip(labels).all(|(neighbours, own)| {
            let mut sums = BTreeMap::from([(*own, 0.0)]);
            for &(other, weight) in neighbours {
                *sums.entry(labels[other]).or_default() += weight;
            }
            sums.values().all(|&sum| sum <= sums[own])
        })
    }
}
