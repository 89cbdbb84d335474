//! `--target` and `subgraph`.

use serde_json::json;

use crate::harness::{BACKENDS, Folder, PAW, assert_has, assert_says, body};

const ROADS: &str = "source,target,weight\nc,b,10\nb,a,10\nc,a,100\nx,y,1\n";

/// With a repeated arc, a loop, and a negative weight.
const PAYMENTS: &str = "source,target,weight\n1,2,5\n1,2,3\n2,2,1\n3,2,-4\n3,4,7\n4,5,1\n";

#[test]
fn a_target_adds_its_distance_and_path() {
    let folder = Folder::with(&[("roads.csv", ROADS)]);
    for backend in BACKENDS {
        let call = format!("shortest-paths roads.csv --source c --target a {backend}");
        let expected = json!({"distance": 20.0, "path": ["c", "b", "a"], "reached": 3});
        assert_has(&folder.json(&call), expected);
        assert_eq!(folder.written(&call), "vertex\tdistance\nc\t0.0\nb\t10.0\na\t20.0\n");

        let call = format!("bfs roads.csv --source c --target a {backend}");
        assert_has(&folder.json(&call), json!({"distance": 1, "path": ["c", "a"], "depth": 1}));
        assert_eq!(folder.written(&call), "vertex\tdistance\nc\t0\na\t1\n");
    }
    let itself = folder.json("bfs roads.csv --source x --target x");
    assert_has(&itself, json!({"distance": 0, "path": ["x"]}));
}

#[test]
fn a_target_that_is_not_reached_has_nulls() {
    let folder = Folder::with(&[("roads.csv", ROADS)]);
    for command in ["bfs", "shortest-paths"] {
        let call = format!("{command} roads.csv --directed --source a --target c");
        let found = folder.json(&call);
        assert_eq!([found.get("distance"), found.get("path")], [Some(&json!(null)); 2]);
        assert_eq!(folder.written(&call), "vertex\tdistance\n");
        assert_eq!(folder.json(&format!("{command} roads.csv --source a")).get("path"), None);
        folder.run(&format!("{command} roads.csv --source a --target z")).fails(1, &["--target"]);
    }
}

#[test]
fn the_summary_shortens_a_long_path() {
    let chain: String = (1..50).map(|id| format!("{id} {}\n", id + 1)).collect();
    let folder = Folder::with(&[("chain.txt", &chain)]);
    let run = folder.run("bfs chain.txt --source 1 --target 50").succeeds();
    assert_says(&run.stdout, &[r#""10" -> (30 more) -> "41""#]);
}

#[test]
fn graphml_has_distances_only_along_the_path() {
    let folder = Folder::with(&[("paw.txt", PAW)]);
    folder.run("bfs paw.txt --source 4 --target 1 -o path.graphml").succeeds();
    let text = folder.read("path.graphml");
    assert_eq!([text.matches("<node ").count(), text.matches("<data ").count()], [4, 3]);
}

#[test]
fn a_subgraph_keeps_loops_direction_and_each_weight() {
    let folder = Folder::with(&[("payments.csv", PAYMENTS), ("ids.txt", "3\n1\n2\n1\n")]);
    for backend in BACKENDS {
        for part in ["--for ids.txt", "--around 2"] {
            let call = format!("subgraph payments.csv {part} {backend}");
            assert_has(
                &folder.json(&call),
                json!({"vertices": 3, "edges": 2, "weights": "weight"}),
            );
            let expected = "source\ttarget\tweight\n1\t2\t5.0\n1\t2\t3.0\n2\t2\t1.0\n2\t3\t-4.0\n";
            assert_eq!(folder.written(&call), expected);
            let arcs = folder.written(&format!("{call} --directed --unweighted"));
            let expected = "source\ttarget\ttype\n1\t2\tDirected\n2\t2\tDirected\n3\t2\tDirected\n";
            assert_eq!(arcs, expected);
        }
    }
    for (hops, vertices) in [(0, 1), (2, 4), (u64::MAX, 5)] {
        let found =
            folder.json(&format!("subgraph payments.csv --directed --around 2 --hops {hops}"));
        assert_has(&found, json!({"vertices": vertices, "edges": vertices - 1}));
    }
}

#[test]
fn a_subgraph_reads_back_from_every_format() {
    let folder = Folder::with(&[("payments.csv", PAYMENTS)]);
    for name in ["part.csv", "part.tsv.gz", "part.parquet", "part.graphml", "part.mtx"] {
        folder.run(&format!("subgraph payments.csv --directed --around 2 -o {name}")).succeeds();
        let found = folder.json(&format!("shortest-paths {name} --source 1 --target 2"));
        assert_has(&found, json!({"distance": 3.0, "directed": true, "loops": 1, "reached": 2}));
    }
}

#[test]
fn a_subgraph_keeps_its_ids() {
    let folder = Folder::with(&[
        ("zips.txt", "007 010\n010 030\n030 4000000000\n"),
        ("sides.txt", "1 1\n1 5\n2 5\n3 9\n"),
        ("ids.txt", "7\n10\n4000000000\n"),
        ("none.txt", ""),
    ]);
    let run = folder.run("subgraph zips.txt --for ids.txt -o -").succeeds();
    assert_eq!(run.stdout, "source\ttarget\n007\t010\n");
    folder.run("subgraph zips.txt --for ids.txt -o part.graphml").succeeds();
    assert_says(&folder.read("part.graphml"), &[r#"id="007""#, r#"id="4000000000""#]);
    assert_has(
        &folder.json("subgraph zips.txt --for none.txt"),
        json!({"vertices": 0, "edges": 0}),
    );

    folder.run("subgraph sides.txt --bipartite --around 1 --hops 2 -o part.mtx").succeeds();
    assert_eq!(body(&folder.read("part.mtx")), "2 5 3; 1 1; 1 5; 2 5");
}

#[test]
fn subgraph_names_what_is_wrong() {
    let folder = Folder::with(&[
        ("paw.txt", PAW),
        ("ids.txt", "1\n9\n"),
        ("gaps.csv", "source,target,weight\na,b,1\nb,c,\n"),
    ]);
    folder.run("subgraph paw.txt").fails(2, &["--for", "--around"]);
    folder.run("subgraph paw.txt --for ids.txt --around 1").fails(2, &["--for", "--around"]);
    folder.run("subgraph paw.txt --for ids.txt --hops 2").fails(2, &["--hops"]);
    folder.run("subgraph - --for -").fails(2, &["standard input"]);
    folder.run("subgraph paw.txt --around 9").fails(1, &["--around"]);
    folder.run("subgraph paw.txt --for ids.txt").fails(1, &["ids.txt:2"]);
    folder.run("subgraph gaps.csv --around a").fails(1, &["--unweighted"]);
}
