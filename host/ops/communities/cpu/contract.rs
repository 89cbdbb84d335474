//! Makes the level whose vertices are the parts of another.

use std::ops::Range;

use super::{level::Level, table::Table};
use crate::Result;
use crate::cpu::{GRAIN, interrupt, memory, parallel};

/// The vertices of each part, by a counting sort.
pub(super) struct Members {
    starts: Vec<usize>,
    vertices: Vec<u32>,
    /// The arcs of the parts before each.
    arcs_before: Vec<usize>,
}

impl Members {
    pub(super) fn new(level: &Level, parts: &[u32], count: usize) -> Result<Self> {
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
                level.prefetch_ahead(&self.vertices[at..]);
                level.prefetch_next_targets(&self.vertices[at..], parts);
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
    pub(super) fn merge(
        &self,
        level: &Level,
        parts: &[u32],
        degrees: Vec<u64>,
    ) -> Result<Level<'static>> {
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
