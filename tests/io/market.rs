//! The rules for Matrix Market, as a matrix and as a graph.

use warpblas::algebra::{Scalar, Type, bf16, f16};
use warpblas::io::{GraphReader, MatrixFile, write_matrix};
use warpblas::{Format, Matrix};

use crate::{assert_refused, graph, matrix, spelled};

fn file(rest: &str) -> String {
    format!("%%MatrixMarket matrix {rest}")
}

#[test]
fn every_layout_and_symmetry_gives_its_entries() {
    for (text, format, entries) in [
        (
            "coordinate integer general\n2 3 2\n2 1 5\n1 3 0\n",
            Format::Sparse,
            &[(0, 2, 0), (1, 0, 5)][..],
        ),
        (
            "COORDINATE Real Symmetric\r\n% c\r\n\r\n2 2 2\r\n 1  1 4.0\r\n\r\n1\t2 5e0",
            Format::Sparse,
            &[(0, 0, 4), (0, 1, 5), (1, 0, 5)],
        ),
        (
            "coordinate integer skew-symmetric\n2 2 1\n2 1 5\n",
            Format::Sparse,
            &[(0, 1, -5), (1, 0, 5)],
        ),
        (
            "coordinate pattern general\n4000000000 4000000000 1\n4000000000 1\n",
            Format::Hypersparse,
            &[(3_999_999_999, 0, 1)],
        ),
        (
            "array integer general\n2 2\n1\n2\n3\n4\n",
            Format::Full,
            &[(0, 0, 1), (0, 1, 3), (1, 0, 2), (1, 1, 4)],
        ),
        (
            "array integer symmetric\n2 2\n1\n2\n3\n",
            Format::Full,
            &[(0, 0, 1), (0, 1, 2), (1, 0, 2), (1, 1, 3)],
        ),
        (
            "array integer skew-symmetric\n2 2\n7\n",
            Format::Full,
            &[(0, 0, 0), (0, 1, -7), (1, 0, 7), (1, 1, 0)],
        ),
        ("array real general\n0 4000000000\n", Format::Full, &[]),
    ] {
        let read: Matrix<i16> = matrix(file(text)).unwrap();
        assert_eq!(
            (read.format(), &read.iter().collect::<Vec<_>>()[..]),
            (format, entries),
            "{text}"
        );
        assert_eq!(read.is_iso(), text.contains("pattern"));
    }
}

#[test]
fn the_header_gives_the_type_and_shape_first() {
    for (text, of) in [
        ("real general", Type::F64),
        ("integer general", Type::I64),
        ("unsigned-integer general", Type::U64),
        ("pattern general", Type::I64),
        ("real general\n%%GraphBLAS type uint16_t", Type::U16),
        ("integer general\n%%graphblas TYPE float", Type::F32),
    ] {
        let text = format!("\u{feff}\n%MatrixMarket matrix coordinate {text}\n2 3 9\n");
        let opened = MatrixFile::from_reader("m", text.as_bytes()).unwrap();
        assert_eq!((opened.value_type(), opened.rows(), opened.columns()), (of, 2, 3));
    }
}

#[test]
fn a_value_must_fit_its_type() {
    let one = |value: &str| file(&format!("array real general\n1 1\n{value}\n"));
    assert_eq!(matrix::<u64>(one("18446744073709551615")).unwrap().get(0, 0), Some(u64::MAX));
    assert_eq!(matrix::<f64>(one("1.5D+02")).unwrap().get(0, 0), Some(150.0));
    assert_eq!(matrix::<f32>(one("-Inf")).unwrap().get(0, 0), Some(f32::NEG_INFINITY));
    assert_refused(matrix::<u8>(one("256")), "m:3:", "does not fit in u8");
    assert_refused(matrix::<u8>(one("-1")), "m:3:", "does not fit");
    assert_refused(matrix::<i64>(one("1.5")), "m:3:", "does not fit");
    assert_refused(matrix::<bool>(one("2")), "m:3:", "does not fit");
    assert_refused(matrix::<f32>(one("1e39")), "m:3:", "does not fit");
    assert_refused(matrix::<f32>(one("1e-60")), "m:3:", "does not fit");
    assert_refused(matrix::<f64>(one("1,5")), "m:3:", "not a number");
    let skew = file("coordinate integer skew-symmetric\n2 2 1\n2 1 -128\n");
    assert_refused(matrix::<i8>(&skew), "m:3:", "mirror image");
    assert_refused(matrix::<u32>(&skew), "m:1:", "cannot be of type u32");
}

