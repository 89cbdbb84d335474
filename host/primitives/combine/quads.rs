//! Launches the kernel for operands of built-in types that lie as the frame does.

use warpblas_kernels::algebra::Type;
use warpblas_kernels::constants::{Constant, Constants};
use warpblas_kernels::primitives::combine_quads::{Aligned, CombineQuads, QuadArgs};
use warpblas_kernels::view::Form;

use super::{Action, Rule};
use crate::Result;
use crate::algebra::RawFunction;
use crate::algebra::loops::load;
use crate::device::Buffer;
use crate::primitives::Context;
use crate::storage::{DeviceMatrix, DevicePattern, Element};

/// Whether a matrix's entry for each position of the frame is at that same position.
pub(super) fn is_aligned(matrix: &DeviceMatrix, frame: &DevicePattern) -> bool {
    std::ptr::eq(&*matrix.pattern, frame)
        || (matrix.pattern.is_dense() && frame.is_dense())
        || matrix.form() == Form::DENSE | Form::ISO
}

/// A rule and its operands, which suit the kernel.
pub(super) struct Quads {
    constants: Constants,
    operands: [Aligned; 2],
}

impl Quads {
    /// `None` if they do not suit it. `element` is the result's.
    pub(super) fn of(
        rule: &Rule,
        operands: &[DeviceMatrix; 2],
        frame: &DevicePattern,
        element: Element,
    ) -> Option<Self> {
        let constants = match rule.function {
            None => Constants::default().with(Constant::Output, element.scalar? as u32),
            Some(function @ RawFunction::Builtin(builtin)) if function.coordinate().is_none() => {
                Constants::default().with_function(builtin)
            }
            Some(_) => return None,
        };
        let describe = |side: usize| {
            let matrix = &operands[side];
            if rule.axes[side].is_some() || !is_aligned(matrix, frame) {
                return None;
            }
            let bitmap = matrix.form() & Form::BITMAP;
            let view = matrix.view();
            if !rule.reads()[side] {
                return Some((Aligned { view, iso: 0 }, bitmap | Form::ISO, Type::Bool));
            }
            let of = matrix.element.scalar?;
            let iso = matrix.iso.as_ref().map_or(0, |value| load(value.bytes()));
            Some((Aligned { view, iso }, bitmap | (matrix.form() & Form::ISO), of))
        };
        let (a, form_a, type_a) = describe(0)?;
        let (b, form_b, type_b) = describe(1)?;
        let constants = constants
            .with(Constant::FormA, form_a)
            .with(Constant::FormB, form_b)
            .with(Constant::TypeA, type_a as u32)
            .with(Constant::TypeB, type_b as u32)
            .with(Constant::MaskByValue, rule.by_value.into())
            .with(Constant::Mode, Action::mode(rule.actions));
        Some(Self { constants, operands: [a, b] })
    }

    /// # Safety
    /// The operands must be alive, and pass the rule's check. `made` has the frame and the result's type,
    /// with a value for each position or none, and `keep` a bit for each.
    pub(super) unsafe fn launch(
        self,
        cx: &Context,
        made: &DeviceMatrix,
        keep: Option<&Buffer<u32>>,
    ) -> Result<()> {
        let [a, b] = self.operands;
        let count = made.pattern.positions();
        let keep = Buffer::pointer_or_null(keep);
        let args = QuadArgs { a, b, keep, values: made.values.pointer(), count: count as u64 };
        let shape = cx.thread_each(count.div_ceil(4));
        // SAFETY: the caller's promise.
        unsafe { cx.launch::<CombineQuads>(self.constants, shape, &args) }
    }
}
