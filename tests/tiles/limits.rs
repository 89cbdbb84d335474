//! What happens at the edges of the memory limit.

use warpblas::algebra::{Plus, PlusPair, PlusTimes};
use warpblas::{Backend, Engine, Error, Matrix, Result, Variant};

use crate::cases::{clique, emulated, least_of};

fn triangles(engine: &Engine, u: &Matrix<bool>) -> Result<u64> {
    engine.mxm_reduce(u.structure(), u, u.transposed(), PlusPair.of::<u64>())
}

#[test]
fn work_that_fits_is_not_split() {
    let engine = emulated(1, 1 << 20);
    assert_eq!((triangles(&engine, &clique(20)).unwrap(), engine.usage().tiles), (1140, 0));
}

#[test]
fn the_least_limit_that_an_error_names_is_exact() {
    let u = clique(16);
    for variant in [Variant::Search, Variant::Resident] {
        let engine = |limit| emulated(1, limit).with_variant(variant);
        let least = least_of(triangles(&engine(1), &u));
        assert_eq!(least_of(triangles(&engine(least - 1), &u)), least);
        assert_eq!(triangles(&engine(least), &u).unwrap(), 560);
    }
    let row = Matrix::from_dense(1, 9, vec![2_u64; 9]).unwrap();
    let least = least_of(emulated(1, 0).reduce(&row, Plus));
    assert_eq!(emulated(1, least).reduce(&row, Plus).unwrap(), 18);
}

#[test]
fn a_long_row_that_the_mask_never_needs_does_not_count() {
    let long = (0..5000).map(|k| (1, k));
    let a = Matrix::iso_from_positions(3, 5000, long.chain([(0, 7), (2, 7)]), true).unwrap();
    let mask = Matrix::iso_from_positions(3, 3, [(0, 2), (2, 0)], true).unwrap();
    let count = PlusPair.of::<u64>();
    let total = emulated(1, 2000).mxm_reduce(mask.structure(), &a, a.transposed(), count);
    assert_eq!(total.unwrap(), 2);
}

#[test]
fn resident_operands_that_crowd_the_limit_still_multiply() {
    let u = clique(40);
    let roomy = emulated(1, 1 << 20);
    let held = roomy.upload(&u).map(|_kept| roomy.usage().device_bytes).unwrap();
    for (spare, tiled) in [(0, false), (4000, true)] {
        let engine = emulated(1, held + spare);
        let u = engine.upload(&u).unwrap();
        let c = engine.mxm(u.structure(), &u, u.transposed(), PlusPair.of::<u64>()).unwrap();
        assert_eq!(engine.usage().tiles > 0, tiled);
        assert_eq!(engine.reduce(&c, Plus).unwrap(), 9880);
    }
}

#[test]
fn a_full_mask_too_large_to_visit_is_refused() {
    let n = u32::MAX as usize;
    let all = Matrix::iso_full(n, n, true).unwrap();
    let column = Matrix::iso_full(n, 1, 1).unwrap();
    let count = PlusPair.of::<u64>();
    let total =
        emulated(1, 1 << 30).mxm_reduce(all.structure(), &column, column.transposed(), count);
    assert!(matches!(total, Err(Error::TooLarge { .. })), "{total:?}");
}

#[test]
fn a_full_mask_over_billions_of_empty_rows_costs_nothing() {
    let n = 4_000_000_000;
    let far = 3_999_999_999;
    let all = Matrix::iso_full(n, n, true).unwrap();
    let a = Matrix::from_triplets(n, n, [(0, far, 2), (far, 5, 3), (far, far, 4)]).unwrap();
    let none = Matrix::iso_full(n, n, false).unwrap();
    for engine in [Engine::new(Backend::Cpu).unwrap(), emulated(1, 1 << 20)] {
        let c = engine.mxm(all.structure(), &a, &a, PlusTimes).unwrap();
        assert!(c.iter().eq([(0, 5, 6), (0, far, 8), (far, 5, 12), (far, far, 16)]));
        assert_eq!(engine.mxm_reduce(all.structure(), &a, &a, PlusTimes).unwrap(), 42);
        assert_eq!(engine.mxm(none.nonzeros(), &a, &a, PlusTimes).unwrap().entries(), 0);
    }
}

#[test]
fn threads_can_share_a_limit() {
    let engine = emulated(1, 6000);
    let u = clique(30);
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| assert_eq!(triangles(&engine, &u).unwrap(), 4060));
        }
    });
}

#[test]
fn one_host_thread_is_enough_for_several_devices() {
    let builder = Engine::builder().backend(Backend::Emulator).devices([0, 1]);
    assert_eq!(triangles(&builder.threads(1).build().unwrap(), &clique(20)).unwrap(), 1140);
}
