//! Products in which one matrix is the mask and both operands, as in counting triangles.

use std::collections::BTreeSet;

use fastrand::Rng;
use proptest::prelude::*;
use proptest::sample::select;
use warpblas::algebra::{Scalar, SemiringName};
use warpblas::graph::{EdgeList, Graph, support};
use warpblas::{Backend, Engine, Format, Matrix};

use crate::explore::{Verdict, explore};
use crate::judge;
use crate::native::{Native, store};
use crate::oracle::{self, Type, Value};
use crate::plan::{Plan, Tuning};
use crate::products::{COUNTS, DIFFERENCES, FLOATS, LEAST, WITNESSES};
use crate::recipe::Algebra;
use crate::trace::Trace;
use crate::values::{Palette, Storage};

on_every_backend!(squares_agree, every_shape_agrees, wedges_tally_each_edge);

#[derive(Clone, Copy, Debug)]
enum Shape {
    Upper,
    Lower,
    /// Upper, but for one entry that a sample misses.
    NearlyUpper,
    /// Lower, but for one entry on the diagonal.
    NearlyLower,
    Symmetric,
    /// An edge in eight goes only one way, and there are loops.
    MostlySymmetric,
}

const SHAPES: [Shape; 6] = {
    use Shape::*;
    [Upper, Lower, NearlyUpper, NearlyLower, Symmetric, MostlySymmetric]
};

#[derive(Clone, Debug)]
struct Square {
    algebra: Algebra,
    shape: Shape,
    vertices: usize,
    /// Each vertex draws this many neighbours, from so many around it.
    draws: usize,
    reach: usize,
    /// So many vertices in the middle are also joined to half of all others.
    hubs: usize,
    is_mask_valued: bool,
    tuning: Tuning,
    seed: u64,
}

impl Square {
    fn plain(algebra: Algebra, shape: Shape, tuning: Tuning) -> Self {
        let (vertices, draws, reach, hubs) = match tuning {
            Tuning::Wedged | Tuning::Signed => (900, 2, 9, 0),
            _ => (60, 12, 60, 0),
        };
        let is_mask_valued = false;
        Self { algebra, shape, vertices, draws, reach, hubs, is_mask_valued, tuning, seed: 0 }
    }

    /// Each with its lesser end first.
    fn edges(&self, rng: &mut Rng) -> BTreeSet<(usize, usize)> {
        let mut edges = BTreeSet::new();
        for u in 0..self.vertices {
            for _ in 0..self.draws {
                edges.insert((u, (u + rng.usize(1..=self.reach)) % self.vertices));
            }
            for hub in 0..self.hubs {
                edges.extend(rng.bool().then_some((u, (self.vertices / 2 + hub) % self.vertices)));
            }
        }
        edges.into_iter().filter(|(u, v)| u != v).map(|(u, v)| (u.min(v), u.max(v))).collect()
    }

    fn positions(&self, rng: &mut Rng) -> BTreeSet<(usize, usize)> {
        let upper = self.edges(rng);
        let lower = upper.iter().map(|&(u, v)| (v, u));
        // The survey looks at the start of each twelfth of the entries.
        let &(u, v) = upper.iter().nth(upper.len() * 55 / 100).unwrap_or(&(0, 0));
        match self.shape {
            Shape::Upper => upper,
            Shape::Lower => lower.collect(),
            Shape::NearlyUpper => &upper | &BTreeSet::from([(v, u), (v, v)]),
            Shape::NearlyLower => lower.chain([(u, u)]).collect(),
            Shape::Symmetric => &upper | &lower.collect(),
            Shape::MostlySymmetric => {
                let all = upper.iter().copied().chain(lower).chain([(u, u), (v, v)]);
                all.filter(|_| rng.u8(..16) != 0).collect()
            }
        }
    }

    fn check(&self, engine: &Engine) -> Verdict {
        let engine = Plan(self.tuning, None).applied_to(engine);
        match self.algebra.semiring.domain {
            Type::U8 => self.check_as::<u8>(&engine),
            Type::I32 => self.check_as::<i32>(&engine),
            Type::I64 => self.check_as::<i64>(&engine),
            Type::U64 => self.check_as::<u64>(&engine),
            _ => self.check_as::<f32>(&engine),
        }
    }

    fn check_as<T: Native + Scalar>(&self, engine: &Engine) -> Verdict {
        let rng = &mut Rng::with_seed(self.seed);
        let semiring @ oracle::Semiring { monoid, multiply, .. } = self.algebra.semiring;
        let storage = Storage::of(Format::Sparse);
        let positions = self.positions(rng).into_iter().collect();
        let draw = || Palette { extremes_in_256: 0 }.draw(T::OF, monoid, rng);
        let m = storage.fill((self.vertices, self.vertices), positions, draw);
        let (_, terms) =
            oracle::masked_product(&m, !self.is_mask_valued, &m, &m.transpose(), semiring);

        let run = || {
            let name: SemiringName = format!("{monoid}_{multiply}").parse()?;
            let typed = name.on::<T, T>()?;
            let m = engine.upload(&store::<T>(&m, storage)?)?;
            let mask = if self.is_mask_valued { m.nonzeros() } else { m.structure() };
            let c: Matrix<T> = engine.mxm(mask, &m, m.transposed(), typed)?.download()?;
            let entries: Vec<_> = c.iter().map(|(i, j, it)| ((i, j), it.to_value())).collect();
            Ok((entries, engine.mxm_reduce(mask, &m, m.transposed(), typed)?.to_value()))
        };
        let (entries, total) = judge::repeated(monoid, T::OF, run, |(entries, total)| {
            entries.iter().map(|it| it.1).chain([*total]).collect()
        })?;
        judge::entries(monoid, &entries, &terms)?;
        let all_terms: Vec<Value> = terms.values().flatten().copied().collect();
        judge::sum(monoid, total, &all_terms).map_err(|why| format!("mxm_reduce: {why}"))
    }
}

