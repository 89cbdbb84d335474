//! Kernels whose machine code `.ci/codegen` inspects. They never run.
#![no_std]

use warpblas_simt::shared::dynamic_shared_mem;
use warpblas_simt::warp::{self, FULL_MASK};
use warpblas_simt::{Global, Kernel, Quad, entry, math, spec, thread};

macro_rules! probe {
    ($name:ident = $kernel:ident, |$data:ident, $t:ident| $body:block) => {
        struct $kernel;

        impl Kernel for $kernel {
            const NAME: &'static str = stringify!($name);
            type Args = [Global<u32>; 2];

            #[inline(always)]
            fn run($data: &Self::Args) {
                let $t = thread::thread_idx_x() as usize;
                $body
            }
        }

        entry!($name = $kernel);
    };
}

// rustc's jump threading would clone this barrier into both arms.
probe!(barrier = Barrier, |data, t| {
    let value = if t < 100 { Some(data[0].read(t)) } else { None };
    thread::sync_threads();
    if let Some(value) = value {
        data[1].store(t, value);
    }
});

#[inline(always)]
fn exchange(value: u32) -> u32 {
    let words = dynamic_shared_mem::<u32>();
    let t = thread::thread_idx_x();
    words.store(t, value);
    thread::sync_threads();
    (0..5).fold(words.load(t ^ 32), |sum, step| {
        sum + warp::warp_shuffle_xor(FULL_MASK, sum, 1 << step)
    })
}

// LLVM would clone this call into both arms, since its argument is a constant in one.
probe!(called = Called, |data, t| {
    let sum = exchange(if t < 100 { data[0].read(t) } else { 0 });
    if t < 100 {
        data[1].store(t, sum);
    }
});

// LLVM would make a jump table of the first match, and a table in memory of the second.
probe!(specialised = Specialised, |data, t| {
    let (a, b) = (data[0].read(t), data[0].read(t + 32));
    let value = match spec::constant::<0>() {
        0 => a + b,
        1 => a * b,
        2 => a.min(b),
        3 => a.max(b),
        4 => a.checked_div(b).unwrap_or(0),
        5 => a << (b % 32),
        6 => a.count_ones(),
        7 => a - b,
        _ => a ^ b,
    };
    let identity: u64 = match spec::constant::<31>() {
        0 => 0x7f,
        1 => 0x7fff,
        2 => 0x7fff_ffff,
        3 => 0x7fff_ffff_ffff_ffff,
        4 => 0xff,
        5 => 0xffff,
        6 => 0x7f80_0000,
        7 => 0x7ff0_0000_0000_0000,
        _ => 1,
    };
    data[1].cast().store(t, identity + u64::from(value));
});

// Every primitive, and every width of access.
probe!(primitives = Primitives, |data, t| {
    let [input, output] = *data;
    let shared = dynamic_shared_mem::<u32>();
    let lane = warp::lane_id();
    macro_rules! round_trip {
        ($($element:ty),*) => {$(
            let (from, to) = (input.cast::<$element>(), output.cast::<$element>());
            shared.cast().store(lane, warp::warp_shuffle_down(FULL_MASK, from.read(t), 1));
            warp::sync_warp(FULL_MASK);
            to.store(t, shared.cast().load(lane ^ 1));
            to.store(t + 32, warp::warp_shuffle_up(FULL_MASK, from.read_once(t), 1));
            to.store(t + 64, to.load(t));
            to.cast().store(t, from.read_quad(t));
        )*};
    }
    round_trip!(u8, i16, u32, f64, Quad, [u8; 3], [u32; 3], [f64; 3]);

    input.prefetch(thread::index_1d() + thread::grid_dim_x() as usize);
    let x = shared.atomic_add(0, 1) + shared.atomic_or(1, warp::activemask());
    let votes = warp::warp_vote_ballot(FULL_MASK, x > 1) ^ warp::warp_match_any(FULL_MASK, x);
    let agreed = warp::warp_vote_all(FULL_MASK, x > 2) ^ warp::warp_vote_any(FULL_MASK, x > 3);
    let single = math::fma_f32(x as f32, votes as f32, 1.0);
    let sum = warp::warp_reduce(math::fma_f64(single.into(), 3.0, 1.0), |a, b| a + b);
    macro_rules! unused_atomics {
        ($($op:ident),*) => {$(
            output.$op(t, votes + u32::from(agreed));
            output.cast::<u64>().$op(t, sum.to_bits());
        )*};
    }
    unused_atomics!(atomic_add, atomic_or, atomic_and, atomic_xor, atomic_min, atomic_max);
});
