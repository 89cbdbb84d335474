//! Keeps cust from linking the NVIDIA driver, whose functions warpblas defines and forwards.

/// What cust's build scripts call. The original finds a toolkit, or panics, and links `libcuda`.
pub fn include_cuda() {}
