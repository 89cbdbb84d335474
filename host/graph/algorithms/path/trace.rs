//! From the distances to a path.
//!
//! An arc is *tight* if the distance of its start and its weight add up to just the distance of its end.
//! Each distance was found as such a sum, so tight arcs lead from the source to all that it reaches, however
//! the sums were rounded. They may also form cycles, of weights that cancel or are lost in rounding, so a walk
//! along them might never end. A breadth-first search does, and looks at no arc twice.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::cpu::{interrupt, memory};
use crate::graph::forms::Rows;
use crate::{Error, Result};

/// The indices from the source to the target, which it reaches. The distance is infinite where it does not.
pub(super) fn path(
    entering: &Rows,
    distance: &dyn Fn(u32) -> f64,
    source: u32,
    target: u32,
) -> Result<Vec<u32>> {
    // If arcs are alike, all ways back have as many, so the first is the one.
    let choices = if entering.are_alike() { 1 } else { usize::MAX };
    let mut next_of = FxHashMap::from_iter([(target, target)]);
    let mut queue = vec![target];
    let mut done = 0;
    while !next_of.contains_key(&source) {
        interrupt::check()?;
        let end = *queue.get(done).expect("tight arcs lead back to the source");
        done += 1;
        let sum = distance(end);
        let tight = entering.at(end).filter(|&(start, weight)| distance(start) + weight == sum);
        for (start, _) in tight.take(choices) {
            next_of.try_reserve(1).map_err(|_| Error::too_large(TOO_MANY_TIES))?;
            if let Entry::Vacant(next) = next_of.entry(start) {
                next.insert(end);
                memory::push(&mut queue, start)?;
            }
        }
    }
    queue.clear();
    queue.extend(std::iter::successors(Some(source), |at| (*at != target).then(|| next_of[at])));
    Ok(queue)
}

const TOO_MANY_TIES: &str = "host memory cannot hold the vertices on the shortest paths";
