//! Any text under a banner gives an error, or a matrix that is the same once written and read back.

#![no_main]

use warpblas::algebra::Scalar;
use warpblas::io::{GraphReader, MatrixFile, write_matrix};

fn rewritten<T: Scalar>(text: &[u8]) -> Option<Vec<u8>> {
    let matrix = MatrixFile::from_reader("fuzz", text).ok()?.read::<T>().ok()?;
    let mut text = Vec::new();
    write_matrix(&mut text, &matrix).expect("a vector takes any write");
    Some(text)
}

fn check<T: Scalar>(text: &[u8]) {
    if let Some(once) = rewritten::<T>(text) {
        assert_eq!(rewritten::<T>(&once), Some(once));
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = [b"%%MatrixMarket matrix ", input].concat();
    check::<f32>(&text);
    check::<i8>(&text);
    check::<u64>(&text);
    for bipartite in [false, true] {
        if let Ok(graph) = GraphReader::new().bipartite(bipartite).read("fuzz", text.as_slice()) {
            assert_eq!(graph.report.rows, graph.edges.edges().len() as u64);
        }
    }
});
