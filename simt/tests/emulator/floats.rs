//! The accuracy of `GpuFloat`, and atomics on floats.

use std::hint::black_box;

use warpblas_simt::{GpuFloat, thread};

use crate::harness::{passes, shared};

/// Both signs, over the whole range of `f32` and closely around 1.
fn samples() -> impl Iterator<Item = f32> + Clone {
    let wide = (0..0x7f80_0001_u32).step_by(1 << 19).map(f32::from_bits);
    let all = wide.chain((0..2000).map(|at| at as f32 / 199.0)).chain([f32::NAN]);
    all.flat_map(|x| [x, -x])
}

macro_rules! assert_within {
    ($units:literal, $($method:ident $(($($other:expr),*))?),*) => {$(
        assert_within!(f32, $units, $method $($($other)*)?);
        assert_within!(f64, $units, $method $($($other)*)?);
    )*};
    ($float:ty, $units:literal, $method:ident $($other:expr)*) => {
        for x in samples() {
            let ours: $float = GpuFloat::$method(x as $float $(, $other)*);
            // The standard library in `f64` stands for the exact value.
            let right = f64::$method(black_box(x).into() $(, $other)*) as $float;
            let unit = right.abs().next_up() - right.abs();
            let is_near = ours == right || (ours - right).abs() <= $units * unit;
            assert!(is_near || (ours.is_nan() && right.is_nan()), "{} of {x:e} is {ours:e}, not {right:e}", stringify!($method));
        }
    };
}

#[test]
fn each_function_is_as_accurate_as_it_says() {
    assert_within!(0.0, sqrt, floor, ceil, round, trunc, fract, abs, signum);
    assert_within!(0.0, copysign(-1.0), mul_add(0.5, 0.0), rem_euclid(-2.0), div_euclid(2.0));
    assert_within!(2.0, exp, ln);
    assert_within!(4.0, cbrt, exp2, exp_m1, log2, log10, ln_1p, log(3.0), powf(-2.5), powi(3));
    assert_within!(4.0, sin, cos, tan, asin, acos, atan, atan2(-0.75), hypot(3.0));
    assert_within!(4.0, sinh, cosh, tanh);
}

/// The standard library's own forms of these lose digits.
#[test]
fn the_inverse_hyperbolic_functions_undo_the_others() {
    for x in (1..400).map(|at| f64::from(at) / 200.0) {
        let undone =
            [GpuFloat::asinh(x.sinh()), GpuFloat::acosh(x.cosh()), GpuFloat::atanh(x.tanh())];
        assert!(undone.iter().all(|it| (it - x).abs() < 1e-13), "{x}: {undone:?}");
    }
}

#[test]
fn atomics_on_floats_add_and_order_both_signs() {
    let words = passes(2, 32, |data| {
        let value = thread::index_1d() as f32 - 40.0;
        let narrow = data.cast::<f32>();
        let wide = data.cast::<f64>();
        narrow.atomic_add(0, value);
        narrow.atomic_min(1, value);
        narrow.atomic_max(2, value);
        wide.atomic_add(2, value.into());

        let highest = shared().cast::<f64>();
        let is_first = thread::thread_idx_x() == 0;
        if is_first {
            highest.store(0, f64::NEG_INFINITY);
        }
        thread::sync_threads();
        highest.atomic_max(0, value.into());
        thread::sync_threads();
        if is_first {
            wide.store(3 + thread::block_idx_x() as usize, highest.load(0));
        }
    });
    let wide = words[4..10]
        .chunks(2)
        .map(|pair| f64::from_bits(u64::from(pair[1]) << 32 | u64::from(pair[0])));
    assert!(words[..3].iter().map(|&it| f32::from_bits(it)).eq([-544.0, -40.0, 23.0]));
    assert!(wide.eq([-544.0, -9.0, 23.0]));
}
