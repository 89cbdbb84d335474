//! `stats`, `bfs`, `shortest-paths`, `pagerank`, `components`, `cores`, `recommend` and `--top`.

use std::collections::BTreeMap;
use std::fs;

use serde_json::json;

use crate::harness::{BACKENDS, Folder, PAW, assert_has, assert_says, assert_table, data, market};

const ROADS: &str =
    "from,to,km\nOslo,Riga,8\nRiga,Kiel,2.5\nKiel,Oslo,1\nOslo,Riga,7\nBern,Graz,4\nKiel,Kiel,3\n";

fn folder() -> Folder {
    Folder::with(&[("paw", &format!("{PAW}7 8\n")), ("roads", ROADS)])
}

#[test]
fn stats_gives_the_first_report() {
    let folder = folder();
    for backend in BACKENDS {
        let found = folder.json(&format!("stats paw {backend}"));
        let counts = json!({"vertices": 6, "edges": 5, "max_degree": 3, "components": 2, "largest_component": 4, "triangles": 1});
        assert_has(&found, counts);
        assert_has(&found, json!({"density": 5.0 / 15.0, "transitivity": 0.6, "max_core": 2}));
        assert!(
            (found["average_clustering"].as_f64().unwrap() - 7.0 / 18.0).abs() < 1e-15
                && found.get("cpu_steps").is_none()
        );
    }
    let rows = "1 2 0 2 1 1.0 / 2 2 0 2 1 1.0 / 3 3 0 2 1 0.3333333333333333 / 4 1 0 1 0 0.0 / 7 1 1 1 0 0.0 / 8 1 1 1 0 0.0";
    assert_table(
        &folder,
        "stats paw",
        &format!("vertex degree component core triangles clustering / {rows}"),
    );
    folder.write("none", "");
    assert_has(
        &folder.json("stats none"),
        json!({"vertices": 0, "density": 0.0, "components": 0, "max_core": 0}),
    );
}

#[test]
fn searches_follow_direction_and_weights() {
    let folder = folder();
    assert_table(&folder, "bfs roads --source Riga", "vertex distance / Kiel 1 / Oslo 1 / Riga 0");
    assert_table(
        &folder,
        "bfs roads --source Riga --directed",
        "vertex distance / Kiel 1 / Oslo 2 / Riga 0",
    );
    assert_has(
        &folder.json("bfs roads --source Riga --directed"),
        json!({"reached": 3, "depth": 2}),
    );
    assert_table(
        &folder,
        "shortest-paths roads --source Oslo --unweighted",
        "vertex distance / Kiel 1.0 / Oslo 0.0 / Riga 1.0",
    );
    assert_table(
        &folder,
        "shortest-paths roads --source Oslo --weights km",
        "vertex distance / Kiel 1.0 / Oslo 0.0 / Riga 3.5",
    );
    let call = "shortest-paths roads --source Oslo --weights 3 --directed";
    assert_has(&folder.json(call), json!({"reached": 3, "farthest": 9.5}));
    assert_says(
        &folder.run(call).succeeds().stdout,
        &["1 loop", "1 repeated arc, keeping the least weight"],
    );

    folder.write("half", market("real symmetric", "3 3 2; 2 1 5; 3 2 0.5"));
    let call = "shortest-paths half --source 1 --directed --weights value";
    assert_table(&folder, call, "vertex distance / 1 0.0 / 2 5.0 / 3 5.5");
    assert_says(&folder.run("bfs half --source 1").succeeds().stdout, &["ignored", "the weights"]);
    let drawn = folder.json("shortest-paths mesh:2 --source 0 --weights value")["farthest"]
        .as_f64()
        .unwrap();
    assert!(drawn > 1.0 && drawn <= 255.0 && drawn.fract() == 0.0);
}

