//! Brandes's method, a level to a launch. On the way out, a node adds up the counts of the nodes before it, and
//! queues those after it. On the way back, it adds up the shares of those after it.
//!
//! By lengths, a node's level is the most arcs on a shortest path to it, and the distances are found first.
//! Pieces join their sums by atomics, so counts, scales and shares start as zeros.

use super::links::{Lanes, Links, Sums, Terms, mark};
use super::numbers::SCALE;
use super::queue::Queue;
use super::task::{Arcs, Task, deal};
use super::{BatchArgs, Level, Mode, cell, is, lanes_per_copy};
use crate::unroll;

/// Words of a [`Level`].
const START: usize = 1;
const NEEDS_SCALES: usize = 2;

/// Calls `work` for the tasks of the level that the way out has come to.
#[inline(always)]
fn each_arrival(args: &BatchArgs, level: Level, work: impl FnMut(Task)) {
    let arrivals = args.arrivals_in(args.level);
    Task::each(
        args,
        level.start as usize,
        level.pieces,
        |_, node| arrivals.read(node as usize),
        work,
    );
}

/// Says which of the arcs' ends this thread is to queue.
#[inline(always)]
fn claim(args: &BatchArgs, task: Task, arcs: Arcs, links: &Links) -> [bool; 4] {
    let lanes: Lanes = if is(Mode::BY_LENGTHS) { links.after } else { links.unseen };
    // By lengths the last to come queues a node, and by edges the first.
    let winning = u32::from(is(Mode::BY_LENGTHS));
    let mut found = [u32::MAX; 4];
    unroll!(k in 4 => if task.leads() && lanes[k] != 0 {
        let end = arcs.ends[k] as usize;
        if is(Mode::BY_LENGTHS) {
            found[k] = args.marks.atomic_add(end, u32::MAX);
        } else {
            args.marks.atomic_or(end, mark(lanes[k], args.level + 1));
            found[k] = args.arrivals_in(args.level + 1).atomic_or(end, lanes[k]);
        }
    });
    let mut are_new = [false; 4];
    unroll!(k in 4 => are_new[k] = found[k] == winning);
    are_new
}

#[inline(always)]
fn note_distances(args: &BatchArgs, task: Task) {
    let mut lanes = if task.is_first() { task.lanes } else { 0 };
    while lanes != 0 {
        args.distances
            .store(cell(task.node, lanes.trailing_zeros()), f64::from(args.level).to_bits());
        lanes &= lanes - 1;
    }
}

#[inline(always)]
fn note_counts(args: &BatchArgs, task: Task, sums: Sums) {
    if !is(Mode::BY_LENGTHS) && task.leads() {
        args.lanes.store(task.place, task.lanes as u16);
    }
    unroll!(k in 4 => if let Some(lane) = Task::lane(k, task.lanes) && sums.values[k] > 0.0 {
        args.counts.atomic_add(cell(task.node, lane), sums.values[k]);
        if !is(Mode::SCALED) && sums.values[k] >= SCALE {
            args.words_of(args.level + 1).atomic_or(NEEDS_SCALES, 1);
        }
    });
}

#[inline(always)]
fn advance(args: &BatchArgs, task: Task, queue: &mut Queue) {
    let mut sums = Sums::new(args, task);
    if is(Mode::DIRECTED) {
        task.walk(
            args,
            args.arcs_into(),
            #[inline(always)]
            |arcs| {
                sums.add(Terms::gather(args, args.counts, arcs, Links::of(args, task, arcs).before))
            },
        );
    }
    task.walk(
        args,
        args.out(),
        #[inline(always)]
        |arcs| {
            let links = Links::of(args, task, arcs);
            let is_symmetric = is(Mode::COUNTS) && !is(Mode::DIRECTED);
            let before = if is_symmetric { links.before } else { [0; 4] };
            let terms = Terms::gather(args, args.counts, arcs, before);
            queue.offer_quad(arcs.ends, claim(args, task, arcs, &links));
            sums.add(terms);
        },
    );
    if is(Mode::COUNTS) { note_counts(args, task, sums) } else { note_distances(args, task) }
}

/// Clears the arrivals of the level before, since the level after the next will use their words.
#[inline(always)]
fn clear_arrivals(args: &BatchArgs) {
    let earlier = args.levels.read(args.level as usize - 1);
    deal(
        earlier.pieces,
        1,
        #[inline(always)]
        |at, live| {
            if live
                && let piece = args.pieces.read(earlier.start as usize + at as usize)
                && piece.number == 0
            {
                args.arrivals_in(args.level + 2).store(piece.node as usize, 0);
            }
        },
    );
}

