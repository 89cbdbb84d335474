//! Makes a simple graph of a list of edges, with its vertices in order of degree.

mod cpu;

use warpblas_kernels::ops::select::Rule;
use warpblas_kernels::primitives::keys::{EdgeKeys, Invert};
use warpblas_kernels::view::MAX_POSITIONS;

use super::edges::Edges;
use super::{degrees::sum_on_device, relabel::Relabel, select::Filter};
use crate::ops::prelude::*;
use crate::primitives::keys::{arrays, map, pattern_of, runs};
use crate::primitives::sort::{sort, sort_with_sources};

/// Gives three arrays, with the rows by ascending degree, and by their old numbers in a tie:
/// 1. `true` for each edge, in the row of its smaller end;
/// 2. a column of `u32`, with the old number of each row;
/// 3. a column of `u64`, with the degree of each old number.
pub(crate) struct Orient<'a> {
    edges: Edges<'a>,
    count: usize,
    vertices: usize,
}

impl<'a> Orient<'a> {
    /// # Safety
    /// The edges must be between `0..vertices`, and if on a device on that of the engine that runs this.
    pub(crate) unsafe fn new(edges: Edges<'a>, vertices: usize) -> Self {
        Self { edges, count: edges.len(), vertices }
    }
}

impl Op<0> for Orient<'_> {
    type Out = [Array; 3];
    const NAME: &'static str = "preparing the graph";

    /// The cost of the whole job: a graph stays where it is prepared, and is prepared in order to
    /// find its triangles, which takes the CPU far longer.
    fn check(&self, []: &[Outline; 0]) -> Result<Cost> {
        let degree = 2.0 * self.count as f64 / self.vertices.max(1) as f64;
        let bytes = 8 * self.count as u64;
        let (to_device, to_host, degree_at_an_end) = match self.edges {
            Edges::Host(edges) => (bytes, 0, mean_degree_at_an_end(edges)),
            Edges::Device(_) => (0, bytes, degree),
        };
        // Near the columns that a count reads for each edge: 112 on kron:22, and 8 on urand:22.
        let steps_to_count = (degree * degree_at_an_end).sqrt() / 4.0;
        Ok(Cost {
            to_device,
            to_host,
            ..Cost::of(2.0 * STEPS_TO_SORT + steps_to_count, self.count)
        })
    }

    fn scratch(&self, _: &Context, []: &[Outline; 0]) -> Option<u64> {
        (self.count.max(self.vertices) <= MAX_POSITIONS).then_some(0)
    }

    fn on_device(&self, cx: &Context, []: [DeviceMatrix; 0]) -> Result<[Array; 3]> {
        let device = &cx.device;
        let vertices = self.vertices;
        let shape = [self.vertices; 2];
        let ends = match self.edges {
            Edges::Host(edges) => device.upload(edges)?.into_cast().into(),
            Edges::Device(edges) => edges.values.clone(),
        };
        let keys = device.allocate(self.count)?;
        // SAFETY: there is an edge for each key.
        unsafe { map::<EdgeKeys>(cx, arrays(&ends, &keys), self.count, 1)? };
        drop(ends);
        let distinct = runs(cx, &sort(cx, keys, shape)?, 0)?.keys;
        let pattern = pattern_of(cx, distinct, shape, Format::Sparse)?;
        let with_loops = DeviceMatrix::iso(device, pattern, Values::from_vec(vec![true]))?;
        let above_diagonal = Filter::of_diagonals(0, Rule::GREATER);
        let simple = above_diagonal.launch(cx, with_loops)?;

        let degrees = sum_on_device(cx, &simple)?;
        let by_degree = device.allocate(vertices)?;
        device.copy(&by_degree, 0, &degrees, 0..vertices)?;
        let order = sort_with_sources(cx, by_degree, [1, vertices])?.sources;
        let rows = device.allocate::<u32>(vertices)?;
        // SAFETY: the sources of a sort are a permutation, and so is their inverse.
        let upper = unsafe {
            map::<Invert>(cx, arrays(&order, &rows), vertices, 0)?;
            Relabel::to_upper().launch(cx, simple, &[DeviceMatrix::column(rows)])?
        };
        Ok([upper, DeviceMatrix::column(order), DeviceMatrix::column(degrees)].map(Array::from))
    }

    fn on_cpu(&self, []: [HostMatrix; 0]) -> Result<[Array; 3]> {
        let oriented = match self.edges {
            Edges::Host(edges) => cpu::orient(edges, self.vertices),
            Edges::Device(edges) => {
                cpu::orient(bytemuck::cast_slice(edges.download_values()?.bytes()), self.vertices)
            }
        };
        Ok(oriented?.map(Array::from))
    }
}

/// The mean degree of an edge's end, which shows hubs, from how often two sampled ends are the same.
fn mean_degree_at_an_end(edges: &[[u32; 2]]) -> f64 {
    const SAMPLED_EDGES: usize = 4096;
    let sampled = edges.iter().step_by(edges.len().div_ceil(SAMPLED_EDGES).max(1));
    let mut ends: Vec<u32> = sampled.flatten().copied().collect();
    ends.sort_unstable();
    let pairs = |count: usize| (count * count.saturating_sub(1)) as f64;
    let same: f64 = ends.chunk_by(u32::eq).map(|run| pairs(run.len())).sum();
    1.0 + 2.0 * edges.len() as f64 * same / pairs(ends.len()).max(1.0)
}
