//! Thread, warp and memory primitives for GPU kernels written in Rust.
//!
//! On `nvptx64` each primitive is an instruction or two. On every other target the same kernel
//! source runs in the [`emulator`], which checks each access and each collective.
//!
//! # Why everything is safe to call
//!
//! On the host no address is a real one: the emulator looks each access up and turns a bad one
//! into a fault, and a call outside a launch panics. On a GPU nothing is checked, but the code is
//! reached only through an `unsafe` launch, whose contract is that the kernel stays in bounds.
//!
//! # Writing a kernel
//!
//! Mark [`Kernel::run`], and every function on the way to a barrier, shuffle or vote,
//! `#[inline(always)]`. LLVM may move or duplicate a call, but never the collective itself.
//!
//! ```
//! use warpblas_simt::emulator::{Launch, Memory, launch};
//! use warpblas_simt::{Entry, Global, Kernel, entry, warp};
//!
//! struct SumLanes;
//!
//! impl Kernel for SumLanes {
//!     const NAME: &'static str = "sum_lanes";
//!     type Args = Global<u32>;
//!
//!     #[inline(always)]
//!     fn run(total: &Global<u32>) {
//!         let sum = warp::warp_reduce(warp::lane_id(), |a, b| a + b);
//!         if warp::lane_id() == 0 {
//!             total.atomic_add(0, sum);
//!         }
//!     }
//! }
//!
//! entry!(sum_lanes = SumLanes);
//!
//! let memory = Memory::new();
//! let total = memory.allocate(4).unwrap();
//! memory.fill(total, 4, 0)?;
//! launch(&memory, Entry::of::<SumLanes>(), &Launch::new(2, 32), &Global::from_address(total))?;
//! let mut bytes = [0; 4];
//! memory.read(total, &mut bytes)?;
//! assert_eq!(u32::from_ne_bytes(bytes), 2 * 496);
//! # Ok::<(), warpblas_simt::emulator::Fault>(())
//! ```
#![cfg_attr(
    target_arch = "nvptx64",
    no_std,
    allow(internal_features),
    feature(
        allow_internal_unstable,
        asm_experimental_arch,
        const_type_name,
        core_float_math,
        f16,
        link_llvm_intrinsics,
        stdarch_nvptx
    )
)]

mod float_atomics;
mod global;
mod instruction;
mod kernel;
pub mod math;
pub mod shared;
pub mod spec;
#[doc(hidden)]
pub mod tag;
pub mod thread;
pub mod warp;

#[cfg(not(target_arch = "nvptx64"))]
pub mod emulator;
#[cfg(target_arch = "nvptx64")]
mod nvptx;

#[cfg(not(target_arch = "nvptx64"))]
use emulator::target;
#[cfg(target_arch = "nvptx64")]
use nvptx as target;

pub use global::{Global, Quad};
pub use kernel::{Entry, Kernel};
pub use math::GpuFloat;
pub use shared::Shared;
#[doc(hidden)]
pub use warpblas_simt_macros::unique;
pub use warpblas_simt_macros::{address_space, kernel};

/// What a kernel in rust-cuda's dialect starts from. [`emulator::run`] has an example.
pub mod prelude {
    pub use warpblas_simt_macros::kernel;

    pub use crate::thread;
}
