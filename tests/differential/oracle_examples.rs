//! The oracle judges everything else, so it is judged by examples small enough to check by eye.

use crate::oracle::Value::{Bool, F32, F64, I8, I64, U8, U64};
use crate::oracle::{
    self, Graph, MONOIDS, Matrix, Semiring, Type, Value, accepts, add, identity, masked_product,
};

fn matrix(shape: (usize, usize), entries: &[(usize, usize, i8)]) -> Matrix {
    Matrix::build(shape, Type::I8, entries.iter().map(|&(i, j, x)| (i, j, I8(x))), None).unwrap()
}

#[test]
fn operators_follow_the_rules_at_their_edges() {
    let cases: [(&str, Value, Value, Value); 22] = [
        ("plus", U8(255), U8(1), U8(0)),
        ("times", U64(u64::MAX), U64(u64::MAX), U64(1)),
        ("div", I8(5), I8(0), I8(127)),
        ("div", I8(-5), I8(0), I8(-128)),
        ("div", U8(0), U8(0), U8(0)),
        ("div", I8(-128), I8(-1), I8(-128)),
        ("div", Bool(true), Bool(false), Bool(true)),
        ("minus", Bool(false), Bool(true), Bool(true)),
        ("min", F32(f32::NAN), F32(2.0), F32(2.0)),
        ("land", F64(f64::NAN), F64(-3.0), F64(1.0)),
        ("lt", I8(-1), I8(0), Bool(true)),
        ("ne", F32(f32::NAN), F32(f32::NAN), Bool(true)),
        ("pow", Bool(false), Bool(false), Bool(true)),
        ("pow", Bool(false), Bool(true), Bool(false)),
        ("pow", I8(-3), I8(5), I8(-128)),
        ("pow", I8(2), I8(-1), I8(0)),
        ("pow", I8(-1), I8(-3), I8(-1)),
        ("pow", I8(0), I8(-1), I8(127)),
        ("pow", U64(3), U64(39), U64(4_052_555_153_018_976_267)),
        ("pow", F64(-8.0), F64(3.0), F64(-512.0)),
        ("secondi", U8(0), U8(0), I64(5)),
        ("secondj", U8(0), U8(0), I64(6)),
    ];
    for (name, a, b, expected) in cases {
        assert_eq!(oracle::multiply(name, a, b, [4, 5, 6]), expected, "{name} {a:?} {b:?}");
    }
    assert_eq!([F32(300.0), I64(300)].map(|value| value.cast(Type::U8)), [U8(255), U8(44)]);
}

#[test]
fn identities_change_nothing() {
    for monoid in MONOIDS.into_iter().filter(|&monoid| monoid != "any") {
        for of in Type::ALL.into_iter().filter(|&of| accepts(monoid, of)) {
            for value in [of.lowest(), of.of_whole(3), of.highest()] {
                assert_eq!(add(monoid, identity(monoid, of), value), value, "{monoid}");
            }
        }
    }
}

#[test]
fn a_product_has_entries_where_the_mask_allows_and_terms_exist() {
    let a = matrix((2, 2), &[(0, 0, 2), (0, 1, 3)]);
    let b = matrix((2, 2), &[(0, 0, 3), (1, 0, -2), (1, 1, 7)]);
    let mask = matrix((2, 2), &[(0, 0, 1), (0, 1, 0), (1, 1, 1)]);
    let semiring = Semiring { monoid: "plus", multiply: "times", domain: Type::I8 };
    let (c, terms) = masked_product(&mask, true, &a, &b, semiring);
    assert_eq!(c, matrix((2, 2), &[(0, 0, 0), (0, 1, 21)]));
    assert_eq!(terms[&(0, 0)], [I8(6), I8(-6)]);
    assert_eq!(masked_product(&mask, false, &a, &b, semiring).0, matrix((2, 2), &[(0, 0, 0)]));
}

#[test]
fn matrices_are_built_selected_and_reduced() {
    let repeats = [(0, 2, I8(1)), (1, 0, I8(4)), (0, 2, I8(2))];
    assert_eq!(Matrix::build((3, 3), Type::I8, repeats, None), None);
    let a = Matrix::build((3, 3), Type::I8, repeats, Some("plus")).unwrap();
    assert_eq!(a.transpose().select(|i, j, _| i > j), matrix((3, 3), &[(2, 0, 3)]));
    assert_eq!(a.reduce("times"), I8(12));
    assert_eq!(a.reduce_rows("max").0, matrix((3, 1), &[(0, 0, 3), (1, 0, 4)]));
}

#[test]
fn a_triangle_with_a_tail_has_its_known_measures() {
    let graph = Graph::new(5, [(0, 1), (2, 0), (1, 2), (2, 3), (3, 3), (1, 0)]);
    assert_eq!((graph.triangles(), graph.triangles_by_vertex()), (1, vec![1, 1, 1, 0, 0]));
    assert_eq!(graph.clustering(), [1.0, 1.0, 1.0 / 3.0, 0.0, 0.0]);
    assert_eq!((graph.average_clustering(), graph.transitivity()), (7.0 / 3.0 / 5.0, 0.6));
    let jaccard: Vec<f64> = graph.edges().iter().map(|&(u, v)| graph.jaccard(u, v)).collect();
    assert_eq!(jaccard, [1.0 / 3.0, 0.25, 0.25, 0.0]);
    assert_eq!((graph.largest_truss(), graph.truss(3).edges().len()), (3, 3));
    assert_eq!(
        [Graph::new(2, []).largest_truss(), Graph::new(2, [(0, 1)]).largest_truss()],
        [0, 2]
    );
}
