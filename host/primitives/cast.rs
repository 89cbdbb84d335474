//! Casts a plain array of values, on the CPU or on a device.

use super::Context;
use super::combine::{self, Rule};
use crate::Result;
use crate::algebra::loops::cast_loop;
use crate::algebra::{RawFunction, Type};
use crate::cpu::GRAIN;
use crate::device::Buffer;
use crate::storage::{DeviceMatrix, DevicePattern, Element, Values};

pub(crate) fn cast_on_cpu(values: &Values, from: Type, to: Type) -> Result<Values> {
    let tasks = values.bytes().chunks(GRAIN * from.size()).map(|it| (it.len() / from.size(), it));
    Values::filled_by_tasks(Element::of_type(to), tasks, |values, results| {
        cast_loop(from, to)(values, results);
        Ok(())
    })
}

/// The buffer holds at least one value.
pub(crate) fn cast_on_device(
    cx: &Context,
    values: Buffer<u8>,
    from: Type,
    to: Type,
) -> Result<Buffer<u8>> {
    let count = values.len() / from.size();
    let column = DeviceMatrix::new(DevicePattern::column(count), Element::of_type(from), values);
    let rule = Rule::intersection(RawFunction::cast(from, to));
    // SAFETY: both operands have the result's shape, and the type that the cast takes.
    let cast = unsafe { combine::on_device(cx, &rule, [column.clone(), column], ([count, 1], 0))? };
    cx.device.copy_of(&cast.values, count * to.size())
}