#[test]
fn a_bad_source_or_weight_is_named() {
    let folder = folder();
    folder.run("bfs roads --source Rome -o out").fails(1, &["--source \"Rome\" is not a vertex"]);
    folder.run("pagerank roads --restart Oslo --restart Rome").fails(1, &["--restart \"Rome\""]);
    folder
        .run("shortest-paths roads --source Oslo --weights miles")
        .fails(1, &["roads:1:", "\"miles\""]);
    folder.run("shortest-paths kron:4 --source 0 --weights 3").fails(2, &["--weights value"]);
    folder.run("pagerank roads --damping 1.5").fails(2, &["from 0 to 1"]);
    folder.write("debts", "a b 2\nb c -1\n");
    folder.run("pagerank debts --weights 3").fails(1, &["negative weight"]);
    folder.run("shortest-paths debts --source a --weights 3").fails(1, &["negative cycle"]);
    assert_has(
        &folder.json("shortest-paths debts --source a --weights 3 --directed"),
        json!({"farthest": 2.0}),
    );
    assert_eq!(folder.names(), ["debts", "paw", "roads"]);
    folder.write("guarded", "@oak,elm\n-3,elm\n");
    assert_has(&folder.json("bfs guarded --source \"'@oak\""), json!({"depth": 2}));
    assert_has(&folder.json("bfs guarded --source -3"), json!({"depth": 2}));
}

fn column(table: &str) -> BTreeMap<String, f64> {
    let cells = table.lines().filter_map(|line| line.split_once(char::is_whitespace));
    cells.filter_map(|(id, value)| Some((id.to_owned(), value.parse().ok()?))).collect()
}

#[test]
fn ranks_add_repeated_weights_and_say_if_they_do_not_converge() {
    let folder = Folder::with(&[("split", "a b 1\na b 2\na c 1\n"), ("pair", "a b\nb c\n")]);
    let call = "pagerank split --directed --weights 3 --restart a --damping 0.5";
    let ranks = column(&folder.written(call));
    assert!((ranks["a"] - 2.0 / 3.0).abs() < 1e-9 && (ranks["b"] - 0.25).abs() < 1e-9);
    assert_says(&folder.run(call).succeeds().stdout, &["adding the weights"]);

    let run = folder.run("pagerank pair --damping 1 --json");
    assert_says(&run.stderr, &["did not converge in 1000 rounds"]);
    assert_has(&run.json(), json!({"rounds": 1000, "converged": false}));
    let run = folder.run("pagerank pair --rounds 3 --json");
    assert_eq!(run.stderr, "");
    assert_has(&run.json(), json!({"rounds": 3, "converged": false}));
}

#[test]
fn components_and_cores_cover_every_vertex() {
    let folder = folder();
    folder.write("gaps", market("pattern general", "7 7 3; 7 6; 2 4; 3 3"));
    assert_table(
        &folder,
        "components gaps",
        "vertex component / 1 2 / 2 0 / 3 3 / 4 0 / 5 4 / 6 1 / 7 1",
    );
    assert_has(&folder.json("components gaps"), json!({"components": 5, "largest": 2}));
    assert_table(&folder, "cores paw", "vertex core / 1 2 / 2 2 / 3 2 / 4 1 / 7 1 / 8 1");
    assert_has(&folder.json("cores paw"), json!({"k": 2, "vertices": 3}));
    let found = folder.json("components kron:8 --backend emulator --memory-limit 4K");
    assert!(found["cpu_steps"].as_array().unwrap().contains(&json!("components")), "{found}");
}

#[test]
fn recommendations_are_best_first() {
    let folder = folder();
    assert_table(
        &folder,
        "recommend paw",
        "source target score / 1 4 0.5 / 2 4 0.5 / 4 1 0.5 / 4 2 0.5",
    );
    folder.write("some", "vertex\n4\n\n1\n4\n7\n");
    assert_table(
        &folder,
        "recommend paw --for some --score common --per-vertex 1",
        "source target score / 4 1 1.0 / 1 4 1.0",
    );
    assert_has(&folder.json("recommend paw --score adamic-adar"), json!({"pairs": 4}));
    folder.write("some", "4\n9\n");
    folder.run("recommend paw --for some").fails(1, &["some:2:", "\"9\" is not a vertex"]);
}

