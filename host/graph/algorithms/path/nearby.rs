//! The distances as far as a near target, by Dijkstra's method on one thread. It touches nothing farther.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::Result;
use crate::cpu::interrupt;
use crate::graph::forms::Rows;

/// By index. Each that can lie on a shortest path to the target is final, and no other is too small.
pub(super) type Distances = FxHashMap<u32, f64>;

/// No weight may be negative. Gives `None` rather than follow more than `most_steps` arcs.
pub(super) fn distances(
    leaving: &Rows,
    source: u32,
    target: u32,
    most_steps: usize,
) -> Result<Option<Distances>> {
    let mut found = Distances::from_iter([(source, 0.0)]);
    // Numbers that are not negative are in the order of their bits.
    let mut waiting = BinaryHeap::from([Reverse((0.0_f64.to_bits(), source))]);
    let mut steps = 0;
    while let Some(Reverse((bits, index))) = waiting.pop() {
        let distance = f64::from_bits(bits);
        if distance > found[&index] {
            continue;
        }
        // A vertex that is just as far as the target may lead there by an arc that adds nothing.
        if found.get(&target).is_some_and(|&best| distance > best || leaving.are_alike()) {
            break;
        }
        steps += leaving.at(index).len();
        if steps > most_steps {
            return Ok(None);
        }
        interrupt::check()?;
        for (next, weight) in leaving.at(index) {
            let known = found.entry(next).or_insert(f64::INFINITY);
            if distance + weight < *known {
                *known = distance + weight;
                waiting.push(Reverse((known.to_bits(), next)));
            }
        }
    }
    Ok(Some(found))
}
