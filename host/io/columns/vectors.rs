//! Numbers two vectors of integers on the device that has them.

use warpblas_kernels::view::MAX_POSITIONS;

use super::integers::{Extent, Integers, NumberColumns};
use super::{Ids, Numbered, check_lengths};
use crate::algebra::{Max, Min, Minus, Scalar, Type};
use crate::api::sealed::{FromArray, ToArray};
use crate::ops::edges::{OwnedEdges, number_ends};
use crate::ops::exchange::strided;
use crate::primitives::Context;
use crate::runtime::{Cost, Op, STEPS_TO_SORT};
use crate::storage::{Array, DeviceMatrix, HostMatrix, Outline};
use crate::untyped::{Calls, Matrix};
use crate::{BindSecond, Engine, Error, Mask, Result, Vector};

/// As [`number_integers`](super::number_integers), for vectors with no gaps. The edges stay on the device, and
/// share no memory with the vectors.
pub fn number_vectors(engine: &Engine, columns: [&Matrix; 2]) -> Result<Option<Numbered>> {
    let engine = engine.with_cpu_fallback();
    for column in columns {
        let is_integers = column.value_type().is_some_and(|of| !of.is_float());
        if !is_integers || column.shape() != [1, column.entries()?] {
            return Err(Error::invalid(
                "ids on a device must be vectors of integers, with no gaps",
            ));
        }
    }
    let rows = check_lengths(columns.map(|it| it.shape()[1]), "source and target")?;
    let extremes = |column: &Matrix| match column.value_type() {
        Some(Type::U64) => extremes_as::<u64>(&engine, column),
        _ => extremes_as::<i64>(&engine, column),
    };
    let extent = match rows {
        0 => Extent::of([]),
        _ => Extent::of([extremes(columns[0])?, extremes(columns[1])?]),
    };
    let Some(extent) = extent else { return Ok(None) };
    let offsets = [offsets(&engine, columns[0], extent)?, offsets(&engine, columns[1], extent)?];
    let (edges, offsets) = engine.run(&NumberOffsets { span: extent.span }, offsets)?;
    let ids = Ids::Integers { least: extent.least, offsets };
    Ok(Some(Numbered { edges, engine, ids }))
}

fn extremes_as<T: Scalar + Into<i128>>(engine: &Engine, column: &Matrix) -> Result<[i128; 2]> {
    let ids = Vector::<T>::view(Calls(engine).cast_to::<T>(column)?)?;
    Ok([engine.reduce(&ids, Min)?.into(), engine.reduce(&ids, Max)?.into()])
}

/// A row with a `u64` of its own for each id. Both the cast and the difference wrap.
fn offsets(engine: &Engine, column: &Matrix, extent: Extent) -> Result<Array> {
    let calls = Calls(engine);
    let ids = Vector::<u64>::view(calls.cast_to::<u64>(column)?)?;
    let offsets = engine.apply(Mask::NONE, &ids, BindSecond(Minus, extent.least as u64))?;
    calls.values(offsets.handle())?.array(engine)
}

/// Takes two rows of offsets. Gives the edges, and the distinct offsets in order.
struct NumberOffsets {
    span: u64,
}

impl Op<2> for NumberOffsets {
    type Out = (OwnedEdges, Vec<u64>);
    const NAME: &str = "numbering the ids";

    fn check(&self, [sources, _]: &[Outline; 2]) -> Result<Cost> {
        Ok(Cost::in_loop(2.0 * STEPS_TO_SORT, sources.positions))
    }

    fn scratch(&self, _: &Context, [sources, _]: &[Outline; 2]) -> Option<u64> {
        (2 * sources.positions <= MAX_POSITIONS).then_some(0)
    }

    fn on_device(&self, cx: &Context, columns: [DeviceMatrix; 2]) -> Result<Self::Out> {
        const SIZE: usize = size_of::<u64>();
        let rows = columns[0].pattern.entries;
        let both = cx.device.allocate(2 * rows * SIZE)?;
        for (end, column) in columns.into_iter().enumerate() {
            cx.device.copy(&both, end * rows * SIZE, &column.values, 0..rows * SIZE)?;
        }
        // SAFETY: `both` has the sources and then the targets, which this reads as two columns.
        let ends = unsafe { strided(cx, both.pointer(), SIZE, [rows, 2], [1, rows as i64])? };
        drop(both);
        let (pairs, offsets) = number_ends(cx, ends.into_cast(), self.span)?;
        Ok((OwnedEdges::Device(pairs), offsets))
    }

    fn on_cpu(&self, columns: [HostMatrix; 2]) -> Result<Self::Out> {
        let columns = &columns.each_ref().map(|column| {
            [Box::new(column.typed::<u64>()) as Box<dyn Integers>].into_iter().collect()
        });
        let extent = Extent { least: 0, span: self.span };
        let (edges, offsets) = NumberColumns { columns, extent }.on_cpu([])?;
        Ok((OwnedEdges::Host(edges), offsets))
    }
}