#[test]
fn every_value_of_the_halves_reads_back() {
    fn check<H: Scalar + bytemuck::Pod>(name: &str) {
        let is_number = |value: &H| value.partial_cmp(value).is_some();
        let values: Vec<H> = (0..=u16::MAX).map(bytemuck::cast).filter(is_number).collect();
        let mut text = Vec::new();
        write_matrix(&mut text, &Matrix::from_dense(1, values.len(), values.clone()).unwrap())
            .unwrap();
        assert!(String::from_utf8_lossy(&text).contains(&format!("%%GraphBLAS type {name}\n")));
        let opened = MatrixFile::from_reader("m", &text[..]).unwrap();
        assert_eq!(opened.value_type(), H::SCALAR);
        let read: Vec<H> = opened.read().unwrap().iter().map(|(_, _, value)| value).collect();
        assert_eq!(bytemuck::cast_slice::<H, u16>(&read), bytemuck::cast_slice::<H, u16>(&values));
    }
    check::<f16>("float16_t");
    check::<bf16>("bfloat16_t");
    let one = |value: &str| file(&format!("array real general\n1 1\n{value}\n"));
    assert_refused(matrix::<f16>(one("70000")), "m:3:", "does not fit in f16");
    assert_refused(matrix::<bf16>(one("1e-50")), "m:3:", "does not fit in bf16");
}

#[test]
fn faults_are_refused_in_matrices_and_graphs_alike() {
    for (text, line, cause) in [
        ("coordinate complex general\n1 1 0\n", 1, "complex"),
        ("coordinate unsigned-integer skew-symmetric\n1 1 0\n", 1, "skew"),
        ("coordinate unsigned-integer general\n1 1 1\n1 1 -1\n", 3, "does not fit in u64"),
        ("coordinate real hermitian\n1 1 0\n", 1, "complex"),
        ("coordinate integer skew-symmetric\n%%GraphBLAS type bool\n1 1 0\n", 2, "skew"),
        ("coordinate real general\n%%GraphBLAS type float complex\n1 1 0\n", 2, "complex"),
        ("coordinate pattern general\n% 3 3 2\n1 2\n2 3\n", 3, "commented out, on line 2"),
        ("coordinate real general\n%3 3 2\n2 2 1\n2 3 1\n", 4, "commented out, on line 2"),
        ("coordinate pattern general\n3 3 2\n1 2\n", 2, "too few"),
        ("coordinate pattern general\n3 3 1\n1 2\n% c\n2 3\n", 5, "too many"),
        ("coordinate pattern general\n3 3 1\n0 2\n", 3, "start at 1"),
        ("coordinate pattern general\n3 3 1\n1 4\n", 3, "column 4 is outside this 3 × 3 matrix"),
        ("coordinate real general\n3 3 1\n1 2\n", 3, "no value"),
        ("coordinate real skew-symmetric\n3 3 1\n2 2 1\n", 3, "diagonal"),
        ("coordinate real general\n4294967296 1 0\n", 2, "limit"),
    ] {
        assert_refused(matrix::<f64>(file(text)), &format!("m:{line}:"), cause);
        assert_refused(graph(file(text)), &format!("g:{line}:"), cause);
    }
    assert_refused(matrix::<f64>("1 2\n"), "m:1:", "banner");
    assert_refused(
        matrix::<f64>(file("array real general\n% c\n")),
        "m:",
        "ends before its size line",
    );
}

#[test]
fn a_repeated_position_names_both_lines_unless_in_a_graph() {
    let text = file("coordinate pattern symmetric\n3 3 3\n2 1\n\n3 3\n% c\n1 2\n");
    assert_refused(matrix::<bool>(&text), "m:7:", "line 3 has it too");
    assert_eq!(spelled(&graph(&text).unwrap()), "2>1 3>3 1>2");
}

#[test]
fn a_graph_keeps_isolated_vertices_and_stored_zeros() {
    let read = graph(file("coordinate real general\n4000000000 4000000000 1\n1 2 0\n")).unwrap();
    assert_eq!((read.edges.vertices(), spelled(&read).as_str()), (4_000_000_000, "1>2"));
    assert_eq!(read.labels.find("4000000000"), Some(3_999_999_999));
    assert_refused(graph(file("coordinate pattern general\n2 3 0\n")), "g:2:", "--bipartite");
}

#[test]
fn unsigned_integers_are_read_as_scipy_writes_them() {
    let text = file("coordinate unsigned-integer general\n%\n2 2 1\n1 2 18446744073709551615\n");
    assert_eq!(matrix::<u64>(&text).unwrap().get(0, 1), Some(u64::MAX));
    assert_eq!(spelled(&graph(&text).unwrap()), "1>2");
}

#[test]
fn rows_and_columns_are_the_sides_of_a_bipartite_graph() {
    let read = |rest| GraphReader::new().bipartite(true).read("g", file(rest).as_bytes());
    let wide = read("coordinate pattern general\n2 4 3\n1 1\n2 1\n2 3\n").unwrap();
    assert_eq!((wide.edges.edges(), wide.edges.vertices()), (&[[0, 2], [1, 2], [1, 4]][..], 6));
    assert_eq!((spelled(&wide).as_str(), wide.report.loops), ("1>1 2>1 2>3", 0));
    assert_eq!(read("coordinate pattern general\n1 1 1\n1 1\n").unwrap().edges.edges(), [[0, 1]]);
    assert_refused(read("coordinate pattern symmetric\n2 2 0\n"), "g:2:", "general");
    assert_refused(read("coordinate pattern general\n4000000000 4000000000 0\n"), "g:2:", "limit");
}
