//! Typed pointers into a block's shared memory.

use core::fmt;
use core::marker::PhantomData;

use bytemuck::Pod;

use crate::instruction::{Address, Atomic, Load, widest_piece};
use crate::target;

/// The start of the shared memory that the launch gave this block: 16-byte aligned, and unwritten.
///
/// ```
/// use warpblas_simt::emulator::{Launch, Memory, launch};
/// use warpblas_simt::{Entry, shared::dynamic_shared_mem, thread};
///
/// fn swap_with_neighbour(_: &()) {
///     let shared = dynamic_shared_mem::<u32>();
///     let me = thread::thread_idx_x();
///     shared.store(me, me);
///     thread::sync_threads();
///     assert_eq!(shared.load(me ^ 1), me ^ 1);
/// }
///
/// let mut shape = Launch::new(1, 64);
/// shape.shared_bytes = 4 * 64;
/// launch(&Memory::new(), Entry { name: "swap", run: swap_with_neighbour }, &shape, &())?;
/// # Ok::<(), warpblas_simt::emulator::Fault>(())
/// ```
#[inline(always)]
#[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
pub fn dynamic_shared_mem<T>() -> Shared<T> {
    Shared { address: target::shared_base(), element: PhantomData }
}

/// The address of an array in shared memory.
///
/// A value of any size moves in the widest pieces that its alignment allows, up to 16 bytes.
pub struct Shared<T> {
    address: u32,
    element: PhantomData<fn() -> T>,
}

impl<T> Clone for Shared<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Shared<T> {}

impl<T> fmt::Debug for Shared<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Shared({:#x})", self.address)
    }
}

impl<T> Shared<T> {
    /// The same memory as an array of `U`.
    #[inline(always)]
    pub const fn cast<U>(self) -> Shared<U> {
        Shared { address: self.address, element: PhantomData }
    }

    /// The array that starts `elements` further on.
    #[inline(always)]
    pub const fn offset(self, elements: u32) -> Self {
        let bytes = elements.wrapping_mul(size_of::<T>() as u32);
        Self { address: self.address.wrapping_add(bytes), element: PhantomData }
    }

    /// How many elements this array starts after `origin`.
    #[inline(always)]
    pub const fn offset_from(self, origin: Self) -> u32 {
        self.address.wrapping_sub(origin.address) / size_of::<T>() as u32
    }

    #[inline(always)]
    pub(crate) fn at(self, i: u32) -> Address {
        Address::Shared(self.offset(i).address)
    }
}

impl<T: Pod> Shared<T> {
    const PIECE: usize = widest_piece(align_of::<T>());

    /// Element `i`.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
    pub fn load(self, i: u32) -> T {
        target::load(self.at(i), Self::PIECE, Load::Coherent)
    }

    /// Sets element `i`.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
    pub fn store(self, i: u32, value: T) {
        target::store(self.at(i), Self::PIECE, value);
    }
}

impl Shared<u32> {
    /// Adds `value` to element `i` atomically, wrapping, and returns the old value.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
    pub fn atomic_add(self, i: u32, value: u32) -> u32 {
        target::atomic_u32(self.at(i), Atomic::Add, value)
    }

    /// Replaces element `i` by the greater of it and `value` atomically, and returns the old value.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
    pub fn atomic_max(self, i: u32, value: u32) -> u32 {
        target::atomic_u32(self.at(i), Atomic::Max, value)
    }

    /// Replaces element `i` by `value` atomically if it is 0, and returns the old value.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
    pub fn atomic_set_if_zero(self, i: u32, value: u32) -> u32 {
        target::atomic_u32(self.at(i), Atomic::SetIfZero, value)
    }

    /// Sets the bits of `value` in element `i` atomically, and returns the old value.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
    pub fn atomic_or(self, i: u32, value: u32) -> u32 {
        target::atomic_u32(self.at(i), Atomic::Or, value)
    }
}
