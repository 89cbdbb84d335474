//! The operations that take each entry of one operand by itself.

use warpblas::algebra::Type;
use warpblas::untyped::{AnyValue, Bound, Calls, Function, Mask, Matrix, Output, Side};

use super::Write;
use crate::border::{Given, Result};
use crate::objects::{BuiltIn, Collection, IndexOperator, Key, Operator, Rule, Selection};

pub fn transpose(write: &Write, a: &Collection) -> Result {
    let a = write.operand(a, Side::First);
    write.result((a.domain(), a.flipped().shape()), |calls, output| {
        Ok(calls.transpose(output, &a.read())?)
    })
}

pub fn apply(write: &Write, op: &Operator, a: &Collection) -> Result {
    op.check_takes(&[&a.domain])?;
    let a = write.operand(a, Side::First);
    write.result((&op.output, a.shape()), |calls, output| {
        Ok(calls.apply(output, &a.read(), op.function)?)
    })
}

/// The value is the operator's argument on this side.
pub fn bind(write: &Write, op: &Operator, a: &Collection, value: &Given, side: Side) -> Result {
    let other_side = if side == Side::First { Side::Second } else { Side::First };
    a.domain.check_converts("the operand", &op.operands[other_side as usize])?;
    let value = value.cast_to(&op.operands[side as usize])?;
    let a = write.operand(a, other_side);
    write.result((&op.output, a.shape()), |calls, output| {
        Ok(calls.bind(output, &a.read(), op.function, side, Bound::All(value))?)
    })
}

pub fn apply_index(write: &Write, op: &IndexOperator, a: &Collection, bound: &Given) -> Result {
    let bound = checked_bound(op, a, bound)?;
    let a = write.operand(a, Side::First);
    write.result((&op.output, a.shape()), |calls, output| {
        evaluate(calls, output, op, &a.read(), bound)
    })
}

pub fn select(write: &Write, op: &IndexOperator, a: &Collection, bound: &Given) -> Result {
    op.output.check_converts("the operator's result", &bool::handle())?;
    let bound = checked_bound(op, a, bound)?;
    let a = write.operand(a, Side::First);
    write.result((a.domain(), a.shape()), |calls, output| {
        let a = a.read();
        Ok(match selection(op, &a) {
            Selection::ByPlace(test) => calls.select(output, &a, test(bound.cast()?))?,
            Selection::ByValue(test) => calls.select(output, &a, test(bound))?,
            Selection::None => {
                let verdicts = evaluate(calls, Mask::NONE.into(), op, &a, bound)?;
                calls.write_matrix(output, &calls.write_matrix(verdicts.nonzeros().into(), &a)?)?
            }
        })
    })
}

fn checked_bound(op: &IndexOperator, a: &Collection, bound: &Given) -> Result<AnyValue> {
    op.operand.iter().try_for_each(|own| a.domain.check_converts("the operand", own))?;
    bound.cast_to(&op.bound)
}

/// The standard's vector is a column, and the library's is not.
fn selection(op: &IndexOperator, a: &Matrix) -> Selection {
    match op.rule {
        Rule::BuiltIn { key: Key::Column | Key::Diagonal, .. } if a.is_vector() => Selection::None,
        Rule::BuiltIn { selection, .. } => selection,
        Rule::Users(_) => Selection::None,
    }
}

/// Writes the operator's result for each entry.
fn evaluate(
    calls: Calls,
    output: Output,
    op: &IndexOperator,
    a: &Matrix,
    bound: AnyValue,
) -> Result<Matrix> {
    match (&op.rule, &op.operand) {
        (&Rule::BuiltIn { key, function, .. }, _) => {
            let keys = keys(calls, a, key)?;
            Ok(calls.bind(output, &keys, function, Side::Second, Bound::All(bound))?)
        }
        (Rule::Users(code), operand) => {
            let operand = operand.as_ref().expect("a user's operator reads the value");
            let types = [operand.any_type, op.output.any_type];
            let code = |x: &[u8], place, z: &mut [u8]| code(x, place, bound.bytes(), z);
            Ok(calls.write_matrix(output, &calls.apply_with_places(a, types, &code)?)?)
        }
    }
}

fn keys(calls: Calls, a: &Matrix, key: Key) -> Result<Matrix> {
    let new = || Output::from(Mask::NONE);
    Ok(match key {
        Key::Value => a.clone(),
        Key::Row => calls.apply(new(), a, Function::ROW)?,
        Key::Column if a.is_vector() => {
            let rows = keys(calls, a, Key::Row)?;
            let second = Function::binary("second", Type::I64)?;
            calls.bind(new(), &rows, second, Side::Second, Bound::All(0_i64.into()))?
        }
        Key::Column => calls.apply(new(), a, Function::COLUMN)?,
        Key::Diagonal => {
            let places = [&keys(calls, a, Key::Column)?, &keys(calls, a, Key::Row)?];
            calls.ewise_mult(new(), places, Function::binary("minus", Type::I64)?)?
        }
    })
}