#[inline(always)]
fn retreat(args: &BatchArgs, task: Task) {
    // An arc may lead back by any number of levels, so here the marks start again, from the last level on.
    if is(Mode::DIRECTED) && !is(Mode::BY_LENGTHS) && task.leads() && task.is_first() {
        args.marks.atomic_or(task.node as usize, mark(task.lanes, args.level));
    }
    let mut counts = [0.0; 4];
    unroll!(k in 4 => if let Some(lane) = Task::lane(k, task.lanes) {
        counts[k] = args.counts.read(cell(task.node, lane));
    });
    let mut sums = Sums::new(args, task);
    task.walk(
        args,
        args.out(),
        #[inline(always)]
        |arcs| sums.add(Terms::gather(args, args.shares, arcs, Links::of(args, task, arcs).after)),
    );
    let mut dependency = 0.0;
    unroll!(k in 4 => if let Some(lane) = Task::lane(k, task.lanes) {
        let own = if task.is_first() { 1.0 / counts[k] } else { 0.0 };
        if own + sums.values[k] > 0.0 {
            args.shares.atomic_add(cell(task.node, lane), own + sums.values[k]);
        }
        dependency += counts[k] * sums.values[k];
    });
    if dependency > 0.0 {
        args.totals.atomic_add(task.vertex as usize, args.factor * dependency);
    }
}

crate::kernel! {
    /// Makes the sources level 0.
    Start = "sources_start", |args: &BatchArgs| {
        let mut queue = Queue::new(args, 0, 0);
        deal(args.batch, 1, #[inline(always)] |at, live| {
            let lane = at % lanes_per_copy();
            let mut node = 0;
            if live {
                node = at / lanes_per_copy() * args.out.columns + args.sources.read(at as usize);
                if is(Mode::BY_LENGTHS) {
                    args.distances.store(node as usize, 0);
                } else {
                    args.marks.store(node as usize, mark(1 << lane, 0));
                    args.arrivals.store(node as usize, 1 << lane);
                }
                if is(Mode::COUNTS) {
                    args.counts.store(cell(node, lane), 1.0);
                }
            }
            queue.offer(node, live);
        });
        queue.finish();
    }
}

crate::kernel! {
    /// A level on the way out. It does nothing if the level is empty, or needs scales that the mode lacks. So the
    /// host can queue many without waiting.
    Advance = "sources_advance", |args: &BatchArgs| {
        let level = args.levels.read(args.level as usize);
        if level.pieces == 0 || (level.needs_scales != 0 && !is(Mode::SCALED)) {
            return;
        }
        let end = level.start + level.pieces;
        if warpblas_simt::thread::index_1d() == 0 {
            args.words_of(args.level + 1).store(START, end);
        }
        let mut queue = Queue::new(args, end as usize, args.level + 1);
        each_arrival(args, level, #[inline(always)] |task| advance(args, task, &mut queue));
        queue.finish();
        if !is(Mode::BY_LENGTHS) && args.level > 0 {
            clear_arrivals(args);
        }
    }
}

crate::kernel! {
    /// Goes before a scaled [`Advance`]. Each cell takes the highest scale of those before it, and one more for a
    /// count that has outgrown its own.
    ChooseScales = "sources_scales", |args: &BatchArgs| {
        each_arrival(args, args.levels.read(args.level as usize), #[inline(always)] |task| {
            let mut scales = [0; 4];
            task.walk(args, args.arcs_into(), #[inline(always)] |arcs| {
                let terms = Terms::gather(args, args.counts, arcs, Links::of(args, task, arcs).before);
                unroll!(j in 4 => unroll!(k in 4 => {
                    scales[k] = scales[k].max(terms.scales[j][k] + u32::from(terms.values[j][k] >= SCALE));
                }));
            });
            unroll!(k in 4 => if let Some(lane) = Task::lane(k, task.lanes) && scales[k] > 0 {
                args.scales.atomic_max(cell(task.node, lane), scales[k]);
            });
        });
    }
}

crate::kernel! {
    /// A level on the way back, which adds to the totals. If the arcs are directed, the marks start as zeros.
    Retreat = "sources_retreat", |args: &BatchArgs| {
        let level = args.levels.read(args.level as usize);
        Task::each(
            args,
            level.start as usize,
            level.pieces,
            |place, _| args.lanes.read(place).into(),
            #[inline(always)]
            |task| retreat(args, task),
        );
    }
}
