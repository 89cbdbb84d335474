//! Any bytes, under any options, give an error or a graph whose labels lead back to its vertices.

#![no_main]

use warpblas::io::GraphReader;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    // The length picks the options, so that any edge list is a seed as it is.
    let with_options = match text.len() % 5 {
        0 => GraphReader::new().header(true),
        1 => GraphReader::new().header(false),
        2 => GraphReader::new().columns("3", "1"),
        3 => GraphReader::new().columns("a", "2"),
        _ => GraphReader::new().bipartite(true),
    };
    if let Ok(graph) = with_options.read("fuzz", text) {
        assert!(graph.weights.is_none_or(|weights| weights.len() == graph.edges.len()));
    }
    // Read in this way, each row is one edge.
    check(&GraphReader::new().directed(false).unweighted(), text);
    check(&with_options.directed(false).unweighted(), text);
});

fn check(reader: &GraphReader, text: &[u8]) {
    let Ok(graph) = reader.read("fuzz", text) else { return };
    assert_eq!(graph.report.rows - graph.report.zeros, graph.edges.edges().len() as u64);
    let pairs = reader.read_pairs("fuzz", text, &graph.labels).expect("the graph's own ids");
    assert!(graph.edges.iter().eq(pairs.pairs.iter().copied()));

    // The report shows the edge that was read.
    if let Some(columns) = graph.report.id_columns.filter(|_| graph.labels.second_side().is_none())
    {
        let [source, target] = columns.first_edge.map(|id| graph.labels.find(&id));
        assert_eq!(source.zip(target), pairs.pairs.first().copied());
    }
}
