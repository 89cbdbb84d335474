//! Builds a matrix from entries in any order.

mod cpu;

use warpblas_kernels::primitives::key;
use warpblas_kernels::view::MAX_POSITIONS;

use crate::algebra::Value;
use crate::ops::prelude::*;
use crate::primitives::keys::{gather, pattern_of, runs};
use crate::primitives::segmented_reduce::merge_repeats;
use crate::primitives::sort::{Sorted, sort};
use crate::storage::{check_place, check_shape, prefers_hypersparse};

/// Entries that lie inside a checked shape.
pub(crate) struct Build {
    shape: [usize; 2],
    places: Vec<[u32; 2]>,
    values: Values,
    /// Combines the values at a repeated place, which without it is an error.
    merge: Option<RawMonoid>,
}

impl Build {
    /// `merge` is a monoid on `T`.
    pub(crate) fn new<T: Value>(
        shape: [usize; 2],
        triplets: impl IntoIterator<Item = (usize, usize, T)>,
        merge: Option<RawMonoid>,
    ) -> Result<Self> {
        check_shape(shape)?;
        let (mut places, mut values) = (Vec::new(), Vec::new());
        for (entry, (row, column, value)) in triplets.into_iter().enumerate() {
            memory::push(&mut places, check_place(shape, entry, [row, column])?)?;
            memory::push(&mut values, value)?;
        }
        Ok(Self { shape, places, values: Values::from_vec(values), merge })
    }
}

impl Op<0> for Build {
    type Out = Array;
    const NAME: &str = "build";

    fn check(&self, []: &[Outline; 0]) -> Result<Cost> {
        self.merge
            .map_or(Ok(()), |monoid| self.values.element().check("the monoid", monoid.element()))?;
        Ok(Cost {
            to_device: (size_of_val(&*self.places) + self.values.bytes().len()) as u64,
            has_ptx: self.merge.is_none_or(|monoid| monoid.has_ptx()),
            ..Cost::of(STEPS_TO_SORT, self.places.len())
        })
    }

    fn scratch(&self, _: &Context, []: &[Outline; 0]) -> Option<u64> {
        (self.places.len() <= MAX_POSITIONS).then_some(0)
    }

    fn on_device(&self, cx: &Context, []: [DeviceMatrix; 0]) -> Result<Array> {
        let Self { shape, ref places, ref values, ref merge } = *self;
        let (device, count, element) = (&cx.device, places.len(), values.element());
        let keys = device.upload_with(count, |first, keys: &mut [u64]| {
            keys.iter_mut().zip(&places[first..]).for_each(|(to, &[i, j])| *to = key(i, j));
        })?;
        let Sorted { keys: sorted, sources } = sort(cx, keys, shape, true)?;
        let (sources, values) =
            (sources.expect("they were asked for"), device.upload(values.bytes())?);
        let (keys, values) = match merge {
            // SAFETY: the sources are a permutation of the triplets.
            Some(monoid) => unsafe { merge_repeats(cx, (sorted, sources), values, monoid)? },
            // The CPU finds the repeat to name, so that all back ends name the same.
            None if runs(cx, &sorted, 0)?.keys.len() < count => return self.on_cpu([]),
            // SAFETY: as above.
            None => (sorted, unsafe { gather(cx, &values, element.size, &sources, count)? }),
        };
        let entries = keys.len();
        let pattern = pattern_of(cx, keys, shape, prefers_hypersparse(shape[0], entries))?;
        Ok(DeviceMatrix::new(pattern, element, values).into())
    }

    fn on_cpu(&self, []: [HostMatrix; 0]) -> Result<Array> {
        cpu::build(self.shape, &self.places, &self.values, self.merge.as_ref()).map(Array::from)
    }
}
