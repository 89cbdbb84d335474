//! With no flag, a command does what its file says, or refuses.

use serde_json::json;

use crate::harness::{BACKENDS, Folder, assert_has, assert_says, market};

const ROWS: &str = "a,b,10\nb,c,10\na,c,100\n";

pub fn folder() -> Folder {
    let folder = Folder::with(&[
        ("weight", &format!("source,target,weight\n{ROWS}")),
        ("km", &format!("source,target,km\n{ROWS}")),
        ("bare", ROWS),
        ("cut", "from,to,km\na,b,1,250\nb,c,20\n"),
        (
            "tntp",
            "~\tinit\tterm\tcap\tlen\ttime\t;\n\t1\t2\t900\t50\t4\t;\n\t2\t3\t800\t70\t5\t;\n",
        ),
        ("arrows", "a <- b\nb <- c\nc <-> d\n"),
        ("zeros", "00123,00456\n00456,00789\n0123,00789\n"),
        ("numbered", "0 0 1 2.5\n1 1 2 1.5\n2 0 2 4.0\n3 2 3 1.0\n4 3 4 2.0\n"),
        ("loop", "# Directed graph\n0 0\n0 1\n1 0\n"),
        ("konect", "% asym posweighted\n1 2 1\n1 2 2\n1 3 1\n"),
        ("gap", "source,target,weight\na,b,1\nb,c,2\nc,a,\n"),
        ("debt", "source,target,weight\na,b,1\nb,c,2\nc,a,-1\n"),
        ("general", &market("real general", "3 3 2; 1 2 0; 2 3 4")),
        ("dense", "%%MatrixMarket matrix array real general\n3 3\n0\n0\n0\n2\n0\n0\n0\n4\n0\n"),
    ]);
    folder.write("cyrillic", b"\xc0\xed\xff,\xc8\xe2\xe0\xed\n");
    folder
}

/// The values in a table's second column.
fn values(folder: &Folder, call: &str) -> Vec<f64> {
    let table = folder.written(call);
    table.lines().skip(1).map(|row| row.split_once('\t').unwrap().1.parse().unwrap()).collect()
}

fn answers_follow_the_file(backend: &str) {
    let folder = folder();
    for (call, expected) in [
        ("shortest-paths weight --source a", &[0.0, 10.0, 20.0][..]),
        ("shortest-paths weight --source a --unweighted", &[0.0, 1.0, 1.0]),
        ("shortest-paths km --source a --weights km", &[0.0, 10.0, 20.0]),
        ("shortest-paths bare --source a --unweighted", &[0.0, 1.0, 1.0]),
        ("shortest-paths tntp --source 1 --weights len", &[0.0, 50.0, 120.0]),
        ("shortest-paths konect --source 1", &[0.0, 1.0, 1.0]),
        ("shortest-paths general --source 2", &[0.0, 4.0]),
        ("shortest-paths general --source 2 --undirected", &[0.0, 0.0, 4.0]),
        ("shortest-paths dense --source 1", &[0.0, 2.0, 6.0]),
        ("bfs arrows --source c", &[2.0, 1.0, 0.0, 1.0]),
        ("bfs arrows --source d --directed", &[3.0, 2.0, 1.0, 0.0]),
        ("bfs arrows --source a", &[0.0]),
        ("bfs gap --source a", &[0.0, 1.0, 1.0]),
        ("pagerank loop", &[0.649123, 0.350877]),
        ("pagerank loop --undirected", &[0.649123, 0.350877]),
        ("pagerank konect --restart 1 --damping 0.5", &[2.0 / 3.0, 0.25, 1.0 / 12.0]),
        ("pagerank km", &[1.0 / 3.0; 3]),
        ("pagerank debt --unweighted", &[1.0 / 3.0; 3]),
    ] {
        let found = values(&folder, &format!("{call} {backend}"));
        let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6);
        assert!(is_near && found.len() == expected.len(), "{call} {backend}: {found:?}");
    }
    for (call, expected) in [
        ("triangles zeros --ids text", json!({"vertices": 4, "triangles": 0})),
        ("triangles zeros --ids numbers", json!({"vertices": 3, "triangles": 1})),
        ("triangles numbered --columns 2,3", json!({"triangles": 1})),
        ("triangles gap", json!({"triangles": 1})),
        ("stats dense", json!({"edges": 2, "triangles": 0})),
        ("stats loop", json!({"edges": 1, "loops": 1, "max_core": 1, "max_degree": 1})),
    ] {
        assert_has(&folder.json(&format!("{call} {backend}")), expected);
    }
}

#[test]
fn answers_follow_the_file_on_the_cpu_and_the_emulator() {
    BACKENDS.into_iter().for_each(answers_follow_the_file);
}

#[cfg(feature = "cuda")]
#[test]
#[ignore = "needs a GPU"]
fn answers_follow_the_file_on_the_gpu() {
    answers_follow_the_file("--backend gpu");
}

#[test]
fn what_a_file_leaves_open_is_refused_with_its_flag() {
    let folder = folder();
    for (call, words) in [
        ("shortest-paths km --source a", &["km:2:", "\"km\"", "--weights", "--unweighted"][..]),
        ("shortest-paths bare --source a", &["column 3", "--weights", "--unweighted"]),
        ("shortest-paths cut --source a --weights km", &["cut:2:"]),
        ("shortest-paths gap --source a", &["gap:4:", "--unweighted"]),
        ("pagerank debt", &["debt:4:", "negative", "--unweighted"]),
        ("triangles zeros", &["zeros: ", "\"0123\"", "\"00123\"", "--ids text", "--ids numbers"]),
        ("triangles numbered", &["counts up", "--columns 2,3"]),
        ("triangles cyrillic", &["cyrillic:1:", "--encoding"]),
    ] {
        folder.run(call).fails(1, words);
    }
    for flags in ["--directed --undirected", "--weights 3 --unweighted", "--encoding klingon"] {
        folder.run(&format!("pagerank km {flags}")).fails(2, &["--"]);
    }
}

#[test]
fn an_encoding_holds_for_every_input() {
    let folder = folder();
    folder.write("one", b"\xc0\xed\xff\n");
    let call = "jaccard cyrillic --pairs cyrillic --encoding windows-1251";
    assert_says(&folder.written(call), &["Аня\tИван"]);
    folder.run("recommend cyrillic --for one --encoding windows-1251").succeeds();
}

#[test]
fn the_json_and_the_summary_say_how_the_file_was_taken() {
    let folder = folder();
    for (call, directed, weights, loops) in [
        ("shortest-paths weight --source a", false, json!("weight"), 0),
        ("pagerank konect", true, json!(3), 0),
        ("pagerank general", true, json!("value"), 0),
        ("pagerank mesh:2 --weights value --directed", true, json!("value"), 0),
        ("pagerank weight --unweighted", false, json!(null), 0),
        ("bfs loop --source 0", true, json!(null), 1),
        ("triangles loop", false, json!(null), 1),
        ("components weight", false, json!(null), 0),
    ] {
        let found = folder.json(call);
        let keys = ["directed", "weights", "loops"].map(|key| found.get(key).cloned());
        assert_eq!(keys, [json!(directed), weights, json!(loops)].map(Some), "{call}");
    }
    let summary = folder.run("pagerank weight").succeeds().stdout;
    assert_says(&summary, &["column 3 (\"weight\")", "first weight  10"]);
}
