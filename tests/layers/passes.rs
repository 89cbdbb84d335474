//! Aggregation, dot products and the softmax, forward and back.

use warpblas::Engine;
use warpblas::algebra::Type;
use warpblas::untyped::layers::{Pass, Step};

use crate::plain::{Edges, Table};
use crate::scene::{FORMS, Scene, assert_close, matrix, pass, values_of};

/// Every other form of halves has weights of `f32`.
fn numbers(form: usize, features: Type) -> Type {
    if features.size() == 2 && form.is_multiple_of(2) { Type::F32 } else { features }
}

fn aggregation_and_its_gradients_match_plain_loops(engine: &Engine) {
    let scene = Scene::on(engine);
    let edges = &scene.edges;
    for (number, form @ ([heads, _, width], of)) in FORMS.into_iter().enumerate() {
        // Each form meets a sum or a mean, and a maximum or a minimum.
        for name in [["sum", "max"], ["mean", "min"]][number / 2 % 2] {
            let forward = Pass {
                reduce: name.parse().unwrap(),
                is_weighted: number % 3 != 0,
                numbers: numbers(number, of),
                ..pass(Step::Aggregate, form)
            };
            let x = scene.drawn(edges.counts[0], heads, width);
            let slopes = scene.drawn(edges.counts[1], heads, width);
            let weights = scene.drawn(edges.sources.len(), heads, 1);
            let weights = if forward.is_weighted { weights } else { weights.map(|_, _| 1.0) };
            let our_weights = forward.is_weighted.then(|| matrix(&weights, forward.numbers));
            let run = |step, read: &[_]| {
                let read: Vec<_> = read.iter().chain(&our_weights).collect();
                let [written] = scene.run(Pass { step, ..forward }, &read);
                written
            };

            let our_x = matrix(&x, of);
            let result = run(Step::Aggregate, std::slice::from_ref(&our_x));
            assert_close(&forward, &result, &edges.aggregate(name, &x, &weights));
            if name == "max" || name == "min" {
                let portions =
                    run(Step::Apportion, &[matrix(&slopes, of), our_x.clone(), result.clone()]);
                let read = [portions, our_x, result];
                let repaid = edges.repay(name, &x, &weights, &slopes);
                assert_close(&forward, &run(Step::RepayValues, &read), &repaid.values);
                assert_close(&forward, &run(Step::RepayWeights, &read), &repaid.weights);
            } else if name == "mean" {
                let [portions] =
                    scene.run(Pass { step: Step::Apportion, ..forward }, &[&matrix(&slopes, of)]);
                let degree = |at: usize| {
                    edges.targets.iter().filter(|&&it| it == at / (heads * width)).count()
                };
                assert_close(
                    &forward,
                    &portions,
                    &slopes.map(|at, it| it / degree(at).max(1) as f64),
                );
            }
        }
    }
}

fn dot_products_match_plain_loops(engine: &Engine) {
    let scene = Scene::on(engine);
    for (number, form @ ([heads, width, _], of)) in FORMS.into_iter().enumerate() {
        let pass = Pass { numbers: numbers(number, of), ..pass(Step::Dots, form) };
        let [k, q] = scene.edges.counts.map(|count| scene.drawn(count, heads, width));
        let [dots] = scene.run(pass, &[&matrix(&q, of), &matrix(&k, of)]);
        assert_close(&pass, &dots, &scene.edges.dots(&q, &k));
    }
}

fn a_softmax_and_its_gradient_match_plain_loops(engine: &Engine) {
    let scene = Scene::on(engine);
    for (heads, of) in [(1, Type::F32), (3, Type::F64), (8, Type::F16), (2, Type::BF16)] {
        let at = |step| pass(step, ([heads, 1, 1], of));
        let [scores, slopes] = [(); 2].map(|()| scene.drawn(scene.edges.sources.len(), heads, 1));
        let expected = scene.edges.softmax(&scores);
        let scores = matrix(&scores, of);
        let [totals] = scene.run(at(Step::SumScores), &[&scores]);
        let [shares] = scene.run(at(Step::Share), &[&scores, &totals]);
        assert_close(&at(Step::Share), &shares, &expected);

        let our_slopes = matrix(&slopes, of);
        let [means] = scene.run(at(Step::AverageSlopes), &[&shares, &our_slopes]);
        let [repaid] = scene.run(at(Step::RepayScores), &[&shares, &our_slopes, &means]);
        assert_close(
            &at(Step::RepayScores),
            &repaid,
            &scene.edges.repay_softmax(&expected, &slopes),
        );
    }
}

fn extreme_scores_keep_their_shares(engine: &Engine) {
    let targets = vec![0, 0, 1, 1, 2, 2, 2];
    let scene = Scene::of(engine, Edges { sources: vec![0; 7], targets, counts: [1, 3] });
    let masked = f64::NEG_INFINITY;
    let values = vec![masked, masked, -1e30, -1e30, 1e30, masked, -1e30];
    let scores = matrix(&Table { heads: 1, width: 1, values }, Type::F32);
    let [totals] = scene.run(Pass::new(Step::SumScores, Type::F32), &[&scores]);
    let [shares] = scene.run(Pass::new(Step::Share, Type::F32), &[&scores, &totals]);
    assert_eq!(values_of(&shares), [0.0, 0.0, 0.5, 0.5, 1.0, 0.0, 0.0]);
}

/// More rows than are sorted together, and a row whose parts are longer than the rows that stay whole.
fn a_giant_row_of_halves_is_summed_in_f32(engine: &Engine) {
    let rows = 4200;
    let targets: Vec<_> = (0..rows).chain([7; 4095]).collect();
    let scene =
        Scene::of(engine, Edges { sources: vec![0; targets.len()], targets, counts: [1, rows] });
    let one = matrix(&Table { heads: 1, width: 1, values: vec![1.0] }, Type::BF16);
    let [sums] = scene.run(Pass::new(Step::Aggregate, Type::BF16), &[&one]);
    let expected: Vec<_> = (0..rows).map(|row| if row == 7 { 4096.0 } else { 1.0 }).collect();
    assert_eq!(values_of(&sums), expected);
}

on_every_backend!(
    aggregation_and_its_gradients_match_plain_loops,
    dot_products_match_plain_loops,
    a_softmax_and_its_gradient_match_plain_loops,
    extreme_scores_keep_their_shares,
    a_giant_row_of_halves_is_summed_in_f32,
);
