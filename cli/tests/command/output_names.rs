//! The name of an output decides its form, and a table says what it did to its ids.

use serde_json::json;

use crate::harness::{Folder, PAW, assert_has, assert_says, market};

/// What the command says on standard error.
fn warnings(folder: &Folder, arguments: &str) -> String {
    folder.run(arguments).succeeds().stderr
}

#[test]
fn gz_compresses_the_form_that_the_rest_of_the_name_gives() {
    let folder = Folder::with(&[("paw", PAW), ("m", &market("integer general", "1 1 1; 1 1 3"))]);
    for (call, name) in [
        ("ktruss paw", "k.csv"),
        ("ktruss paw", "k.mtx"),
        ("clustering paw", "c"),
        ("clustering paw", "c.graphml"),
        ("generate kron:12", "g.mtx"),
        ("generate kron:12", "g.txt"),
        ("mxm --mask m m m", "p.mtx"),
    ] {
        for name in [name, &format!("{name}.GZ")] {
            assert_eq!(warnings(&folder, &format!("{call} -o {name}")), "");
        }
        assert!(
            folder.script(&format!("gzip -dc <{name}.GZ")).succeeds().stdout == folder.read(name)
        );
    }
    folder.script("ulimit -f 8; \"$W\" generate kron:12 -o cut.gz").fails(1, &["too large"]);
    assert!(!folder.path("cut.gz").exists());
}

#[test]
fn mtx_gets_a_graph_under_its_own_ids() {
    let folder =
        Folder::with(&[("paw", PAW), ("spelled", "0 007\n007 2.0\n2 30\n30 007\n30 41\n")]);
    for (call, kind, body) in [
        ("ktruss paw", "pattern symmetric", "4 4 3; 2 1; 3 1; 3 2"),
        ("ktruss paw -k 9", "pattern symmetric", "4 4 0"),
        ("ktruss spelled", "pattern symmetric", "41 41 3; 7 2; 30 2; 30 7"),
        ("ktruss paw --bipartite", "pattern general", "3 4 4; 1 2; 1 3; 2 3; 3 4"),
        ("triangles paw --per-edge", "integer symmetric", "4 4 4; 2 1 1; 3 1 1; 3 2 1; 4 3 0"),
        ("jaccard paw --top 1", "real symmetric", "4 4 1; 2 1 0.3333333333333333"),
    ] {
        assert_eq!(warnings(&folder, &format!("{call} -o out.mtx")), "");
        assert_eq!(folder.read("out.mtx"), market(kind, body), "{call}");
    }
    folder.run("ktruss spelled -o out.mtx").succeeds();
    assert_has(&folder.json("triangles out.mtx"), json!({"edges": 3, "triangles": 1}));
}

#[test]
fn a_name_that_promises_another_format_is_a_wrong_call() {
    let folder = Folder::with(&[
        ("paw", PAW),
        ("zero", "0 1\n"),
        ("names", "a b\n"),
        ("control", "a\u{ffff}b,c\n"),
        ("vast", "1 4294967296\n"),
    ]);
    for (call, name) in [
        ("ktruss zero", "k.mtx"),
        ("ktruss names", "k.mtx"),
        ("ktruss vast", "k.mtx"),
        ("clustering paw", "k.mtx"),
        ("jaccard paw --pairs paw", "k.mtx"),
        ("recommend paw", "k.graphml"),
        ("jaccard paw --pairs paw", "k.graphml"),
        ("stats control", "k.graphml"),
        ("mxm missing missing", "c.graphml"),
        ("ktruss paw", "k.GEXF"),
        ("ktruss paw", "k.json"),
        ("ktruss paw", "k.parquet.gz"),
        ("ktruss paw", "k.xlsx"),
        ("ktruss paw", "k.csv.bz2"),
        ("ktruss paw", "k.json.gz"),
        ("pagerank paw", "v.png"),
        ("pagerank missing", "v.svg"),
        ("stats paw", "v.pdf"),
        ("recommend paw", "k.mtx"),
        ("generate mesh:2", "g.gexf"),
        ("mxm missing missing", "c.csv"),
    ] {
        let before = folder.names();
        folder.run(&format!("{call} -o {name}")).fails(2, &[name]);
        assert_eq!(folder.names(), before);
        folder.write(name, "old");
        folder.run(&format!("{call} -o {name}")).fails(2, &[name]);
        assert_eq!(folder.read(name), "old");
        std::fs::remove_file(folder.path(name)).unwrap();
    }
}

#[test]
fn a_guarded_name_is_announced_and_reads_back_as_a_pair() {
    let folder = Folder::with(&[("g", "@oak,-elm\n-elm,+fir\n+fir,@oak\n")]);
    assert_says(&warnings(&folder, "ktruss g -o core.csv"), &["core.csv: ", "--raw-ids"]);
    assert_eq!(folder.written("jaccard g --pairs core.csv"), folder.written("jaccard g"));
    assert_eq!(warnings(&folder, "ktruss g -o core.csv --raw-ids"), "");
    assert_eq!(folder.read("core.csv"), "source,target\n+fir,-elm\n+fir,@oak\n-elm,@oak\n");
}

#[test]
fn an_unguarded_formula_gets_a_warning() {
    let folder = Folder::with(&[("g", "=1+2,a\n"), ("tame", "@a,-7\n")]);
    for output in ["k.tsv", "-", "k.csv --raw-ids"] {
        assert_says(
            &warnings(&folder, &format!("ktruss g -o {output}")),
            &["start with =", "formulas"],
        );
    }
    assert_eq!(warnings(&folder, "ktruss tame -o k.tsv"), "");
}
