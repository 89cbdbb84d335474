//! Marks an entry point with the type that it was built for, so that one module can hold a kernel many times.

/// The number that stands for the type of this name. Both builds of a crate give a type the same name.
pub const fn of_name(name: &str) -> u64 {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    let mut at = 0;
    while at < name.len() {
        hash = (hash ^ name.as_bytes()[at] as u64).wrapping_mul(0x100_0000_01b3);
        at += 1;
    }
    hash >> 1
}

/// Leaves the comment `// for type N;` in the PTX.
#[cfg(target_arch = "nvptx64")]
#[inline(always)]
pub fn mark<T>() {
    // SAFETY: it is no instruction.
    unsafe {
        core::arch::asm!("// for type {};", const of_name(core::any::type_name::<T>()), options(nomem, nostack));
    }
}
