//! Paths and parts of a network, each straight from its definition.

use std::collections::{BTreeMap, BTreeSet};

use super::Network;

impl Network {
    /// Of the paths whose sums are these distances, that with the fewest arcs, and then with the least
    /// vertices from the target back.
    pub fn path(
        &self,
        distances: &BTreeMap<usize, f64>,
        source: usize,
        target: usize,
    ) -> Option<Vec<usize>> {
        let fits = |&(&(u, v), weight): &(&(usize, usize), &f64)| {
            distances.get(&u).is_some_and(|so_far| so_far + weight == distances[&v])
        };
        let fitting = self.arcs.iter().filter(fits).map(|(&(u, v), _)| (u, v, 1.0));
        let parents = Self::new(self.vertices, fitting, true, f64::min).parents(source);
        let mut path = vec![target];
        while path[0] != source {
            path.insert(0, *parents.get(&path[0])? as usize);
        }
        Some(path)
    }

    pub fn successors(&self, vertex: usize) -> Vec<usize> {
        self.arcs_and_loops().into_keys().filter(|arc| arc.0 == vertex).map(|arc| arc.1).collect()
    }

    /// The vertices within so many edges, whichever way those lead.
    pub fn within(&self, vertex: usize, hops: usize) -> Vec<usize> {
        let mut found = BTreeSet::from([vertex]);
        for _ in 0..hops {
            let touches = |(u, v): &&(usize, usize)| found.contains(u) || found.contains(v);
            let ends: Vec<_> =
                self.arcs.keys().filter(touches).flat_map(|&(u, v)| [u, v]).collect();
            found.extend(ends);
        }
        Vec::from_iter(found)
    }

    /// The arcs and loops among some vertices, between their places in that list.
    pub fn among(&self, vertices: &[usize]) -> BTreeMap<(usize, usize), f64> {
        let place = |vertex| vertices.iter().position(|&it| it == vertex);
        let arcs = self.arcs_and_loops().into_iter();
        arcs.filter_map(|((u, v), weight)| Some(((place(u)?, place(v)?), weight))).collect()
    }
}
