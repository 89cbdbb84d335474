//! The rules for DIMACS.

use warpblas::io::GraphReader;

use crate::{assert_quietly_read, assert_refused, graph};

#[test]
fn each_kind_of_problem_gives_its_edges() {
    let inputs = [
        "c roads\nc\np sp 4 2\nc arcs\na 1 2 40\na 3 2 -7\n",
        "\u{feff}p edge 4 2\r\n\r\ne 1 2\r\ne\t3\t2",
        "p col 4 1\nn 1 9\ne 1 2\ne 3 2\n",
        "p max 4 2\nn 1 s\nn 2 t\na 1 2 5\na 3 2 5\n",
        "p tw 4 2\n1 2\n3 2\n",
    ];
    assert_quietly_read(&GraphReader::new(), "1>2 3>2", &inputs);
    let read = graph(inputs[0]).unwrap();
    assert_eq!(
        (read.edges.vertices(), read.report.comment_lines, read.report.header_lines),
        (4, 3, 1)
    );
}

#[test]
fn columns_read_it_as_an_edge_list() {
    assert_quietly_read(&GraphReader::new().columns("2", "3"), "7>9", &["p edge 2 1\ne 7 9\n"]);
}

#[test]
fn a_file_that_breaks_its_promise_is_refused() {
    for (input, place, cause) in [
        ("c\np edge 3 3\ne 1 2\ne 2 3\n", "g:2:", "promises 3 edges, and the file has 2"),
        ("p edge 3 1\ne 1 4\n", "g:2:", "vertex 4 is outside"),
        ("p edge 3 1\ne 0 1\n", "g:2:", "vertex 0 is outside"),
        ("p edge 3 1\ne 1\n", "g:2:", "not a DIMACS edge"),
        ("p edge 3 1\ne 1 2\np edge 3 1\n", "g:3:", "not a DIMACS edge"),
        ("p sp 4294967296 0\n", "g:1:", "limit"),
    ] {
        assert_refused(graph(input), place, cause);
    }
    assert_refused(
        GraphReader::new().bipartite(true).read("g", &b"p sp 2 0"[..]),
        "g:",
        "--bipartite",
    );
    assert!(graph("p edge 3 2\ne 1 2\n").unwrap().report.warnings[0].reason.contains("half"));
}
