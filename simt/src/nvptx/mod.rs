//! The primitives as NVPTX instructions.

mod halves;
mod intrinsics;
mod memory;

use core::arch::{asm, nvptx};

pub(crate) use halves::*;
pub(crate) use intrinsics::*;
pub(crate) use memory::*;

#[inline(always)]
pub(crate) fn constant<const N: usize>() -> u32 {
    let value;
    // SAFETY: it only sets the output register.
    unsafe {
        asm!("mov.u32 {}, SPEC_{};", out(reg32) value, const N, options(pure, nomem, nostack));
    }
    value
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    // SAFETY: a trap ends the launch with an error.
    unsafe { nvptx::trap() }
}
