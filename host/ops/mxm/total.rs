//! The product reduced by the semiring's own monoid, without being stored.

use warpblas_kernels::algebra::MonoidOp;

use super::memory::Outcome;
use super::product::{Mxm, Product};
use super::{cpu, device, tiles::each_tile};
use crate::ops::prelude::*;
use crate::primitives::reduce_on_cpu::combine;

pub(crate) struct Total(pub(crate) Mxm);

impl Op<3> for Total {
    type Out = Values;
    const NAME: &str = "mxm";

    fn check(&self, inputs: &[Outline; 3]) -> Result<Cost> {
        self.0.check(inputs)
    }

    fn reads_values(&self) -> [bool; 3] {
        self.0.reads_values()
    }

    fn without_work(&self, inputs: &[Outline; 3]) -> Option<Result<Values>> {
        inputs.iter().any(|input| input.entries == 0).then(|| self.0.semiring.monoid().of_nothing())
    }

    fn scratch(&self, cx: &Context, inputs: &[Outline; 3]) -> Option<u64> {
        Outcome::Total(&self.0.semiring).whole_bytes(cx, *inputs)
    }

    fn on_device(&self, cx: &Context, inputs: [DeviceMatrix; 3]) -> Result<Values> {
        let total = device::dot_total(cx, &self.0.on(inputs.each_ref()))?;
        total.map_or_else(|| self.0.semiring.monoid().of_nothing(), Ok)
    }

    fn on_cpu(&self, inputs: [HostMatrix; 3]) -> Result<Values> {
        cpu::dot_total(&self.0.on(inputs.each_ref()))
    }

    fn splits(&self, _: &[Outline; 3]) -> bool {
        true
    }

    fn in_tiles(&self, tiler: &Tiler, inputs: [HostMatrix; 3]) -> Result<Option<Values>> {
        let monoid = self.0.semiring.monoid();
        // A tile with no terms may give the identity, which `any` must not take for a term.
        let is_any = matches!(monoid, RawMonoid::Builtin(builtin) if builtin.op == MonoidOp::Any);
        let counts = |total: &Values| !is_any || total.bytes() != monoid.identity();
        let total = |cx: &Context, product: &Product<_>, _: &Block| {
            Ok(device::dot_total(cx, product)?.filter(counts))
        };
        let totals = each_tile(tiler, &self.0, &inputs, Outcome::Total(&self.0.semiring), total)?;
        totals.map(|totals| combine(&totals, &monoid)).transpose()
    }
}
