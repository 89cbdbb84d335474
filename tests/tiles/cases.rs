//! Random products in every format, and engines that must split them.

use proptest::prelude::*;
use warpblas::algebra::{CustomSemiring, MonoidName, SemiringName, UserMonoid, UserSemiring};
use warpblas::{Backend, Engine, Error, Format, Matrix, Result};

/// Small whole numbers, zeros among them, with some rows empty and some full.
pub fn matrix(rows: usize, columns: usize) -> impl Strategy<Value = Matrix<i64>> {
    let cells = prop::collection::vec((0..8_u8, -2..4_i64), rows * columns);
    let densities = prop::collection::vec(prop::sample::select(vec![0, 1, 3, 3, 8]), rows);
    let format = prop::sample::select(Format::ALL);
    (cells, densities, format, prop::bool::weighted(0.25)).prop_map(
        move |(cells, densities, format, iso)| {
            let places =
                cells.iter().enumerate().map(|(at, &cell)| (at / columns, at % columns, cell));
            let kept =
                places.filter(|&(i, _, (draw, _))| format == Format::Full || draw < densities[i]);
            let matrix = match iso {
                true => Matrix::iso_from_positions(rows, columns, kept.map(|(i, j, _)| (i, j)), 3),
                false => {
                    Matrix::from_triplets(rows, columns, kept.map(|(i, j, cell)| (i, j, cell.1)))
                }
            };
            matrix.unwrap().to_format(format).unwrap()
        },
    )
}

/// `a² + b`, added up: a user's semiring that shows if A and B are swapped.
struct SquareAndAdd;

impl UserMonoid for SquareAndAdd {
    type Value = i64;
    const IDENTITY: i64 = 0;
    fn add(a: i64, b: i64) -> i64 {
        a + b
    }
}

impl UserSemiring for SquareAndAdd {
    type A = i64;
    type B = i64;
    type Monoid = Self;
    fn multiply(a: i64, b: i64) -> i64 {
        a * a + b
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    pub mask: Matrix<i64>,
    pub a: Matrix<i64>,
    /// By rows, unless `transposes`.
    pub b: Matrix<i64>,
    pub structural: bool,
    /// Whether the call has to transpose B.
    pub transposes: bool,
    /// A built-in semiring, or `user`.
    pub semiring: &'static str,
}

/// C, C reduced by the fused product, and A reduced by itself.
pub type Results = (Matrix<i64>, i64, i64);

impl Case {
    pub fn any(semirings: &'static [&'static str]) -> impl Strategy<Value = Self> {
        let choices = (any::<bool>(), prop::bool::weighted(0.25), prop::sample::select(semirings));
        (1..14_usize, 1..14_usize, 1..40_usize, choices).prop_flat_map(|(m, n, k, choices)| {
            let (structural, transposes, semiring) = choices;
            let b = if transposes { matrix(k, n) } else { matrix(n, k) };
            (matrix(m, n), matrix(m, k), b).prop_map(move |(mask, a, b)| Self {
                mask,
                a,
                b,
                structural,
                transposes,
                semiring,
            })
        })
    }

    pub fn run(&self, engine: &Engine) -> Result<Results> {
        let (a, b) = (&self.a, &self.b);
        let mask = if self.structural { self.mask.structure() } else { self.mask.nonzeros() };
        macro_rules! products {
            ($semiring:expr) => {
                match self.transposes {
                    true => products!($semiring, b),
                    false => products!($semiring, b.transposed()),
                }
            };
            ($semiring:expr, $b:expr) => {
                (engine.mxm(mask, a, $b, $semiring)?, engine.mxm_reduce(mask, a, $b, $semiring)?)
            };
        }
        let (c, total) = match self.semiring {
            "user" => products!(CustomSemiring::<SquareAndAdd>::new()),
            name => products!(name.parse::<SemiringName>()?.on::<i64, i64>()?),
        };
        let monoid = if self.structural { "plus" } else { "times" };
        Ok((c, total, engine.reduce(a, monoid.parse::<MonoidName>()?.on::<i64>()?)?))
    }

    /// Checks `engine` against the CPU, which never splits.
    pub fn check(&self, engine: &Engine) -> Result<()> {
        let tiled = self.run(engine)?;
        let whole = self.run(&Engine::new(Backend::Cpu)?)?;
        assert_eq!(tiled, whole);
        assert_eq!((tiled.0.format(), tiled.0.is_iso()), (whole.0.format(), whole.0.is_iso()));
        Ok(())
    }
}

pub fn emulated(devices: usize, limit: u64) -> Engine {
    let builder = Engine::builder().backend(Backend::Emulator).devices(0..devices);
    builder.memory_limit(limit).build().unwrap()
}

/// The least limit that an error names.
pub fn least_of<R: std::fmt::Debug>(outcome: Result<R>) -> u64 {
    match outcome {
        Err(Error::MemoryLimitTooSmall { least, .. }) => least,
        other => panic!("the limit should be too small, but: {other:?}"),
    }
}

/// The strict upper triangle of the complete graph.
pub fn clique(vertices: usize) -> Matrix<bool> {
    let edges = (0..vertices).flat_map(|i| (i + 1..vertices).map(move |j| (i, j)));
    Matrix::iso_from_positions(vertices, vertices, edges, true).unwrap()
}
