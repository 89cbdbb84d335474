//! A device with the numbers that shape launches on it.

use cust_core::DeviceCopy;
use warpblas_kernels::constants::Constants;
use warpblas_simt::warp::WARP_SIZE;
use warpblas_simt::{Entry, Kernel};

use super::tuning::{Common, Overrides};
use crate::Result;
use crate::device::{Device, Ptx, Shape};

/// What the device form of every operation takes.
pub(crate) struct Context {
    pub(crate) device: Device,
    pub(crate) common: Common,
    /// For each operation to make its own numbers from. They have been checked.
    pub(crate) overrides: Overrides,
}

/// A launch in which each warp takes `per_warp` consecutive items.
#[derive(Clone, Copy)]
pub(crate) struct Spread {
    pub(crate) per_warp: u32,
    pub(crate) shape: Shape,
}

impl Spread {
    /// The warps that are launched, spare ones too.
    pub(crate) fn warps(self) -> usize {
        self.shape.grid as usize * (self.shape.block / WARP_SIZE) as usize
    }
}

impl Context {
    pub(crate) fn new(device: Device, overrides: Overrides) -> Self {
        Self { common: Common::new(device.properties(), &overrides), device, overrides }
    }

    /// The same device, with further overrides, which win over these.
    pub(crate) fn tuned(&self, further: &[(String, u32)]) -> Self {
        Self::new(self.device.clone(), [&self.overrides, further].concat())
    }

    /// Blocks of the usual size, with a word of shared memory for each warp.
    pub(crate) fn blocks(&self, grid: usize) -> Shape {
        let block = self.common.block;
        let grid = u32::try_from(grid).unwrap_or(u32::MAX);
        Shape { grid, block, shared_bytes: block / WARP_SIZE * 4, blocks_per_sm: 0 }
    }

    /// One thread for each of `count` items.
    pub(crate) fn thread_each(&self, count: usize) -> Shape {
        self.blocks(count.div_ceil(self.common.block as usize))
    }

    /// Deals `count` items to enough warps to fill the card several times over. Each takes a power
    /// of two, and at least `fewest`.
    pub(crate) fn spread(&self, count: usize, fewest: u32) -> Spread {
        self.spread_up_to(count, fewest, self.common.most_per_warp, self.common.block)
    }

    /// As [`Self::spread`], with limits of the caller's own for a warp's items and a block's threads.
    pub(crate) fn spread_up_to(&self, count: usize, fewest: u32, most: u32, block: u32) -> Spread {
        let even = (count / self.common.warps as usize).min(most as usize);
        let per_warp = (even as u32).max(fewest).next_power_of_two();
        let grid = count.div_ceil(per_warp as usize * (block / WARP_SIZE) as usize);
        Spread {
            per_warp,
            shape: Shape { block, shared_bytes: block / WARP_SIZE * 4, ..self.blocks(grid) },
        }
    }

    /// Launches one of our own kernels.
    ///
    /// # Safety
    /// As for [`Device::launch`].
    pub(crate) unsafe fn launch<K: Kernel<Args: DeviceCopy>>(
        &self,
        constants: Constants,
        shape: Shape,
        args: &K::Args,
    ) -> Result<()> {
        // SAFETY: the caller's promise, and the built-in PTX is built from this same `K`.
        unsafe { self.device.launch(Entry::of::<K>(), Ptx::Builtin, &constants.0, shape, args) }
    }
}
