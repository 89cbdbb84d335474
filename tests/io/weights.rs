//! Weights, in every format and spelling, and the mirror images of a directed reading.

use warpblas::io::{GraphReader, LoadedGraph};

fn read(column: &str, text: &str) -> warpblas::Result<LoadedGraph> {
    GraphReader::new().weights(column).read("in", text.as_bytes())
}

#[test]
fn every_spelling_gives_the_same_weights() {
    for (column, text) in [
        ("3", "1 2 0.5\n2 3 -4\n"),
        ("3", "1\t2\t5e-1\r\n# note\r\n\r\n2\t3\t-4.0"),
        ("4", "1 2 1999 .5\n2 3 2001 -4\n"),
        ("1", "0.5 1 2\n-4 2 3\n"),
        ("2", "1,0.5,2\n2,-4,3\n"),
        ("Weight", "weight,target,source\n0.5,2,1\n-4,3,2\n"),
        ("km", "# a b km\n1 2 0.5\n2 3 -4\n"),
        ("km", "a;b;km\n1;2;0,5\n2;3;-4\n"),
        ("km", "\"a\",\"b\",\"km\"\n\"1\",\"2\",\"0,500\"\n\"2\",\"3\",\" -4\"\n"),
        ("weight", "1 2 {'day': 1, 'weight': np.float64(0.5)}\n2 3 {'weight': -4}\n"),
        ("3", "1 2 {'weight': 0.5}\n2 3 {'weight': -4}\n"),
        (
            "value",
            "%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 0.5 1999\n2 3 -4 2001\n",
        ),
        ("value", "c roads\np sp 3 2\na 1 2 0.5\na 2 3 -4\n"),
    ] {
        let found = read(column, text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(
            (found.edges.edges(), found.weights),
            (&[[0, 1], [1, 2]][..], Some(vec![0.5, -4.0])),
            "{text}"
        );
        assert!(
            found.report.warnings.is_empty() && !found.report.ignored_weights,
            "{text}: {:?}",
            found.report
        );
    }
}

#[test]
fn marks_between_thousands_are_passed_over() {
    for weight in ["1,234,567.5", "1.234.567,5", "1 234 567,5", "1'234'567.50"] {
        assert_eq!(
            read("w", &format!("a;b;w\nx;y;{weight}\n")).unwrap().weights,
            Some(vec![1_234_567.5])
        );
    }
}

#[test]
fn other_rows_settle_a_decimal_mark() {
    for text in ["a;b;w\n1;2;1,125\n2;3;0,5\n", "a;b;w\n1;2;1.125\n2;3;0.5\n"] {
        assert_eq!(read("w", text).unwrap().weights, Some(vec![1.125, 0.5]));
    }
}

#[test]
fn weights_keep_to_their_rows_across_chunks() {
    let text: String = (0..400_000)
        .map(|at| format!("{at} {} {}{at}\n", at + 1, if at % 999 == 0 { " " } else { "" }))
        .collect();
    let found = read("3", &text).unwrap();
    assert!(found.edges.iter().map(|edge| edge.0 as f64).eq(found.weights.unwrap()));
}

#[test]
fn a_bad_weight_is_an_error_with_its_line() {
    let matrix = "%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 1\n% note\n2 3 nan\n";
    for (column, text, start, cause) in [
        ("3", "1 2 0.5\n2 3\n", "in:2:", "missing"),
        ("3", "1,2,5\n2,3,\n", "in:2:", "missing"),
        ("3", "1 2 5\n2 3 inf\n", "in:2:", "not a finite number"),
        ("3", "1 2 5\n2 3 1e999\n", "in:2:", "not a finite number"),
        ("w", "a,b,w\n1,2,5\n2,3,NA\n", "in:3:", "not a finite number"),
        ("w", "a;b;w\n1;2;1,250\n", "in:2:", "decimals or thousands"),
        ("weight", "1 2 {'weight': 1}\n2 3 {}\n", "in:2:", "missing"),
        ("w", "a;b;w\n1;2;0,5\n2;3;3.000\n", "in:3:", "another a decimal comma"),
        ("w", "a;b;w\n1;2;980\n2;3;1.250\n", "in:3:", "decimals or thousands"),
        ("w", "a,b,w\n1,2,1.250\n2,3,1.250.000\n", "in:2:", "decimal comma"),
        ("w", "a;b;w\n1;2;1.5.2024\n", "in:2:", "not a finite number"),
        ("km", "1 2 5\n", "in:1:", "no header has the column \"km\""),
        ("2", "1 2\n", "in:1:", "holds ids"),
        ("value", matrix, "in:5:", "not a finite number"),
        ("km", matrix, "in:", "--weights value"),
        (
            "value",
            "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2\n",
            "in:3:",
            "missing",
        ),
        ("value", "p edge 2 1\ne 1 2\n", "in:2:", "missing"),
    ] {
        let message = read(column, text).unwrap_err().to_string();
        assert!(message.starts_with(start) && message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn a_symmetric_matrix_gives_both_arcs() {
    let arcs = |symmetry: &str, directed: bool| {
        let text =
            format!("%%MatrixMarket matrix coordinate integer {symmetry}\n2 2 2\n2 1 7\n1 1 0\n");
        let found = GraphReader::new()
            .weights("value")
            .directed(directed)
            .read("in", text.as_bytes())
            .unwrap();
        found.edges.iter().zip(found.weights.unwrap()).skip(2).collect::<Vec<_>>()
    };
    assert_eq!(
        (arcs("symmetric", true), arcs("skew-symmetric", true)),
        (vec![((0, 1), 7.0)], vec![((0, 1), -7.0)])
    );
    assert!(arcs("symmetric", false).is_empty() && arcs("general", true).is_empty());
}
