//! Divides counts of triangles by what the degrees would allow.

use warpblas_kernels::ops::ratios::{self, RatioArgs, closure, paths, similarity};

use crate::ops::prelude::*;

/// Takes two columns of `u64`: the support summed at each vertex, and its degree. Gives a column with
/// its local clustering, and one with the paths of two edges that have their middle there.
pub(crate) struct Closures;

/// Takes the `u32` support of each edge, and a column with the `u64` degree of each vertex. Gives the
/// Jaccard similarity of each edge's ends.
pub(crate) struct Similarities;

fn check_degrees(name: &str, [support, degrees]: &[Outline; 2]) -> Result<Cost> {
    degrees.check_column(name, Element::of::<u64>(), support.rows)?;
    Ok(Cost::of(STEPS_TO_VISIT, support.positions))
}

fn arguments([support, degrees]: &[DeviceMatrix; 2], ratios: &Buffer<f64>) -> RatioArgs {
    RatioArgs {
        support: support.view(),
        degrees: degrees.values.pointer().cast(),
        ratios: ratios.pointer(),
        count: support.pattern.entries as u32,
        ..Zeroable::zeroed()
    }
}

impl Op<2> for Closures {
    type Out = [Array; 2];
    const NAME: &str = "clustering";

    fn check(&self, inputs @ [support, _]: &[Outline; 2]) -> Result<Cost> {
        support.check_column(Self::NAME, Element::of::<u64>(), support.rows)?;
        check_degrees(Self::NAME, inputs)
    }

    fn on_device(&self, cx: &Context, inputs: [DeviceMatrix; 2]) -> Result<[Array; 2]> {
        let vertices = inputs[0].pattern.rows;
        let local = cx.device.allocate(vertices)?;
        let paths = cx.device.allocate(vertices)?;
        let args = RatioArgs { paths: paths.pointer(), ..arguments(&inputs, &local) };
        // SAFETY: all four arrays have a place for each vertex.
        unsafe {
            cx.launch::<ratios::Closures>(Constants::default(), cx.thread_each(vertices), &args)?
        };
        Ok([DeviceMatrix::column(local).into(), DeviceMatrix::column(paths).into()])
    }

    fn on_cpu(&self, inputs: [HostMatrix; 2]) -> Result<[Array; 2]> {
        let [support, degrees] = inputs.each_ref().map(HostMatrix::typed::<u64>);
        let local = memory::tabulated(degrees.len(), |at| closure(support[at], degrees[at]))?;
        let paths = memory::tabulated(degrees.len(), |at| paths(degrees[at]))?;
        Ok([HostMatrix::column(local).into(), HostMatrix::column(paths).into()])
    }
}

impl Op<2> for Similarities {
    type Out = Array;
    const NAME: &str = "similarity";

    fn check(&self, inputs @ [support, _]: &[Outline; 2]) -> Result<Cost> {
        support.check_edges(Self::NAME)?;
        check_degrees(Self::NAME, inputs)
    }

    fn on_device(&self, cx: &Context, inputs: [DeviceMatrix; 2]) -> Result<Array> {
        let pattern = inputs[0].pattern.clone();
        let scores = cx.device.allocate(pattern.entries)?;
        let spread = cx.spread(pattern.entries, WARP_SIZE);
        let args = RatioArgs { per_warp: spread.per_warp, ..arguments(&inputs, &scores) };
        let constants = Constants::default().with(Constant::FormA, inputs[0].pattern_form());
        // SAFETY: there is a degree for each row and column, and a count and a score for each entry.
        unsafe { cx.launch::<ratios::Similarities>(constants, spread.shape, &args)? };
        Ok(DeviceMatrix::new(pattern, Element::of::<f64>(), scores.into_cast()).into())
    }

    fn on_cpu(&self, [support, degrees]: [HostMatrix; 2]) -> Result<Array> {
        let pattern = &support.pattern;
        let shared = support.typed::<u32>();
        let degrees = degrees.typed::<u64>();
        let mut scores = memory::zeroed(pattern.entries)?;
        parallel::map(scores.chunks_mut(GRAIN).zip(pattern.tasks()), |(scores, positions)| {
            pattern.walk(positions).for_each(|(u, v, at)| {
                scores[at % GRAIN] = similarity(shared[at].into(), degrees[u] + degrees[v]);
            });
        });
        Ok(HostMatrix::with_values(pattern.clone(), Values::from_vec::<f64>(scores)).into())
    }
}
