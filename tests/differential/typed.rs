//! Carries the oracle's run-time types into the library's typed calls.

use warpblas::algebra::{Scalar, Semiring, SemiringName};
use warpblas::{Engine, Mask, Matrix, Result};

use crate::native::{Native, store, with_type};
use crate::oracle::{self, Type};
use crate::recipe::{Algebra, Case, Outcome};

fn with_mask(
    engine: &Engine,
    Case { recipe, matrices }: &Case,
    run: &dyn Fn(Mask) -> Result<Outcome>,
) -> Result<Outcome> {
    with_type!(matrices[0].of, T => {
        let mask = store::<T>(&matrices[0], recipe.storage[0])?;
        match (recipe.resident[0], recipe.mask_values) {
            (false, None) => run(mask.structure()),
            (false, Some(_)) => run(mask.nonzeros()),
            (true, None) => run(engine.upload(&mask)?.structure()),
            (true, Some(_)) => run(engine.upload(&mask)?.nonzeros()),
        }
    })
}

fn outcome<T: Native>(c: &Matrix<T>, total: T) -> Outcome {
    let entries: Vec<_> = c.iter().map(|(i, j, value)| ((i, j), value.to_value())).collect();
    assert_eq!(c.entries(), entries.len());
    Outcome { shape: (c.rows(), c.columns()), entries, total: total.to_value() }
}

/// Calls `mxm` and `mxm_reduce` as the case says.
pub fn run<A: Native, B: Native, S>(engine: &Engine, case: &Case, semiring: S) -> Result<Outcome>
where
    S: Semiring<A, B, Output: Native> + Copy,
{
    let Case { recipe, matrices } = case;
    let a = store::<A>(&matrices[1], recipe.storage[1])?;
    let b = store::<B>(&matrices[2], recipe.storage[2])?;
    with_mask(engine, case, &|mask| {
        macro_rules! both {
            ($a:expr, $b:expr) => {
                (engine.mxm(mask, $a, $b, semiring)?, engine.mxm_reduce(mask, $a, $b, semiring)?)
            };
        }
        macro_rules! viewed {
            ($a:ident, $b:ident) => {
                match recipe.transposed {
                    [false, false] => both!(&$a, &$b),
                    [false, true] => both!(&$a, $b.transposed()),
                    [true, false] => both!($a.transposed(), &$b),
                    [true, true] => both!($a.transposed(), $b.transposed()),
                }
            };
        }
        if !recipe.resident[1] {
            let (c, total) = viewed!(a, b);
            return Ok(outcome(&c, total));
        }
        let (a, b) = (engine.upload(&a)?, engine.upload(&b)?);
        let (c, total) = viewed!(a, b);
        Ok(outcome(&c.download()?, total))
    })
}

pub type Runner = fn(&Engine, &Case) -> Result<Outcome>;

fn run_named<A, B, D, O>(engine: &Engine, case: &Case) -> Result<Outcome>
where
    A: Native + Scalar,
    B: Native + Scalar,
    D: Scalar,
    O: Native + Scalar,
{
    let oracle::Semiring { monoid, multiply, .. } = case.recipe.algebra.semiring;
    let name: SemiringName = format!("{monoid}_{multiply}").parse()?;
    run::<A, B, _>(engine, case, name.on::<D, O>()?)
}

macro_rules! typings {
    ($($a:ident $b:ident as $domain:ident => $output:ident),* $(,)?) => {
        &[$(([$a::OF, $b::OF, $domain::OF, $output::OF], run_named::<$a, $b, $domain, $output>)),*]
    };
}

/// The types of A, B, the multiply and C that are compiled in: each type alone, and each kind of cast.
const TYPINGS: &[([Type; 4], Runner)] = typings![
    bool bool as bool => bool, f32 f32 as f32 => f32, f64 f64 as f64 => f64,
    i8 i8 as i8 => i8, i16 i16 as i16 => i16, i32 i32 as i32 => i32, i64 i64 as i64 => i64,
    u8 u8 as u8 => u8, u16 u16 as u16 => u16, u32 u32 as u32 => u32, u64 u64 as u64 => u64,
    bool i8 as u64 => u64, u64 f32 as f64 => f64, f64 i32 as f32 => f32, f32 u16 as i16 => i16,
    i64 f64 as u8 => u8, f32 i16 as bool => bool, u32 f64 as i64 => i64, u8 bool as f32 => i64,
    f64 f32 as f64 => bool, i8 i8 as i8 => bool,
];

pub fn runner(Algebra { semiring, operands: [a, b] }: Algebra) -> Runner {
    let types = [a, b, semiring.domain, semiring.output()];
    TYPINGS.iter().find(|typing| typing.0 == types).expect("these types are not in TYPINGS").1
}

/// Every semiring, with each typing that suits it.
pub fn algebras() -> Vec<Algebra> {
    let mut algebras = Vec::new();
    for &([a, b, domain, output], _) in TYPINGS {
        for monoid in oracle::MONOIDS {
            for multiply in oracle::MULTIPLIES {
                let semiring = oracle::Semiring { monoid, multiply, domain };
                if semiring.output() == output && semiring.can_be_judged() {
                    algebras.push(Algebra { semiring, operands: [a, b] });
                }
            }
        }
    }
    algebras
}
