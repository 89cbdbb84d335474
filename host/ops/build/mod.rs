//! Builds a matrix from entries in any order.

mod cpu;
mod pairs;

use std::borrow::Cow;

pub(crate) use pairs::BuildPairs;
use warpblas_kernels::primitives::key;
use warpblas_kernels::view::MAX_POSITIONS;

use crate::algebra::Reach;
use crate::algebra::Value;
use crate::ops::prelude::*;
use crate::primitives::keys::{gather, pattern_of, runs};
use crate::primitives::segmented_reduce::merge_repeats;
use crate::primitives::sort::{sort, sort_with_sources};
use crate::storage::{DevicePattern, check_place, check_shape};

/// Entries that lie inside a checked shape.
pub(crate) struct Build<'a> {
    shape: [usize; 2],
    /// They lie within the shape.
    places: Cow<'a, [[u32; 2]]>,
    /// Whether each place goes to the upper triangle.
    to_upper: bool,
    /// One for each place, or if `is_iso` one for all, and then repeats count once.
    values: Values,
    is_iso: bool,
    /// `None` makes a repeat an error.
    merge: Option<RawMonoid>,
    /// The work for each place.
    steps: f64,
}

impl<'a> Build<'a> {
    /// `merge` is a monoid on `T`.
    pub(crate) fn new<T: Value>(
        shape: [usize; 2],
        triplets: impl IntoIterator<Item = (usize, usize, T)>,
        merge: Option<RawMonoid>,
    ) -> Result<Self> {
        check_shape(shape)?;
        let mut places = Vec::new();
        let mut values = Vec::new();
        for (entry, (row, column, value)) in triplets.into_iter().enumerate() {
            memory::push(&mut places, check_place(shape, entry, [row, column])?)?;
            memory::push(&mut values, value)?;
        }
        // SAFETY: each place has been checked, and came with a value.
        Ok(unsafe { Self::of_places(shape, places, Values::from_vec(values), merge) })
    }

    /// # Safety
    /// The places must lie inside a checked shape, and each must have a value.
    pub(crate) unsafe fn of_places(
        shape: [usize; 2],
        places: Vec<[u32; 2]>,
        values: Values,
        merge: Option<RawMonoid>,
    ) -> Self {
        let places = places.into();
        let steps = STEPS_TO_SORT;
        Self { shape, places, to_upper: false, values, is_iso: false, merge, steps }
    }

    /// A square matrix of `f64`, with a 1 for each distinct edge.
    pub(crate) fn of_edges(vertices: usize, edges: &'a [[u32; 2]]) -> Self {
        let greatest = |edges: &[[u32; 2]]| edges.as_flattened().iter().fold(0, |a, &b| a.max(b));
        assert!(
            parallel::map(edges.chunks(GRAIN), greatest)
                .iter()
                .all(|&end| (end as usize) < vertices)
        );
        Self {
            shape: [vertices; 2],
            places: edges.into(),
            to_upper: false,
            values: Values::from_vec(vec![1.0_f64]),
            is_iso: true,
            merge: None,
            // A network stays where it is built, for the work that follows.
            steps: 8.0 * STEPS_TO_SORT,
        }
    }

    /// The same with a weight for each edge. Without a monoid to `merge` them, a repeat is an error.
    pub(crate) fn with_weights(self, weights: &[f64], merge: Option<RawMonoid>) -> Result<Self> {
        assert_eq!(weights.len(), self.places.len());
        let values = Values::from_vec(memory::tabulated(weights.len(), |at| weights[at])?);
        Ok(Self { values, is_iso: false, merge, ..self })
    }

    /// The same with each edge in the upper triangle. The shape must be square.
    pub(crate) fn in_upper_triangle(self) -> Self {
        assert_eq!(self.shape[0], self.shape[1]);
        Self { to_upper: true, ..self }
    }

    #[inline]
    fn place(&self, [i, j]: [u32; 2]) -> [u32; 2] {
        if self.to_upper { [i.min(j), i.max(j)] } else { [i, j] }
    }
}

/// The pattern of sorted, distinct keys, in the format that suits it.
fn compressed(cx: &Context, keys: Buffer<u64>, shape: [usize; 2]) -> Result<DevicePattern> {
    let format = Format::compressed_for(shape[0], keys.len());
    pattern_of(cx, keys, shape, format)
}

/// One value at each of these keys, which lie within the shape in any order.
fn iso_of_keys(cx: &Context, keys: Buffer<u64>, shape: [usize; 2], value: Values) -> Result<Array> {
    let distinct = runs(cx, &sort(cx, keys, shape)?, 0)?.keys;
    Ok(DeviceMatrix::iso(&cx.device, compressed(cx, distinct, shape)?, value)?.into())
}

impl Op<0> for Build<'_> {
    type Out = Array;
    const NAME: &'static str = "build";

    fn check(&self, []: &[Outline; 0]) -> Result<Cost> {
        self.merge
            .map_or(Ok(()), |monoid| self.values.element().check("the monoid", monoid.element()))?;
        Ok(Cost {
            to_device: (size_of_val(&*self.places) + self.values.bytes().len()) as u64,
            reach: self.merge.map_or(Reach::Anywhere, |monoid| monoid.reach()),
            ..Cost::of(self.steps, self.places.len())
        })
    }

    fn scratch(&self, _: &Context, []: &[Outline; 0]) -> Option<u64> {
        (self.places.len() <= MAX_POSITIONS).then_some(0)
    }

    fn on_device(&self, cx: &Context, []: [DeviceMatrix; 0]) -> Result<Array> {
        let Self { shape, ref places, ref values, ref merge, .. } = *self;
        let device = &cx.device;
        let count = places.len();
        let element = values.element();
        let keys = device.upload_with(count, |first, keys: &mut [u64]| {
            keys.iter_mut()
                .zip(&places[first..])
                .for_each(|(to, &place)| *to = key(self.place(place)[0], self.place(place)[1]));
        })?;
        if self.is_iso {
            return iso_of_keys(cx, keys, shape, values.clone());
        }
        let sorted = sort_with_sources(cx, keys, shape)?;
        let values = device.upload(values.bytes())?;
        let (keys, values) = match merge {
            // SAFETY: the sources are a permutation of the triplets.
            Some(monoid) => unsafe { merge_repeats(cx, sorted, values, monoid)? },
            // The CPU finds the repeat to name, so that all back ends name the same.
            None if runs(cx, &sorted.keys, 0)?.keys.len() < count => return self.on_cpu([]),
            None => {
                // SAFETY: as above.
                let values = unsafe { gather(cx, &values, element.size, &sorted.sources, count)? };
                (sorted.keys, values)
            }
        };
        Ok(DeviceMatrix::new(compressed(cx, keys, shape)?, element, values).into())
    }

    fn on_cpu(&self, []: [HostMatrix; 0]) -> Result<Array> {
        cpu::build(self).map(Array::from)
    }
}
