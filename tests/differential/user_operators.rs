//! Users' semirings over structs of 3, 8, 12 and 32 bytes.

use std::num::Wrapping;
use std::ops::{Add, Sub};

use proptest::prelude::*;
use warpblas::Backend;
use warpblas::algebra::{CustomMonoid, CustomSemiring};

use crate::backends::engine;
use crate::explore::explore;
use crate::oracle::Type;
use crate::recipe::{Algebra, Recipe};
use crate::reductions::Reduction;
use crate::series::{Field, PlusMinus};
use crate::structure::Structure;
use crate::typed;
use crate::values::FORMATS;

fn agrees<T: Field, const N: usize>()
where
    Wrapping<T>: Add<Output = Wrapping<T>> + Sub<Output = Wrapping<T>>,
{
    let run: typed::Runner =
        |engine, case| typed::run(engine, case, CustomSemiring::<PlusMinus<T, N>>::new());
    let monoid = CustomMonoid::<PlusMinus<T, N>>::new();
    for backend in [Backend::Cpu, Backend::Emulator] {
        products_agree(backend, T::OF, run);
        let check =
            |case: &Reduction| case.check(backend, &|engine, it| case.run(engine, it, monoid));
        explore(&[T::OF], 12, |&of| Reduction::any("plus", of).boxed(), check);
    }
}

fn products_agree(backend: Backend, of: Type, run: typed::Runner) {
    let algebra = Algebra::new("plus", "minus", of);
    let topics = [[0, 0, 0], [0, 1, 0], [1, 1, 1], [2, 0, 3], [0, 2, 1], [3, 2, 2], [0, 3, 3]];
    let strategy = |formats: &[usize; 3]| {
        Recipe::any(algebra, formats.map(|index| FORMATS[index]), Structure::any(16, 140))
    };
    explore(&topics, 6, strategy, |recipe| recipe.check_with(engine(backend), run));
}

#[test]
fn structs_of_3_bytes_agree() {
    agrees::<u8, 3>();
}

#[test]
fn structs_of_8_bytes_agree() {
    agrees::<u32, 2>();
}

#[test]
fn structs_of_12_bytes_agree() {
    agrees::<u32, 3>();
}

#[test]
fn structs_of_32_bytes_agree() {
    agrees::<u64, 4>();
}
