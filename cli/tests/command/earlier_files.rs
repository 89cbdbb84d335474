//! Files as release 69c6671 wrote them open whole, and so do those in `stored`, which are never written again.

use serde_json::json;

use crate::harness::{Folder, assert_has};

#[test]
fn tables_open_whatever_their_names_promised() {
    // That release wrote a plain table under any name.
    let table = "source\ttarget\tjaccard\n1\t2\t0.25\n1\t3\t0.25\n2\t3\t1e-7\n";
    for name in ["k.tsv", "k.mtx", "k.csv.gz", "k.graphml"] {
        let run = Folder::with(&[(name, table)]).run(&format!("triangles {name} --json"));
        assert_eq!(run.stderr, "");
        assert_has(&run.json(), json!({"vertices": 3, "edges": 3, "triangles": 1}));
    }
}

#[test]
fn generated_graphs_and_products_open() {
    let list = "0 1\n0 2\n0 3\n1 3\n2 3\n";
    let pattern =
        "%%MatrixMarket matrix coordinate pattern symmetric\n4 4 5\n2 1\n3 1\n4 1\n4 2\n4 3\n";
    let product = "%%MatrixMarket matrix coordinate integer general\n%%GraphBLAS type uint32_t\n\
                   4 4 2\n1 4 2\n4 1 2\n";
    let folder = Folder::with(&[("g.txt", list), ("g.mtx", pattern), ("c.mtx", product)]);
    for name in ["g.txt", "g.mtx"] {
        let found = folder.json(&format!("triangles {name}"));
        assert_has(&found, json!({"vertices": 4, "edges": 5, "triangles": 2}));
    }
    assert_has(&folder.json("reduce c.mtx"), json!({"value": 4, "entries": 2, "type": "u32"}));
}

#[test]
fn awkward_names_open_as_a_graph_and_as_pairs() {
    let tsv = "source\ttarget\n\"#tag\"\t=1+2\n+a,b\t@oak\nC:\\\t\"\"\"x\\\"\"\"\n\
               New York|La Paz\tsay \"hi\"\nsource\ttarget\nsource\tzoo\ntarget\tzoo\n";
    let csv = "source,target\n\"#tag\",'=1+2\n\"'+a,b\",'@oak\nC:\\,\"\"\"x\\\"\"\"\n\
               New York|La Paz,\"say \"\"hi\"\"\"\nsource,target\nsource,zoo\ntarget,zoo\n";
    let folder = Folder::with(&[("k.tsv", tsv), ("k.csv", csv)]);
    for name in ["k.tsv", "k.csv"] {
        let found = folder.json(&format!("triangles {name}"));
        assert_has(&found, json!({"vertices": 11, "edges": 7, "triangles": 1}));
        let scored = folder.written(&format!("jaccard k.tsv --pairs {name}"));
        assert!(
            scored.lines().map(|row| row.rsplit_once('\t').unwrap().0).eq(tsv.lines()),
            "{scored}"
        );
    }
}

#[test]
fn the_first_parquet_and_graphml_keep_their_direction_weights_and_repeats() {
    let folder = Folder::with(&[]);
    folder.write("g.parquet", include_bytes!("stored/graph-1.parquet"));
    folder.write("g.graphml", include_bytes!("stored/graph-1.graphml"));
    for name in ["g.parquet", "g.graphml"] {
        let call = format!("shortest-paths {name} --source 'R&D'");
        assert_has(&folder.json(&call), json!({"directed": true, "weights": "weight", "loops": 1}));
        assert_eq!(folder.written(&call), "vertex\tdistance\n<b>\t4.5\nR&D\t0.0\né\t0.5\n");
    }
}
