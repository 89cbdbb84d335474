//! `reduce`, to a vector or to one value.

use warpblas::untyped::{self, AnyValue, Calls, Matrix, Side};

use super::Write;
use super::write::check_accumulates;
use crate::border::{Given, Result};
use crate::objects::{Collection, Monoid, Operator};
use crate::{context, methods};

/// A monoid, or an operator that stands for one.
pub struct Reducer<'a> {
    operator: &'a Operator,
    /// `None` for an operator whose identity is not known.
    monoid: Option<untyped::Monoid>,
    /// What no terms sum to, if that is not the monoid's own identity.
    identity: Option<&'a AnyValue>,
}

impl<'a> From<&'a Monoid> for Reducer<'a> {
    fn from(it: &'a Monoid) -> Self {
        Self { operator: &it.operator, monoid: Some(it.monoid), identity: it.identity.as_ref() }
    }
}

impl<'a> From<&'a Operator> for Reducer<'a> {
    fn from(operator: &'a Operator) -> Self {
        Self { operator, monoid: untyped::Monoid::of(operator.function), identity: None }
    }
}

impl Reducer<'_> {
    fn check_takes(&self, a: &Collection) -> Result {
        self.operator.check_is_closed()?;
        self.operator.check_takes(&[&a.domain])
    }

    /// With no identity, the terms are merged as `build` merges repeats. Each goes to the place that its row gives.
    fn merged(
        &self,
        calls: Calls,
        a: &Matrix,
        size: usize,
        place: fn(u64) -> u64,
    ) -> Result<Matrix> {
        let mut lists = methods::listed(calls, a)?;
        lists.rows.iter_mut().for_each(|row| *row = place(*row));
        let layout = (self.operator.output.any_type, [1, size]);
        Ok(calls.build(
            layout,
            (None, &lists.rows),
            lists.values()?,
            Some(self.operator.function),
        )?)
    }

    fn total(&self, calls: Calls, a: &Matrix) -> Result<Option<AnyValue>> {
        Ok(match (self.monoid, self.identity) {
            (_, Some(identity)) if a.entries()? == 0 => Some(identity.clone()),
            (Some(monoid), _) => Some(calls.reduce(a, monoid)?),
            (None, _) => self.merged(calls, a, 1, |_| 0)?.get([0, 0])?,
        })
    }
}

pub fn reduce_rows(write: &Write, op: &Reducer, a: &Collection) -> Result {
    op.check_takes(a)?;
    let a = write.operand(a, Side::First);
    let rows = a.shape()[0];
    write.result((&op.operator.output, [1, rows]), |calls, output| {
        Ok(match op.monoid {
            Some(monoid) => calls.reduce_to_vector(output, &a.read(), monoid)?,
            None => calls.write_matrix(output, &op.merged(calls, &a.read(), rows, |row| row)?)?,
        })
    })
}

/// With no entries, a variable gets the identity and a scalar gets nothing.
pub fn reduce_whole(
    result: &Given,
    accumulator: Option<&Operator>,
    op: &Reducer,
    a: &Collection,
) -> Result {
    op.check_takes(a)?;
    let domain = result.domain_for(&op.operator.output)?;
    check_accumulates(&domain, accumulator, &op.operator.output)?;
    let total = match result {
        Given::Scalar(_) if a.count()? == 0 => None,
        _ => op.total(Calls(&context::engine()?), &a.read())?,
    };
    let Some(accumulator) = accumulator else { return result.set(total, &domain) };
    let merged = match (result.get(&domain)?, total) {
        (Some(old), Some(total)) => Some(accumulator.function.of_values([old, total])?),
        (old, total) => old.or(total),
    };
    result.set(merged, &domain)
}
