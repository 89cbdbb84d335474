//! Random reductions, for every monoid, type and format.

use fastrand::Rng;
use proptest::prelude::*;
use proptest::sample::select;
use warpblas::algebra::{Monoid, MonoidName};
use warpblas::{Backend, Engine, Result};

use crate::explore::{Verdict, explore};
use crate::judge;
use crate::native::{Native, store, with_type};
use crate::oracle::{MONOIDS, Matrix, Type, Value, accepts};
use crate::plan::{Plan, REDUCE_TILE, Tuning};
use crate::values::{FORMATS, Palette, Storage};

on_every_backend!(reductions_agree);

#[derive(Clone, Copy, Debug)]
pub struct Reduction {
    monoid: &'static str,
    of: Type,
    shape: (usize, usize),
    percent: u8,
    storage: Storage,
    resident: bool,
    tuning: Tuning,
    palette: Palette,
    seed: u64,
}

impl Reduction {
    /// Sizes run from nothing to several steps of every block of the cramped grid.
    pub fn any(monoid: &'static str, of: Type) -> impl Strategy<Value = Self> {
        let near = |size: usize| size - 1..=size + 1;
        let columns = prop_oneof![0..6usize, near(32), near(256), near(REDUCE_TILE), 1..3000usize];
        let filling = ((1..=4usize, columns), select(&[100, 100, 70, 2][..]));
        let storage = select(&FORMATS[..]).prop_flat_map(Storage::any);
        let tuning = select(&[Tuning::Cramped, Tuning::Cramped, Tuning::Shipped][..]);
        (filling, storage, any::<bool>(), tuning, Palette::any(), any::<u64>().no_shrink())
            .prop_map(move |((shape, percent), storage, resident, tuning, palette, seed)| Self {
                monoid,
                of,
                shape,
                percent,
                storage,
                resident,
                tuning,
                palette,
                seed,
            })
    }

    pub fn run<T: Native>(
        &self,
        engine: &Engine,
        matrix: &Matrix,
        monoid: impl Monoid<T>,
    ) -> Result<Value> {
        let matrix = store::<T>(matrix, self.storage)?;
        Ok(T::to_value(match self.resident {
            true => engine.reduce(&engine.upload(&matrix)?, monoid)?,
            false => engine.reduce(&matrix, monoid)?,
        }))
    }

    pub fn check(
        &self,
        backend: Backend,
        run: &dyn Fn(&Engine, &Matrix) -> Result<Value>,
    ) -> Verdict {
        let Self { monoid, of, shape: (rows, columns), .. } = *self;
        let rng = &mut Rng::with_seed(self.seed);
        let all = (0..rows).flat_map(|i| (0..columns).map(move |j| (i, j)));
        let positions = all.filter(|_| rng.u8(..100) < self.percent).collect();
        let matrix =
            self.storage.fill(self.shape, positions, || self.palette.draw(of, monoid, rng));
        let engine = Plan(self.tuning, None).applied_to(crate::backends::engine(backend));
        let found = judge::repeated(monoid, of, || run(&engine, &matrix), |&total| vec![total])?;
        judge::sum(monoid, found, &matrix.entries.into_values().collect::<Vec<_>>())
    }
}

fn reductions_agree(backend: Backend) {
    let pairs = MONOIDS.into_iter().flat_map(|monoid| Type::ALL.map(|of| (monoid, of)));
    let topics: Vec<_> = pairs.filter(|&(monoid, of)| accepts(monoid, of)).collect();
    let check = |case: &Reduction| {
        case.check(backend, &|engine, matrix| {
            let name: MonoidName = case.monoid.parse()?;
            with_type!(case.of, T => case.run(engine, matrix, name.on::<T>()?))
        })
    };
    let cases = if backend == Backend::Gpu { 4 } else { 10 };
    explore(&topics, cases, |&(monoid, of)| Reduction::any(monoid, of), check);
}
