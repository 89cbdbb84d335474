//! Puts a list in order. One that ascends is left as it is. One that has no repeats, and is not tiny beside
//! its side, is placed by the ranks of its marks. The others are sorted by radix.

use warpblas_kernels::primitives::indices::{FindFall, ListArgs, PlaceByRank};
use warpblas_kernels::primitives::keys::{SplitKeys, Widen};

use super::{kept_on_device, least_noted};
use crate::cpu::sort::sort_by_key;
use crate::ops::prelude::*;
use crate::primitives::copy_runs::check_count;
use crate::primitives::indices::{DeviceIndices, List, Repeated, SortedList};
use crate::primitives::keys::{arrays, map, runs};
use crate::primitives::marks::{self, DeviceMarks, HostMarks};
use crate::primitives::sort::{Sorted, sort_with_sources};

pub(crate) struct SortList<'a>(pub(crate) &'a List);

/// The arrays of a [`SortedList`] that has been put in order.
struct Arrays<A> {
    distinct: A,
    sources: A,
    /// The least index that is repeated, and the starts.
    repeats: Option<(u32, A)>,
}

impl SortList<'_> {
    /// # Safety
    /// The arrays must be those of this list.
    unsafe fn sorted<A>(&self, arrays: Arrays<A>, list: unsafe fn(A, usize) -> List) -> SortedList {
        let len = self.0.len();
        // SAFETY: the caller's promise. Sources and starts count the list's own places.
        unsafe {
            SortedList {
                distinct: list(arrays.distinct, self.0.bound()),
                sources: Some(list(arrays.sources, len)),
                repeats: arrays
                    .repeats
                    .map(|(least, starts)| Repeated { least, starts: list(starts, len + 1) }),
            }
        }
    }

    pub(crate) fn on_host(&self) -> Result<SortedList> {
        let list = self.0.on_host()?;
        if list.is_sorted_by(|earlier, later| earlier < later) {
            return Ok(SortedList::as_it_is(self.0));
        }
        let arrays = match self.ranked_on_host(list)? {
            Some(arrays) => arrays,
            None => self.by_radix_on_host(list)?,
        };
        // SAFETY: they have just been made of this list.
        Ok(unsafe { self.sorted(arrays, List::of_host) })
    }

    fn ranked_on_host(&self, list: &[u32]) -> Result<Option<Arrays<Vec<u32>>>> {
        if !marks::are_worth_making(self.0, list.len()) {
            return Ok(None);
        }
        let marks = HostMarks::of(list, self.0.bound())?;
        if marks.distinct < list.len() {
            return Ok(None);
        }
        let mut distinct = memory::zeroed(list.len())?;
        let mut sources = memory::zeroed(list.len())?;
        for (number, &index) in list.iter().enumerate() {
            let place = marks.rank(index);
            distinct[place] = index;
            sources[place] = number as u32;
        }
        Ok(Some(Arrays { distinct, sources, repeats: None }))
    }

    fn by_radix_on_host(&self, list: &[u32]) -> Result<Arrays<Vec<u32>>> {
        let len = list.len();
        let mut pairs = memory::tabulated(len, |number| [list[number], number as u32])?;
        sort_by_key(&mut pairs, self.0.bound(), |&[index, _]| index)?;
        let index = |place: usize| pairs[place][0];
        let is_repeat = |place: usize| 0 < place && place < len && index(place) == index(place - 1);
        let starts =
            memory::filtered(len + 1, |place| (!is_repeat(place)).then_some(place as u32))?;
        Ok(Arrays {
            distinct: memory::tabulated(starts.len() - 1, |run| index(starts[run] as usize))?,
            sources: memory::tabulated(len, |place| pairs[place][1])?,
            repeats: (0..len).find(|&place| is_repeat(place)).map(|place| (index(place), starts)),
        })
    }

    fn ranked_on_device(
        &self,
        cx: &Context,
        list: &DeviceIndices,
    ) -> Result<Option<Arrays<Buffer<u32>>>> {
        if !marks::are_worth_making(self.0, list.len) {
            return Ok(None);
        }
        // SAFETY: a list's indices are below its bound.
        let (marks, count) = unsafe { DeviceMarks::of(cx, list, self.0.bound())? };
        if (count.receive()? as usize) < list.len {
            return Ok(None);
        }
        let distinct = cx.device.allocate(list.len)?;
        let sources = cx.device.allocate(list.len)?;
        let args = ListArgs {
            list: list.chosen(),
            marks: marks.view(),
            to: distinct.pointer(),
            sources: sources.pointer(),
        };
        // SAFETY: with no repeats, each index has a rank of its own below their number.
        unsafe { cx.launch::<PlaceByRank>(Constants::default(), cx.thread_each(list.len), &args)? };
        Ok(Some(Arrays { distinct, sources, repeats: None }))
    }

    fn by_radix_on_device(&self, cx: &Context, list: &Buffer<u32>) -> Result<Arrays<Buffer<u32>>> {
        let keys = cx.device.allocate::<u64>(list.len())?;
        // SAFETY: both arrays have that length.
        unsafe { map::<Widen>(cx, arrays(list, &keys), list.len(), 0)? };
        let Sorted { keys, sources } = sort_with_sources(cx, keys, [1, self.0.bound()])?;
        let narrowed = |keys: &Buffer<u64>| {
            let indices = cx.device.allocate::<u32>(keys.len())?;
            // SAFETY: both arrays have that length.
            unsafe { map::<SplitKeys>(cx, arrays(keys, &indices), keys.len(), 0) }.map(|()| indices)
        };
        let runs = runs(cx, &keys, 0)?;
        let least = match runs.keys.len() < keys.len() {
            true => least_fall(cx, &DeviceIndices::listed(narrowed(&keys)?.into()))?,
            false => None,
        };
        Ok(Arrays {
            distinct: narrowed(&runs.keys)?,
            sources,
            repeats: least.zip(Some(runs.starts)),
        })
    }
}

/// The least index that is no greater than the one before it.
fn least_fall(cx: &Context, list: &DeviceIndices) -> Result<Option<u32>> {
    least_noted(cx, |least| {
        let args = ListArgs { list: list.chosen(), to: least, ..Zeroable::zeroed() };
        // SAFETY: it reads the list, and lowers one word.
        unsafe { cx.launch::<FindFall>(Constants::default(), cx.thread_each(list.len), &args) }
    })
}

impl Op<0> for SortList<'_> {
    type Out = SortedList;
    const NAME: &'static str = "sort indices";

    fn check(&self, _: &[Outline; 0]) -> Result<Cost> {
        Ok(kept_on_device(STEPS_TO_SORT, self.0.len()))
    }

    fn on_device(&self, cx: &Context, _: [DeviceMatrix; 0]) -> Result<SortedList> {
        check_count(self.0.len() as u64)?;
        let indices = self.0.on_device(cx)?;
        let list = DeviceIndices::listed(indices.clone());
        if least_fall(cx, &list)?.is_none() {
            return Ok(SortedList::as_it_is(self.0));
        }
        let arrays = match self.ranked_on_device(cx, &list)? {
            Some(arrays) => arrays,
            None => self.by_radix_on_device(cx, &indices)?,
        };
        // SAFETY: they have just been made of this list.
        Ok(unsafe { self.sorted(arrays, List::of_device) })
    }

    fn on_cpu(&self, _: [HostMatrix; 0]) -> Result<SortedList> {
        self.on_host()
    }
}
