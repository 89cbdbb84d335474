//! `components --strong` and `spanning-forest`.

use serde_json::json;

use crate::harness::{BACKENDS, Folder, assert_has, assert_says, assert_table, market};

const PAYMENTS: &str = "from,to\nann,bob\nbob,cy\ncy,di\ndi,bob\ndi,ed\ned,ed\n";

/// Kiel and Oslo are joined twice.
const ROADS: &str = "from,to,weight\nOslo,Riga,8\nRiga,Kiel,2.5\nKiel,Oslo,0\nOslo,Kiel,9\n\
                     Bern,Graz,-4\nLund,Lund,1\n";

fn folder() -> Folder {
    Folder::with(&[
        ("payments", PAYMENTS),
        ("roads", ROADS),
        ("km", &ROADS.replace("weight", "km")),
    ])
}

#[test]
fn strong_components_take_rows_as_arcs() {
    let folder = folder();
    let rows = "vertex component / ann 1 / bob 0 / cy 0 / di 0 / ed 2";
    assert_table(&folder, "components payments --strong", rows);
    let expected = json!({"components": 3, "largest": 3, "directed": true, "loops": 1});
    assert_has(&folder.json("components payments --strong --directed"), expected);
    folder.run("components payments --directed").fails(2, &["--strong"]);
}

#[test]
fn a_symmetric_file_has_arcs_both_ways() {
    let folder = Folder::with(&[("path", &market("pattern symmetric", "4 4 2; 2 1; 3 2"))]);
    assert_has(&folder.json("components path --strong"), json!({"components": 2, "largest": 3}));
}

#[test]
fn a_forest_keeps_the_best_of_repeated_edges() {
    let folder = folder();
    let lightest = "source target weight / Bern Graz -4.0 / Kiel Oslo 0.0 / Kiel Riga 2.5";
    assert_table(&folder, "spanning-forest roads", lightest);
    let heaviest = "source target weight / Bern Graz -4.0 / Kiel Oslo 9.0 / Oslo Riga 8.0";
    assert_table(&folder, "spanning-forest roads --maximum", heaviest);
    let expected = json!({"edges": 3, "weight": -1.5, "directed": false, "weights": "weight"});
    assert_has(&folder.json("spanning-forest roads"), expected);
    let summary = folder.run("spanning-forest roads --maximum").succeeds().stdout;
    assert_says(&summary, &["keeping the greatest weight", "forest edges", "forest weight"]);
}

#[test]
fn a_forest_refuses_numbers_that_may_be_its_weights() {
    let folder = folder();
    for call in ["spanning-forest km", "spanning-forest km --maximum"] {
        folder.run(call).fails(1, &["km", "--weights", "--unweighted"]);
    }
    assert_has(&folder.json("spanning-forest km --weights km"), json!({"weight": -1.5}));
    assert_has(&folder.json("spanning-forest km --unweighted"), json!({"weight": 3.0}));
}

#[test]
fn a_written_forest_is_its_own_forest() {
    let folder = folder();
    folder.write("arrows", "from,way,to,weight\n1,<->,2,5\n3,<-,2,1\n3,->,1,2\n");
    for (input, edges, weight) in [("roads", 3, -1.5), ("arrows", 2, 3.0)] {
        for name in ["f.graphml", "f.parquet", "f.csv"] {
            folder.run(&format!("spanning-forest {input} -o {name}")).succeeds();
            assert_has(&folder.json(&format!("stats {name}")), json!({"edges": edges}));
            let again = folder.json(&format!("spanning-forest {name} --maximum"));
            assert_has(&again, json!({"edges": edges, "weight": weight}));
        }
    }
}

#[test]
fn a_card_that_is_too_small_leaves_both_to_the_cpu() {
    let folder = folder();
    for (call, step) in [
        ("components kron:8 --strong", "strong components"),
        ("spanning-forest kron:8 --weights value", "spanning forest"),
    ] {
        let limited = format!("{call} --backend emulator --memory-limit 4K");
        assert!(folder.json(&limited)["cpu_steps"].as_array().unwrap().contains(&json!(step)));
        assert_eq!(folder.written(&limited), folder.written(&format!("{call} --backend cpu")));
    }
}

#[test]
fn their_benchmarks_agree_with_plain_loops_and_between_back_ends() {
    let call = "bench --runs 1 strong/kron:6 strong/road:8 forest/kron:6 forest/road:8";
    let [cpu, emulator] = BACKENDS.map(|it| folder().json(&format!("{it} {call}")));
    for row in 0..4 {
        assert!(cpu["rows"][row]["checksum"].as_u64().unwrap() > 1);
        assert_eq!(cpu["rows"][row]["checksum"], emulator["rows"][row]["checksum"]);
    }
}
