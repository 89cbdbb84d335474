//! Which matrices the trial finds skewed. Either verdict gives the same product, so no result shows it.

use fastrand::Rng;
use warpblas_kernels::ops::pull::PullArgs;
use warpblas_kernels::ops::pull::sample::TRIAL_BYTES;
use warpblas_kernels::ops::pull::shares::CutShares;

use super::Tuning;
use crate::device::{Device, Settings};
use crate::ops::prelude::*;

const ROWS: u32 = 1 << 16;
const COLUMNS: u32 = 1 << 22;

/// The verdict on a matrix with one entry in each row.
fn is_skewed(mut column_of: impl FnMut(u32) -> u32) -> bool {
    let cx = Context::new(Device::emulator(&Settings::default()), Default::default());
    let upload = |words: Vec<u32>| cx.device.upload(&words).unwrap();
    let offsets = upload((0..=ROWS).collect());
    let indices = upload((0..ROWS).map(&mut column_of).collect());
    let cuts = upload(vec![u32::MAX; 3]);
    let mut args = PullArgs {
        cuts: cuts.pointer(),
        shares: 1,
        per_share: 2 * ROWS,
        least_repeats: Tuning::of(&cx).pull_repeats,
        ..Zeroable::zeroed()
    };
    let a = &mut args.factors.a;
    (a.offsets, a.indices) = (offsets.pointer(), indices.pointer());
    (a.slots, a.columns, args.factors.count) = (ROWS, COLUMNS, ROWS);
    let shape = Shape { shared_bytes: TRIAL_BYTES, ..cx.blocks(2) };
    // SAFETY: A is valid, the result has no columns, and there is room for the cuts and the verdict.
    unsafe { cx.launch::<CutShares>(Constants::default(), shape, &args).unwrap() };
    match cuts.download().unwrap()[2] {
        verdict @ (0 | 1) => verdict == 1,
        other => panic!("the verdict is {other}"),
    }
}

/// One of a hundred columns that lie far apart.
fn hub(rng: &mut Rng) -> u32 {
    rng.u32(..100) * (COLUMNS / 100)
}

#[test]
fn hubs_among_scattered_columns_are_skew() {
    let rng = &mut Rng::with_seed(1);
    assert!(is_skewed(|_| if rng.u32(..5) == 0 { hub(rng) } else { rng.u32(..COLUMNS) }));
}

#[test]
fn scattered_columns_are_not() {
    let rng = &mut Rng::with_seed(2);
    assert!(!is_skewed(|_| rng.u32(..COLUMNS)));
}

#[test]
fn a_column_that_only_neighbouring_rows_share_is_not() {
    assert!(!is_skewed(|row| row / 4 * 64));
}

#[test]
fn hubs_in_a_band_are_left_to_the_cache() {
    let rng = &mut Rng::with_seed(3);
    assert!(!is_skewed(|row| if rng.u32(..5) == 0 { hub(rng) } else { row }));
}
