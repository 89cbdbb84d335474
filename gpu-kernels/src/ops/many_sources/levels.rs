//! Brandes's method, a level at a time. On the way out, a node adds up the counts of the nodes before it, and
//! queues those after it. On the way back, it adds up the shares of those after it.
//!
//! By lengths, a node's level is the most arcs on a shortest path to it, and the distances are found first.
//! Pieces join their sums by atomics, so counts, scales and shares start as zeros.

use warpblas_simt::thread::index_1d;

use super::links::{Links, Sums, Terms};
use super::marks::{self, Mark};
use super::numbers::SCALE;
use super::queue::{List, Queue};
use super::task::{Arcs, Task, deal};
use super::{BatchArgs, Level, Mode, cell, is, lanes_per_copy};
use crate::unroll;

impl BatchArgs {
    #[inline(always)]
    fn this_level(&self) -> Level {
        self.levels.read(self.level as usize)
    }

    /// After a wide level, the next is listed by a look over all nodes. That takes fewer atomics than a queue, and
    /// puts the rows and the cells in the order of their addresses.
    #[inline(always)]
    fn is_wide(&self, level: Level) -> bool {
        !is(Mode::BY_LENGTHS) && level.pieces > self.wide
    }

    #[inline(always)]
    fn list_after(&self, level: Level) -> List<'_> {
        List {
            args: self,
            start: level.start as usize + level.pieces as usize,
            level: self.level + 1,
        }
    }
}

/// By lengths, the last to come to a node queues it.
#[inline(always)]
fn pass_on(args: &BatchArgs, arcs: Arcs, links: &Links, queue: &mut Queue) {
    let mut ways_left = [0; 4];
    unroll!(k in 4 => if links.after[k] != 0 {
        ways_left[k] = args.marks.atomic_add(arcs.ends[k] as usize, u32::MAX);
    });
    let mut are_new = [false; 4];
    unroll!(k in 4 => are_new[k] = ways_left[k] == 1);
    queue.offer_quad(arcs.ends, are_new);
}

/// By edges, it marks the next level. Unless this one is wide, the first to come to a node queues it.
#[inline(always)]
fn discover(args: &BatchArgs, task: Task, arcs: Arcs, links: &Links, queue: Option<&mut Queue>) {
    let finds = |k: usize| task.leads() && links.unseen[k] != 0;
    let mark = |k: usize| marks::set(args, arcs.ends[k], links.unseen[k], args.level + 1);
    let Some(queue) = queue else {
        unroll!(k in 4 => if finds(k) {
            mark(k);
        });
        return;
    };
    let mut words = [0; 4];
    let mut listed = [0; 4];
    unroll!(k in 4 => if finds(k) {
        words[k] = mark(k);
        listed[k] = args.listed.read(arcs.ends[k] as usize);
    });
    let mut are_new = [false; 4];
    unroll!(k in 4 => {
        are_new[k] = finds(k) && Mark::in_word(words[k], arcs.ends[k]).seen() == listed[k].into();
    });
    queue.offer_quad(arcs.ends, are_new);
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
    unroll!(k in 4 => if let Some(lane) = Task::lane(k, task.lanes) && sums.values[k] > 0.0 {
        args.counts.atomic_add(cell(task.node, lane), sums.values[k]);
        if !is(Mode::SCALED) && sums.values[k] >= SCALE {
            args.words_of(args.level + 1).atomic_or(Level::NEEDS_SCALES, 1);
        }
    });
}

#[inline(always)]
fn advance(args: &BatchArgs, task: Task, is_wide: bool, queue: &mut Queue) {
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
            if is(Mode::BY_LENGTHS) {
                pass_on(args, arcs, &links, queue);
            } else {
                discover(args, task, arcs, &links, (!is_wide).then_some(queue));
            }
            sums.add(terms);
        },
    );
    if is(Mode::COUNTS) { note_counts(args, task, sums) } else { note_distances(args, task) }
}

