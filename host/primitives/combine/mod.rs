//! Combines two matrices, place by place: what a [`Rule`] means, on any back end.
//!
//! The work runs over a *frame*, which holds every place that can get an entry: the pattern of an
//! operand, or a dense one. The result has the frame's format, but for gaps.

mod cpu;
mod device;
mod quads;

pub(crate) use cpu::{on_cpu, on_frame};
pub(crate) use device::on_device;
pub(crate) use warpblas_kernels::primitives::combine::Action;

use super::axis::Axis;
use crate::algebra::RawFunction;
use crate::storage::{Element, Format, Outline, Values};
use crate::{Error, Result};

/// What to make of two matrices, A and B.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    /// For a place that has only A's entry, only B's, and both.
    pub(crate) actions: [Action; 3],
    /// What [`Action::Apply`] computes.
    pub(crate) function: Option<RawFunction>,
    /// Whether a zero in B counts as no entry.
    pub(crate) by_value: bool,
    /// For each operand, where its entry for a place is, if not at that place.
    pub(crate) axes: [Option<[Axis; 2]>; 2],
}

/// How a rule is carried out on two matrices.
pub(crate) struct Plan {
    /// The operand whose pattern is the frame, or `None` for a dense one.
    pub(crate) frame: Option<usize>,
    /// Whether every entry of the frame is sure to be one of the result.
    pub(crate) keeps_all: bool,
    /// The operand whose values are the result's as they are, if any.
    pub(crate) shares: Option<usize>,
    pub(crate) element: Element,
    /// The value of every entry, if it is known.
    pub(crate) iso: Option<Values>,
}

impl Rule {
    fn of(lone: Action, function: RawFunction) -> Self {
        let (both, function) = match function {
            RawFunction::First => (Action::TakeA, None),
            RawFunction::Second => (Action::TakeB, None),
            function => (Action::Apply, Some(function)),
        };
        let lone_b = if lone == Action::Drop { lone } else { Action::TakeB };
        Self { actions: [lone, lone_b, both], function, by_value: false, axes: [None, None] }
    }

    pub(crate) fn union(function: RawFunction) -> Self {
        Self::of(Action::TakeA, function)
    }

    pub(crate) fn intersection(function: RawFunction) -> Self {
        Self::of(Action::Drop, function)
    }

    /// A's entries inside the mask B.
    pub(crate) fn inside() -> Self {
        Self::intersection(RawFunction::First)
    }

    /// A's entries outside the mask B.
    pub(crate) fn outside() -> Self {
        Self { actions: [Action::TakeA, Action::Drop, Action::Drop], ..Self::inside() }
    }

    /// The same, with an operand's entries found through these axes.
    pub(crate) fn through(mut self, operand: usize, axes: [Axis; 2]) -> Self {
        self.axes[operand] = Some(axes);
        self
    }

    /// Whether each operand's values are read.
    pub(crate) fn reads(&self) -> [bool; 2] {
        let computes = self.function.is_some_and(|function| function.coordinate().is_none());
        let reads = |action| computes || self.actions.contains(&action);
        [reads(Action::TakeA), reads(Action::TakeB) || self.by_value]
    }

    pub(crate) fn element(&self, operands: [Element; 2]) -> Element {
        let taken = operands[usize::from(!self.actions.contains(&Action::TakeA))];
        self.function.map_or(taken, |function| function.output(operands))
    }

    /// Fails unless the operands suit the rule, for a result of this shape.
    pub(crate) fn check(&self, operands: &[Outline; 2], shape: [usize; 2]) -> Result<()> {
        let element = self.element(operands.map(|it| it.element));
        let takes = self.function.map(|it| it.operands());
        for (side, operand) in operands.iter().enumerate() {
            let fits = match &self.axes[side] {
                Some([rows, columns]) => {
                    rows.stays_below(operand.rows) && columns.stays_below(operand.columns)
                }
                None => operand.shape() == shape,
            };
            if !fits {
                let [rows, columns] = shape;
                let Outline { rows: its_rows, columns: its_columns, .. } = operand;
                return Err(Error::invalid(format!(
                    "the shapes differ: {rows} × {columns}, and {its_rows} × {its_columns}"
                )));
            }
            if let Some(takes) = takes.and_then(|takes| takes[side]) {
                operand.element.check("the operator", takes)?;
            }
            if self.actions.contains(&[Action::TakeA, Action::TakeB][side]) {
                operand.element.check("the result", element)?;
            }
        }
        match self.by_value && operands[1].element.scalar.is_none() {
            true => Err(Error::invalid(
                "only a built-in type has a zero, so this mask must be structural",
            )),
            false => Ok(()),
        }
    }

