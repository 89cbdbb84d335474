//! `communities`.

use serde_json::json;

use crate::harness::{Folder, assert_has};

/// Two triangles with a bridge, and a loop.
const TRIANGLES: &str = "from,to\nann,bob\nbob,cy\ncy,ann\ncy,di\ndi,ed\ned,flo\nflo,di\nann,ann\n";
/// A ring whose weights pair b with c, and d with a.
const RING: &str = "source,target,weight\na,b,1\nb,c,4\nc,b,5\nc,d,1\nd,a,9\n";

fn folder() -> Folder {
    Folder::with(&[("triangles", TRIANGLES), ("ring", RING), ("debts", "a,b,weight\nx,y,-1\n")])
}

#[test]
fn communities_are_numbered_under_the_files_ids() {
    let folder = folder();
    let expected = json!({"communities": 2, "largest": 3, "modularity": 0.3671875, "loops": 1});
    assert_has(&folder.json("communities triangles"), expected);
    let table = "vertex\tcommunity\nann\t0\nbob\t0\ncy\t0\ndi\t1\ned\t1\nflo\t1\n";
    assert_eq!(folder.written("communities triangles"), table);
    assert_has(&folder.json("communities triangles --resolution 0"), json!({"communities": 1}));
}

#[test]
fn declared_weights_count_and_opposite_arcs_add_up() {
    let folder = folder();
    for flags in ["", "--directed", "--method label-propagation"] {
        let call = format!("communities ring {flags}");
        assert_eq!(folder.written(&call), "vertex\tcommunity\na\t0\nb\t1\nc\t1\nd\t0\n");
        assert!((folder.json(&call)["modularity"].as_f64().unwrap() - 0.4).abs() < 1e-12);
    }
    assert_has(&folder.json("communities ring --unweighted"), json!({"modularity": 0.0}));
}

#[test]
fn the_seed_fixes_the_result_and_the_threads_do_not() {
    let folder = folder();
    let table = |flags| folder.written(&format!("communities mesh:10 {flags}"));
    assert_eq!(table("--seed 4 --threads 1"), table("--seed 4 --threads 3"));
    assert_ne!(table("--seed 4"), table("--seed 5"));
}

#[test]
fn what_does_not_fit_runs_on_the_cpu_and_says_so() {
    let folder = folder();
    let found = folder.json("communities mesh:10 --backend emulator --memory-limit 64K");
    assert!(found["cpu_steps"].as_array().unwrap().contains(&json!("communities")));
    assert_eq!(found["modularity"], folder.json("communities mesh:10")["modularity"]);
}

#[test]
fn bad_weights_and_settings_are_named() {
    let folder = folder();
    folder.run("communities debts").fails(1, &["negative", "--unweighted"]);
    folder.run("communities ring --resolution -1").fails(2, &["0 or more"]);
    folder.run("communities ring --method louvain").fails(2, &["label-propagation"]);
}
