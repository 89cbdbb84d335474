//! A `.graphml` holds the graph that the input declares, with the command's columns as attributes.

use crate::harness::{Folder, PAW, assert_says, market};

/// The keys, the direction, the nodes and the edges, as in `node:core:long undirected a=2 a>b`.
fn outline(folder: &Folder, call: &str) -> String {
    folder.run(&format!("{call} -o out.graphml")).succeeds();
    let describe = |line: &str| {
        let quoted: Vec<_> = line.split('"').skip(1).step_by(2).collect();
        let values = line.split("</data>").filter_map(|part| part.rsplit_once("\">"));
        let values: String = values.map(|(_, value)| format!("={value}")).collect();
        match line.split([' ', '>']).next()? {
            "<key" => Some(quoted[1..].join(":")),
            "<graph" => Some(quoted[0].to_owned()),
            "<node" => Some(format!("{}{values}", quoted[0])),
            "<edge" => Some(format!("{}>{}{values}", quoted[0], quoted[1])),
            _ => None,
        }
    };
    folder.read("out.graphml").lines().filter_map(describe).collect::<Vec<_>>().join(" ")
}

const ARCS: &str = "# Directed graph\nfrom,to,weight\nb,a,2\nb,a,3\na,b,1\nc,c,4\na,c,5\n";

#[test]
fn direction_weights_and_loops_are_kept_whatever_the_measure_takes() {
    let folder = Folder::with(&[("g", ARCS)]);
    let weighted = "a>b=1.0 a>c=5.0 b>a=2.0 b>a=3.0 c>c=4.0";
    for (call, expected) in [
        ("cores g", format!("node:core:long edge:weight:double directed a=1 b=1 c=1 {weighted}")),
        (
            "bfs g --source c",
            format!("node:distance:long edge:weight:double directed a b c=0 {weighted}"),
        ),
        (
            "shortest-paths g --source b",
            format!(
                "node:distance:double edge:weight:double directed a=2.0 b=0.0 c=7.0 {weighted}"
            ),
        ),
        (
            "shortest-paths g --source b --undirected --unweighted",
            "node:distance:double undirected a=1.0 b=0.0 c=2.0 a>b a>c c>c".into(),
        ),
    ] {
        assert_eq!(outline(&folder, call), expected, "{call}");
    }
}

#[test]
fn the_summary_is_that_of_any_other_output() {
    let folder = Folder::with(&[("g", ARCS), ("arrows", "a <-> b\nc <- b\nc -> d\n")]);
    for call in ["stats g", "components g", "bfs g --source a", "pagerank g"] {
        let [graphml, table] = ["graphml", "csv"].map(|extension| {
            let summary = folder.run(&format!("{call} -o out.{extension}")).succeeds().stdout;
            summary.split("seconds").next().unwrap().to_owned()
        });
        assert_eq!(graphml, table, "{call}");
    }
    let summary = folder.run("components arrows -o out.graphml").succeeds().stdout;
    assert!(!summary.contains("mirror") && !summary.contains("merged"), "{summary}");
    assert_eq!(
        outline(&folder, "components arrows"),
        "node:component:long directed a=0 b=0 c=0 d=0 a>b b>a b>c c>d"
    );
}

#[test]
fn a_truss_is_a_subgraph_and_other_results_keep_the_whole_graph() {
    let lonely = market("pattern symmetric", "3 3 2; 2 1; 2 2");
    let folder = Folder::with(&[("paw", PAW), ("lonely", &lonely)]);
    for (call, expected) in [
        ("ktruss paw", "undirected 1 2 3 1>2 1>3 2>3"),
        ("ktruss paw -k 9", "undirected"),
        ("ktruss paw --per-edge -k 3", "edge:truss:long undirected 1 2 3 4 1>2=3 1>3=3 2>3=3 3>4"),
        ("triangles lonely --per-edge", "edge:triangles:long undirected 1 2 3 1>2=0 2>2"),
        ("cores paw --top 1", "node:core:long undirected 1=2 2 3 4 1>2 1>3 2>3 3>4"),
        ("components lonely", "node:component:long undirected 1=0 2=0 3=1 1>2 2>2"),
        ("generate mesh:2", "undirected 0 1 2 3 0>1 0>2 0>3 1>3 2>3"),
    ] {
        assert_eq!(outline(&folder, call), expected, "{call}");
    }
}

#[test]
fn the_sides_of_a_bipartite_graph_stay_apart() {
    let folder = Folder::with(&[("shared", "1 1\n1 2\n"), ("apart", "1 7\n")]);
    assert_eq!(
        outline(&folder, "cores shared --bipartite"),
        "node:core:long node:bipartite:long node:label:string undirected \
         0:1=1=0=1 1:1=1=1=1 1:2=1=1=2 0:1>1:1 0:1>1:2"
    );
    assert_eq!(
        outline(&folder, "cores apart --bipartite"),
        "node:core:long node:bipartite:long undirected 1=1=0 7=1=1 1>7"
    );
}

#[test]
fn weights_that_cannot_be_read_are_left_out_with_a_warning() {
    let folder = Folder::with(&[("g", "from,to,weight\na,b,1\nb,c,\n")]);
    assert_says(&folder.run("cores g -o g.graphml").succeeds().stderr, &["weights", "none"]);
    assert_eq!(outline(&folder, "cores g"), "node:core:long undirected a=1 b=1 c=1 a>b b>c");
}