#[test]
fn a_very_long_run_is_announced() {
    let folder = Folder::with(&[("one", "7\n")]);
    folder.write("star", (1..=300_000).map(|leaf| format!("0 {leaf}\n")).collect::<String>());
    let line = "\"$W\" recommend star --backend cpu 2>log & until [ -s log ]; do sleep 0.1; done; kill $!; cat log";
    assert_says(&folder.script(line).stdout, &["90,000,000,000 paths", "--for"]);
    let run = folder.run("recommend star --for one --json");
    assert!(run.stderr.is_empty() && run.json()["pairs"] == 10);
}

#[test]
fn every_measure_takes_top() {
    let folder = folder();
    for (call, first) in [
        ("triangles", json!({"vertex": "1", "triangles": 1})),
        ("triangles --per-edge", json!({"source": "1", "target": "2", "triangles": 1})),
        ("clustering", json!({"vertex": "1", "clustering": 1.0})),
        ("cores", json!({"vertex": "1", "core": 2})),
        ("ktruss --per-edge", json!({"source": "1", "target": "2", "truss": 3})),
        ("pagerank", json!({"vertex": "3"})),
        ("stats", json!({"vertex": "3", "degree": 3, "core": 2})),
    ] {
        let found = folder.json(&format!("{call} paw --top 2"));
        assert_eq!(found["top"].as_array().unwrap().len(), 2, "{call}");
        assert_has(&found["top"][0], first);
        assert_eq!(folder.written(&format!("{call} paw --top 2")).lines().count(), 3, "{call}");
    }
    folder.run("ktruss paw --top 2").fails(2, &["--per-edge"]);
    folder.write("vast", market("pattern general", "4000000000 4000000000 1; 9 3999999999"));
    assert_table(&folder, "cores vast --top 3", "vertex core / 9 1 / 3999999999 1 / 1 0");
}

/// `written` runs a call, and gives its table.
pub fn assert_graphalytics(commands: &[&str], written: impl Fn(&str) -> String) {
    for (name, flag, source) in [("directed", "--directed", 1), ("undirected", "", 2)] {
        let file = |ending: &str| data(&format!("graphalytics/example-{name}{ending}"));
        for &command in commands {
            let (ending, flags) = match command {
                "bfs" => ("-BFS", format!("{flag} --source {source}")),
                "shortest-paths" => ("-SSSP", format!("{flag} --source {source} --weights 3")),
                "pagerank" => ("-PR", format!("{flag} --rounds 2")),
                _ => ("-WCC", String::new()),
            };
            let mut found =
                column(&written(&format!("{command} '{}' {flags}", file(".e").display())));
            let mut known = column(&fs::read_to_string(file(ending)).unwrap());
            known.retain(|_, value| *value < 1e18);
            // Each graph is one component, which they name by its smallest vertex.
            found
                .values_mut()
                .filter(|_| command == "components")
                .for_each(|number| *number += f64::from(source));
            assert!(found.keys().eq(known.keys()) && !known.is_empty(), "{command} {name}");
            assert!(
                found.iter().all(|(id, value)| (value - known[id]).abs() < 1e-12),
                "{command} {name}: {found:?}"
            );
        }
    }
}

fn assert_graphalytics_on(backend: &str) {
    let commands = ["bfs", "shortest-paths", "pagerank", "components"];
    assert_graphalytics(&commands, |call| Folder::with(&[]).written(&format!("{call} {backend}")));
}

#[test]
#[ignore = "needs real data"]
fn real_data_of_graphalytics_is_reproduced() {
    BACKENDS.into_iter().for_each(assert_graphalytics_on);
}

#[cfg(feature = "cuda")]
#[test]
#[ignore = "needs a GPU and real data"]
fn real_data_of_graphalytics_is_reproduced_on_the_gpu() {
    assert_graphalytics_on("--backend gpu");
}
