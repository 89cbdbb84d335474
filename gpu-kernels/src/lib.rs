//! The kernels of warpblas, and the operator definitions that every back end shares.
//!
//! [`algebra`] and the `export_…!` macros run operators of your own on a GPU, and [`kit`] has the building
//! blocks for kernels of your own. The hidden items serve `warpblas` alone, and may change in any release.
#![no_std]

pub mod algebra;
pub mod kit;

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

/// Repeats a statement 2, 4, 8 or 16 times with a constant index, so that the arrays it indexes stay in
/// registers. LLVM will not unroll a loop with a long body.
///
/// The emulator gets a loop, which compiles sooner, so the statement must not `break` or `continue`.
///
/// ```
/// let mut squares = [0; 4];
/// warpblas_kernels::unroll!(k in 4 => squares[k] = k * k);
/// assert_eq!(squares, [0, 1, 4, 9]);
/// ```
#[macro_export]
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
    ($index:ident in 16 => $body:expr) => {
        $crate::unroll!(@ $index, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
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
