//! Keeps the entries of a matrix that pass a rule.

use warpblas_kernels::algebra::{Scalar, Type};
use warpblas_kernels::ops::select::{MarkSelected, Rule, SelectArgs};

use crate::algebra::loops::{load, unmark_unless};
use crate::ops::prelude::*;
use crate::primitives::compact::compact;
use crate::storage::with_scalar;

/// The result is hypersparse if the matrix is, or has no entries, and otherwise sparse.
#[derive(Clone, Copy)]
pub(crate) struct Filter {
    pub(crate) rule: Rule,
    /// The type of the rule's bound if it is for values, and `None` if it is for places.
    pub(crate) of: Option<Type>,
}

impl Filter {
    /// Keeps the places whose diagonal compares so with the one that is `offset` above the main one.
    pub(crate) fn of_diagonals(offset: i64, outcomes: u64) -> Self {
        Self { rule: Rule { bound: offset as u64, outcomes }, of: None }
    }

    pub(super) fn launch(&self, cx: &Context, matrix: DeviceMatrix) -> Result<DeviceMatrix> {
        let Self { rule, of } = *self;
        let count = matrix.pattern.positions();
        let keep = cx.device.allocate(count.div_ceil(32))?;
        let spread = cx.spread(count, WARP_SIZE);
        let constants = Constants::default()
            .with(Constant::FormA, if of.is_some() { matrix.form() } else { matrix.pattern_form() })
            .with(Constant::TypeA, of.map_or(0, |of| of as u32))
            .with(Constant::Mode, of.is_some().into());
        let count = count as u32;
        let per_warp = spread.per_warp;
        let args =
            SelectArgs { matrix: matrix.view(), rule, keep: keep.pointer(), count, per_warp };
        // SAFETY: there is a bit for each position, and `check` has seen that values are read as
        // their own type.
        unsafe { cx.launch::<MarkSelected>(constants, spread.shape, &args)? };
        compact(cx, matrix, &keep)
    }
}

impl Op<1> for Filter {
    type Out = Array;
    const NAME: &str = "select";

    fn check(&self, [matrix]: &[Outline; 1]) -> Result<Cost> {
        self.of.map_or(Ok(()), |of| matrix.element.check("the test", Element::of_type(of)))?;
        Ok(Cost::in_loop(STEPS_TO_VISIT, matrix.positions))
    }

    fn without_work(&self, [matrix]: &[Outline; 1]) -> Option<Result<Array>> {
        (matrix.entries == 0).then(|| {
            HostMatrix::empty(matrix.shape(), Format::Hypersparse, matrix.element).map(Array::from)
        })
    }

    fn on_device(&self, cx: &Context, [matrix]: [DeviceMatrix; 1]) -> Result<Array> {
        self.launch(cx, matrix).map(Array::from)
    }

    fn on_cpu(&self, [matrix]: [HostMatrix; 1]) -> Result<Array> {
        let format = matrix.pattern.format().compressed();
        let rule = self.rule;
        let Some(of) = self.of else {
            let kept = matrix.select(format, |i, j, _| rule.keeps_place(i as u32, j as u32));
            return kept.map(Array::from);
        };
        let values = matrix.values.bytes();
        let mut marks = matrix.pattern.marks()?;
        if !matrix.iso {
            let tasks = values.chunks(GRAIN * of.size()).zip(marks.chunks_mut(GRAIN / 32));
            parallel::map(
                tasks,
                |(values, marks)| with_scalar!(of, T => unmark_unless::<T>(values, marks, |bits| rule.keeps_value(T::SCALAR, bits))),
            );
        } else if !rule.keeps_value(of, load(values)) {
            marks.fill(0);
        }
        matrix.marked(format, &marks).map(Array::from)
    }
}
