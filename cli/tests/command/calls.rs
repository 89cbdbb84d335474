//! What all commands share: flags, exit statuses, the JSON object, help and completions.

use serde_json::json;

use crate::harness::{Folder, PAW, assert_has, assert_says, market};

const COMMANDS: [&str; 9] = [
    "triangles",
    "clustering",
    "ktruss",
    "jaccard",
    "mxm",
    "reduce",
    "generate",
    "devices",
    "completions",
];

fn folder() -> Folder {
    Folder::with(&[("paw", PAW), ("m", &market("real general", "1 1 1; 1 1 2"))])
}

#[test]
fn every_object_has_the_back_end_and_the_times() {
    let folder = folder();
    let calls = ["triangles paw", "clustering paw", "ktruss paw", "jaccard paw", "reduce m"];
    for call in calls.into_iter().chain(["mxm --mask m m m", "generate kron:3"]) {
        for (asked, used) in [("auto", "cpu"), ("cpu", "cpu"), ("emulator", "emulator")] {
            let found = folder.json(&format!("--backend {asked} {call}"));
            assert_eq!(found["backend"], used);
            assert_eq!(found["peak_device_bytes"].is_u64(), used == "emulator", "{found}");
            for phase in ["read", "prepare", "compute"] {
                assert!(found["seconds"][phase].is_number(), "{found}");
            }
        }
    }
}

#[test]
fn flags_go_before_or_after_the_command() {
    let flags = "--backend emulator --device 0 --threads 1 --memory-limit 64M --seed 5 --json";
    let before = folder().run(&format!("{flags} triangles kron:5")).json();
    let after = folder().run(&format!("triangles kron:5 {flags}")).json();
    assert_has(&after, json!({"backend": "emulator", "triangles": before["triangles"]}));
}

#[test]
fn a_memory_limit_splits_the_work_or_says_what_would_do() {
    let folder = folder();
    let call = "triangles kron:10 --backend emulator";
    let whole = folder.json(call);
    let tiled = folder.json(&format!("{call} --memory-limit 48K"));
    assert_eq!(tiled["triangles"], whole["triangles"]);
    assert!(whole["tiles"].is_null() && tiled["tiles"].as_u64().unwrap() > 1, "{tiled}");
    assert!(tiled["peak_device_bytes"].as_u64().unwrap() <= 48 << 10, "{tiled}");
    folder.run(&format!("{call} --memory-limit 16")).fails(1, &["least that would do"]);
}

#[test]
fn wrong_calls_exit_with_2() {
    let folder = folder();
    for (call, cause) in [
        ("", "Usage"),
        ("squares paw", "squares"),
        ("triangles", "GRAPH"),
        ("triangles paw --backend tpu", "emulator"),
        ("triangles paw --threads 0", "--threads"),
        ("triangles paw --memory-limit lots", "512M"),
        ("triangles paw --device first", "--device"),
        ("triangles paw --header --no-header", "--no-header"),
        ("triangles paw --columns 1", "two different columns"),
        ("triangles paw --per-vertex --per-edge", "--per-edge"),
        ("triangles paw -o out", "--per-vertex"),
        ("triangles kron:big", "not a generator"),
        ("clustering paw -o - --json", "--json"),
        ("clustering paw -o /dev/stdout --json", "--json"),
        ("ktruss paw -k 1", "at least 2"),
        ("ktruss paw -k -3", "at least 2"),
        ("jaccard - --pairs -", "standard input"),
        ("generate ring:4", "not a generator"),
        ("mxm --complement m m", "--mask"),
        ("mxm --mask m m m --semiring plus", "MONOID_MULTIPLY"),
        ("mxm --mask m m m --semiring minus_times", "not a monoid"),
        ("mxm --mask m m m --semiring lor_land", "not defined on f64"),
        ("mxm --mask m m m --semiring lor_firsti --type bool", "not defined on any type"),
        ("mxm --mask m m m --format-a dense", "bitmap"),
        ("reduce m --type f128", "f32"),
        ("reduce m --monoid bor", "not defined on f64"),
    ] {
        folder.run(call).fails(2, &[cause]);
    }
    assert_eq!(folder.names(), ["m", "paw"]);
}

#[test]
fn bad_input_exits_with_1_and_names_file_line_and_cause() {
    let folder = folder();
    folder.write("short.txt", "1 2\n2 3\n4\n");
    folder.write("wide.mtx", market("real general", "3 4 1; 1 9999 2"));
    folder.run("triangles short.txt").fails(1, &["short.txt:3: ", "one field"]);
    folder.run("triangles - <short.txt").fails(1, &["<stdin>:3: "]);
    folder.run("triangles wide.mtx").fails(1, &["wide.mtx:2: ", "square"]);
    folder.run("reduce wide.mtx --json").fails(1, &["wide.mtx:3: ", "9999", "3 × 4"]);
    folder.run("reduce paw").fails(1, &["paw:1: ", "Matrix Market"]);
    folder.run("triangles absent.txt").fails(1, &["absent.txt: ", "No such file"]);
}

#[test]
fn a_demanded_card_that_is_missing_is_an_error() {
    let run = folder().script("CUDA_VISIBLE_DEVICES= \"$W\" --backend gpu triangles paw");
    run.fails(1, &[if cfg!(feature = "cuda") { "driver" } else { "--features cuda" }]);
}

#[test]
fn having_no_card_to_list_is_no_error() {
    let found = folder().script("CUDA_VISIBLE_DEVICES= \"$W\" devices --json").json();
    assert_eq!(found, json!({"devices": [], "best": null}));
}

#[test]
fn only_verbose_runs_explain_themselves() {
    let explained = folder().run("-v --backend emulator triangles paw --json");
    assert_says(&explained.stderr, &["runs on the emulator: it was asked for", "kernel ", "took"]);
    assert_eq!(explained.json()["triangles"], 1);
    assert_eq!(folder().run("--backend emulator triangles paw").succeeds().stderr, "");
}

#[test]
fn help_has_an_example_and_completions_know_each_command() {
    let folder = folder();
    for command in COMMANDS {
        for call in ["--help".to_owned(), format!("{command} --help")] {
            let help = folder.run(&call).succeeds().stdout;
            assert_says(help.split_once("Example").unwrap().1, &[&format!("warpblas {command}")]);
        }
    }
    for shell in ["bash", "zsh", "fish"] {
        assert_says(&folder.run(&format!("completions {shell}")).succeeds().stdout, &COMMANDS);
    }
}

#[cfg(feature = "cuda")]
#[test]
#[ignore = "needs a GPU"]
fn the_gpu_is_listed_used_and_checked() {
    let folder = folder();
    let listed = folder.json("devices");
    assert!(listed["devices"][0]["sm_count"].as_u64().unwrap() > 0 && listed["best"].is_u64());
    let found = folder.json("--backend gpu triangles mesh:10");
    assert_has(&found, json!({"backend": "gpu", "triangles": 2 * 31 * 31}));
    folder.run("--backend gpu --device 99 triangles paw").fails(1, &["no GPU 99"]);
    let small = folder.run("-v triangles paw").succeeds();
    assert!(!small.stderr.contains("started a GPU"), "{small:?}");
}
