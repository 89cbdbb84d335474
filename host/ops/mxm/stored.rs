//! The product as a matrix, which is hypersparse if the mask is, and otherwise sparse.

use warpblas_kernels::algebra::{BuiltinSemiring, cast};

use super::memory::Outcome;
use super::product::{Mxm, Product};
use super::{cpu, device, tiles::each_tile};
use crate::algebra::loops::load;
use crate::ops::prelude::*;
use crate::storage::assemble::{Part, assemble};

pub(crate) struct Stored {
    mxm: Mxm,
    /// The value of every entry, if it is known. Then only the pattern is computed.
    iso: Option<Values>,
}

impl Stored {
    pub(crate) fn new(mxm: Mxm, a: &Array, b: &Array) -> Self {
        let iso = iso_value(&mxm.semiring, a, b);
        let semiring = if iso.is_some() { RawSemiring::EXISTENCE } else { mxm.semiring };
        Self { mxm: Mxm { semiring, ..mxm }, iso }
    }

    fn element(&self) -> Element {
        self.iso.as_ref().map_or(self.mxm.semiring.monoid().element(), Values::element)
    }
}

/// The value of every entry of C, if all terms are equal and adding them changes nothing.
pub(crate) fn iso_value(semiring: &RawSemiring, of_a: &Array, of_b: &Array) -> Option<Values> {
    let RawSemiring::Builtin(semiring) = *semiring else { return None };
    let BuiltinSemiring { monoid, multiply, domain, a, b } = semiring;
    let factor = |array: &Array, of, is_read: bool| {
        let value = array.iso().filter(|value| value.element().scalar == Some(of));
        if is_read { value.map(|value| cast(of, domain, load(value.bytes()))) } else { Some(0) }
    };
    let (a, b) = (factor(of_a, a, multiply.reads_a())?, factor(of_b, b, multiply.reads_b())?);
    let is_constant = monoid.is_idempotent(semiring.output()) && !multiply.is_positional();
    is_constant.then(|| Values::from_bits(semiring.output(), semiring.multiplication().apply(a, b)))
}

impl Op<3> for Stored {
    type Out = Array;
    const NAME: &str = "mxm";

    fn check(&self, inputs: &[Outline; 3]) -> Result<Cost> {
        self.mxm.check(inputs)
    }

    fn reads_values(&self) -> [bool; 3] {
        self.mxm.reads_values()
    }

    fn without_work(&self, inputs @ [mask, ..]: &[Outline; 3]) -> Option<Result<Array>> {
        let format = mask.format.emptied(mask.rows);
        let empty = || HostMatrix::empty(mask.shape(), format, self.element()).map(Array::from);
        inputs.iter().any(|input| input.entries == 0).then(empty)
    }

    fn scratch(&self, cx: &Context, inputs: &[Outline; 3]) -> Option<u64> {
        Outcome::Matrix(&self.mxm.semiring).whole_bytes(cx, *inputs)
    }

    fn on_device(&self, cx: &Context, inputs: [DeviceMatrix; 3]) -> Result<Array> {
        device::dot(cx, &self.mxm.on(inputs.each_ref()), self.iso.as_ref()).map(Array::from)
    }

    fn on_cpu(&self, inputs: [HostMatrix; 3]) -> Result<Array> {
        let mut c = cpu::dot(&self.mxm.on(inputs.each_ref()))?;
        if let Some(value) = &self.iso {
            c = HostMatrix::with_one_value(c.pattern, value.clone());
        }
        Ok(c.into())
    }

    fn splits(&self, _: &[Outline; 3]) -> bool {
        true
    }

    fn in_tiles(&self, tiler: &Tiler, inputs: [HostMatrix; 3]) -> Result<Option<Array>> {
        let part = |cx: &Context, product: &Product<_>, mask: &Block| {
            let matrix = device::dot(cx, product, self.iso.as_ref())?.download()?;
            Ok(Part { slots: mask.slots(), first_column: mask.columns.start, matrix })
        };
        let parts =
            each_tile(tiler, &self.mxm, &inputs, Outcome::Matrix(&self.mxm.semiring), part)?;
        let join = |parts| assemble(&inputs[0].pattern, parts, self.element(), self.iso.as_ref());
        Ok(parts.map(join).transpose()?.map(Array::from))
    }
}
