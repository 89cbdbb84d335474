//! The steps on the CPU.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use warpblas_kernels::ops::communities::rules::{Judge, Step, Wish, in_units, squared_share};

use super::steps::{Contracted, Partition, Steps, Sums, Units, Visit};
use super::table::Table;
use crate::ops::prelude::*;
use crate::storage::bit;

/// How many vertices ahead a row is asked for.
const AHEAD: usize = 4;

pub(super) struct Level<'a> {
    offsets: Cow<'a, [usize]>,
    /// In no order within a row.
    targets: Cow<'a, [u32]>,
    /// If there are none, each arc weighs 1.
    weights: Option<Vec<u64>>,
    degrees: Vec<u64>,
}

impl Level<'_> {
    fn vertices(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    fn row(&self, vertex: u32) -> Range<usize> {
        self.offsets[vertex as usize]..self.offsets[vertex as usize + 1]
    }

    /// Each target and weight of a vertex.
    #[inline]
    fn arcs(&self, vertex: u32) -> impl Iterator<Item = (u32, u64)> {
        let row = self.row(vertex);
        let weights = self.weights.as_ref().map_or(&[][..], |it| &it[row.clone()]);
        let weight = |at: usize| weights.get(at).copied().unwrap_or(1);
        self.targets[row].iter().enumerate().map(move |(at, &target)| (target, weight(at)))
    }

    /// The weight of a vertex's arcs to the targets that `counts`. A loop counts twice.
    fn weight_to(&self, vertex: u32, counts: impl Fn(u32) -> bool) -> u64 {
        let arcs = self.arcs(vertex).filter(|&(target, _)| counts(target));
        arcs.map(|(target, weight)| weight << u32::from(target == vertex)).sum()
    }

    /// Runs of vertices that are each about this much work.
    fn runs(&self, work: usize) -> Vec<Range<usize>> {
        parallel::balanced(self.vertices(), work, |vertex| 8 * vertex + self.offsets[vertex])
    }
}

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

/// What the vertices of one class decide from.
struct Moment<'a> {
    level: &'a Level<'a>,
    labels: &'a [u32],
    volumes: &'a [u64],
    step: Step,
    sweep: warpblas_kernels::ops::communities::rules::Sweep,
    within: Option<&'a [u32]>,
}

impl Moment<'_> {
    /// Those of these vertices that wish to move.
    fn wishes(&self, vertices: &[u32]) -> Result<Vec<(u32, Wish)>> {
        let level = self.level;
        let mut table = Table::default();
        let mut wishes = memory::with_capacity(vertices.len())?;
        for (at, &vertex) in vertices.iter().enumerate() {
            if let Some(&later) = vertices.get(at + 2 * AHEAD) {
                memory::prefetch(&level.offsets, later as usize);
                memory::prefetch(&level.degrees, later as usize);
                memory::prefetch(self.labels, later as usize);
            }
            if let Some(&soon) = vertices.get(at + AHEAD) {
                memory::prefetch(&level.targets, level.offsets[soon as usize]);
            }
            if let Some(&next) = vertices.get(at + 1) {
                for &target in level.targets[level.row(next)].iter().take(32) {
                    memory::prefetch(self.labels, target as usize);
                }
            }
            let wish = self.wish(vertex, &mut table)?;
            if wish != Wish::STAY {
                wishes.push((vertex, wish));
            }
        }
        Ok(wishes)
    }

    #[inline]
    fn wish(&self, vertex: u32, table: &mut Table) -> Result<Wish> {
        let own = self.labels[vertex as usize];
        let degree = self.level.degrees[vertex as usize];
        let own_volume = self.volumes[own as usize];
        if self.step == Step::Refine && own_volume != degree {
            return Ok(Wish::STAY);
        }
        table.reset(self.level.row(vertex).len())?;
        let mut own_sum = 0;
        for (target, weight) in self.level.arcs(vertex) {
            let is_outside = |within: &[u32]| within[target as usize] != within[vertex as usize];
            if target == vertex || weight == 0 || self.within.is_some_and(is_outside) {
                continue;
            }
            match self.labels[target as usize] {
                label if label == own => own_sum += weight,
                label => table.add(label, weight),
            }
        }
        let judge = Judge::new(self.sweep, vertex, degree, own_sum, own_volume);
        let spare = self.sweep.first_spare + vertex;
        let alone = (self.step == Step::Move && spare != own).then_some((spare, 0));
        let volume_of =
            |label| if self.step == Step::Vote { 0 } else { self.volumes[label as usize] };
        let offers = table.sums().iter().copied().chain(alone).filter(|it| judge.could_gain(it.1));
        Ok(offers
            .map(|(label, sum)| judge.wish(label, sum, volume_of(label)))
            .fold(Wish::STAY, Wish::max))
    }
}