/// Counts that wrap.
const SMALL_COUNTS: Algebra = Algebra::new("plus", "pair", Type::U8);
/// Has one value, so only its pattern is computed.
const EXISTENCE: Algebra = Algebra::new("any", "pair", Type::U8);

const ALGEBRAS: [Algebra; 7] =
    [COUNTS, SMALL_COUNTS, EXISTENCE, DIFFERENCES, FLOATS, WITNESSES, LEAST];

fn squares_agree(backend: Backend) {
    let any_square = |&algebra: &Algebra| {
        let tuning = select(&[Tuning::Wedged, Tuning::Signed, Tuning::Cramped, Tuning::Giant][..]);
        let size = (2..260usize, 0..4usize, select(&[3, 12, 200][..]), 0..3usize);
        let seed = any::<u64>().no_shrink();
        (select(&SHAPES[..]), size, prop::bool::weighted(0.2), tuning, seed).prop_map(
            move |(shape, (vertices, draws, reach, hubs), is_mask_valued, tuning, seed)| Square {
                algebra,
                shape,
                vertices,
                draws,
                reach,
                hubs,
                is_mask_valued,
                tuning,
                seed,
            },
        )
    };
    let engine = crate::backends::engine(backend);
    explore(&ALGEBRAS, 16, any_square, |square| square.check(engine));
}

fn is_refuted(trace: &Trace) -> bool {
    trace.launched("dot_wedges") && trace.events("the pattern is not triangular after all") > 0
}

/// A square that is made for one path, and how to tell that it takes it.
type Path = (Square, fn(&Trace) -> bool);

fn paths() -> Vec<Path> {
    use Shape::*;
    use Tuning::*;
    let mut paths: Vec<Path> = Vec::new();
    for algebra in [COUNTS, DIFFERENCES] {
        let plain = |shape, tuning| Square::plain(algebra, shape, tuning);
        for shape in [Upper, Lower] {
            let holds = |it: &Trace| it.launched("dot_wedges") && !is_refuted(it);
            paths.push((plain(shape, Wedged), holds));
            paths.push((Square { draws: 7, hubs: 2, ..plain(shape, Wedged) }, holds));
            paths.push((Square { draws: 7, hubs: 2, ..plain(shape, Signed) }, holds));
            paths.push((Square { reach: 400, ..plain(shape, Signed) }, |it| {
                it.launched("sign_rows") && !is_refuted(it)
            }));
        }
        for shape in [NearlyUpper, NearlyLower] {
            paths.push((plain(shape, Wedged), is_refuted));
            paths.push((plain(shape, Signed), is_refuted));
        }
        paths.push((plain(Symmetric, Wedged), |it| !it.launched("dot_wedges")));
        let star = Square { vertices: 400, draws: 1, hubs: 2, ..plain(Symmetric, Giant) };
        paths.push((star, |it| it.count("giants") > 0 && it.launched("dot_join_parts")));
    }
    for algebra in [COUNTS, SMALL_COUNTS, EXISTENCE, FLOATS] {
        paths.push((Square::plain(algebra, MostlySymmetric, Cramped), |it| {
            it.launched("mirrors_copy")
                && (it.launched("dot_hubs") || it.launched("bucket_task_keys"))
        }));
    }
    paths.push((Square::plain(DIFFERENCES, Symmetric, Cramped), |it| !it.launched("mirrors_find")));
    paths
}

fn every_shape_agrees(engine: &Engine) {
    let squares: Vec<_> = paths().into_iter().map(|path| path.0).collect();
    explore(&squares, 1, |square| Just(square.clone()), |square| square.check(engine));
}

#[test]
fn each_square_takes_the_path_that_it_is_made_for() {
    let engine = Engine::new(Backend::Emulator).unwrap();
    for (square, is_taken) in paths() {
        let trace = Trace::of(&engine, || square.check(&engine).unwrap());
        assert!(is_taken(&trace), "{square:?}: {:?}", trace.kernels);
    }
}

fn wedges_tally_each_edge(engine: &Engine) {
    let square =
        Square { draws: 4, hubs: 1, ..Square::plain(COUNTS, Shape::Upper, Tuning::Wedged) };
    let edges = square.edges(&mut Rng::with_seed(0));
    let expected = oracle::Graph::new(square.vertices, edges.iter().copied()).triangles_by_edge();
    let edges = edges.iter().map(|&(u, v)| [u as u32, v as u32]).collect();
    let engine = Plan(Tuning::Wedged, None).applied_to(engine);
    let graph = Graph::new(&engine, &EdgeList::new(square.vertices, edges).unwrap()).unwrap();
    let counts = support(&engine, &graph).unwrap().download().unwrap();
    let mut found: Vec<u64> = counts.iter().map(|entry| entry.2.into()).collect();
    let mut expected: Vec<u64> = expected.into_values().collect();
    found.sort_unstable();
    expected.sort_unstable();
    assert_eq!(found, expected);
}
