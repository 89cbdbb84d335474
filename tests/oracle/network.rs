//! The algorithms on networks, each straight from its definition.

use std::collections::{BTreeMap, BTreeSet};

use super::Graph;

/// Arcs between the vertices `0..n`. Loops are apart, since few algorithms heed them.
#[derive(Clone, Debug)]
pub struct Network {
    pub vertices: usize,
    pub arcs: BTreeMap<(usize, usize), f64>,
    loops: BTreeMap<(usize, usize), f64>,
    negative_loops: BTreeSet<usize>,
}

impl Network {
    pub fn new(
        vertices: usize,
        edges: impl IntoIterator<Item = (usize, usize, f64)>,
        is_directed: bool,
        merge: fn(f64, f64) -> f64,
    ) -> Self {
        let mut arcs = BTreeMap::new();
        let mut loops = BTreeMap::new();
        let mut negative_loops = BTreeSet::new();
        for (u, v, weight) in edges {
            negative_loops.extend((u == v && weight < 0.0).then_some(u));
            if u == v {
                loops.entry((u, v)).and_modify(|old| *old = merge(*old, weight)).or_insert(weight);
            }
            for ends in [(u, v), (v, u)]
                .into_iter()
                .take(if is_directed { 1 } else { 2 })
                .filter(|_| u != v)
            {
                arcs.entry(ends).and_modify(|old| *old = merge(*old, weight)).or_insert(weight);
            }
        }
        Self { vertices, arcs, loops, negative_loops }
    }

    pub fn arcs_and_loops(&self) -> BTreeMap<(usize, usize), f64> {
        self.arcs.clone().into_iter().chain(self.loops.clone()).collect()
    }

    pub fn simple(&self) -> Graph {
        Graph::new(self.vertices, self.arcs.keys().copied())
    }

    /// `None` if the source reaches a negative cycle.
    fn relaxed(&self, source: usize, length: impl Fn(f64) -> f64) -> Option<BTreeMap<usize, f64>> {
        let mut found = BTreeMap::from([(source, 0.0)]);
        for round in 0.. {
            let before = found.clone();
            for (&(u, v), &weight) in &self.arcs {
                if let Some(further) = before.get(&u).map(|so_far| so_far + length(weight)) {
                    found.entry(v).and_modify(|old| *old = further.min(*old)).or_insert(further);
                }
            }
            if found == before {
                return Some(found);
            } else if round >= found.len() {
                break;
            }
        }
        None
    }

    pub fn levels(&self, source: usize) -> BTreeMap<usize, u64> {
        self.relaxed(source, |_| 1.0)
            .unwrap()
            .into_iter()
            .map(|(vertex, it)| (vertex, it as u64))
            .collect()
    }

    pub fn parents(&self, source: usize) -> BTreeMap<usize, u64> {
        let levels = self.levels(source);
        let mut parents = BTreeMap::from([(source, source as u64)]);
        for &(u, v) in self
            .arcs
            .keys()
            .filter(|(u, v)| levels.get(u).is_some_and(|level| levels[v] == level + 1))
        {
            parents.entry(v).or_insert(u as u64);
        }
        parents
    }

    /// `None` if the source reaches a negative cycle.
    pub fn distances(&self, source: usize) -> Option<BTreeMap<usize, f64>> {
        self.relaxed(source, |weight| weight)
            .filter(|found| !self.negative_loops.iter().any(|it| found.contains_key(it)))
    }

    /// The ranks after each round, from none on. `shares` has that of each vertex in the restarts.
    pub fn ranks(&self, damping: f64, shares: Vec<f64>) -> impl Iterator<Item = Vec<f64>> {
        let vertices = self.vertices;
        let arcs = self.arcs_and_loops();
        let mut totals = vec![0.0; vertices];
        arcs.iter().for_each(|(&(u, _), weight)| totals[u] += weight);
        let all_shares: f64 = shares.iter().sum();
        std::iter::successors(Some(vec![1.0 / vertices as f64; vertices]), move |ranks| {
            let stuck: f64 =
                (0..vertices).filter(|&it| totals[it] == 0.0).map(|it| ranks[it]).sum();
            let restarted = (1.0 - damping + damping * stuck) / all_shares;
            let mut next: Vec<f64> = shares.iter().map(|share| share * restarted).collect();
            for (&(u, v), weight) in arcs.iter().filter(|(_, weight)| **weight > 0.0) {
                next[v] += damping * ranks[u] * weight / totals[u];
            }
            Some(next)
        })
    }
}

impl Graph {
    /// The largest first, and then by their smallest vertices.
    pub fn components(&self) -> Vec<BTreeSet<usize>> {
        let mut parts = Vec::new();
        let mut seen = BTreeSet::new();
        for first in 0..self.vertices() {
            let mut part = BTreeSet::new();
            let mut waiting = vec![first];
            while let Some(vertex) = waiting.pop() {
                if seen.insert(vertex) {
                    part.insert(vertex);
                    waiting.extend(&self.neighbours[vertex]);
                }
            }
            parts.extend((!part.is_empty()).then_some(part));
        }
        parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
        parts
    }

    pub fn core_numbers(&self) -> Vec<u64> {
        let mut numbers = vec![0; self.vertices()];
        let mut left = (0..self.vertices()).collect::<BTreeSet<_>>();
        for k in 1.. {
            loop {
                let before = left.clone();
                left.retain(|&vertex| self.neighbours[vertex].intersection(&before).count() >= k);
                if left == before {
                    break;
                }
            }
            left.iter().for_each(|&vertex| numbers[vertex] = k as u64);
            if left.is_empty() {
                break;
            }
        }
        numbers
    }

    /// Every vertex at distance two, with the neighbours that it shares.
    pub fn at_distance_two(&self, vertex: usize) -> BTreeMap<usize, Vec<usize>> {
        let near = &self.neighbours[vertex];
        let mut found = BTreeMap::<_, Vec<_>>::new();
        for &middle in near {
            for &far in
                self.neighbours[middle].iter().filter(|&&far| far != vertex && !near.contains(&far))
            {
                found.entry(far).or_default().push(middle);
            }
        }
        found
    }
}