#[inline(always)]
fn choose_scales(args: &BatchArgs, task: Task) {
    let mut scales = [0; 4];
    task.walk(
        args,
        args.arcs_into(),
        #[inline(always)]
        |arcs| {
            let before = Links::of(args, task, arcs).before;
            let terms = Terms::gather(args, args.counts, arcs, before);
            unroll!(j in 4 => unroll!(k in 4 => {
                let has_outgrown = terms.values[j][k] >= SCALE;
                scales[k] = scales[k].max(terms.scales[j][k] + u32::from(has_outgrown));
            }));
        },
    );
    unroll!(k in 4 => if let Some(lane) = Task::lane(k, task.lanes) && scales[k] > 0 {
        args.scales.atomic_max(cell(task.node, lane), scales[k]);
    });
}

#[inline(always)]
fn retreat(args: &BatchArgs, task: Task) {
    // An arc may lead back by any number of levels, so here the marks start again, from the last level on.
    if is(Mode::DIRECTED) && !is(Mode::BY_LENGTHS) && task.leads() && task.is_first() {
        marks::set(args, task.node, task.lanes, args.level);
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
        deal(args.batch, 1, #[inline(always)] |at, live| {
            let lane = at % lanes_per_copy();
            let mut node = 0;
            if live {
                node = at / lanes_per_copy() * args.out.columns + args.sources.read(at as usize);
                if is(Mode::BY_LENGTHS) {
                    args.distances.store(node as usize, 0);
                } else {
                    marks::set(args, node, 1 << lane, 0);
                    args.listed.store(node as usize, 1 << lane);
                }
                if is(Mode::COUNTS) {
                    args.counts.store(cell(node, lane), 1.0);
                }
            }
            List { args, start: 0, level: 0 }.add(node, u32::from(live) << lane);
        });
    }
}

crate::kernel! {
    /// A level on the way out. It does nothing if the level is empty, or needs scales that the mode lacks. So the
    /// host can queue many without waiting.
    Advance = "sources_advance", |args: &BatchArgs| {
        let level = args.this_level();
        if level.pieces == 0 || (level.needs_scales != 0 && !is(Mode::SCALED)) {
            return;
        }
        let next = args.list_after(level);
        if index_1d() == 0 {
            args.words_of(next.level).store(Level::START, next.start as u32);
        }
        let mut queue = Queue::new(next);
        Task::each_in(args, level, #[inline(always)] |task| {
            advance(args, task, args.is_wide(level), &mut queue);
        });
        queue.finish();
    }
}

crate::kernel! {
    /// By edges, follows an [`Advance`], and lists the lanes that it has marked.
    ListNext = "sources_list_next", |args: &BatchArgs| {
        let level = args.this_level();
        let is_wide = args.is_wide(level);
        let found = args.words_of(args.level + 1).read(Level::FOUND);
        let count = if is_wide { args.nodes } else { found };
        deal(count, 1, #[inline(always)] |at, live| {
            let mut node = 0;
            let mut lanes = 0;
            if live {
                node = if is_wide { at } else { args.found.read(at as usize) };
                let seen = Mark::in_word(marks::load(args, node), node).seen();
                lanes = seen & !u32::from(args.listed.load(node as usize));
                if lanes != 0 {
                    args.listed.store(node as usize, seen as u16);
                }
            }
            args.list_after(level).add(node, lanes);
        });
    }
}

crate::kernel! {
    /// Goes before a scaled [`Advance`]. Each cell takes the highest scale of those before it, and one more for a
    /// count that has outgrown its own.
    ChooseScales = "sources_scales", |args: &BatchArgs| {
        let level = args.this_level();
        Task::each_in(args, level, #[inline(always)] |task| choose_scales(args, task));
    }
}

crate::kernel! {
    /// A level on the way back, which adds to the totals. If the arcs are directed, the marks start as zeros.
    Retreat = "sources_retreat", |args: &BatchArgs| {
        let level = args.this_level();
        Task::each_in(args, level, #[inline(always)] |task| retreat(args, task));
    }
}
