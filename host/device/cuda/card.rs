//! Asks the driver about each card.

use cust::device::{Device, DeviceAttribute as Attribute};
use cust::sys::CUdevice_attribute::{self, *};
use cust::sys::{CUcomputemode, cuDeviceGetAttribute};

use super::error::Outcome;
use super::start::start;
use crate::Result;
use crate::device::{DeviceInfo, Properties};

pub(in crate::device) fn list() -> Result<Vec<DeviceInfo>> {
    let count = if start()? { Device::num_devices().checked()? } else { 0 };
    (0..count as usize).map(|index| Card::at(index)?.info(index)).collect()
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Card(pub Device);

impl Card {
    pub(super) fn at(index: usize) -> Result<Self> {
        Device::get_device(index as u32).checked().map(Self)
    }

    fn get(self, attribute: Attribute) -> Result<u32> {
        self.0.get_attribute(attribute).checked().map(|value| value as u32)
    }

    /// For the attributes that are newer than cust's list.
    fn get_raw(self, attribute: CUdevice_attribute) -> Result<u32> {
        let mut value = 0;
        // SAFETY: the driver writes one integer.
        unsafe { cuDeviceGetAttribute(&mut value, attribute, self.0.as_raw()) }.checked()?;
        Ok(value as u32)
    }

    pub(super) fn has_pools(self) -> bool {
        matches!(self.get_raw(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED), Ok(1..))
    }

    /// Whether the host may touch managed memory while kernels run, and give advice about it.
    pub(super) fn has_concurrent_managed_access(self) -> bool {
        matches!(self.get(Attribute::ConcurrentManagedAccess), Ok(1..))
    }

    /// Whether its memory is the host's, as on a Jetson.
    pub(super) fn is_integrated(self) -> bool {
        matches!(self.get(Attribute::Integrated), Ok(1..))
    }

    fn info(self, index: usize) -> Result<DeviceInfo> {
        let [kilohertz, bus_bits, mode] =
            [Attribute::MemoryClockRate, Attribute::GlobalMemoryBusWidth, Attribute::ComputeMode]
                .map(|attribute| self.get(attribute).map_or(0, u64::from));
        Ok(DeviceInfo {
            index,
            name: self.0.name().checked()?,
            memory_bytes: self.0.total_memory().checked()? as u64,
            sm_count: self.get(Attribute::MultiprocessorCount)? as usize,
            compute_capability: (
                self.get(Attribute::ComputeCapabilityMajor)?,
                self.get(Attribute::ComputeCapabilityMinor)?,
            ),
            // Two transfers in each cycle.
            memory_bandwidth: 2 * 1000 * kilohertz * bus_bits / 8,
            allows_compute: mode != CUcomputemode::CU_COMPUTEMODE_PROHIBITED as u64,
        })
    }

    pub(super) fn properties(self, info: &DeviceInfo) -> Result<Properties> {
        Ok(Properties {
            sm_count: info.sm_count as u32,
            threads_per_sm: self.get(Attribute::MaxThreadsPerMultiprocessor)?,
            shared_per_block: self
                .get_raw(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?,
            shared_per_sm: self.get(Attribute::MaxSharedMemoryPerMultiprocessor)?,
            l2_bytes: self.get(Attribute::L2CacheSize)?.into(),
            memory_bytes: info.memory_bytes,
        })
    }
}
