//! Typed pointers into the device's memory.

use core::fmt;
use core::marker::PhantomData;

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;

use crate::instruction::{Address, Atomic, Load, widest_piece};
use crate::target;

/// Sixteen bytes that move in one access.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, DeviceCopy, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Quad(pub [u32; 4]);

/// The address of an array in global memory.
///
/// A value of any size moves in the widest pieces that its alignment allows, up to 16 bytes.
///
/// ```
/// use warpblas_simt::Global;
///
/// assert_eq!(Global::<u32>::from_address(256).offset(3).address(), 268);
/// ```
#[repr(C)]
pub struct Global<T> {
    address: u64,
    element: PhantomData<fn() -> T>,
}

impl<T> Global<T> {
    /// Points at nothing.
    pub const NULL: Self = Self::from_address(0);

    /// The array that starts at a device address.
    #[inline(always)]
    pub const fn from_address(address: u64) -> Self {
        Self { address, element: PhantomData }
    }

    /// The device address of the first element.
    #[inline(always)]
    pub const fn address(self) -> u64 {
        self.address
    }

    /// The same memory as an array of `U`.
    #[inline(always)]
    pub const fn cast<U>(self) -> Global<U> {
        Global::from_address(self.address)
    }

    /// The array that starts `elements` further on.
    #[inline(always)]
    pub const fn offset(self, elements: usize) -> Self {
        let bytes = (elements as u64).wrapping_mul(size_of::<T>() as u64);
        Self::from_address(self.address.wrapping_add(bytes))
    }

    #[inline(always)]
    pub(crate) fn at(self, i: usize) -> Address {
        Address::Global(self.offset(i).address)
    }
}

impl<T: Pod> Global<T> {
    const PIECE: usize = widest_piece(align_of::<T>());

    /// Element `i`, through the read-only cache. Nothing in this launch may write it.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
    pub fn read(self, i: usize) -> T {
        target::load(self.at(i), Self::PIECE, Load::ReadOnly)
    }

    /// Like [`read`](Self::read), for streamed data: the caches evict it first.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
    pub fn read_once(self, i: usize) -> T {
        target::load(self.at(i), Self::PIECE, Load::Streaming)
    }

    /// Like [`read`](Self::read), for elements `4 * q..4 * q + 4` of a 16-byte aligned array, in
    /// as few accesses as their size allows.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
    pub fn read_quad(self, q: usize) -> [T; 4] {
        let piece = const { widest_piece(size_of::<[T; 4]>()) };
        target::load(self.cast::<[T; 4]>().at(q), piece, Load::ReadOnly)
    }

    /// [`read_quad`](Self::read_quad) for streamed data, as [`read_once`](Self::read_once).
    #[inline(always)]
    #[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
    pub fn read_quad_once(self, q: usize) -> [T; 4] {
        let piece = const { widest_piece(size_of::<[T; 4]>()) };
        target::load(self.cast::<[T; 4]>().at(q), piece, Load::Streaming)
    }

    /// Element `i`, which this launch may write. Unordered stores and atomics still race with it.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
    pub fn load(self, i: usize) -> T {
        target::load(self.at(i), Self::PIECE, Load::Coherent)
    }

    /// Sets element `i`.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
    pub fn store(self, i: usize, value: T) {
        target::store(self.at(i), Self::PIECE, value);
    }

    /// Sets the elements that [`read_quad`](Self::read_quad) reads.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
    pub fn store_quad(self, q: usize, values: [T; 4]) {
        let piece = const { widest_piece(size_of::<[T; 4]>()) };
        target::store(self.cast::<[T; 4]>().at(q), piece, values);
    }

    /// Asks for element `i` to be brought into the L2 cache. It may be out of bounds.
    #[inline(always)]
    pub fn prefetch(self, i: usize) {
        target::prefetch(self.offset(i).address);
    }
}

macro_rules! atomics {
    ($word:ty, $instruction:ident) => {
        /// Relaxed atomics, among all the threads of the device. Each returns the old value.
        impl Global<$word> {
            atomics!($word, $instruction, atomic_add, Add, "its wrapping sum with");
            atomics!($word, $instruction, atomic_or, Or, "its bitwise or with");
            atomics!($word, $instruction, atomic_and, And, "its bitwise and with");
            atomics!($word, $instruction, atomic_xor, Xor, "its bitwise xor with");
            atomics!($word, $instruction, atomic_min, Min, "the lesser of it and");
            atomics!($word, $instruction, atomic_max, Max, "the greater of it and");

            /// Replaces element `i` by `value` if it is 0.
            #[inline(always)]
            #[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
            pub fn atomic_set_if_zero(self, i: usize, value: $word) -> $word {
                target::$instruction(self.at(i), Atomic::SetIfZero, value)
            }

            /// Element `i`, which other threads' atomics may be changing. It costs no more than a load.
            #[inline(always)]
            #[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
            pub fn atomic_load(self, i: usize) -> $word {
                if cfg!(target_arch = "nvptx64") { self.load(i) } else { self.atomic_or(i, 0) }
            }

            /// A value that element `i` has had in this launch. It may come from a cache, so many threads
            /// can read one element at once.
            #[inline(always)]
            #[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
            pub fn recent(self, i: usize) -> $word {
                #[cfg(target_arch = "nvptx64")]
                return target::load(self.at(i), Self::PIECE, Load::Recent);
                #[cfg(not(target_arch = "nvptx64"))]
                self.atomic_load(i)
            }
        }
    };
    ($word:ty, $instruction:ident, $name:ident, $op:ident, $result:literal) => {
        #[doc = concat!("Replaces element `i` by ", $result, " `value`.")]
        #[inline(always)]
        #[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
        pub fn $name(self, i: usize, value: $word) -> $word {
            target::$instruction(self.at(i), Atomic::$op, value)
        }
    };
}

atomics!(u32, atomic_u32);
atomics!(u64, atomic_u64);

// Deriving these would ask the same of `T`.
impl<T> Clone for Global<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Global<T> {}

impl<T> PartialEq for Global<T> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.address == other.address
    }
}

impl<T> Eq for Global<T> {}

impl<T> fmt::Debug for Global<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Global({:#x})", self.address)
    }
}

// SAFETY: the only field with a size is a `u64`.
unsafe impl<T> Zeroable for Global<T> {}

// SAFETY: it is `repr(C)`, and the only field with a size is a `u64`, so there is no padding.
unsafe impl<T: 'static> Pod for Global<T> {}

// SAFETY: it is an address on the device, and means the same wherever it is copied.
unsafe impl<T> DeviceCopy for Global<T> {}
