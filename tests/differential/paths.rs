//! A product made for each path through the planner and the kernels, with proof that it takes it.

use proptest::strategy::Just;
use warpblas::algebra::Plus;
use warpblas::{Backend, Engine, Format, Matrix, Variant};

use crate::explore::explore;
use crate::plan::Tuning::{Cramped, Cut, Eager, Giant, Shipped, Surveyed};
use crate::plan::{Plan, REDUCE_TILE};
use crate::products::{COUNTS, DIFFERENCES};
use crate::recipe::Recipe;
use crate::structure::Lengths::{self, Hubs, Mixed, Near, UpTo};
use crate::structure::{Numbering, Structure};
use crate::trace::Trace;
use crate::typed;
use crate::values::Storage;

on_every_backend!(every_path_agrees);

struct Path {
    name: &'static str,
    recipe: Recipe,
    is_taken: fn(&Trace) -> bool,
}

fn recipe(used: [usize; 3], lengths: [Lengths; 2], plan: Plan) -> Recipe {
    Recipe { plans: vec![plan], ..Recipe::plain(DIFFERENCES, Structure::plain(used, lengths)) }
}

impl Recipe {
    fn numbered(mut self, numbering: [Numbering; 3]) -> Self {
        self.structure.numbering = numbering;
        self
    }

    fn stored(self, formats: [Format; 3]) -> Self {
        Self { storage: formats.map(Storage::of), ..self }
    }

    fn thinned(mut self) -> Self {
        self.structure.mask_percent = 20;
        self
    }

    fn in_windows(mut self) -> Self {
        self.structure.windows = true;
        self
    }
}

fn fills(trace: &Trace, buckets: &[&str]) -> bool {
    buckets.iter().all(|bucket| trace.count(bucket) > 0)
}

/// Whether this is the only bucket with entries.
fn fills_only(trace: &Trace, bucket: &str) -> bool {
    ["merge_path", "search", "resident"].iter().all(|&it| (trace.count(it) > 0) == (it == bucket))
}

/// Whether the entries were counted, and none was left to scatter.
fn lists_none(trace: &Trace) -> bool {
    let passes = trace.kernels.iter().filter(|&&kernel| kernel == "bucket_entries").count();
    // One pass for `mxm`, and one for `mxm_reduce`.
    passes == 2 && trace.count("unlisted") > 0 && fills_only(trace, "")
}

