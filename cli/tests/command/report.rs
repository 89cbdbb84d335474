//! `warpblas report`. The library's tests check the page's figures.

use serde_json::json;

use crate::harness::{BACKENDS, Folder, PAW, assert_has, assert_says};

/// Two triangles and a bridge.
const BARBELL: &str = "from,to,weight\na,b,1\nb,c,1\nc,a,1\nc,d,0.5\nd,e,1\ne,f,1\nf,d,1\n";

#[test]
fn the_json_has_the_keys_of_stats_and_communities() {
    let folder = Folder::with(&[("g.csv", BARBELL)]);
    for backend in BACKENDS {
        let found = folder.json(&format!("report g.csv -o g.html {backend}"));
        let stats = folder.json("stats g.csv");
        for key in ["vertices", "edges", "density", "components", "triangles", "max_core"] {
            assert_eq!(found[key], stats[key], "{key}");
        }
        let modularity = &folder.json(&format!("communities g.csv {backend}"))["modularity"];
        assert_has(
            &found,
            json!({"communities": 2, "modularity": modularity, "weights": "weight"}),
        );
        assert_says(
            &folder.read("g.html"),
            &["<h1>g.csv</h1>", "An undirected graph with weights"],
        );
    }
}

#[test]
fn flags_choose_the_title_the_direction_the_weights_and_the_resolution() {
    let folder = Folder::with(&[("g.csv", BARBELL)]);
    let page = folder.written("report g.csv --title March --directed --unweighted --resolution 0");
    let words = ["<h1>March</h1>", "7 arcs, without weights", "<dt>Communities</dt><dd>1</dd>"];
    assert_says(&page, &words);
    assert_says(&folder.written("report - < g.csv"), &["<h1>Graph report</h1>"]);
}

#[test]
fn a_seed_gives_one_page_with_any_number_of_threads() {
    let folder = Folder::with(&[("g.csv", BARBELL)]);
    for graph in ["g.csv", "kron:10"] {
        let page = |flags: &str| folder.written(&format!("report {graph} --backend cpu {flags}"));
        assert!(page("--seed 5 --threads 1") == page("--seed 5 --threads 3"), "{graph}");
    }
}

#[test]
fn names_stay_text() {
    let folder = Folder::with(&[("<i>.csv", "<script>x</script>,a&b\na&b,</svg><img/>\n")]);
    let page = folder.written("report '<i>.csv' --no-header");
    assert_says(&page, &["&lt;script&gt;x&lt;/script&gt;", "a&amp;b", "<h1>&lt;i&gt;.csv</h1>"]);
    for markup in ["<script", "<img", "<i>", "://", "href", "src=", "url("] {
        assert!(!page.contains(markup), "{markup}");
    }
}

#[test]
fn the_sides_of_a_bipartite_graph_are_told_apart() {
    let page = Folder::with(&[("g.txt", PAW)]).written("report g.txt --bipartite");
    assert_says(&page, &["3 (side 0)", "3 (side 1)"]);
}

#[test]
fn a_failure_leaves_the_old_page_and_no_other_file() {
    let negative = "from,to,weight\na,b,-1\n";
    let folder = Folder::with(&[("g.txt", PAW), ("bad.csv", negative), ("old.html", "old")]);
    folder.run("report g.txt").fails(2, &["--output"]);
    for name in ["g.csv", "g.pdf", "g.graphml"] {
        folder.run(&format!("report g.txt -o {name}")).fails(2, &[name, "name a .html file"]);
    }
    folder.run("stats g.txt -o old.html").fails(2, &["cannot be written as .html"]);
    folder.run("report bad.csv -o old.html").fails(1, &["--unweighted"]);
    folder.script("ulimit -f 1; exec $W report g.txt -o old.html").fails(1, &["old.html"]);
    assert_eq!(folder.read("old.html"), "old");
    assert_eq!(folder.names(), ["bad.csv", "g.txt", "old.html"]);
}
