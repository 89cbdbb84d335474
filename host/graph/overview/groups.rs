//! The largest communities: their sizes, their hubs, and what joins them.

use super::Link;
use crate::algebra::PlusTimes;
use crate::cpu::memory;
use crate::graph::PerVertex;
use crate::graph::forms::{Arcs, beside};
use crate::{Engine, Mask, Matrix, Resident, Result};

/// More would crowd the map.
const MOST_GROUPS: usize = 30;

/// The vertices that are named for each group.
const HUBS: usize = 3;

/// One of the largest communities.
#[derive(Clone, Debug, Default)]
pub(crate) struct Group {
    pub(crate) size: u64,
    /// Its vertices of the highest degrees, the highest first.
    pub(crate) hubs: Vec<usize>,
    /// The weight of the edges with both ends in it, without loops.
    pub(crate) inside: f64,
    /// The weight of the edges with one end in it.
    pub(crate) leaving: f64,
}

pub(super) struct Groups {
    pub(super) largest: Vec<Group>,
    pub(super) links: Vec<Link>,
}

impl Groups {
    /// Communities must be numbered by descending size.
    pub(super) fn new(
        engine: &Engine,
        arcs: &Arcs,
        degrees: &PerVertex<u64>,
        community_of: impl Fn(usize) -> u64 + Sync,
    ) -> Result<Self> {
        let numbering = &arcs.numbering;
        // One more group stands for all other communities.
        let group_of = |index| community_of(numbering.vertex_at(index)).min(MOST_GROUPS as u64);
        let groups = engine
            .install(|| memory::tabulated(numbering.indices(), |index| group_of(index) as u32))?;

        let mut largest = vec![Group::default(); MOST_GROUPS];
        for (index, &group) in groups.iter().enumerate() {
            if let Some(group) = largest.get_mut(group as usize) {
                group.add(numbering.vertex_at(index), degrees);
            }
        }
        largest.retain(|group| group.size > 1);

        let mut links = Vec::new();
        let between = weights_between(engine, arcs, groups)?;
        let count = largest.len();
        for (i, group) in largest.iter_mut().enumerate() {
            let from = |i, j| between.get(i, j).unwrap_or(0.0);
            let joining = |j| if arcs.is_directed() { from(i, j) + from(j, i) } else { from(i, j) };
            group.inside = if arcs.is_directed() { from(i, i) } else { from(i, i) / 2.0 };
            group.leaving = (0..=MOST_GROUPS).filter(|&j| j != i).map(joining).sum();
            let to_smaller = (i + 1..count).map(|j| Link { ends: [i, j], weight: joining(j) });
            links.extend(to_smaller.filter(|link| link.weight > 0.0));
        }
        Ok(Self { largest, links })
    }
}

impl Group {
    fn add(&mut self, vertex: usize, degrees: &PerVertex<u64>) {
        self.size += 1;
        let degree = degrees.get(vertex);
        let place = self.hubs.partition_point(|&hub| degrees.get(hub) >= degree);
        self.hubs.insert(place, vertex);
        self.hubs.truncate(HUBS);
    }
}

/// Pᵀ·A·P, where P has a 1 for each index in the column of its group.
fn weights_between(engine: &Engine, arcs: &Arcs, groups: Vec<u32>) -> Result<Matrix<f64>> {
    let indices = groups.len();
    let offsets = memory::tabulated(indices + 1, |index| index)?;
    let members = Matrix::iso_from_csr(indices, MOST_GROUPS + 1, offsets, groups, 1.0)?;
    let members: Resident<f64> = beside(engine, &arcs.matrix, members)?;
    let to_groups = engine.mxm(Mask::NONE, &arcs.matrix, &members, PlusTimes)?;
    engine.mxm(Mask::NONE, members.transposed(), &to_groups, PlusTimes)?.download()
}
