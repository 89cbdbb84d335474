//! Fused attention and its gradients.

use warpblas::untyped::layers::{Pass, Step};
use warpblas::{Attention, Backend, Engine, Matrix, Scoring};

use crate::backends;
use crate::plain::{Edges, Table};
use crate::scene::{FORMS, Scene, assert_close, matrix, pass};

/// The result, and the slopes of the queries, the keys and the values.
fn plain_attention(edges: &Edges, scoring: Scoring, [q, k, v, slopes]: [&Table; 4]) -> [Table; 4] {
    let (likeness, factors) = match scoring {
        Scoring::Additive(leak) => {
            let sums = edges.pairs(q, k, |q, k| q[0] + k[0]);
            let factors = sums.map(|_, sum| if sum > 0.0 { 1.0 } else { leak });
            (sums, factors)
        }
        _ => {
            let dots = edges.dots(q, k);
            let factors = dots.map(|_, _| 1.0 / (q.width as f64).sqrt());
            (dots, factors)
        }
    };
    let shares = edges.softmax(&likeness.map(|at, it| it * factors.values[at]));
    let repaid = edges.repay("sum", v, &shares, slopes);
    let to_likeness =
        edges.repay_softmax(&shares, &repaid.weights).map(|at, it| it * factors.values[at]);
    let derivative =
        |other: &Table| other.map(|_, it| if scoring == Scoring::Dot { it } else { 1.0 });
    [
        edges.aggregate("sum", v, &shares),
        edges.aggregate("sum", &derivative(k), &to_likeness),
        edges.reversed().aggregate("sum", &derivative(q), &to_likeness),
        repaid.values,
    ]
}

fn attention_and_its_gradients_match_plain_loops(engine: &Engine) {
    let scene = Scene::on(engine);
    let [sources, targets] = scene.edges.counts;
    for scoring in [Scoring::Dot, Scoring::Additive(0.25)] {
        for ([heads, key_width, width], of) in FORMS {
            let key_width = if scoring == Scoring::Dot { key_width } else { 1 };
            let forward = Pass { scoring, ..pass(Step::Attend, ([heads, key_width, width], of)) };
            let shapes =
                [(targets, key_width), (sources, key_width), (sources, width), (targets, width)];
            let tables = shapes.map(|(rows, width)| scene.drawn(rows, heads, width));
            let [q, k, v, slopes] = &tables.each_ref().map(|table| matrix(table, of));

            let [result, totals] = scene.run(forward, &[q, k, v]);
            let repay =
                |step, last| scene.run(Pass { step, ..forward }, &[q, k, v, slopes, &totals, last]);
            let [to_q, means] = repay(Step::RepayTargets, &result);
            let [to_k, to_v] = repay(Step::RepaySources, &means);
            let expected = plain_attention(&scene.edges, scoring, tables.each_ref());
            for (found, expected) in [&result, &to_q, &to_k, &to_v].into_iter().zip(&expected) {
                assert_close(&forward, found, expected);
            }
        }
    }
}

/// The result and the three gradients, through the typed calls.
fn typed_attention(scene: &Scene, settings: Attention) -> Vec<f64> {
    let [sources, targets] = scene.edges.counts;
    let [q, k, v, slopes] = [targets, sources, sources, targets].map(|rows| {
        let values = (0..rows * 12).map(|at| (at as f64).sin()).collect();
        Matrix::from_dense(rows, 12, values).unwrap()
    });
    let attended = scene.engine.attention(&scene.adjacency, [&q, &k, &v], settings).unwrap();
    let gradients = scene.engine.attention_gradients(&attended, &slopes).unwrap();
    gradients.into_iter().chain([attended.result]).flat_map(|it| it.into_dense().unwrap()).collect()
}

fn a_seed_drops_the_same_shares_everywhere(engine: &Engine) {
    let scene = Scene::on(engine);
    let settings = |seed| Attention::new(2, Scoring::Dot).with_dropout(0.4, seed);
    let found = typed_attention(&scene, settings(5));
    assert_eq!(found, typed_attention(&scene, settings(5)));
    assert_ne!(found, typed_attention(&scene, settings(6)));
    let on_cpu = typed_attention(&Scene::on(backends::engine(Backend::Cpu)), settings(5));
    assert!(found.iter().zip(on_cpu).all(|(found, on_cpu)| (found - on_cpu).abs() < 1e-13));
}

fn a_graph_with_no_edges_gives_zeros(engine: &Engine) {
    for counts @ [sources, targets] in [[3, 2], [0, 2], [3, 0], [0, 0]] {
        let scene = Scene::of(engine, Edges { sources: vec![], targets: vec![], counts });
        let found = typed_attention(&scene, Attention::new(2, Scoring::Dot));
        assert_eq!(found, vec![0.0; 24 * (sources + targets)]);
    }
}

fn wrong_arguments_are_refused(engine: &Engine) {
    let graph = |sources: &[usize], targets: &[usize]| engine.adjacency(sources, targets, [2, 3]);
    let adjacency = graph(&[0, 1], &[2, 2]).unwrap();
    let ones = |rows, columns| Matrix::iso_full(rows, columns, 1.0_f32).unwrap();
    let gaps = Matrix::from_triplets(2, 4, [(0, 0, 1.0)]).unwrap();
    let attend = |k: &Matrix<f32>, settings| {
        engine.attention(&adjacency, [&ones(3, 4), k, &ones(2, 4)], settings)
    };
    let plain = Attention::new(2, Scoring::Dot);
    assert_eq!(attend(&ones(2, 4), plain).unwrap().result.get(2, 3), Some(1.0));
    for (error, cause) in [
        (graph(&[2], &[0]).err(), "sources, index 2 is outside"),
        (graph(&[0], &[3]).err(), "targets, index 3 is outside"),
        (graph(&[0, 1], &[0]).err(), "differ in number"),
        (engine.adjacency(&[], &[], [1, 1 << 31]).err(), "too few for"),
        (attend(&ones(3, 4), plain).err(), "the keys must be 2 × 4, not 3 × 4"),
        (attend(&ones(2, 2), plain).err(), "the queries must be 3 × 2, not 3 × 4"),
        (attend(&ones(2, 0), plain).err(), "at least one value"),
        (attend(&gaps, plain).err(), "full"),
        (attend(&ones(2, 4), Attention::new(3, Scoring::Dot)).err(), "do not make 3 heads"),
        (attend(&ones(2, 4), Attention::new(0, Scoring::Dot)).err(), "do not make 0 heads"),
        (attend(&ones(2, 4), Attention::new(2, Scoring::Additive(0.2))).err(), "one number"),
        (attend(&ones(2, 4), plain.with_dropout(f64::NAN, 1)).err(), "from 0 to 1"),
    ] {
        let message = error.unwrap_or_else(|| panic!("no error says {cause:?}")).to_string();
        assert!(message.contains(cause), "{message:?} does not say {cause:?}");
    }
}

on_every_backend!(
    attention_and_its_gradients_match_plain_loops,
    a_seed_drops_the_same_shares_everywhere,
    a_graph_with_no_edges_gives_zeros,
    wrong_arguments_are_refused,
);
