//! A list on a device of the edges or arcs that an algorithm still has to decide.

use cust_core::DeviceCopy;
use warpblas_kernels::ops::components::{Flatten, ForestArgs};
use warpblas_kernels::ops::links::{Link, List, ListLinks, ListLinksArgs, Marking};
use warpblas_simt::Kernel;

use crate::ops::prelude::*;
use crate::primitives::scan::{Weight, scan};

pub(super) struct Links {
    /// It may have room for more.
    links: Buffer<Link>,
    count: usize,
}

impl Links {
    /// The entries of a compressed matrix that `K` marks.
    ///
    /// # Safety
    /// `K` must be safe to launch with these constants and arguments.
    pub(super) unsafe fn marked_by<K: Kernel<Args: DeviceCopy>>(
        cx: &Context,
        matrix: &DeviceMatrix,
        constants: Constants,
        args: impl FnOnce(Marking) -> K::Args,
    ) -> Result<Self> {
        let entries = matrix.pattern.entries;
        let marks = cx.device.allocate(entries.div_ceil(32))?;
        let ranks = cx.device.allocate(marks.len() + 1)?;
        let spread = cx.spread(entries, WARP_SIZE);
        let marking = Marking {
            matrix: matrix.view(),
            marks: marks.pointer(),
            count: entries as u32,
            per_warp: spread.per_warp,
        };
        // SAFETY: the caller's promise, and there is a bit for each entry.
        unsafe { cx.launch::<K>(constants, spread.shape, &args(marking))? };

        let count = scan(cx, &marks, &ranks, Weight::SetBits)?.receive()? as usize;
        let links = cx.device.allocate(count)?;
        let args = ListLinksArgs { marking, ranks: ranks.pointer(), links: links.pointer() };
        let constants = Constants::default().with(Constant::FormA, matrix.pattern_form());
        // SAFETY: there is a link for each set bit.
        unsafe { cx.launch::<ListLinks>(constants, spread.shape, &args)? };
        Ok(Self { links, count })
    }

    pub(super) fn len(&self) -> usize {
        self.count
    }

    /// For a kernel that passes none on.
    pub(super) fn list(&self) -> List {
        List { links: self.links.pointer(), count: self.count as u64, ..Zeroable::zeroed() }
    }

    /// Those that `K` passes on.
    ///
    /// # Safety
    /// `K` must be safe to launch with these constants and arguments, and pass no link on twice.
    pub(super) unsafe fn sifted_by<K: Kernel<Args: DeviceCopy>>(
        self,
        cx: &Context,
        constants: Constants,
        args: impl FnOnce(List) -> K::Args,
    ) -> Result<Self> {
        if self.count == 0 {
            return Ok(self);
        }
        let links = cx.device.allocate(self.count)?;
        let passed = cx.device.zeroed(1)?;
        let list = List { next: links.pointer(), passed: passed.pointer(), ..self.list() };
        // SAFETY: the caller's promise, and there is room for all.
        unsafe { cx.launch::<K>(constants, cx.thread_each(self.count), &args(list))? };
        Ok(Self { links, count: passed.download()?[0] as usize })
    }

    pub(super) fn download(&self) -> Result<Vec<Link>> {
        let mut links = memory::zeroed(self.count)?;
        self.links.read(0, &mut links)?;
        Ok(links)
    }
}

/// Points each vertex of a square, compressed matrix to its root.
///
/// # Safety
/// The forest must have a pointer for each vertex, which names that vertex or a smaller one.
pub(super) unsafe fn flatten(
    cx: &Context,
    matrix: &DeviceMatrix,
    forest: &Buffer<u32>,
) -> Result<()> {
    let args = ForestArgs { arcs: matrix.view(), forest: forest.pointer(), ..Zeroable::zeroed() };
    let constants = Constants::default().with(Constant::FormA, matrix.pattern_form());
    // SAFETY: the caller's promise.
    unsafe { cx.launch::<Flatten>(constants, cx.thread_each(forest.len()), &args) }
}
