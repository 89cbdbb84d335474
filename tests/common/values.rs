//! Generates values, and stores them at given positions.

use fastrand::Rng;
use proptest::prelude::*;
use warpblas::Format;

use crate::oracle::{Matrix, Type, Value};

pub const FORMATS: [Format; 4] =
    [Format::Sparse, Format::Hypersparse, Format::Bitmap, Format::Full];

/// How often a value is extreme. Many extremes soon make a sum terminal, which hides lost terms.
#[derive(Clone, Copy, Debug)]
pub struct Palette {
    pub extremes_in_256: u8,
}

impl Palette {
    pub fn any() -> impl Strategy<Value = Self> {
        prop::sample::select(&[0, 4, 96][..]).prop_map(|extremes_in_256| Self { extremes_in_256 })
    }

    /// A value for the terms of `monoid`.
    pub fn draw(self, of: Type, monoid: &str, rng: &mut Rng) -> Value {
        let extreme = rng.u8(..) < self.extremes_in_256;
        if of == Type::Bool {
            let rarely = matches!(monoid, "plus" | "max" | "lor") as u8 * 200 + 24;
            return Value::Bool(rng.u8(..) >= if extreme { 128 } else { rarely });
        }
        if !of.is_float() {
            let lowest = of.lowest().whole();
            let highest = of.highest().whole();
            let extremes = [0, 0, 1, -1, lowest, highest, highest / 2 + 1, rng.i64(..).into()];
            // Products of odd numbers never wrap to 0.
            let tame = rng.i128(lowest.max(-99)..100) | i128::from(monoid == "times");
            return of.of_whole(if extreme { rng.choice(extremes).unwrap() } else { tame });
        }
        if !extreme {
            return of.of_real(rng.choice([-1.0, 1.0, 1.0]).unwrap() * (0.75 + rng.f64() / 2.0));
        }
        let (tiny, most) =
            if of == Type::F32 { (1e-44, f32::MAX.into()) } else { (1e-320, f64::MAX) };
        // A term that overflows has no one right sum, as it may be fused with the addition.
        let huge = if monoid == "plus" { 1e12 } else { most };
        let extremes =
            [0.0, -0.0, f64::NAN, f64::INFINITY, -f64::INFINITY, tiny, huge, -huge, 300.5];
        of.of_real(rng.choice(extremes).unwrap())
    }
}

/// How a matrix is stored.
#[derive(Clone, Copy, Debug)]
pub struct Storage {
    pub format: Format,
    pub iso: bool,
}

impl Storage {
    pub const fn of(format: Format) -> Self {
        Self { format, iso: false }
    }

    pub fn any(format: Format) -> impl Strategy<Value = Self> {
        prop::bool::weighted(0.25).prop_map(move |iso| Self { format, iso })
    }

    /// A matrix with these positions, or with all if it is full.
    pub fn fill(
        self,
        (rows, columns): (usize, usize),
        mut positions: Vec<(usize, usize)>,
        mut draw: impl FnMut() -> Value,
    ) -> Matrix {
        if self.format == Format::Full {
            positions = (0..rows * columns).map(|at| (at / columns, at % columns)).collect();
        }
        let first = draw();
        let entries = positions.into_iter().map(|at| (at, if self.iso { first } else { draw() }));
        Matrix { rows, columns, of: first.type_of(), entries: entries.collect() }
    }
}
