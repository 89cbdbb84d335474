//! Where the vertices of a class wish to go.

use warpblas_kernels::ops::communities::rules::{Judge, Step, Sweep, Wish};

use super::{level::Level, table::Table};
use crate::Result;
use crate::cpu::{interrupt, memory};

/// What the vertices of one class decide from.
pub(super) struct Moment<'a> {
    pub(super) level: &'a Level<'a>,
    pub(super) labels: &'a [u32],
    pub(super) volumes: &'a [u64],
    pub(super) step: Step,
    pub(super) sweep: Sweep,
    pub(super) within: Option<&'a [u32]>,
}

impl Moment<'_> {
    /// Those of these vertices that wish to move.
    pub(super) fn wishes(&self, vertices: &[u32]) -> Result<Vec<(u32, Wish)>> {
        interrupt::check()?;
        let level = self.level;
        let mut table = Table::default();
        let mut wishes = memory::with_capacity(vertices.len())?;
        for (at, &vertex) in vertices.iter().enumerate() {
            level.prefetch_ahead(&vertices[at..]);
            level.prefetch_next_targets(&vertices[at..], self.labels);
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
        let judge = Judge::new(self.sweep, vertex, degree, own, own_sum, own_volume);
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
