//! Strong components and spanning forests, each straight from its definition.

use std::collections::{BTreeMap, BTreeSet};

use super::Network;

impl Network {
    fn reached_from(&self, source: usize) -> BTreeSet<usize> {
        let mut reached = BTreeSet::new();
        let mut waiting = vec![source];
        while let Some(u) = waiting.pop() {
            if reached.insert(u) {
                waiting.extend(self.arcs.range((u, 0)..(u + 1, 0)).map(|(&(_, v), _)| v));
            }
        }
        reached
    }

    /// For each vertex, the smallest that it both reaches and is reached by.
    pub fn strong_roots(&self) -> Vec<usize> {
        let reached: Vec<_> = (0..self.vertices).map(|u| self.reached_from(u)).collect();
        let root = |u: usize| *reached[u].iter().find(|&&v| reached[v].contains(&u)).unwrap();
        (0..self.vertices).map(root).collect()
    }

    /// The edges whose ends no better edges join, in ascending order. `merit` is greater for the better weight,
    /// and in a tie the earlier edge is the better.
    pub fn forest(&self, merit: fn(f64) -> f64) -> Vec<(usize, usize, f64)> {
        let mut edges: Vec<_> =
            self.arcs.iter().map(|(&(u, v), &weight)| (u.min(v), u.max(v), weight)).collect();
        let order = |&(u, v, weight): &(usize, usize, f64)| (-merit(weight), u, v);
        edges.sort_by(|a, b| order(a).partial_cmp(&order(b)).unwrap());
        let mut trees: BTreeMap<_, _> =
            edges.iter().flat_map(|&(u, v, _)| [(u, u), (v, v)]).collect();
        edges.retain(|(u, v, _)| {
            let [kept, gone] = [trees[u], trees[v]];
            if kept != gone {
                trees.values_mut().filter(|tree| **tree == gone).for_each(|tree| *tree = kept);
            }
            kept != gone
        });
        edges.sort_by_key(|&(u, v, _)| (u, v));
        edges
    }
}
