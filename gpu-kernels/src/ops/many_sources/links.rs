//! Tells which arcs lie on shortest paths, and adds up what is at their other ends.
//!
//! Each step here asks for all its values before it uses any, so that the loads overlap.

use warpblas_simt::Global;

use super::marks::{self, Mark};
use super::numbers::{is_tight, rescaling};
use super::task::{Arcs, Task, first_lane, step_to};
use super::{BatchArgs, Mode, cell, is, lanes_per_copy};
use crate::unroll;

/// For each of four arcs, some of a task's lanes.
pub(super) type Lanes = [u32; 4];

/// How the other ends of four arcs stand to a task's node.
pub(super) struct Links {
    /// Shortest paths come from there.
    pub before: Lanes,
    /// Shortest paths go on to there. By edges, this holds on the way back.
    pub after: Lanes,
    /// By edges, no path has come there yet.
    pub unseen: Lanes,
}

impl Links {
    #[inline(always)]
    pub fn of(args: &BatchArgs, task: Task, arcs: Arcs) -> Self {
        let mut links = Self { before: [0; 4], after: [0; 4], unseen: [0; 4] };
        if is(Mode::BY_LENGTHS) {
            let own = args.distances.read(task.node as usize);
            let mut others = [own; 4];
            unroll!(k in 4 => if arcs.live[k] {
                others[k] = args.distances.read(arcs.ends[k] as usize);
            });
            unroll!(k in 4 => {
                links.before[k] = is_tight(others[k], arcs.lengths[k], own).into();
                links.after[k] = is_tight(own, arcs.lengths[k], others[k]).into();
            });
            return links;
        }
        let mut words = [0; 4];
        unroll!(k in 4 => if arcs.live[k] {
            words[k] = marks::load(args, arcs.ends[k]);
        });
        unroll!(k in 4 => {
            let mark = Mark::in_word(words[k], arcs.ends[k]);
            let lanes = if arcs.live[k] { task.lanes } else { 0 };
            links.before[k] = lanes & mark.in_level(args.level + 2);
            links.after[k] = lanes & mark.in_level(args.level + 1);
            links.unseen[k] = lanes & !mark.seen();
        });
        links
    }
}

/// The values and the scales at the other ends of four arcs, for each of a thread's lanes. Both are 0 where the
/// arc does not serve the lane.
pub(super) struct Terms {
    pub values: [[f64; 4]; 4],
    pub scales: [[u32; 4]; 4],
}

/// This thread's first cell of a node. Its others are at fixed steps, so one address serves four loads. In elements
/// rather than bytes, the compiler would work out each from the start.
#[inline(always)]
fn first_cell<T>(array: Global<T>, node: u32) -> Global<T> {
    let bytes = |cells: u32| (cells * size_of::<T>() as u32) as usize;
    array
        .cast::<u8>()
        .offset(bytes(first_lane()))
        .offset(node as usize * bytes(lanes_per_copy()))
        .cast()
}

impl Terms {
    /// The values are streamed, so that they do not push the marks out of the cache.
    #[inline(always)]
    pub fn gather(args: &BatchArgs, array: Global<f64>, arcs: Arcs, lanes: Lanes) -> Self {
        let mut terms = Self { values: [[0.0; 4]; 4], scales: [[0; 4]; 4] };
        unroll!(j in 4 => {
            let values = first_cell(array, arcs.ends[j]);
            let scales = first_cell(args.scales, arcs.ends[j]);
            let own = lanes[j] >> first_lane();
            unroll!(k in 4 => if let Some(step) = step_to(k, own) {
                terms.values[j][k] = values.read_once(step as usize);
                if is(Mode::SCALED) {
                    terms.scales[j][k] = scales.read(step as usize);
                }
            });
        });
        terms
    }
}

/// A sum for each of a thread's lanes, on the scale of its own cell.
pub(super) struct Sums {
    pub values: [f64; 4],
    scales: [u32; 4],
}

impl Sums {
    #[inline(always)]
    pub fn new(args: &BatchArgs, task: Task) -> Self {
        let mut scales = [0; 4];
        if is(Mode::SCALED) {
            unroll!(k in 4 => if let Some(lane) = Task::lane(k, task.lanes) {
                scales[k] = args.scales.read(cell(task.node, lane));
            });
        }
        Self { values: [0.0; 4], scales }
    }

    /// Takes counts from before, or shares from after. A share's scale divides it, so both only ever shrink.
    #[inline(always)]
    pub fn add(&mut self, terms: Terms) {
        unroll!(j in 4 => unroll!(k in 4 => {
            let steps = if is(Mode::SCALED) { self.scales[k].abs_diff(terms.scales[j][k]) } else { 0 };
            self.values[k] += terms.values[j][k] * rescaling(steps);
        }));
    }
}