/// The vertices of each part, by a counting sort.
struct Members {
    starts: Vec<usize>,
    vertices: Vec<u32>,
    /// The arcs of the parts before each.
    arcs_before: Vec<usize>,
}

impl Members {
    fn new(level: &Level, parts: &[u32], count: usize) -> Result<Self> {
        let mut starts = memory::zeroed(count + 2)?;
        let mut arcs_before = memory::zeroed(count + 1)?;
        for (vertex, &part) in (0..).zip(parts) {
            starts[part as usize + 1] += 1;
            arcs_before[part as usize] += level.row(vertex).len();
        }
        memory::lengths_to_offsets(&mut starts);
        memory::lengths_to_offsets(&mut arcs_before);
        let mut vertices = memory::zeroed(parts.len())?;
        for (vertex, &part) in (0..).zip(parts) {
            let next = &mut starts[part as usize + 1];
            vertices[*next] = vertex;
            *next += 1;
        }
        Ok(Self { starts, vertices, arcs_before })
    }

    /// The arcs of some parts to others. It sets the length of each one's row.
    fn rows(
        &self,
        level: &Level,
        parts: &[u32],
        run: Range<usize>,
        lengths: &mut [usize],
    ) -> Result<Vec<(u32, u64)>> {
        interrupt::check()?;
        let count = self.arcs_before.len() - 1;
        let mut table = Table::default();
        let mut rows = Vec::new();
        for (part, length) in run.zip(lengths) {
            table.reset(count.min(self.arcs_before[part + 1] - self.arcs_before[part]))?;
            for at in self.starts[part]..self.starts[part + 1] {
                if let Some(&later) = self.vertices.get(at + 2 * AHEAD) {
                    memory::prefetch(&level.offsets, later as usize);
                    memory::prefetch(
                        &level.targets,
                        level.offsets[self.vertices[at + AHEAD] as usize],
                    );
                }
                for (target, weight) in level.arcs(self.vertices[at]) {
                    let other = parts[target as usize];
                    if other as usize != part && weight > 0 {
                        table.add(other, weight);
                    }
                }
            }
            *length = table.sums().len();
            memory::reserve(&mut rows, *length)?;
            rows.extend_from_slice(table.sums());
        }
        Ok(rows)
    }

    /// The level whose vertices are the parts.
    fn merge(&self, level: &Level, parts: &[u32], degrees: Vec<u64>) -> Result<Level<'static>> {
        let runs =
            parallel::balanced(degrees.len(), 2 * GRAIN, |part| 8 * part + self.arcs_before[part]);
        let mut offsets = memory::zeroed(degrees.len() + 1)?;
        let lengths = memory::pieces(&mut offsets, runs.iter().map(Range::len));
        let rows = parallel::map(runs.into_iter().zip(lengths), |(run, lengths)| {
            self.rows(level, parts, run, lengths)
        });
        let rows = rows.into_iter().collect::<Result<Vec<_>>>()?;
        memory::lengths_to_offsets(&mut offsets);

        let mut targets = memory::zeroed_on_huge_pages(offsets[degrees.len()])?;
        let mut weights = memory::zeroed_on_huge_pages(targets.len())?;
        let lengths = || rows.iter().map(Vec::len);
        let rooms = memory::pieces(&mut targets, lengths())
            .into_iter()
            .zip(memory::pieces(&mut weights, lengths()));
        parallel::map(rows.into_iter().zip(rooms), |(rows, (targets, weights))| {
            for (arc, (target, weight)) in rows.into_iter().zip(targets.iter_mut().zip(weights)) {
                (*target, *weight) = arc;
            }
        });
        Ok(Level {
            offsets: offsets.into(),
            targets: targets.into(),
            weights: Some(weights),
            degrees,
        })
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
            interrupt::check()?;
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
                if let Some(&later) = moved.get(at + 2 * AHEAD) {
                    memory::prefetch(&level.offsets, later as usize);
                    memory::prefetch(&level.targets, level.offsets[moved[at + AHEAD] as usize]);
                }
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
