//! Connected components.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use warpblas_kernels::ops::components::{
    FindGiant, Flatten, Forest, ForestArgs, JoinRest, JoinSampled, Plant, SAMPLED,
};
use warpblas_kernels::view::MAX_POSITIONS;

use super::frontier;
use crate::ops::prelude::*;

/// Takes a symmetric, compressed matrix. Gives a full row with the `u32` least vertex of each one's
/// component.
pub(crate) struct Roots;

/// A forest in host memory.
#[derive(Clone, Copy)]
pub(crate) struct OnHost<'a>(pub(crate) &'a [AtomicU32]);

impl Forest for OnHost<'_> {
    fn parent(self, vertex: u32) -> u32 {
        self.0[vertex as usize].load(Relaxed)
    }

    fn lower(self, vertex: u32, parent: u32) -> u32 {
        self.0[vertex as usize].fetch_min(parent, Relaxed)
    }
}

impl OnHost<'_> {
    pub(crate) fn for_each(self, work: impl Fn(u32) + Sync) {
        parallel::map(parallel::cut(0..self.0.len(), GRAIN / 4), |task| {
            task.for_each(|vertex| work(vertex as u32))
        });
    }

    /// Points each vertex to its root.
    pub(crate) fn flatten(self) {
        self.for_each(|vertex| {
            self.0[vertex as usize].store(self.root(self.parent(vertex)), Relaxed)
        });
    }
}

impl Op<1> for Roots {
    type Out = Array;
    const NAME: &str = "components";

    fn check(&self, &[arcs]: &[Outline; 1]) -> Result<Cost> {
        frontier::check(Self::NAME, arcs, None, STEPS_TO_VISIT)
    }

    fn reads_values(&self) -> [bool; 1] {
        [false]
    }

    fn scratch(&self, _: &Context, &[arcs]: &[Outline; 1]) -> Option<u64> {
        (arcs.entries <= MAX_POSITIONS).then_some(4 * arcs.rows as u64)
    }

    fn on_device(&self, cx: &Context, [arcs]: [DeviceMatrix; 1]) -> Result<Array> {
        let vertices = arcs.pattern.rows;
        let count = arcs.pattern.entries as u64;
        let forest = cx.device.allocate(vertices)?;
        let giant = cx.device.allocate(1)?;
        let args = ForestArgs {
            arcs: arcs.view(),
            forest: forest.pointer(),
            giant: giant.pointer(),
            count,
        };
        let constants = Constants::default().with(Constant::FormA, arcs.pattern_form());
        let shape = cx.thread_each(vertices);
        // SAFETY: the matrix is square, and each vertex has a pointer, which only ever names a vertex.
        unsafe {
            cx.launch::<Plant>(constants, shape, &args)?;
            if count > 0 {
                // On a grid the planted trees are deep, and joins would climb each many times.
                cx.launch::<Flatten>(constants, shape, &args)?;
                cx.launch::<JoinSampled>(constants, shape, &args)?;
                cx.launch::<FindGiant>(
                    constants,
                    Shape { block: WARP_SIZE, ..cx.blocks(1) },
                    &args,
                )?;
                cx.launch::<JoinRest>(constants, shape, &args)?;
                cx.launch::<Flatten>(constants, shape, &args)?;
            }
        }
        Ok(DeviceMatrix::row(forest).into())
    }

    fn on_cpu(&self, [arcs]: [HostMatrix; 1]) -> Result<Array> {
        let vertices = arcs.pattern.rows;
        let arcs = arcs.pattern.compressed().expect("it has been checked");
        let row = |vertex: u32| &arcs.indices[arcs.row_range(vertex as usize)];
        let mut roots = memory::tabulated(vertices, |vertex| {
            row(vertex as u32).first().map_or(vertex as u32, |&first| first.min(vertex as u32))
        })?;
        let forest = OnHost(memory::atomic(&mut roots));
        forest.for_each(|vertex| {
            row(vertex).iter().take(SAMPLED as usize).for_each(|&other| forest.join(vertex, other))
        });
        forest.flatten();
        let targets = arcs.indices.iter().step_by(arcs.indices.len() / 64 + 1);
        let mut sample: Vec<u32> = targets.map(|&target| forest.parent(target)).collect();
        sample.sort_unstable();
        let giant = sample.chunk_by(u32::eq).max_by_key(|run| run.len()).map(|run| run[0]);
        forest.for_each(|vertex| {
            if Some(forest.parent(vertex)) != giant {
                row(vertex)
                    .iter()
                    .skip(SAMPLED as usize)
                    .for_each(|&other| forest.join(vertex, other));
            }
        });
        forest.flatten();
        Ok(HostMatrix::row(roots).into())
    }
}
