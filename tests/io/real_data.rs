//! Published graphs and matrices, from the folder in `WARPBLAS_DATA`.

use std::collections::HashSet;
use std::fs;

use warpblas::algebra::{Scalar, Type};
use warpblas::io::{GraphReader, MatrixFile, write_matrix};

use crate::data::data;
use crate::{assert_refused, matrix};

#[test]
#[ignore = "needs the test data"]
fn real_data_graphs_have_their_known_sizes() {
    let table = fs::read_to_string(data("graphs.tsv")).unwrap();
    for row in table.lines().skip(1) {
        let row: Vec<&str> = row.split('\t').collect();
        let graph = GraphReader::new().open(data("graphs").join(row[0])).unwrap();
        let ends = graph.edges.edges().iter().filter(|[u, v]| u != v);
        let edges: HashSet<_> = ends.map(|&[u, v]| (u.min(v), u.max(v))).collect();
        assert_eq!(
            [graph.edges.vertices(), edges.len()].map(|count| count.to_string()),
            row[1..3],
            "{}",
            row[0]
        );
        assert_eq!(graph.report.warnings, []);
    }
}

#[test]
#[cfg(feature = "graphml")]
#[ignore = "needs the test data"]
fn real_data_graphml_has_its_known_counts() {
    let path = data("more/air-routes-small-latest.graphml");
    let routes = GraphReader::new().weights("dist").open(path).unwrap();
    let pairs = routes.edges.iter().filter(|(u, v)| u != v).map(|(u, v)| (u.min(v), u.max(v)));
    let edges: HashSet<_> = pairs.collect();
    let vertices = routes.edges.vertices();
    let closing = |&(u, v): &(usize, usize)| {
        (v..vertices).filter(|&w| edges.contains(&(u, w)) && edges.contains(&(v, w))).count()
    };
    assert_eq!((vertices, edges.len(), edges.iter().map(closing).sum()), (47, 695, 6115));
    assert!(routes.report.directed && routes.report.warnings.is_empty());
    assert_eq!(routes.weights.unwrap().len(), routes.edges.len());
}

fn assert_round_trip<T: Scalar>(file: MatrixFile<'_>) {
    let read = file.read::<T>().unwrap();
    let mut text = Vec::new();
    write_matrix(&mut text, &read).unwrap();
    assert_eq!(matrix::<T>(text).unwrap(), read);
}

#[test]
#[ignore = "needs the test data"]
fn real_data_matrices_read_in_their_own_types() {
    for entry in fs::read_dir(data("matrices")).unwrap() {
        let file = MatrixFile::open(entry.unwrap().path()).unwrap();
        macro_rules! by_type {
            ($($T:ty)*) => { match file.value_type() {
                $(of if of == <$T>::SCALAR => assert_round_trip::<$T>(file),)*
                of => panic!("no case for {of}"),
            } };
        }
        by_type!(bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64);
    }
    let extremes = MatrixFile::open(data("matrices/matrix_uint64.mtx")).unwrap();
    assert_eq!(extremes.value_type(), Type::U64);
    assert_eq!(extremes.read::<u64>().unwrap().get(0, 1), Some(u64::MAX));
}

#[test]
#[ignore = "needs the test data"]
fn real_data_faults_are_refused_with_their_cause_and_line() {
    let faults = [
        ("complex", 1, "complex"),
        ("mangled1", 1, "object is \"mangled\""),
        ("mangled3", 1, "field is \"mangled\""),
        ("mangled7", 2, "gunk"),
        ("mangled9", 4, "must be square"),
        ("mangled10", 4, "too few entries"),
        ("mangled11", 5, "\"zero\" is not a whole number"),
        ("mangled13", 7, "column 9999 is outside this 3 × 4 matrix"),
        ("mangled14", 8, "position (2, 2) is repeated"),
        ("mangled_format", 1, "cannot be a pattern"),
        ("mangled_int8", 8, "\"-129\" does not fit in i8"),
    ];
    assert_eq!(fs::read_dir(data("refused")).unwrap().count(), faults.len());
    for (name, line, cause) in faults {
        let path = data(&format!("refused/{name}.mtx"));
        let read = MatrixFile::open(&path).and_then(MatrixFile::read::<f64>);
        assert_refused(read, &format!("{}:{line}:", path.display()), cause);
    }
}
