//! Some of the rows or columns of an array: a range, or a list that is on the host or on a device.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use warpblas_kernels::primitives::indices::Chosen;

use super::Context;
use crate::Result;
use crate::device::Buffer;

/// Up to `u32::MAX` indices, which have been checked. Clones share the copies.
#[derive(Clone, Debug)]
pub(crate) struct List(Arc<Copies>);

/// It has a host copy, a device copy or both.
#[derive(Debug)]
struct Copies {
    len: usize,
    bound: usize,
    host: OnceLock<Vec<u32>>,
    device: Option<Arc<Buffer<u32>>>,
}

impl List {
    /// # Safety
    /// Each index must be below `bound`.
    pub(crate) unsafe fn of_host(indices: Vec<u32>, bound: usize) -> Self {
        Self(Arc::new(Copies { len: indices.len(), bound, host: indices.into(), device: None }))
    }

    /// # Safety
    /// Each index must be below `bound`, once the work that is queued has finished.
    pub(crate) unsafe fn of_device(indices: Buffer<u32>, bound: usize) -> Self {
        let len = indices.len();
        Self(Arc::new(Copies { len, bound, host: OnceLock::new(), device: Some(indices.into()) }))
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len
    }

    /// Each index is below this.
    pub(crate) fn bound(&self) -> usize {
        self.0.bound
    }

    /// The indices, if the host has them.
    #[inline]
    pub(crate) fn host_copy(&self) -> Option<&[u32]> {
        self.0.host.get().map(Vec::as_slice)
    }

    /// What work on the CPU would have to download.
    pub(crate) fn bytes_to_host(&self) -> u64 {
        if self.host_copy().is_some() { 0 } else { (size_of::<u32>() * self.len()) as u64 }
    }

    /// The indices on the host. A download is kept.
    pub(crate) fn on_host(&self) -> Result<&[u32]> {
        if let Some(indices) = self.host_copy() {
            return Ok(indices);
        }
        let downloaded = self.0.device.as_ref().expect("a list has a copy").download()?;
        Ok(self.0.host.get_or_init(|| downloaded))
    }

    /// The indices on a device. An upload is not kept.
    pub(crate) fn on_device(&self, cx: &Context) -> Result<Arc<Buffer<u32>>> {
        match &self.0.device {
            Some(indices) if indices.is_on(&cx.device) => Ok(Arc::clone(indices)),
            _ => cx.device.upload(self.on_host()?).map(Arc::new),
        }
    }
}

/// Indices that lie within one side of an array.
#[derive(Clone)]
pub(crate) enum Indices {
    Range(Range<usize>),
    List(List),
}

impl Indices {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Range(range) => range.len(),
            Self::List(list) => list.len(),
        }
    }

    /// Each index is below this.
    pub(crate) fn bound(&self) -> usize {
        match self {
            Self::Range(range) => range.end,
            Self::List(list) => list.bound(),
        }
    }

    pub(crate) fn bytes_to_host(&self) -> u64 {
        if let Self::List(list) = self { list.bytes_to_host() } else { 0 }
    }

    pub(crate) fn on_host(&self) -> Result<HostIndices<'_>> {
        Ok(match self {
            Self::Range(range) => HostIndices::From(range.start),
            Self::List(list) => HostIndices::List(list.on_host()?),
        })
    }

    pub(crate) fn on_device(&self, cx: &Context) -> Result<DeviceIndices> {
        Ok(match self {
            Self::Range(range) => {
                DeviceIndices { list: None, first: range.start, len: range.len() }
            }
            Self::List(list) => DeviceIndices::listed(list.on_device(cx)?),
        })
    }
}

/// Two of them, for the rows and the columns, make a *region*.
impl Indices {
    /// The index, if it is a range of one.
    pub(crate) fn only(&self) -> Option<usize> {
        match self {
            Self::Range(range) if range.len() == 1 => Some(range.start),
            _ => None,
        }
    }

    pub(crate) fn is_all(&self, side: usize) -> bool {
        matches!(self, Self::Range(range) if range.len() == side)
    }

    pub(crate) fn shape(region: &[Self; 2]) -> [usize; 2] {
        region.each_ref().map(Self::len)
    }

    /// Whether a region is the whole of this shape, in order.
    pub(crate) fn are_all([rows, columns]: &[Self; 2], shape: [usize; 2]) -> bool {
        rows.is_all(shape[0]) && columns.is_all(shape[1])
    }
}

/// [`Indices`] as the CPU reads them.
#[derive(Clone, Copy)]
pub(crate) enum HostIndices<'a> {
    From(usize),
    List(&'a [u32]),
}

impl HostIndices<'_> {
    #[inline]
    pub(crate) fn at(self, number: usize) -> usize {
        match self {
            Self::From(first) => first + number,
            Self::List(list) => list[number] as usize,
        }
    }

    /// How many of them are below an index, if there are `count` and they ascend.
    pub(crate) fn below(self, index: usize, count: usize) -> usize {
        match self {
            Self::From(first) => index.saturating_sub(first).min(count),
            Self::List(list) => list.partition_point(|&it| (it as usize) < index),
        }
    }
}

/// What a kernel's [`Chosen`] points to, whose fields mean the same.
pub(crate) struct DeviceIndices {
    pub(crate) list: Option<Arc<Buffer<u32>>>,
    pub(crate) first: usize,
    pub(crate) len: usize,
}

impl DeviceIndices {
    pub(crate) fn listed(list: Arc<Buffer<u32>>) -> Self {
        Self { first: 0, len: list.len(), list: Some(list) }
    }

    pub(crate) fn chosen(&self) -> Chosen {
        let list = Buffer::pointer_or_null(self.list.as_deref());
        Chosen { list, first: self.first as u32, count: self.len as u32 }
    }
}

/// A list in order.
pub(crate) struct SortedList {
    /// Its indices, ascending and once each.
    pub(crate) distinct: List,
    /// Where each item of the sorted list was given, unless the list ascends as it is.
    pub(crate) sources: Option<List>,
    pub(crate) repeats: Option<Repeated>,
}

/// The indices that a list has more than once.
pub(crate) struct Repeated {
    pub(crate) least: u32,
    /// Where each distinct index starts in the sorted list, and the end of the last.
    pub(crate) starts: List,
}

impl SortedList {
    /// Of a list that is known to ascend.
    pub(crate) fn as_it_is(list: &List) -> Self {
        Self { distinct: list.clone(), sources: None, repeats: None }
    }

    /// With its repeats.
    pub(crate) fn len(&self) -> usize {
        self.sources.as_ref().unwrap_or(&self.distinct).len()
    }
}
