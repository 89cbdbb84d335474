//! Finds the GPU to use.

use std::cmp::Reverse;
use std::path::Path;

use crate::Result;

/// A GPU, as the driver describes it.
///
/// ```
/// for gpu in warpblas::list_devices().unwrap_or_default() {
///     println!("{}: {} with {} bytes", gpu.index, gpu.name, gpu.memory_bytes);
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// Its place in the driver's list, which follows `CUDA_VISIBLE_DEVICES`.
    pub index: usize,
    /// The product's name.
    pub name: String,
    /// All of its memory, free or not.
    pub memory_bytes: u64,
    /// How many streaming multiprocessors it has.
    pub sm_count: usize,
    /// The major and minor version of its architecture: `(9, 0)` for an H100.
    pub compute_capability: (u32, u32),
    /// The peak, in bytes a second; 0 if the driver does not say.
    pub(super) memory_bandwidth: u64,
    /// An administrator can forbid it.
    pub(super) allows_compute: bool,
}

/// The least compute capability that the kernels run on.
const OLDEST: (u32, u32) = (7, 5);

/// The numbers from which launches are planned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Properties {
    pub sm_count: u32,
    pub threads_per_sm: u32,
    /// The most that a launch may ask for; it opts in past 48 KB by itself.
    pub shared_per_block: u32,
    pub shared_per_sm: u32,
    pub l2_bytes: u64,
    pub memory_bytes: u64,
}

/// Starts the driver and lists its GPUs. A build without the `cuda` feature sees none.
///
/// # Errors
/// If the driver is unusable. Having no GPU, or no driver, is not an error.
///
/// ```
/// match warpblas::list_devices() {
///     Ok(gpus) => println!("{} GPUs", gpus.len()),
///     Err(error) => println!("{error}"),
/// }
/// ```
pub fn list() -> Result<Vec<DeviceInfo>> {
    #[cfg(feature = "cuda")]
    if super::cuda::library_loads() || driver_is_present() {
        return super::cuda::list();
    }
    Ok(Vec::new())
}

/// The index of the best GPU. Of those that can run the kernels, it is the one with the fastest
/// memory, which is what sparse work waits for. Ties go by multiprocessors, then memory, then order.
///
/// ```
/// assert_eq!(warpblas::best_device(&[]), None);
/// ```
pub fn best(devices: &[DeviceInfo]) -> Option<usize> {
    let best = devices.iter().max_by_key(|device| {
        let is_usable = device.allows_compute && device.compute_capability >= OLDEST;
        let size = (device.memory_bandwidth, device.sm_count, device.memory_bytes);
        (is_usable, size, Reverse(device.index))
    });
    best.map(|device| device.index)
}

/// Whether this machine seems to have an NVIDIA driver. It looks for the driver's files, so it
/// starts nothing and needs no `cuda` feature.
///
/// ```
/// if warpblas::driver_is_present() {
///     println!("a build with the cuda feature would be faster");
/// }
/// ```
pub fn driver_is_present() -> bool {
    const SIGNS: [&str; 4] = [
        "/dev/nvidiactl",
        "/proc/driver/nvidia/version",
        "/usr/lib/wsl/lib/libcuda.so.1",
        r"C:\Windows\System32\nvcuda.dll",
    ];
    SIGNS.iter().any(|sign| Path::new(sign).exists())
}

/// Whether this process has already paid for the driver's start.
pub(crate) fn driver_has_started() -> bool {
    #[cfg(feature = "cuda")]
    return super::cuda::has_started();
    #[cfg(not(feature = "cuda"))]
    false
}

/// Whether this process was forked from one that had started the driver, and so cannot use it.
pub(crate) fn driver_is_inherited() -> bool {
    #[cfg(feature = "cuda")]
    return super::cuda::is_inherited();
    #[cfg(not(feature = "cuda"))]
    false
}

/// Takes the device with the user's index, or the best, if the kernels can run on it.
#[cfg(any(feature = "cuda", test))]
pub(super) fn choose(devices: Vec<DeviceInfo>, index: Option<usize>) -> Result<DeviceInfo> {
    use crate::Error;

    let count = devices.len();
    let index = index.unwrap_or(best(&devices).ok_or(Error::NoDevice)?);
    match devices.into_iter().nth(index) {
        None => Err(Error::NoSuchDevice { index, count }),
        Some(device) if device.compute_capability < OLDEST => Err(Error::DeviceTooOld { device }),
        Some(device) => Ok(device),
    }
}