fn paths() -> Vec<Path> {
    use Format::{Bitmap, Full, Hypersparse, Sparse};
    use Numbering::{Huge, Packed, Stretches};
    let [shipped, surveyed, eager, cramped, cut] =
        [Shipped, Surveyed, Eager, Cramped, Cut].map(|tuning| Plan(tuning, None));
    let forced = |variant| Plan(Cramped, Some(variant));
    let path = |name, recipe, is_taken| Path { name, recipe, is_taken };
    // Two long rows own every entry, so more than two tasks means that one was split.
    let star = |columns, plan| recipe([2, 100, columns], [Near(columns * 2 / 3), Near(12)], plan);
    let roomy = Plan(Shipped, Some(Variant::Resident));
    let dense =
        |columns, formats| recipe([9, 9, columns], [UpTo(columns); 2], shipped).stored(formats);
    let counting = |used, lengths| Recipe { algebra: COUNTS, ..recipe(used, lengths, cramped) };
    let flat = Plan(Shipped, Some(Variant::Sieve));
    vec![
        path("middling rows", recipe([30, 60, 80], [UpTo(24); 2], surveyed), |it| {
            it.launched("dot_sieve")
        }),
        path("more rows than a warp holds", recipe([90, 3, 400], [UpTo(140); 2], flat), |it| {
            it.launched("dot_sieve")
        }),
        path(
            "rows about the longest that are sieved",
            recipe([12, 40, 400], [Near(317), Near(252)], flat),
            |it| it.launched("dot_sieve"),
        ),
        path(
            "a few columns against a long row",
            recipe([9, 40, 900], [Near(700), UpTo(6)], flat),
            |it| it.launched("dot_sieve"),
        ),
        path("the shortest rows", recipe([30, 30, 9], [UpTo(4); 2], surveyed), |it| {
            it.launched("dot_thread")
        }),
        path(
            "the shortest rows among the most columns",
            recipe([30, 30, 9], [UpTo(4); 2], surveyed).numbered([Packed, Packed, Huge]),
            |it| it.launched("dot_thread"),
        ),
        path(
            "a small product with hubs",
            recipe([200, 200, 300], [Hubs(290); 2], shipped).thinned(),
            |it| !it.launched("dot_thread"),
        ),
        path("a few very long pairs", recipe([2, 2, 12000], [Near(9000); 2], shipped), |it| {
            it.count("parts") >= 8 && it.launched("dot_join_parts")
        }),
        path("more parts than lanes", recipe([4, 5, 400], [Mixed; 2], cut), |it| {
            it.count("parts") > 32
        }),
        path(
            "merges in parts",
            recipe([4, 5, 400], [Mixed; 2], Plan(Cut, Some(Variant::MergePath))),
            |it| it.launched("dot_merge_path") && it.count("parts") > 1,
        ),
        path(
            "sparse × dense in parts",
            recipe([4, 5, 300], [Mixed; 2], cut).stored([Sparse, Sparse, Bitmap]),
            |it| it.launched("dot_sparse_dense") && it.count("parts") > 1,
        ),
        path(
            "dense rows in parts",
            recipe([3, 3, 301], [UpTo(301); 2], cut).stored([Sparse, Full, Full]),
            |it| it.launched("dot_dense") && it.count("parts") > 1,
        ),
        path(
            "more owners than one shuffled run",
            recipe([3, 2200, 40], [UpTo(30); 2], roomy),
            |it| it.launched("dot_resident"),
        ),
        path("hub columns and others", counting([20, 40, 1500], [Near(128); 2]), |it| {
            it.launched("dot_hubs") && it.launched("dot_resident")
        }),
        path("hub columns alone", counting([37, 5, 300], [Near(128); 2]), |it| {
            it.launched("dot_hubs")
        }),
        path(
            "16-bit columns",
            Recipe { plans: vec![eager], ..counting([20, 20, 400], [Mixed; 2]) },
            |it| it.launched("narrow_columns") && it.launched("dot_resident"),
        ),
        path(
            "rows on both sides of the 16-bit columns",
            Recipe { plans: vec![eager], ..counting([40, 40, 600], [Near(64); 2]) }
                .numbered([Packed, Packed, Stretches])
                .in_windows(),
            |it| it.launched("narrow_columns") && it.launched("dot_resident"),
        ),
        path("no survey", recipe([9, 9, 40], [UpTo(30); 2], shipped), |it| {
            it.launched("dot_sieve") && !it.launched("dot_survey")
        }),
        path(
            "no survey under a thin mask",
            recipe([9, 9, 40], [UpTo(30); 2], shipped).thinned(),
            |it| it.launched("dot_search") && !it.launched("dot_survey"),
        ),
        path(
            "giant pairs among short ones",
            recipe([30, 30, 400], [Hubs(300); 2], Plan(Giant, None)),
            |it| it.count("giants") > 0 && it.launched("dot_join_parts"),
        ),
        path(
            "too many giant pairs to cut up",
            recipe([12, 12, 60], [Near(40); 2], Plan(Giant, None)),
            |it| it.count("giants") > 75 && !it.launched("dot_join_parts"),
        ),
        path(
            "too many empty rows of A for the buckets' memory",
            recipe([9, 9, 400], [Near(128); 2], eager).numbered([Stretches, Packed, Packed]),
            |it| it.launched("dot_search") && !it.launched("bucket_entries"),
        ),
        path("every bucket at once", recipe([20, 20, 400], [Mixed; 2], eager).thinned(), |it| {
            fills(it, &["unlisted", "merge_path", "search", "resident"])
        }),
        path("short pairs among others", recipe([20, 20, 400], [Mixed; 2], eager), |it| {
            it.launched("dot_sieve") && fills(it, &["unlisted", "resident"])
        }),
        path("only short pairs", recipe([12, 12, 12], [UpTo(8), UpTo(4)], eager), |it| {
            lists_none(it) && it.launched("dot_sieve")
        }),
        path("only merges", recipe([4, 4, 400], [Near(256); 2], eager), |it| {
            fills_only(it, "merge_path")
        }),
        path("only searches", recipe([3, 3, 40], [Near(32), Near(12)], eager), |it| {
            fills_only(it, "search")
        }),
        path("only zombies", recipe([6, 6, 9000], [Near(10); 2], eager).in_windows(), lists_none),
        path(
            "rows clipped at both ends",
            recipe([16, 16, 500], [Near(128), Mixed], cramped).in_windows(),
            |it| fills(it, &["unlisted", "resident"]),
        ),
        path("a row of A in a small table", star(300, roomy), |it| it.count("small") == 2),
        path(
            "a row of B in a small table",
            recipe([100, 2, 300], [Near(12), Near(200)], roomy),
            |it| it.count("small") == 2,
        ),
        path("an owner split into small tasks", star(200, cramped), |it| it.count("small") > 2),
        path("a large table", star(1200, eager).numbered([Packed, Packed, Stretches]), |it| {
            it.count("large") == 2
        }),
        path("an owner split into large tasks", star(360, cramped), |it| it.count("large") > 2),
        path("a table with two columns to a cell", star(1500, cramped), |it| {
            it.count("large") == 2
        }),
        path(
            "a row wider than any table",
            star(300, eager).numbered([Packed, Packed, Huge]),
            |it| it.count("large") == 2,
        ),
        path(
            "a wide row in a small table",
            star(300, roomy).numbered([Packed, Packed, Huge]),
            |it| it.count("small") == 2,
        ),
        path(
            "a task longer than its block",
            recipe([2, 400, 40], [Near(41), UpTo(9)], roomy),
            |it| it.count("small") == 2 && it.count("resident") > 2 * 256,
        ),
        path(
            "hubs in huge dimensions",
            recipe([24, 24, 400], [Hubs(300); 2], cramped)
                .numbered([Huge; 3])
                .stored([Hypersparse; 3]),
            |it| fills(it, &["resident", "large"]),
        ),
        path(
            "long stretches of empty rows",
            recipe([40, 40, 60], [UpTo(40); 2], forced(Variant::Resident)).numbered([Stretches; 3]),
            |it| it.count("resident") > 512,
        ),
        path(
            "a thread for long rows",
            recipe([6, 6, 300], [Mixed; 2], forced(Variant::Thread)),
            |it| it.launched("dot_thread"),
        ),
        path(
            "a merge path for any rows",
            recipe([12, 12, 300], [Mixed; 2], forced(Variant::MergePath)),
            |it| it.launched("dot_merge_path"),
        ),
        path(
            "several batches for a warp",
            recipe([60, 60, 24], [UpTo(12); 2], forced(Variant::Search)),
            |it| it.launched("dot_search"),
        ),
        path(
            "under 32 entries for a warp",
            recipe([4, 5, 1500], [Near(1100); 2], Plan(Shipped, Some(Variant::Search))),
            |it| it.launched("dot_search"),
        ),
        path(
            "sparse × dense",
            recipe([12, 9, 300], [Mixed; 2], shipped).stored([Sparse, Sparse, Bitmap]),
            |it| it.launched("dot_sparse_dense"),
        ),
        path(
            "dense × sparse",
            recipe([9, 12, 300], [Mixed; 2], shipped).stored([Sparse, Full, Sparse]),
            |it| it.launched("dot_sparse_dense"),
        ),
        path("the shortest quads", dense(8, [Sparse, Full, Full]), |it| {
            it.launched("dot_dense_quads")
        }),
        path("quads past a warp", dense(260, [Sparse, Full, Full]), |it| {
            it.launched("dot_dense_quads") && !it.launched("compact_entries")
        }),
        path(
            "dense rows padded to quads",
            recipe([14, 14, 131], [UpTo(131); 2], shipped).stored([Sparse, Full, Full]),
            |it| it.launched("pad_rows") && it.launched("dot_dense_quads"),
        ),
        path(
            "dense rows used too little to pad",
            dense(131, [Sparse, Full, Full]).thinned(),
            |it| it.launched("dot_dense") && !it.launched("pad_rows"),
        ),
        path(
            "dense rows padded past their last quad",
            recipe([14, 14, 50], [UpTo(50); 2], shipped).stored([Sparse, Full, Full]),
            |it| it.launched("pad_rows"),
        ),
        path("dense rows too short for quads", dense(7, [Sparse, Full, Full]), |it| {
            it.launched("dot_dense")
        }),
        path("bitmaps", dense(64, [Bitmap; 3]), |it| {
            it.launched("dot_dense") && it.launched("compact_entries")
        }),
    ]
}

