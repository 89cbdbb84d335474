//! Seeded properties of both parsers: round trips, and no panic on any bytes.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use warpblas::algebra::Scalar;
use warpblas::graph::EdgeList;
use warpblas::io::{Report, write_edge_list, write_matrix, write_pattern};
use warpblas::{Format, Matrix};

use crate::{graph, gzip, matrix, spelled};

/// An edge list in some spelling, and its edges as `spelled` gives them.
fn edge_list() -> impl Strategy<Value = (String, String)> {
    let edges = |id: BoxedStrategy<String>| prop::collection::vec([id.clone(), id], 1..30);
    let edges = prop_oneof![
        edges((0..40_u8).prop_map(|id| id.to_string()).boxed()),
        edges(
            (any::<u64>(), 0..64_u32)
                .prop_map(|(id, shift): (u64, u32)| (id >> shift).to_string())
                .boxed()
        ),
        edges(any::<i16>().prop_map(|id| id.to_string()).boxed()),
        edges("[QXZé李][q-z_.]{0,3}".boxed()),
    ];
    let marks = (
        "\t|;|,| |, |  ",
        "\n|\r\n|\r",
        "\"?",
        "\u{feff}?",
        "|# note|% note| ",
        select(vec!["", "0.5", "word"]),
    );
    (edges, marks, any::<bool>()).prop_map(
        |(edges, (separator, end, quote, mark, filler, extra), header)| {
            let row = |fields: [&str; 3]| {
                let fields = fields
                    .iter()
                    .filter(|field| !field.is_empty())
                    .map(|field| format!("{quote}{field}{quote}"));
                fields.collect::<Vec<_>>().join(&separator) + &end
            };
            let names = ["Source", "Target", if extra.is_empty() { "" } else { "Note" }];
            let mut text = mark + &if header { row(names) } else { String::new() };
            for (place, [u, v]) in edges.iter().enumerate() {
                text += &row([u, v, extra]);
                if place % 3 == 1 {
                    text += &format!("{filler}{end}");
                }
            }
            (text, edges.iter().map(|[u, v]| format!("{u}>{v}")).collect::<Vec<_>>().join(" "))
        },
    )
}

type Cells = BTreeMap<(usize, usize), u64>;

fn cells() -> impl Strategy<Value = Cells> {
    let bits = prop_oneof![
        any::<u64>(),
        (0..64_u32).prop_map(|bit| 1_u64 << bit),
        Just(u64::MAX),
        0..3_u64
    ];
    prop::collection::btree_map((0..6_usize, 0..5_usize), bits, 0..20)
}

fn written<T: Scalar>(cells: &Cells, format: Format) -> (Matrix<T>, Vec<u8>) {
    let triplets = cells.iter().map(|(&(row, column), &bits)| (row, column, T::from_bits(bits)));
    let matrix = Matrix::from_triplets(6, 5, triplets).unwrap().to_format(format).unwrap();
    let mut text = Vec::new();
    write_matrix(&mut text, &matrix).unwrap();
    (matrix, text)
}

fn assert_reads_back<T: Scalar>(cells: &Cells, format: Format) {
    // A NaN, which has no order, loses its payload.
    let bits = |matrix: Matrix<T>| -> Vec<_> {
        matrix
            .iter()
            .map(|(i, j, value)| (i, j, value.partial_cmp(&value).map(|_| value.to_bits())))
            .collect()
    };
    let (original, text) = written::<T>(cells, format);
    assert_eq!(bits(matrix(text).unwrap()), bits(original));
}

fn mutated() -> impl Strategy<Value = Vec<u8>> {
    let valid = prop_oneof![
        edge_list().prop_map(|(text, _)| text.into_bytes()),
        cells().prop_map(|cells| written::<i8>(&cells, Format::Sparse).1),
        Just(b"%%MatrixMarket matrix array real skew-symmetric\n3 3\n1\n2e3\n-4\n".to_vec()),
    ];
    let byte = prop_oneof![any::<u8>(), select(b"\n\r\t ,;\"#%{}-.e09".to_vec())];
    (valid, prop::collection::vec((any::<Index>(), byte, 0..3_usize), 1..5)).prop_map(
        |(mut text, edits)| {
            for (at, byte, removed) in edits {
                let at = at.index(text.len());
                text.splice(at..text.len().min(at + removed), [byte]);
            }
            text
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(400) })]

    #[test]
    fn every_spelling_of_an_edge_list_gives_its_edges((text, edges) in edge_list(), zipped: bool) {
        let input = if zipped { gzip(text.as_bytes()) } else { text.into_bytes() };
        prop_assert_eq!(spelled(&graph(input).unwrap()), edges);
    }

    #[test]
    fn written_values_read_back_exactly(cells in cells(), format in select(&Format::ALL[..3])) {
        macro_rules! each { ($($T:ty)*) => { $(assert_reads_back::<$T>(&cells, format);)* } }
        each!(bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64);
    }

    #[test]
    fn written_graphs_read_back(edges in prop::collection::vec([0..50_u32, 0..50_u32], 0..30)) {
        let original = EdgeList::new(50, edges.clone()).unwrap();
        let mut list = Vec::new();
        let mut pattern = Vec::new();
        write_edge_list(&mut list, &original).unwrap();
        write_pattern(&mut pattern, &original).unwrap();
        let names: Vec<_> = edges.iter().map(|[u, v]| format!("{u}>{v}")).collect();
        prop_assert_eq!(spelled(&graph(list).unwrap()), names.join(" "));
        let lower = edges.iter().map(|&[u, v]| [u.max(v), u.min(v)]).collect();
        prop_assert_eq!(graph(pattern).unwrap().edges, EdgeList::new(50, lower).unwrap());
    }

    #[test]
    fn any_bytes_give_a_result_or_an_error_that_names_the_file(input in prop_oneof![3 => mutated(), 1 => any::<Vec<u8>>()]) {
        match graph(&input) {
            Ok(read) => {
                let Report { rows, mirrored, zeros, .. } = read.report;
                prop_assert_eq!(rows + mirrored - zeros, read.edges.len() as u64);
            }
            Err(error) => prop_assert!(error.to_string().starts_with("g:")),
        }
        if let Err(error) = matrix::<i16>(&input) {
            prop_assert!(error.to_string().starts_with("m:"));
        }
    }
}
