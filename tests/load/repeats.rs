//! A float product gives the same bits each time, in whatever order its threads run.

use std::hash::{DefaultHasher, Hash, Hasher};

use warpblas::algebra::PlusTimes;
use warpblas::{Backend, Engine, Matrix};

use crate::inputs::skewed;
use crate::process;

/// Values of many sizes and both signs, so that any change in the order of a sum shows.
fn floats(scale: u32) -> Matrix<f32> {
    skewed(scale, |random| (random.f32() - 0.5) * 2_f32.powi(random.i32(-8..8)))
}

/// An engine that sorts even a small product into buckets.
fn bucketing(backend: Backend) -> Engine {
    let eager = [
        ("buckets_from_length", 0),
        ("buckets_from_work", 0),
        ("resident_work", 4),
        ("sieve_up_to", 0),
        ("short", 4),
        ("survey_from", 0),
    ];
    let engine = Engine::new(backend).unwrap();
    eager.into_iter().fold(engine, |engine, (name, value)| engine.with_tuning(name, value))
}

/// A hash of the bits of the product, and of its total.
fn digest(engine: &Engine, u: &Matrix<f32>) -> u64 {
    let products = || {
        let c = engine.mxm(u.structure(), u, u.transposed(), PlusTimes)?;
        Ok((c, engine.mxm_reduce(u.structure(), u, u.transposed(), PlusTimes)?))
    };
    let ((c, total), measured) = engine.profile(products).unwrap();
    for kernel in ["bucket_entries", "dot_sieve", "dot_resident", "dot_search"] {
        assert!(measured.kernels.iter().any(|launch| launch.0 == kernel), "no {kernel}");
    }
    let mut hasher = DefaultHasher::new();
    c.iter().for_each(|(i, j, value)| (i, j, value.to_bits()).hash(&mut hasher));
    total.to_bits().hash(&mut hasher);
    hasher.finish()
}

#[test]
fn every_seed_of_the_emulator_gives_the_same_bits() {
    if !process::serves_as_child(|| digest(&bucketing(Backend::Emulator), &floats(7))) {
        let test = "repeats::every_seed_of_the_emulator_gives_the_same_bits";
        let start = |seed| process::start(test, &[("WARPBLAS_EMULATOR_SEED", seed)]);
        let digests = ["1", "2", "3", "4"].map(start).map(process::answer);
        assert_eq!(digests, [digests[0]; 4]);
    }
}

#[cfg(feature = "cuda")]
#[test]
#[ignore = "needs a GPU"]
fn a_hundred_repeats_on_a_gpu_give_the_same_bits() {
    let _card = crate::CARD.read();
    let engine = bucketing(Backend::Gpu);
    let u = floats(14);
    let first = digest(&engine, &u);
    (1..100).for_each(|repeat| assert_eq!(digest(&engine, &u), first, "repeat {repeat}"));
}
