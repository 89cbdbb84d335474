//! Any limit, any number of devices and any tiling give the untiled result.

use std::cell::Cell;

use proptest::prelude::*;
use warpblas::algebra::{Any, Min, Pair, Pairing, PlusPair, PlusTimes};
use warpblas::{Backend, Engine, Error, Format, Matrix, Variant};

use crate::cases::{Case, clique, emulated};
use crate::seeded::for_all;

const SEMIRINGS: &[&str] =
    &["plus_times", "min_minus", "times_first", "max_pair", "plus_firsti", "max_secondj", "user"];

#[test]
fn any_limit_and_any_devices_give_the_whole_result() {
    let variant = prop::option::weighted(0.3, prop::sample::select(Variant::ALL));
    let split = Cell::new(0);
    let cases = (Case::any(SEMIRINGS), 1..4_usize, 500..6000_u64, variant);
    for_all(48, cases, |(case, devices, mut limit, variant)| {
        // Each of the three operations may ask for more.
        let usage = loop {
            let engine = emulated(devices, limit).with_tuning("block", 32);
            let engine = variant.map_or(engine.clone(), |variant| engine.with_variant(variant));
            match case.check(&engine) {
                Err(Error::MemoryLimitTooSmall { least, .. }) if least > limit => limit = least,
                outcome => break outcome.map(|()| engine.usage()).unwrap(),
            }
        };
        assert!(usage.peak_device_bytes <= limit && usage.device_bytes == 0);
        split.set(split.get() + u32::from(usage.tiles > 3));
    });
    assert!(split.get() > 24, "only {} cases were split", split.get());
}

fn any_tiling(engine: &Engine, cases: u32, semirings: &'static [&'static str]) {
    for_all(cases, (Case::any(semirings), 3..60_u32), |(case, positions)| {
        case.check(&engine.with_tuning("tile_positions", positions)).unwrap();
    });
    assert!(engine.usage().tiles > 3 * u64::from(cases));
}

#[test]
fn matrices_past_the_reach_of_offsets_are_tiled() {
    any_tiling(&emulated(1, 1 << 30).with_tuning("block", 32), 24, SEMIRINGS);
}

#[test]
fn floats_repeat_bit_for_bit_on_several_devices() {
    let values = (0..24 * 24).map(|at| 1.0 / (at as f32 + 0.3)).collect();
    let a = Matrix::from_dense(24, 24, values).unwrap().to_format(Format::Sparse).unwrap();
    let total =
        |engine: &Engine| engine.mxm_reduce(a.structure(), &a, a.transposed(), PlusTimes).unwrap();
    let engine = emulated(3, 1 << 14);
    let first = total(&engine);
    let tiles = engine.usage().tiles;
    assert_eq!((total(&engine).to_bits(), engine.usage().tiles), (first.to_bits(), 2 * tiles));
    let whole = total(&Engine::new(Backend::Cpu).unwrap());
    assert!(tiles >= 12 && (first - whole).abs() <= 1e-5 * whole);
}

#[test]
fn tiles_without_terms_add_nothing() {
    let engine = emulated(1, 1 << 20).with_tuning("tile_positions", 1);
    // Of the four tiles, only the last has a term.
    let a = Matrix::from_triplets(2, 3, [(0, 0, 1_i32), (1, 2, 1)]).unwrap();
    let b = Matrix::from_triplets(2, 3, [(0, 2, 1_i32), (1, 1, 1)]).unwrap();
    let all = Matrix::iso_full(2, 2, true).unwrap();
    let any_pair = Pairing::new(Any, Pair);
    assert_eq!(engine.mxm_reduce(all.structure(), &a, b.transposed(), any_pair).unwrap(), 1);

    let nan = Matrix::from_triplets(1, 3, [(0, 1, f64::NAN)]).unwrap();
    assert!(engine.reduce(&nan.to_format(Format::Bitmap).unwrap(), Min).unwrap().is_nan());
}

#[test]
fn a_hypersparse_product_costs_nothing_for_its_empty_rows() {
    let n = u32::MAX as usize;
    let step = 400_000_000;
    let spread = clique(10).iter().map(|(i, j, _)| (i * step, j * step)).collect::<Vec<_>>();
    let u = Matrix::iso_from_positions(n, n, spread, true).unwrap();
    let product = |engine: &Engine| {
        engine.mxm(u.structure(), &u, u.transposed(), PlusPair.of::<u64>()).unwrap()
    };
    let engine = emulated(2, 2000);
    assert_eq!(product(&engine), product(&Engine::new(Backend::Cpu).unwrap()));
    assert!((2..45).contains(&engine.usage().tiles));
}

/// Rows enough for several parallel tasks, in strips that cut most of them.
fn long_band(engine: &Engine, rows: usize) {
    let band =
        (0..rows).flat_map(|i| [0, 1, rows / 2].map(|step| (i, (i + step) % rows, i as i64)));
    let a = Matrix::from_triplets(rows, rows, band).unwrap();
    let mask = a.clone();
    let b = a.clone();
    let semiring = "plus_times";
    let case = Case { mask, a, b, structural: false, transposes: false, semiring };
    case.check(&engine.with_tuning("tile_positions", 2 * rows as u32)).unwrap();
    // A stored product and a total, each of several tiles.
    assert!(engine.usage().tiles >= 4, "{:?}", engine.usage());
}

#[test]
fn tiles_of_many_rows_are_cut_and_joined() {
    long_band(&emulated(1, 1 << 30), 7000);
}

#[cfg(feature = "cuda")]
mod gpu {
    use super::*;

    fn on_card(devices: &[usize], limit: u64) -> Engine {
        let builder = Engine::builder().backend(Backend::Gpu).devices(devices.iter().copied());
        builder.memory_limit(limit).build().unwrap()
    }

    #[test]
    #[ignore = "needs a GPU"]
    fn any_tiling_gives_the_whole_result() {
        any_tiling(&on_card(&[0], 1 << 30), 4, &["plus_times", "plus_firsti"]);
    }

    #[test]
    #[ignore = "needs a GPU"]
    fn a_card_named_twice_shares_the_tiles() {
        let engine = on_card(&[0, 0], 48 << 20);
        long_band(&engine, 1 << 20);
        let usage = engine.usage();
        assert!(usage.devices.len() == 2 && usage.tiles >= 24);
        assert!(usage.peak_device_bytes <= 48 << 20);
    }
}
