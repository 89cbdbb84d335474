//! The steps on the CPU.

mod contract;
mod level;
mod table;
mod wishes;

use std::borrow::Cow;
use std::sync::atomic::Ordering::Relaxed;

use warpblas_kernels::ops::communities::rules::{Step, in_units, squared_share};

use self::{contract::Members, level::Level, wishes::Moment};
use super::steps::{Contracted, Partition, Steps, Sums, Units, Visit};
use crate::ops::prelude::*;
use crate::storage::bit;

pub(super) struct OnCpu<'a> {
    first: Level<'a>,
    units: Units,
}

impl<'a> OnCpu<'a> {
    pub(super) fn new(input: &'a HostMatrix, units: Units) -> Result<Self> {
        let vertices = input.pattern.rows;
        let arcs = input.pattern.compressed().expect("it has been checked");
        let offsets = match arcs.row_ids {
            Some(_) => {
                memory::tabulated(vertices + 1, |row| arcs.offsets[arcs.slot_from(row)])?.into()
            }
            None => Cow::Borrowed(arcs.offsets),
        };
        let reals = input.typed::<f64>();
        let convert = |whole| memory::tabulated(reals.len(), |at| in_units(reals[at], whole));
        let weights = units.whole.map(convert).transpose()?;
        let mut first =
            Level { offsets, targets: arcs.indices.into(), weights, degrees: Vec::new() };
        first.degrees =
            memory::tabulated(vertices, |vertex| first.weight_to(vertex as u32, |_| true))?;
        Ok(Self { first, units })
    }
}

impl<'a> Steps for OnCpu<'a> {
    type Level = Level<'a>;
    type Labels = Vec<u32>;
    type Volumes = Vec<u64>;
    /// A bit for each vertex.
    type Due = Vec<u32>;
    /// The vertices that moved.
    type Moves = Vec<u32>;

    fn first(&self) -> &Level<'a> {
        &self.first
    }

    fn vertices(level: &Level) -> usize {
        level.vertices()
    }

    fn import(&self, labels: &[u32]) -> Result<Vec<u32>> {
        memory::copied(labels)
    }

    fn seat(
        &self,
        level: &Level,
        given: Option<&Vec<u32>>,
        labels: usize,
    ) -> Result<Partition<Self>> {
        let mut volumes = memory::zeroed_on_huge_pages(labels)?;
        let labels =
            memory::tabulated(level.vertices(), |at| given.map_or(at as u32, |it| it[at]))?;
        for (&label, degree) in labels.iter().zip(&level.degrees) {
            volumes[label as usize] += degree;
        }
        Ok(Partition { labels, volumes })
    }

    fn sweep(
        &self,
        level: &Level,
        partition: &mut Partition<Self>,
        visit: &Visit<Self>,
    ) -> Result<(Vec<u32>, u64)> {
        let &Visit { step, sweep, due, within } = visit;
        let classes = sweep.classes as usize;
        let runs = parallel::map(level.runs(classes * GRAIN / 8), |run| {
            let mut by_class = vec![Vec::new(); classes];
            for vertex in run.filter(|&vertex| due.is_none_or(|due| bit(due, vertex))) {
                by_class[sweep.class_of(vertex as u32) as usize].push(vertex as u32);
            }
            by_class
        });
        let Partition { labels, volumes } = partition;
        let mut wish_of = memory::zeroed(if step == Step::Refine { level.vertices() } else { 0 })?;
        let mut moved = Vec::new();
        let mut progress = 0;
        for class in 0..classes {
            let moment =
                Moment { level, labels, volumes, step, sweep, within: within.map(Vec::as_slice) };
            let lists = runs.iter().map(|run| &run[class]).filter(|list| !list.is_empty());
            let wishes = parallel::map(lists, |list| moment.wishes(list));
            let wishes = wishes.into_iter().collect::<Result<Vec<_>>>()?;
            if step == Step::Refine {
                wishes.iter().flatten().for_each(|&(vertex, wish)| wish_of[vertex as usize] = wish);
            }
            for (vertex, wish) in wishes.into_iter().flatten() {
                let label = sweep.wanted(vertex, wish);
                if step == Step::Refine && !sweep.may_join(vertex, label, wish_of[label as usize]) {
                    continue;
                }
                let degree = level.degrees[vertex as usize];
                volumes[std::mem::replace(&mut labels[vertex as usize], label) as usize] -= degree;
                volumes[label as usize] += degree;
                progress += sweep.progress_of(wish);
                memory::push(&mut moved, vertex)?;
            }
        }
        Ok((moved, progress))
    }

    fn wake(
        &self,
        level: &Level,
        labels: &Vec<u32>,
        visit: &Visit<Self>,
        moved: Vec<u32>,
    ) -> Result<Vec<u32>> {
        let &Visit { sweep, due: visited, .. } = visit;
        let mut due = memory::zeroed(level.vertices().div_ceil(32))?;
        let words = memory::atomic(&mut due);
        let is_awake =
            |vertex: u32| words[vertex as usize / 32].load(Relaxed) >> (vertex % 32) & 1 != 0;
        let wake = |vertex: u32| words[vertex as usize / 32].fetch_or(1 << (vertex % 32), Relaxed);
        let per_task = GRAIN.div_ceil(8 + level.targets.len() / level.vertices());
        parallel::map(moved.chunks(per_task), |moved| moved.iter().for_each(|&it| _ = wake(it)));
        parallel::map(moved.chunks(per_task), |moved| {
            for (at, &mover) in moved.iter().enumerate() {
                level.prefetch_ahead(&moved[at..]);
                for &target in &level.targets[level.row(mover)] {
                    let was_visited = || visited.is_none_or(|it| bit(it, target as usize));
                    if !is_awake(target)
                        && (sweep.has_missed(target, mover) || !was_visited())
                        && labels[target as usize] != labels[mover as usize]
                    {
                        wake(target);
                    }
                }
            }
        });
        Ok(due)
    }

    fn contract(
        &self,
        level: &Level,
        parts: Partition<Self>,
        communities: &Vec<u32>,
    ) -> Result<Contracted<Self>> {
        let vertices = level.vertices();
        let Partition { labels, volumes } = parts;
        let roots = memory::filtered(vertices, |at| (labels[at] as usize == at).then_some(at))?;
        let mut ranks = memory::zeroed(vertices)?;
        (0..).zip(&roots).for_each(|(rank, &root)| ranks[root] = rank);
        let parts = self.compose(&labels, &ranks)?;
        let degrees = memory::tabulated(roots.len(), |part| volumes[roots[part]])?;
        let communities = memory::tabulated(roots.len(), |part| communities[roots[part]])?;
        let level = Members::new(level, &parts, roots.len())?.merge(level, &parts, degrees)?;
        Ok(Contracted { level, parts, communities })
    }

    fn compose(&self, first: &Vec<u32>, then: &Vec<u32>) -> Result<Vec<u32>> {
        memory::tabulated(first.len(), |at| then[first[at] as usize])
    }

    fn sums(&self, Partition { labels, volumes }: &Partition<Self>) -> Result<Sums> {
        let inside = parallel::map(self.first.runs(4 * GRAIN), |run| {
            let inside =
                |at: usize| self.first.weight_to(at as u32, |it| labels[it as usize] == labels[at]);
            run.map(inside).sum::<u64>()
        });
        let used = volumes.iter().filter(|&&volume| volume > 0);
        let squares = used.map(|&volume| squared_share(volume, self.units.total)).sum();
        Ok(Sums { inside: inside.into_iter().sum(), squares })
    }
}
