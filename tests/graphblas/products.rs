//! Products of matrices and of vectors, under every kind of mask.

use warpblas::algebra::{CustomSemiring, Scalar, Semiring, SemiringName};
use warpblas::{Backend, Format};

use crate::explore::Verdict;
use crate::judge;
use crate::native::Native;
use crate::oracle::{self, Type, product_terms};
use crate::scene::{Read, Scene, Side, judge_sums};
use crate::series::{PlusMinus, Series};

on_every_backend!(products_of_matrices_agree, products_with_vectors_agree, every_semiring_agrees);

type Algebra = oracle::Semiring<'static>;

/// Which operands are vectors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Mxm,
    Mxv,
    Vxm,
}

pub fn check<A: Native, B: Native, S>(
    scene: &mut Scene,
    form: Form,
    algebra: Algebra,
    semiring: S,
) -> Verdict
where
    S: Semiring<A, B, Output: Native> + Copy,
{
    scene.monoid = algebra.monoid;
    let one = Side::packed(1);
    let inner = scene.side();
    let rows = if form == Form::Vxm { one.clone() } else { scene.side() };
    let columns = if form == Form::Mxv { one.clone() } else { scene.side() };
    let (a, b) = (scene.matrix(A::OF, &rows, &inner), scene.matrix(B::OF, &inner, &columns));
    let mut terms = product_terms(&a.model, &b.model, algebra);
    let mut shape = (rows.size, columns.size);
    let mask =
        if form == Form::Mxv { scene.mask(&one, &rows) } else { scene.mask(&rows, &columns) };
    if form == Form::Mxv {
        (terms, shape) =
            (terms.into_iter().map(|((i, _), terms)| ((0, i), terms)).collect(), (1, rows.size));
    }
    terms.retain(|&place, _| mask.allows(place));

    let engine = &scene.engine;
    let way = scene.rng.u8(..);
    let is_counted = scene.rng.bool();
    let call = || {
        mask.with(engine, |mask| match form {
            Form::Mxm => passed!(engine, way, a: A, b: B => engine.mxm(mask, a, b, semiring)),
            Form::Mxv => {
                let x = b.transpose().vector::<B>(engine)?;
                let unused = &b;
                is_counted.then(|| x.entries()).transpose()?;
                passed!(engine, way, a: A, unused: B => { let _ = unused; engine.mxv(mask, a, &x, semiring) })
            }
            Form::Vxm => {
                let x = a.vector::<A>(engine)?;
                let unused = &a;
                passed!(engine, way, b: B, unused: A => { let _ = unused; engine.vxm(mask, &x, b, semiring) })
            }
        })
    };
    let found = judge_sums(algebra.monoid, algebra.output(), shape, &terms, call)?;
    if form != Form::Mxm {
        return Ok(());
    }

    let formats = [&a, &b].map(|it| it.storage.format);
    if mask.is_absent() && way % 4 < 2 && formats.contains(&Format::Full) && shape.1 < 1 << 16 {
        let dense = if terms.len() == shape.0 * shape.1 { Format::Full } else { Format::Bitmap };
        let format =
            if formats.contains(&Format::Hypersparse) { Format::Hypersparse } else { dense };
        assert_eq!(found.format, Some(format));
    }
    assert!(mask.is_absent() || matches!(found.format, Some(Format::Sparse | Format::Hypersparse)));
    let total = mask.with(engine, |mask| {
        engine.mxm_reduce(mask, &a.host::<A>()?, &b.resident::<B>(engine)?, semiring)
    });
    judge::sum(
        algebra.monoid,
        total.map_err(|error| error.to_string())?.to_value(),
        &terms.into_values().flatten().collect::<Vec<_>>(),
    )
}

fn named<A, B, D, O>(scene: &mut Scene, form: Form, algebra: Algebra) -> Verdict
where
    A: Native + Scalar,
    B: Native + Scalar,
    D: Scalar,
    O: Native + Scalar,
{
    let name: SemiringName = format!("{}_{}", algebra.monoid, algebra.multiply).parse().unwrap();
    check::<A, B, _>(scene, form, algebra, name.on::<D, O>().unwrap())
}

type Checker = fn(&mut Scene, Form, Algebra) -> Verdict;

