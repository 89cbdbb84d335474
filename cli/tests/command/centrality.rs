//! `centrality`.

use serde_json::json;

use crate::harness::{BACKENDS, Folder, assert_has, assert_says};

const LINKS: &str = "from,to,weight\na,b,1\nb,c,2\nc,a,3\nc,d,4\na,c,5\nd,d,1\n";

fn folder() -> Folder {
    Folder::with(&[("links", LINKS), ("chosen", "c\na\n")])
}

/// Checks the table on each back end, to four decimals. Spaces in `expected` are tabs, and slashes end lines.
#[track_caller]
fn assert_scores(flags: &str, expected: &str) {
    let rounded = |cell: &str| match cell.parse::<f64>() {
        Ok(score) if cell.contains(['.', 'e']) => format!("{score:.4}"),
        _ => cell.to_owned(),
    };
    let row = |line: &str| line.split('\t').map(rounded).collect::<Vec<_>>().join(" ");
    for backend in BACKENDS {
        let table = folder().written(&format!("centrality links {flags} {backend}"));
        assert_eq!(table.lines().map(row).collect::<Vec<_>>().join(" / "), expected, "{backend}");
    }
}

/// The scores are NetworkX's.
#[test]
fn each_measure_has_its_columns_and_only_hits_takes_declared_weights() {
    assert_scores(
        "--measure betweenness",
        "vertex betweenness / a 0.0000 / b 0.0000 / c 0.6667 / d 0.0000",
    );
    assert_scores(
        "--measure closeness --directed --weights weight",
        "vertex closeness / a 0.1667 / b 0.2667 / c 0.2667 / d 0.1765",
    );
    assert_scores(
        "--measure harmonic --directed",
        "vertex harmonic / a 1.5000 / b 1.5000 / c 2.0000 / d 2.0000",
    );
    assert_scores(
        "--measure eigenvector",
        "vertex eigenvector / a 0.4614 / b 0.4614 / c 0.6011 / d 0.4614",
    );
    assert_scores(
        "--measure eigenvector --weights weight",
        "vertex eigenvector / a 0.6068 / b 0.2101 / c 0.6935 / d 0.3267",
    );
    assert_scores(
        "--measure katz --directed --alpha 0.3",
        "vertex katz / a 0.4306 / b 0.4027 / c 0.5235 / d 0.6151",
    );
    assert_scores(
        "--measure hits --directed",
        "vertex hub authority / a 0.7212 0.0000 / b 0.2788 0.1476 / c 0.0000 0.8524 / d 0.0000 0.0000",
    );
    assert_scores("--measure degree", "vertex degree / a 2 / b 2 / c 3 / d 3");
    assert_scores("--measure degree --directed", "vertex in out / a 1 2 / b 1 1 / c 2 2 / d 2 1");
    assert_scores(
        "--measure degree --weights weight",
        "vertex degree / a 9.0000 / b 3.0000 / c 14.0000 / d 6.0000",
    );
}

#[test]
fn for_names_the_vertices_to_score_or_the_sources() {
    assert_scores("--measure harmonic --for chosen", "vertex harmonic / a 2.5000 / c 3.0000");
    assert_scores(
        "--measure betweenness --for chosen",
        "vertex betweenness / a 0.0000 / b 0.0000 / c 0.3333 / d 0.0000",
    );
}

#[test]
fn the_summary_names_the_measure_and_what_it_read() {
    let folder = folder();
    let found = folder.json("centrality links --measure katz --top 1");
    assert_has(&found, json!({"measure": "katz", "converged": true, "weights": null, "loops": 1}));
    assert_eq!(found["top"][0]["vertex"], "c");
    assert!(found["rounds"].as_u64().unwrap() > 1);
    assert_has(&folder.json("centrality links --measure hits"), json!({"weights": "weight"}));
    let sampled = folder.json("centrality links --measure betweenness --samples 2");
    assert_has(&sampled, json!({"measure": "betweenness", "sources": 2}));
    let readable = folder.run("centrality links --measure eigenvector").succeeds().stdout;
    assert_says(&readable, &["kept", "1 loop", "eigenvector"]);
}

#[test]
fn katz_on_a_clique_of_12_gives_an_alpha_that_converges() {
    let folder = folder();
    let pairs = (0..12).flat_map(|u| (0..u).map(move |v| format!("{u} {v}\n")));
    folder.write("clique", pairs.collect::<String>());
    let call = "centrality clique --measure katz";
    folder.run(&format!("{call} -o katz.csv")).fails(1, &["diverges", "--alpha 0.077"]);
    assert!(!folder.path("katz.csv").exists());
    assert_has(&folder.json(&format!("{call} --alpha 0.077")), json!({"converged": true}));
}

#[test]
fn scores_that_do_not_converge_get_a_warning() {
    for measure in ["eigenvector", "katz", "hits"] {
        let call = format!("centrality links --measure {measure} --most-rounds 2 --json");
        let run = folder().run(&call);
        assert_says(&run.stderr, &["did not converge in 2 rounds", "--most-rounds"]);
        assert_has(&run.json(), json!({"rounds": 2, "converged": false}));
    }
}

#[test]
fn a_flag_that_does_not_suit_the_measure_is_a_wrong_call_before_any_reading() {
    for (flags, words) in [
        ("", &["--measure"][..]),
        ("--measure pagerank", &["betweenness", "degree"]),
        ("--measure katz --samples 3", &["--samples", "betweenness"]),
        ("--measure hits --for chosen", &["--for", "closeness"]),
        ("--measure degree --alpha 0.5", &["--alpha", "katz"]),
        ("--measure closeness --most-rounds 5", &["--most-rounds"]),
        ("--measure betweenness --samples 3 --for chosen", &["--samples and --for"]),
        ("--measure betweenness --samples 0", &["--samples", "at least 1"]),
        ("--measure katz --alpha -1", &["alpha", "-1"]),
        ("--measure hits --tolerance nan", &["tolerance"]),
    ] {
        folder().run(&format!("centrality missing {flags}")).fails(2, words);
    }
}

#[test]
fn a_bad_declared_weight_stops_only_the_measure_that_takes_it() {
    let folder = Folder::with(&[("signed", "from,to,weight\na,b,-1\nb,c,2\n")]);
    folder.run("centrality signed --measure hits").fails(1, &["--unweighted"]);
    for flags in ["hits --unweighted", "eigenvector", "katz", "degree", "betweenness"] {
        assert_has(
            &folder.json(&format!("centrality signed --measure {flags}")),
            json!({"weights": null}),
        );
    }
}
