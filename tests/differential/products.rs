//! Random products: over structures, over formats, and over semirings and types.
//!
//! On a GPU each new mix of semiring, types and formats costs a compilation, and a new structure
//! nothing. So the first test holds those fixed, and the others run few cases there.

use std::collections::HashSet;

use fastrand::Rng;
use proptest::prelude::*;
use warpblas::{Backend, Format};

use crate::explore::explore;
use crate::oracle::Type;
use crate::recipe::{Algebra, Recipe};
use crate::structure::{Lengths, Structure};
use crate::typed;
use crate::values::{FORMATS, Palette, Storage};

on_every_backend!(structures_agree, formats_agree, semirings_agree);

/// Reads no values, so resident tables are plain bitmaps; totalled with an atomic.
pub const COUNTS: Algebra = Algebra::new("plus", "pair", Type::U64);
/// Shows a wrong position in either row, and swapped operands.
pub const DIFFERENCES: Algebra = Algebra::new("plus", "minus", Type::I32);
/// Shows the order of the terms.
pub const FLOATS: Algebra = Algebra::new("plus", "times", Type::F32);
/// Stops at the first term, and needs the row's number.
pub const WITNESSES: Algebra = Algebra::new("any", "firsti", Type::I64);
/// Stops part of the way along.
pub const LEAST: Algebra = Algebra::new("min", "second", Type::U8);

/// The test for the edit loop: one skewed product by every plan.
#[test]
fn quick_product_agrees_on_the_emulator() {
    let structure = Structure::plain([12, 12, 300], [Lengths::Mixed; 2]);
    Recipe::plain(DIFFERENCES, structure).check(Backend::Emulator).unwrap();
}

fn cases(backend: Backend, emulator: usize, gpu: usize) -> usize {
    match backend {
        Backend::Emulator => emulator,
        Backend::Gpu => gpu,
        _ => 2 * emulator,
    }
}

fn structures_agree(backend: Backend) {
    use Format::{Full, Hypersparse, Sparse};
    let topics = [
        (COUNTS, [Sparse; 3]),
        (DIFFERENCES, [Sparse; 3]),
        (DIFFERENCES, [Hypersparse; 3]),
        (FLOATS, [Sparse; 3]),
        (WITNESSES, [Hypersparse; 3]),
        (LEAST, [Sparse; 3]),
        (FLOATS, [Sparse, Full, Full]),
        (DIFFERENCES, [Sparse, Sparse, Full]),
    ];
    let strategy = |&(algebra, formats): &(Algebra, [Format; 3])| {
        let storage = formats.map(Storage::of);
        let seed = any::<u64>().no_shrink();
        (Structure::any(28, 520), Palette::any(), seed).prop_map(
            move |(structure, palette, seed)| Recipe {
                storage,
                palette,
                seed,
                ..Recipe::plain(algebra, structure)
            },
        )
    };
    explore(&topics, cases(backend, 8, 40), strategy, |recipe| recipe.check(backend));
}

fn formats_agree(backend: Backend) {
    let topics: Vec<usize> = (0..64).collect();
    let strategy = |&topic: &usize| {
        let formats = [topic / 16, topic / 4, topic].map(|index| FORMATS[index % 4]);
        let algebras = prop::sample::select(&[DIFFERENCES, COUNTS, FLOATS, WITNESSES, LEAST][..]);
        algebras.prop_flat_map(move |it| Recipe::any(it, formats, Structure::any(16, 140)))
    };
    explore(&topics, cases(backend, 8, 1), strategy, |recipe| recipe.check(backend));
}

/// The CPU takes every monoid, multiply and typing together; the emulator, every two of them; and a
/// GPU, every one.
fn semirings_agree(backend: Backend) {
    let mut topics = typed::algebras();
    Rng::with_seed(0).shuffle(&mut topics);
    let mut seen = HashSet::new();
    topics.retain(|&Algebra { semiring, operands }| {
        let monoid = semiring.monoid;
        let multiply = semiring.multiply;
        let types = &format!("{operands:?} {:?}", semiring.domain);
        let keys = match backend {
            Backend::Gpu => [[monoid, "", ""], ["", multiply, ""], ["", "", types]],
            Backend::Emulator => {
                [[monoid, multiply, ""], [monoid, "", types], ["", multiply, types]]
            }
            _ => [[monoid, multiply, types]; 3],
        };
        keys.map(|key| seen.insert(key.join("/"))).contains(&true)
    });
    let strategy = |&algebra: &Algebra| {
        let format = || prop_oneof![Just(Format::Sparse), prop::sample::select(&FORMATS[..])];
        let structure = |it| Structure { mask_percent: 100, windows: false, ..it };
        [format(), format(), format()].prop_flat_map(move |formats| {
            Recipe::any(algebra, formats, Structure::any(8, 48).prop_map(structure))
        })
    };
    explore(&topics, 1, strategy, |recipe| recipe.check(backend));
}
