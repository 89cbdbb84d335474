//! Builds a graph's matrix from edges that may be on a device.

use warpblas_kernels::primitives::keys::EdgeKeys;

use super::Build;
use crate::ops::prelude::*;
use crate::primitives::keys::{arrays, map};

/// Takes a column of [pairs](crate::ops::edges::Edges::Device), and gives what [`Build::of_edges`] would.
pub(crate) struct BuildPairs {
    vertices: usize,
    to_upper: bool,
}

impl BuildPairs {
    /// With `to_upper`, each edge goes to the upper triangle.
    ///
    /// # Safety
    /// It may run only on pairs whose ends are below `vertices`.
    pub(crate) unsafe fn new(vertices: usize, to_upper: bool) -> Self {
        Self { vertices, to_upper }
    }
}

impl Op<1> for BuildPairs {
    type Out = Array;
    const NAME: &str = "build";

    fn check(&self, [pairs]: &[Outline; 1]) -> Result<Cost> {
        Ok(Cost::in_loop(STEPS_TO_SORT, pairs.entries))
    }

    fn on_device(&self, cx: &Context, [pairs]: [DeviceMatrix; 1]) -> Result<Array> {
        let count = pairs.pattern.entries;
        let keys = cx.device.allocate(count)?;
        // SAFETY: there is a pair for each key.
        unsafe { map::<EdgeKeys>(cx, arrays(&pairs.values, &keys), count, self.to_upper.into())? };
        super::iso_of_keys(cx, keys, [self.vertices; 2], Values::from_vec(vec![1.0_f64]))
    }

    fn on_cpu(&self, [pairs]: [HostMatrix; 1]) -> Result<Array> {
        let build = Build::of_edges(self.vertices, bytemuck::cast_slice(pairs.values.bytes()));
        Build { to_upper: self.to_upper, ..build }.on_cpu([])
    }
}
