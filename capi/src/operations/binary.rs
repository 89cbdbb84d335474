//! The operations on two operands.

use warpblas::untyped::Side;

use super::Write;
use super::write::{Operand, check_fits};
use crate::border::{Code, Result};
use crate::objects::{Collection, Combines, Operator, Semiring};

/// The operands, if the operator takes them.
fn operands<'a>(
    write: &Write,
    op: &Operator,
    [a, b]: [&'a Collection; 2],
) -> Result<[Operand<'a>; 2]> {
    op.check_takes(&[&a.domain, &b.domain])?;
    Ok([write.operand(a, Side::First), write.operand(b, Side::Second)])
}

fn check_inner(first: usize, second: usize) -> Result {
    if first != second {
        let reason = format!("the operands' inner sides are {first} and {second}");
        return Code::DimensionMismatch.because(reason);
    }
    Ok(())
}

pub fn mxm(write: &Write, op: &Semiring, given: [&Collection; 2]) -> Result {
    let [a, b] = operands(write, op.multiplication(), given)?;
    check_inner(a.shape()[1], b.shape()[0])?;
    write.result((&op.addition().output, [a.shape()[0], b.shape()[1]]), |calls, output| {
        Ok(calls.mxm(output, [&a.read(), &b.read()], op.semiring)?)
    })
}

pub fn mxv(write: &Write, op: &Semiring, given: [&Collection; 2]) -> Result {
    let [a, u] = operands(write, op.multiplication(), given)?;
    check_inner(a.shape()[1], u.shape()[1])?;
    write.result((&op.addition().output, [1, a.shape()[0]]), |calls, output| {
        Ok(calls.mxv(output, [&a.read(), &u.read()], op.semiring)?)
    })
}

pub fn vxm(write: &Write, op: &Semiring, given: [&Collection; 2]) -> Result {
    let [u, a] = operands(write, op.multiplication(), given)?;
    check_inner(u.shape()[1], a.shape()[0])?;
    write.result((&op.addition().output, [1, a.shape()[1]]), |calls, output| {
        Ok(calls.vxm(output, [&u.read(), &a.read()], op.semiring)?)
    })
}

pub fn ewise_mult(write: &Write, op: &Operator, given: [&Collection; 2]) -> Result {
    let [a, b] = operands(write, op, given)?;
    check_fits("the second operand", b.shape(), a.shape())?;
    write.result((&op.output, a.shape()), |calls, output| {
        Ok(calls.ewise_mult(output, [&a.read(), &b.read()], op.function)?)
    })
}

pub fn ewise_add(write: &Write, op: &Operator, given: [&Collection; 2]) -> Result {
    let [a, b] = operands(write, op, given)?;
    given.iter().try_for_each(|it| it.domain.check_converts("a lone entry", &op.output))?;
    check_fits("the second operand", b.shape(), a.shape())?;
    write.result((&op.output, a.shape()), |calls, output| {
        Ok(calls.ewise_add(output, [&a.read(), &b.read()], op.function)?)
    })
}

pub fn kronecker(write: &Write, op: &Operator, given: [&Collection; 2]) -> Result {
    let [a, b] = operands(write, op, given)?;
    let shape = [0, 1].map(|side| a.shape()[side] * b.shape()[side]);
    write.result((&op.output, shape), |calls, output| {
        Ok(calls.kronecker(output, [&a.read(), &b.read()], op.function)?)
    })
}
