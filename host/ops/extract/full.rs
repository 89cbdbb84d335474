//! Takes a region of a full matrix, whose every place is known to hold a value.

use crate::algebra::RawFunction;
use crate::ops::prelude::*;
use crate::primitives::axis::Axis;
use crate::primitives::combine::{self, Rule};
use crate::primitives::indices::{HostIndices, Indices};
use crate::primitives::scalar;

/// The places in one parallel task. Each may miss the cache.
const TASK: usize = GRAIN / 2;

/// The matrix is not iso, and the region is not empty.
pub(crate) struct TakeFull<'a>(pub(crate) &'a [Indices; 2]);

impl Op<1> for TakeFull<'_> {
    type Out = Array;
    const NAME: &'static str = "extract values";

    fn check(&self, [matrix]: &[Outline; 1]) -> Result<Cost> {
        let [rows, columns] = self.0;
        assert!(matrix.format == Format::Full && !matrix.is_iso);
        assert!(rows.bound() <= matrix.rows && columns.bound() <= matrix.columns);
        let to_host = rows.bytes_to_host() + columns.bytes_to_host();
        Ok(Cost { to_host, ..Cost::in_loop(STEPS_TO_VISIT, rows.len() * columns.len()) })
    }

    fn on_device(&self, cx: &Context, [matrix]: [DeviceMatrix; 1]) -> Result<Array> {
        let shape = Indices::shape(self.0);
        let rule = Rule::intersection(RawFunction::First).through(0, Axis::forward(self.0));
        let frame = scalar::unread(cx, shape, Values::from_vec(vec![true]))?;
        // SAFETY: `check` has seen that the region lies within the matrix, and the values are only moved.
        unsafe { combine::on_device(cx, &rule, [matrix, frame], (shape, 0)) }.map(Array::from)
    }

    fn on_cpu(&self, [matrix]: [HostMatrix; 1]) -> Result<Array> {
        let shape @ [height, width] = Indices::shape(self.0);
        let rows = self.0[0].on_host()?;
        let columns = self.0[1].on_host()?;
        let element = matrix.element();
        let size = element.size;
        let row_bytes = matrix.pattern.columns * size;
        let fill = |mut place: usize, mut rest: &mut [u8]| {
            while !rest.is_empty() {
                let row = &matrix.values.bytes()[rows.at(place / width) * row_bytes..];
                let first = place % width;
                let len = (width - first).min(rest.len() / size);
                let to = rest.split_off_mut(..len * size).expect("so many are left");
                match columns {
                    HostIndices::From(start) => {
                        to.copy_from_slice(&row[(start + first) * size..][..len * size]);
                    }
                    HostIndices::List(list) => {
                        element.gather(row, list[first..].iter().map(|&it| it as usize), to);
                    }
                }
                place += len;
            }
        };
        let values = Values::filled_by(element, height * width, |values| {
            memory::prefer_huge_pages(values);
            let tasks = values.chunks_mut(TASK * size).enumerate();
            parallel::map(tasks, |(task, to)| fill(task * TASK, to));
            Ok(())
        })?;
        Ok(HostMatrix::with_values(Pattern::full(shape), values).into())
    }
}
