//! Makes the level whose vertices are the parts of another: their rows are put end to end, and then merged.

use warpblas_kernels::ops::communities::arcs::{Concatenate, ConcatenateArgs};
use warpblas_kernels::ops::communities::rules::Step;
use warpblas_kernels::ops::communities::tally::TallyArgs;
use warpblas_kernels::ops::communities::vertices::{MarkRoots, NumberParts, PartsArgs};
use warpblas_kernels::ops::communities::{self as kernels, Weights};
use warpblas_kernels::view::View;

use super::{Level, OnDevice, one_class, view_of};
use crate::ops::communities::steps::{Contracted, Partition, Steps};
use crate::ops::prelude::*;
use crate::primitives::scan::{Weight, scan};

impl OnDevice<'_> {
    pub(super) fn contracted(
        &self,
        level: &Level,
        parts: Partition<Self>,
        communities: &Buffer<u32>,
    ) -> Result<Contracted<Self>> {
        let cx = self.cx;
        let device = &cx.device;
        let vertices = Self::vertices(level);
        let each_vertex = cx.thread_each(vertices);
        let ranks = device.allocate(vertices + 1)?;
        let args = PartsArgs {
            level: level.view,
            parts: view_of(&parts),
            ranks: ranks.pointer(),
            ..PartsArgs::zeroed()
        };
        // SAFETY: each vertex has a label and a rank.
        unsafe { cx.launch::<MarkRoots>(Constants::default(), each_vertex, &args)? };
        let count = scan(cx, &ranks, &ranks, Weight::Itself)?.receive()? as usize;

        let places = device.allocate(vertices)?;
        let offsets = device.zeroed(count + 1)?;
        let degrees = device.allocate(self.width * count)?;
        let next_communities = device.allocate(count)?;
        let args = PartsArgs {
            communities: communities.pointer(),
            places: places.pointer(),
            lengths: offsets.pointer(),
            next_degrees: Weights(degrees.pointer()),
            next_communities: next_communities.pointer(),
            ..args
        };
        // SAFETY: each label is a root's, so its rank is below `count`.
        unsafe { cx.launch::<NumberParts>(self.constants_of(level), each_vertex, &args)? };
        let arcs = scan(cx, &offsets, &offsets, Weight::Itself)?.receive()? as usize;

        let targets = device.allocate::<u32>(arcs)?;
        let weights = device.allocate(self.width * arcs)?;
        let lists = self.list_all(level)?;
        let (batch, shape) = lists.whole();
        let args = ConcatenateArgs {
            level: level.view,
            batch,
            parts: parts.labels.pointer(),
            places: places.pointer(),
            offsets: offsets.pointer(),
            targets: targets.pointer(),
            weights: Weights(weights.pointer()),
        };
        // SAFETY: the offsets and places give each row room of its own among the `arcs`.
        unsafe { cx.launch::<Concatenate>(self.constants(), shape, &args)? };
        drop((ranks, places, lists));

        let rows = View {
            offsets: args.offsets,
            ends: args.offsets.offset(1),
            indices: args.targets,
            slots: count as u32,
            columns: count as u32,
            ..View::zeroed()
        };
        let view = kernels::Level {
            arcs: rows,
            weights: args.weights,
            degrees: Weights(degrees.pointer()),
        };
        let buffers = [targets.into_cast(), weights, degrees].into();
        let level = self.merge(Level { view, arcs, form: 0, buffers }, offsets)?;
        Ok(Contracted { level, parts: parts.labels, communities: next_communities })
    }

    /// Sums the repeats in each row of a level that nothing else uses, and drops its loops.
    fn merge(&self, mut level: Level, offsets: Buffer<u32>) -> Result<Level> {
        let ends = self.cx.device.copy_of(&offsets, Self::vertices(&level))?;
        let args = TallyArgs { ends: ends.pointer(), sweep: one_class(), ..TallyArgs::zeroed() };
        // SAFETY: each row's end starts where the row does, and its targets are vertices.
        unsafe { self.tally(&level, &self.list_all(&level)?, Step::Merge, args, |_| Ok(()))? };
        level.view.arcs.ends = ends.pointer();
        level.buffers.extend([offsets, ends].map(Buffer::into_cast));
        Ok(level)
    }
}
