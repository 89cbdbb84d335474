//! Starts the driver, once in a process.

use std::sync::OnceLock;

use cust::sys::CUresult;
use cust::{CudaApiVersion, CudaFlags};

use super::error::Outcome;
use super::forward::LIBRARY;
use crate::cpu::process;
use crate::{Error, Result};

const NO_DEVICE: i32 = CUresult::CUDA_ERROR_NO_DEVICE as i32;

/// CUDA's code for a driver that is too old, which cust lacks.
const INSUFFICIENT_DRIVER: i32 = 35;

/// The memory pools of earlier drivers have a known fault.
const OLDEST: (i32, i32) = (11, 5);

/// The process that started the driver, or tried to.
static STARTED_BY: OnceLock<u32> = OnceLock::new();

pub(in crate::device) fn library_loads() -> bool {
    LIBRARY.is_ok()
}

pub(in crate::device) fn has_started() -> bool {
    STARTED_BY.get().is_some()
}

pub(in crate::device) fn is_inherited() -> bool {
    STARTED_BY.get().is_some_and(|&starter| starter != process::id())
}

/// Says whether the driver sees any GPU.
pub(super) fn start() -> Result<bool> {
    if is_inherited() {
        return Err(Error::Forked);
    }
    if library_loads() {
        STARTED_BY.get_or_init(process::id);
    }
    match cust::init(CudaFlags::empty()).checked() {
        Err(Error::Driver { code: NO_DEVICE, .. }) => return Ok(false),
        Err(Error::Driver { code, reason, .. }) => {
            return Err(Error::DriverUnusable { code, reason });
        }
        outcome => outcome?,
    }
    match cuda_version()? {
        (major, minor) if (major, minor) < OLDEST => Err(Error::DriverUnusable {
            code: INSUFFICIENT_DRIVER,
            reason: format!("it is for CUDA {major}.{minor}, and 11.5 or later is needed"),
        }),
        _ => Ok(true),
    }
}

fn cuda_version() -> Result<(i32, i32)> {
    CudaApiVersion::get().checked().map(|version| (version.major(), version.minor()))
}

/// Names the driver's compiler as exactly as it can be had cheaply.
pub(super) fn driver_version() -> Result<String> {
    // Many releases of the driver share one version of CUDA.
    let release = std::fs::read_to_string("/proc/driver/nvidia/version").unwrap_or_default();
    Ok(format!("{:?} {}", cuda_version()?, release.lines().next().unwrap_or_default()))
}
