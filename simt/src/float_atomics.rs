//! Atomics on floats, in global and in shared memory.

use crate::instruction::Atomic;
use crate::{Global, Shared, target};

macro_rules! float_atomics {
    ($($array:ident<$float:ty>[$index:ty] by $instruction:ident;)*) => {$(
        /// Relaxed atomics. Each returns the old value.
        impl $array<$float> {
            /// Adds `value` to element `i`. Threads come in no fixed order, so the last bits of a sum differ
            /// from run to run. In global memory, a GPU takes a subnormal `f32` as zero.
            #[inline(always)]
            #[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
            pub fn atomic_add(self, i: $index, value: $float) -> $float {
                <$float>::from_bits(target::$instruction(self.at(i), Atomic::AddFloat, value.to_bits()))
            }

            float_atomics!($float, $index, $instruction, atomic_min, "lesser", MinSigned, Max);
            float_atomics!($float, $index, $instruction, atomic_max, "greater", MaxSigned, Min);
        }
    )*};
    // The bits of positive floats ascend with them, and those of negative ones descend.
    ($float:ty, $index:ty, $instruction:ident, $name:ident, $which:literal, $positive:ident, $negative:ident) => {
        #[doc = concat!("Replaces element `i` by the ", $which, " of it and `value`, in the order of `total_cmp`.")]
        #[inline(always)]
        #[cfg_attr(not(target_arch = "nvptx64"), track_caller)]
        pub fn $name(self, i: $index, value: $float) -> $float {
            <$float>::from_bits(match value.is_sign_positive() {
                true => target::$instruction(self.at(i), Atomic::$positive, value.to_bits()),
                false => target::$instruction(self.at(i), Atomic::$negative, value.to_bits()),
            })
        }
    };
}

float_atomics! {
    Global<f32>[usize] by atomic_u32;
    Global<f64>[usize] by atomic_u64;
    Shared<f32>[u32] by atomic_u32;
    Shared<f64>[u32] by atomic_u64;
}