/// Each path's product with values and without, which gives ranked and plain resident tables.
fn both_algebras(recipe: &Recipe) -> [Recipe; 2] {
    [DIFFERENCES, COUNTS].map(|algebra| Recipe { algebra, ..recipe.clone() })
}

fn every_path_agrees(backend: Backend) {
    let recipes: Vec<_> = paths().iter().flat_map(|path| both_algebras(&path.recipe)).collect();
    explore(&recipes, 1, |recipe| Just(recipe.clone()), |recipe| recipe.check(backend));
}

#[test]
fn each_product_takes_the_path_that_it_is_made_for() {
    let engine = Engine::new(Backend::Emulator).unwrap();
    let mut missed = Vec::new();
    for Path { name, recipe, is_taken } in paths() {
        let trace = Trace::of(&engine, || {
            recipe.check_with(&engine, typed::runner(recipe.algebra)).expect(name);
        });
        if !is_taken(&trace) {
            missed.push(format!("{name}: {trace:?}"));
        }
    }
    assert!(missed.is_empty(), "{}", missed.join("\n\n"));
}

#[test]
fn integers_are_summed_in_one_pass_and_floats_in_two() {
    let engine = Plan(Cramped, None).applied_to(&Engine::new(Backend::Emulator).unwrap());
    let count = 7 * REDUCE_TILE + 5;
    let integers = Matrix::from_dense(1, count, vec![1; count]).unwrap();
    let floats = Matrix::from_dense(1, count, vec![1.0; count]).unwrap();
    let one =
        Trace::of(&engine, || assert_eq!(engine.reduce(&integers, Plus).unwrap(), count as i32));
    let two =
        Trace::of(&engine, || assert_eq!(engine.reduce(&floats, Plus).unwrap(), count as f64));
    assert_eq!((one.kernels, two.kernels), (vec!["reduce"], vec!["reduce"; 2]));
}