macro_rules! typings {
    ($($a:ident $b:ident as $domain:ident => $output:ident),* $(,)?) => {
        &[$(([$domain::OF, $output::OF], named::<$a, $b, $domain, $output>)),*]
    };
}

/// The types of the multiply and of C that are compiled in: each alone, and some with casts.
const TYPINGS: &[([Type; 2], Checker)] = typings![
    f32 f32 as f32 => f32, f64 f64 as f64 => f64, bool bool as bool => bool, i32 i32 as i32 => i32,
    u8 bool as f32 => i64, bool i8 as u64 => u64, i8 i8 as i8 => i8, i16 i16 as i16 => i16,
    i64 i64 as i64 => i64, u8 u8 as u8 => u8, f32 u16 as u16 => u16, u32 u32 as u32 => u32,
    f64 i8 as f64 => bool,
];

/// A semiring for each way of adding and of reading the operands, with its place in [`TYPINGS`].
const USUAL: [(&str, &str, usize); 12] = [
    ("plus", "times", 0),
    ("plus", "minus", 1),
    ("min", "plus", 1),
    ("any", "pair", 2),
    ("lor", "land", 2),
    ("plus", "div", 3),
    ("min", "firsti", 4),
    ("any", "secondi", 4),
    ("max", "secondj", 4),
    ("plus", "second", 5),
    ("plus", "ge", 0),
    ("lor", "lt", 12),
];

fn explore(
    backend: Backend,
    semirings: &[(&'static str, &'static str, usize)],
    forms: &[Form],
    size: (usize, usize),
) {
    let topics: Vec<_> =
        semirings.iter().flat_map(|&it| forms.iter().map(move |&form| (it, form))).collect();
    Scene::explore(backend, &topics, size, |scene, ((monoid, multiply, typing), form)| {
        let ([domain, _], check) = TYPINGS[typing];
        check(scene, form, Algebra { monoid, multiply, domain })
    });
}

fn products_of_matrices_agree(backend: Backend) {
    explore(backend, &USUAL, &[Form::Mxm], (30, 48));
}

fn products_with_vectors_agree(backend: Backend) {
    explore(backend, &USUAL, &[Form::Mxv, Form::Vxm], (20, 90));
}

/// Each monoid and each multiply on each type that it takes, though not each pair of them.
fn every_semiring_agrees(backend: Backend) {
    let mut semirings = Vec::new();
    for (typing, &([domain, output], _)) in TYPINGS.iter().enumerate() {
        for (turn, multiply) in oracle::MULTIPLIES.into_iter().enumerate() {
            let mut monoids = oracle::MONOIDS.to_vec();
            monoids.retain(|&monoid| {
                let semiring = Algebra { monoid, multiply, domain };
                semiring.output() == output && semiring.can_be_judged()
            });
            let monoid = monoids.into_iter().cycle().nth(turn);
            semirings.extend(monoid.map(|monoid| (monoid, multiply, typing)));
        }
    }
    explore(backend, &semirings, &[Form::Mxm, Form::Mxv], (1, 24));
}

#[test]
fn users_semirings_agree() {
    let topics: Vec<_> = (0..3)
        .flat_map(|size| [Form::Mxm, Form::Mxv, Form::Vxm].map(|form| (size, form)))
        .collect();
    for backend in [Backend::Cpu, Backend::Emulator] {
        Scene::explore(backend, &topics, (10, 40), |scene, (size, form)| {
            let on = |domain| Algebra { monoid: "plus", multiply: "minus", domain };
            match size {
                0 => check::<Series<u8, 3>, u8, _>(
                    scene,
                    form,
                    on(Type::U8),
                    CustomSemiring::<PlusMinus<u8, 3>>::new(),
                ),
                1 => check::<Series<u32, 3>, u32, _>(
                    scene,
                    form,
                    on(Type::U32),
                    CustomSemiring::<PlusMinus<u32, 3>>::new(),
                ),
                _ => check::<Series<u64, 32>, u64, _>(
                    scene,
                    form,
                    on(Type::U64),
                    CustomSemiring::<PlusMinus<u64, 32>>::new(),
                ),
            }
        });
    }
}
