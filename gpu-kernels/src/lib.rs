//! The kernels of warpblas, and the operator definitions that every back end shares.
//!
//! Users need only [`algebra`] and [`export_semiring!`] or [`export_monoid!`], to run operators of
//! their own on a GPU. The hidden items serve `warpblas` alone, and may change in any release.
#![no_std]

pub mod algebra;

#[doc(hidden)]
pub mod constants;
#[doc(hidden)]
pub mod list;
#[doc(hidden)]
pub mod operators;
#[doc(hidden)]
pub mod ops;
#[doc(hidden)]
pub mod primitives;
#[doc(hidden)]
pub mod view;

mod collective;

/// Declares a kernel as a unit struct whose body follows, generic over one operator or none.
macro_rules! kernel {
    ($(#[$doc:meta])* $kernel:ident $(<$operator:ident: $bound:ident>)? = $name:expr, |$args:ident: &$of:ty| $body:block) => {
        $(#[$doc])*
        pub struct $kernel $(<$operator>(core::marker::PhantomData<$operator>))?;

        impl $(<$operator: $bound>)? warpblas_simt::Kernel for $kernel $(<$operator>)? {
            const NAME: &'static str = $name;
            type Args = $of;

            #[inline(always)]
            fn run($args: &$of) $body
        }
    };
}
use kernel;

/// Repeats a statement with a constant index, so that the arrays it indexes stay in registers. LLVM
/// will not unroll a loop whose body holds every operator. The emulator gets a loop, which compiles
/// sooner, so the statement must not `break` or `continue`.
macro_rules! unroll {
    ($index:ident in 2 => $body:expr) => {
        $crate::unroll!(@ $index, $body, 0 1)
    };
    ($index:ident in 4 => $body:expr) => {
        $crate::unroll!(@ $index, $body, 0 1 2 3)
    };
    ($index:ident in 8 => $body:expr) => {
        $crate::unroll!(@ $index, $body, 0 1 2 3 4 5 6 7)
    };
    (@ $index:ident, $body:expr, $($value:literal)*) => {{
        #[cfg(target_arch = "nvptx64")]
        {$({
            let $index: usize = $value;
            $body;
        })*}
        #[cfg(not(target_arch = "nvptx64"))]
        for $index in [$($value as usize),*] {
            $body;
        }
    }};
}
use unroll;
