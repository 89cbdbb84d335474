//! Loads, stores and atomics that name their state space. Rust pointers would give generic ones.
//!
//! Every `match` here is on a constant, so each call leaves one instruction for each piece.

use core::arch::{asm, global_asm};
use core::mem::MaybeUninit;

use bytemuck::Pod;

use crate::instruction::{Address, Atomic, Load};

global_asm!(".extern .shared .align 16 .b8 dynamic_shared[];");

#[inline(always)]
pub(crate) fn shared_base() -> u32 {
    let address;
    // SAFETY: it only sets the output register.
    unsafe {
        asm!("mov.u32 {}, dynamic_shared;", out(reg32) address, options(pure, nomem, nostack));
    }
    address
}

#[inline(always)]
pub(crate) fn prefetch(address: u64) {
    // SAFETY: a prefetch changes no data and never faults.
    unsafe { asm!("prefetch.global.L2 [{}];", in(reg64) address, options(readonly, nostack)) }
}

/// Loads one piece from `$address` to the pointer `$to`.
macro_rules! load_piece {
    ($op:literal, $class:ident $address:expr, $piece:expr, $to:expr, $($option:ident),*) => {{
        macro_rules! scalar {
            ($suffix:literal, $register:ident $wide:ty, $narrow:ty) => {{
                let value: $wide;
                asm!(
                    concat!($op, $suffix, " {}, [{}];"),
                    out($register) value, in($class) $address, options(nostack, $($option),*)
                );
                $to.cast::<$narrow>().write_unaligned(value as $narrow);
            }};
        }
        match $piece {
            1 => scalar!(".u8", reg32 u32, u8),
            2 => scalar!(".u16", reg32 u32, u16),
            4 => scalar!(".b32", reg32 u32, u32),
            8 => scalar!(".b64", reg64 u64, u64),
            _ => {
                let (a, b, c, d);
                asm!(
                    concat!($op, ".v4.b32 {{{}, {}, {}, {}}}, [{}];"),
                    out(reg32) a, out(reg32) b, out(reg32) c, out(reg32) d, in($class) $address,
                    options(nostack, $($option),*)
                );
                $to.cast::<[u32; 4]>().write_unaligned([a, b, c, d]);
            }
        }
    }};
}

/// Stores one piece from the pointer `$from` to `$address`.
macro_rules! store_piece {
    ($op:literal, $class:ident $address:expr, $piece:expr, $from:expr) => {{
        macro_rules! scalar {
            ($suffix:literal, $register:ident $wide:ty, $narrow:ty) => {
                asm!(
                    concat!($op, $suffix, " [{}], {};"),
                    in($class) $address,
                    in($register) $from.cast::<$narrow>().read_unaligned() as $wide,
                    options(nostack)
                )
            };
        }
        match $piece {
            1 => scalar!(".u8", reg32 u32, u8),
            2 => scalar!(".u16", reg32 u32, u16),
            4 => scalar!(".b32", reg32 u32, u32),
            8 => scalar!(".b64", reg64 u64, u64),
            _ => {
                let [a, b, c, d] = $from.cast::<[u32; 4]>().read_unaligned();
                asm!(
                    concat!($op, ".v4.b32 [{}], {{{}, {}, {}, {}}};"),
                    in($class) $address, in(reg32) a, in(reg32) b, in(reg32) c, in(reg32) d,
                    options(nostack)
                );
            }
        }
    }};
}

#[inline(always)]
fn advance(address: Address, bytes: usize) -> Address {
    match address {
        Address::Global(at) => Address::Global(at.wrapping_add(bytes as u64)),
        Address::Shared(at) => Address::Shared(at.wrapping_add(bytes as u32)),
    }
}

/// `piece` is 1, 2, 4, 8 or 16, and divides the size of `T`.
#[inline(always)]
pub(crate) fn load<T: Pod>(address: Address, piece: usize, kind: Load) -> T {
    let mut value = MaybeUninit::<T>::uninit();
    let mut done = 0;
    while done < size_of::<T>() {
        // SAFETY: the piece lies within `value`, and the launch's contract covers the address.
        unsafe {
            let to = value.as_mut_ptr().byte_add(done);
            match (advance(address, done), kind) {
                (Address::Global(at), Load::ReadOnly) => {
                    load_piece!("ld.global.nc", reg64 at, piece, to, pure, readonly)
                }
                (Address::Global(at), Load::Streaming) => {
                    load_piece!("ld.global.cs.nc", reg64 at, piece, to, pure, readonly)
                }
                (Address::Global(at), Load::Coherent) => {
                    load_piece!("ld.volatile.global", reg64 at, piece, to, readonly)
                }
                (Address::Global(at), Load::Recent) => {
                    load_piece!("ld.relaxed.cta.global", reg64 at, piece, to, readonly)
                }
                (Address::Shared(at), _) => load_piece!("ld.shared", reg32 at, piece, to, readonly),
            }
        }
        done += piece;
    }
    // SAFETY: the pieces covered it, and any bytes are a valid `Pod`.
    unsafe { value.assume_init() }
}

/// `piece` is as for [`load`].
#[inline(always)]
pub(crate) fn store<T: Pod>(address: Address, piece: usize, value: T) {
    let mut done = 0;
    while done < size_of::<T>() {
        // SAFETY: the piece lies within `value`, and the launch's contract covers the address.
        unsafe {
            let from = (&raw const value).byte_add(done);
            match advance(address, done) {
                Address::Global(at) => store_piece!("st.global", reg64 at, piece, from),
                Address::Shared(at) => store_piece!("st.shared", reg32 at, piece, from),
            }
        }
        done += piece;
    }
}

/// With no qualifier `atom` is relaxed and has device scope.
macro_rules! atomic {
    ($name:ident, $word:ty, $class:ident, $bits:literal) => {
        #[inline(always)]
        pub(crate) fn $name(address: Address, op: Atomic, value: $word) -> $word {
            let old;
            macro_rules! emit {
                ($op:literal) => {
                    emit!($op, "")
                };
                ($op:literal, $compared:literal) => {
                    // SAFETY: the launch's contract covers the address.
                    unsafe {
                        match address {
                            Address::Global(at) => asm!(
                                concat!("atom.global.", $op, $bits, " {}, [{}], ", $compared, "{};"),
                                out($class) old, in(reg64) at, in($class) value, options(nostack)
                            ),
                            Address::Shared(at) => asm!(
                                concat!("atom.shared.", $op, $bits, " {}, [{}], ", $compared, "{};"),
                                out($class) old, in(reg32) at, in($class) value, options(nostack)
                            ),
                        }
                    }
                };
            }
            match op {
                Atomic::Add => emit!("add.u"),
                Atomic::Or => emit!("or.b"),
                Atomic::And => emit!("and.b"),
                Atomic::Xor => emit!("xor.b"),
                Atomic::Min => emit!("min.u"),
                Atomic::Max => emit!("max.u"),
                Atomic::AddFloat => emit!("add.f"),
                Atomic::MinSigned => emit!("min.s"),
                Atomic::MaxSigned => emit!("max.s"),
                Atomic::SetIfZero => emit!("cas.b", "0, "),
            }
            old
        }
    };
}

atomic!(atomic_u32, u32, reg32, "32");
atomic!(atomic_u64, u64, reg64, "64");
