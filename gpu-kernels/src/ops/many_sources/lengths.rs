//! Finds the distances by lengths, and then how many shortest ways lead into each node.
//!
//! A round relaxes the nearer half of its list, and hands the rest on. So the work is close to that of Dijkstra's
//! method whatever the lengths, and handing on at most doubles it.

use bytemuck::Zeroable;
use warpblas_simt::thread::index_1d;
use warpblas_simt::warp::WARP_SIZE;

use super::links::Links;
use super::numbers::{UNREACHED, further};
use super::queue::{List, Queue};
use super::task::{Task, deal};
use super::{BatchArgs, Level};
use crate::collective::{lane_id, warp_index};
use crate::ops::frontier::distances::median;
use crate::unroll;

/// Where a round's list starts. The array of pieces has two halves, of `room` each.
#[inline(always)]
fn list_of(round: u32, room: u32) -> usize {
    (round % 2) as usize * room as usize
}

/// Whether this thread is the first to queue a node for the next round.
#[inline(always)]
fn claim(args: &BatchArgs, node: u32) -> bool {
    args.marks.atomic_max(node as usize, args.level + 1) <= args.level
}

#[inline(always)]
fn relax(args: &BatchArgs, mut task: Task, threshold: u64, queue: &mut Queue) {
    let own = if task.leads() { args.distances.atomic_load(task.node as usize) } else { 0 };
    let waits = own > threshold;
    queue.offer(task.node, waits && claim(args, task.node));
    if waits {
        task.lanes = 0;
    }
    task.walk(
        args,
        args.out(),
        #[inline(always)]
        |arcs| {
            let mut known = [0; 4];
            unroll!(k in 4 => if arcs.live[k] {
                known[k] = args.distances.recent(arcs.ends[k] as usize);
            });
            unroll!(k in 4 => if further(own, arcs.lengths[k]) < known[k] {
                known[k] = args.distances.atomic_min(arcs.ends[k] as usize, further(own, arcs.lengths[k]));
            });
            let mut are_new = [false; 4];
            unroll!(k in 4 => {
                are_new[k] = further(own, arcs.lengths[k]) < known[k] && claim(args, arcs.ends[k]);
            });
            queue.offer_quad(arcs.ends, are_new);
        },
    );
}

crate::kernel! {
    /// One round. The first three levels count the lists in turn: one to read, one to add to, and one to clear.
    Relax = "sources_relax", |args: &BatchArgs| {
        let round = args.level;
        let pieces = args.levels.read(round as usize % 3).pieces;
        if index_1d() == 0 {
            args.levels.store((round as usize + 2) % 3, Level::zeroed());
        }
        if warp_index() * WARP_SIZE as usize >= pieces as usize {
            return;
        }
        // Warps may see other medians, but only if some distance has fallen. So each round gets somewhere.
        let start = list_of(round, args.room);
        let sampled = start + pieces as usize * lane_id() as usize / WARP_SIZE as usize;
        let threshold = median(args.distances.atomic_load(args.pieces.read(sampled).node as usize));
        let mut queue = Queue::new(List { args, start: list_of(round + 1, args.room), level: (round + 1) % 3 });
        Task::each(args, start, pieces, #[inline(always)] |task| {
            relax(args, task, threshold, &mut queue);
        });
        queue.finish();
    }
}

crate::kernel! {
    /// Makes a level 0 of all nodes that have a distance.
    ListReached = "sources_list_reached", |args: &BatchArgs| {
        deal(args.nodes, 1, #[inline(always)] |node, live| {
            let is_reached = live && args.distances.read(node as usize) != UNREACHED;
            List { args, start: 0, level: 0 }.add(node, is_reached.into());
        });
    }
}

crate::kernel! {
    /// Adds to the mark of each node in level 0 the arcs by which shortest paths come to it.
    CountWaysIn = "sources_ways_in", |args: &BatchArgs| {
        Task::each_in(args, args.levels.read(0), #[inline(always)] |task| {
            let mut ways = 0;
            task.walk(args, args.arcs_into(), #[inline(always)] |arcs| {
                let links = Links::of(args, task, arcs);
                unroll!(k in 4 => ways += links.before[k]);
            });
            if ways > 0 {
                args.marks.atomic_add(task.node as usize, ways);
            }
        });
    }
}