    /// The smaller of the operands without whose entry a place gets none.
    pub(crate) fn frame(&self, operands: &[Outline; 2]) -> Option<usize> {
        let needed =
            |&side: &usize| self.axes[side].is_none() && self.actions[1 - side] == Action::Drop;
        (0..2)
            .filter(needed)
            .min_by_key(|&side| (operands[side].positions, operands[side].format == Format::Full))
    }

    /// `isos` are the operands' values if they are iso, and `are_alike` says that they share a pattern.
    pub(crate) fn plan(
        &self,
        operands: &[Outline; 2],
        isos: [Option<&Values>; 2],
        are_alike: bool,
        shape: [usize; 2],
    ) -> Plan {
        let frame = self.frame(operands);
        let is_sure = |side: usize| match &self.axes[side] {
            _ if side == 1 && self.by_value => false,
            Some(axes) => {
                operands[side].format == Format::Full && axes.iter().all(|it| it.covers(shape))
            }
            None => {
                operands[side].format == Format::Full
                    || frame == Some(side)
                    || (are_alike && frame.is_some())
            }
        };
        let may_happen = [!is_sure(1), !is_sure(0), true];
        let possible: Vec<Action> =
            (0..3).filter(|&at| may_happen[at]).map(|at| self.actions[at]).collect();
        let keeps_all = (is_sure(0) || is_sure(1)) && !possible.contains(&Action::Drop);
        let kept: Vec<Action> =
            possible.into_iter().filter(|&action| action != Action::Drop).collect();
        let takes_only =
            |&side: &usize| kept.iter().all(|&it| it == [Action::TakeA, Action::TakeB][side]);
        // A bitmap's gaps hold zeros, so it cannot lose entries and keep its values.
        let shares =
            frame.filter(takes_only).filter(|&side| keeps_all || !operands[side].is_dense());
        let element = self.element(operands.map(|it| it.element));
        // From the formats alone, so that all tiles agree.
        let is_full = |side: usize| {
            operands[side].format == Format::Full && self.axes[side].is_none() && !self.by_value
        };
        let may_happen = [!is_full(1), !is_full(0), true];
        let actions = (0..3).filter(|&at| may_happen[at]).map(|at| self.actions[at]);
        Plan { frame, keeps_all, shares, element, iso: self.iso(actions, isos, element) }
    }

    /// The value that all these actions give, if that is known and the same.
    pub(crate) fn iso(
        &self,
        actions: impl Iterator<Item = Action>,
        [a, b]: [Option<&Values>; 2],
        element: Element,
    ) -> Option<Values> {
        let value = |action| match (action, self.function) {
            (Action::TakeA, _) => a.cloned(),
            (Action::Apply, Some(RawFunction::Builtin(it))) if it.op.is_constant() => {
                Some(Values::from_bits(it.output, it.apply(0, 0)))
            }
            (Action::Apply, Some(function)) => {
                let (a, b) = a.zip(b).filter(|_| function.coordinate().is_none())?;
                let apply = |to: &mut [u8]| {
                    function.apply_each(a.bytes(), b.bytes(), to);
                    Ok(())
                };
                Values::filled_by(element, 1, apply).ok()
            }
            _ => b.cloned(),
        };
        let mut values = actions.filter(|&action| action != Action::Drop).map(value);
        let first = values.next()??;
        values.all(|other| other.is_some_and(|it| it.bytes() == first.bytes())).then_some(first)
    }
}
