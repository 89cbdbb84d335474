//! The graph commands: their answers, their tables and their summaries.

use serde_json::json;

use crate::harness::{BACKENDS, Folder, PAW, assert_has, assert_says, market};

fn complete(vertices: usize) -> String {
    (0..vertices).flat_map(|u| (0..u).map(move |v| format!("{u} {v}\n"))).collect()
}

#[test]
fn each_measure_gives_its_keys_and_its_table() {
    let folder = Folder::with(&[("paw", PAW)]);
    for backend in BACKENDS {
        let check = |call: &str, keys, table: &str| {
            assert_has(&folder.json(&format!("{backend} {call}")), keys);
            assert_eq!(folder.written(&format!("{backend} {call}")), table.replace(' ', "\t"));
        };
        let totals = json!({"vertices": 4, "edges": 4, "triangles": 1});
        assert_has(&folder.json(&format!("{backend} triangles - <paw")), totals.clone());
        check(
            "triangles paw --per-vertex",
            totals.clone(),
            "vertex triangles\n1 1\n2 1\n3 1\n4 0\n",
        );
        check(
            "triangles paw --per-edge",
            totals,
            "source target triangles\n1 2 1\n1 3 1\n2 3 1\n3 4 0\n",
        );
        check(
            "clustering paw",
            json!({"transitivity": 0.6}),
            "vertex clustering\n1 1.0\n2 1.0\n3 0.3333333333333333\n4 0.0\n",
        );
        let numbers = "source target truss\n1 2 3\n1 3 3\n2 3 3\n";
        check("ktruss paw --per-edge", json!({"k": 3, "edges": 3}), &format!("{numbers}3 4 2\n"));
        check("ktruss paw --per-edge -k 3", json!({"k": 3, "edges": 3}), numbers);
        check("ktruss paw --per-edge -k 4", json!({"k": 4, "edges": 0}), "source target truss\n");
        check("ktruss paw", json!({"k": 3, "edges": 3}), "source target\n1 2\n1 3\n2 3\n");
        check(
            "jaccard paw",
            json!({"pairs": 4}),
            "source target jaccard\n1 2 0.3333333333333333\n1 3 0.25\n2 3 0.25\n3 4 0.0\n",
        );
        let average = &folder.json(&format!("{backend} clustering paw"))["average_clustering"];
        assert!((average.as_f64().unwrap() - 7.0 / 12.0).abs() < 1e-12);
    }
}

#[test]
fn loops_and_isolated_vertices_count_as_vertices_only() {
    let matrix = market("integer general", "5 5 4; 1 2 0; 2 3 1; 3 1 1; 1 1 1");
    let folder = Folder::with(&[("loop", "1 2\n2 3\n3 1\n1 1\n4 4\n5 5\n"), ("matrix", &matrix)]);
    for (backend, file) in BACKENDS.into_iter().flat_map(|it| [(it, "loop"), (it, "matrix")]) {
        let table = folder.written(&format!("{backend} triangles {file} --per-vertex"));
        assert_eq!(table, "vertex\ttriangles\n1\t1\n2\t1\n3\t1\n4\t0\n5\t0\n");
    }
}

#[test]
fn trusses_of_small_and_empty_graphs() {
    let folder = Folder::with(&[("k4", &complete(4)), ("path", "1 2\n2 3\n"), ("empty", "")]);
    for backend in BACKENDS {
        for (call, k, edges) in
            [("k4 -k 4", 4, 6), ("k4 -k 5", 5, 0), ("k4", 4, 6), ("path", 2, 2), ("empty", 0, 0)]
        {
            let found = folder.json(&format!("{backend} ktruss {call}"));
            assert_has(&found, json!({"k": k, "edges": edges}));
        }
        let found = folder.json(&format!("{backend} clustering empty"));
        assert_has(&found, json!({"average_clustering": 0.0, "transitivity": 0.0}));
    }
}

#[test]
fn a_count_past_two_to_the_31_is_exact() {
    let found = Folder::with(&[("clique", &complete(2346))]).json("triangles clique --backend cpu");
    assert_eq!(found["triangles"], 2_149_201_880_u64);
}

#[test]
fn jaccard_scores_given_pairs_and_keeps_the_top() {
    let folder = Folder::with(&[("paw", PAW), ("pairs", "3,4\n4,1\n"), ("stray", "1 2\n1 9\n")]);
    folder.write("wide", "x,4,1\n");
    for backend in BACKENDS {
        let rows = |flags: &str| {
            let table = folder.written(&format!("{backend} jaccard paw {flags}"));
            table.split_once('\n').unwrap().1.replace('\t', " ")
        };
        assert_eq!(rows("--pairs - <pairs"), "3 4 0.0\n4 1 0.5\n");
        assert_eq!(rows("--pairs pairs --top 1"), "4 1 0.5\n");
        assert_eq!(rows("--pairs wide --pairs-columns 2,3 --pairs-no-header"), "4 1 0.5\n");
        assert_eq!(rows("--top 2"), "1 2 0.3333333333333333\n1 3 0.25\n");
    }
    let best = json!([{"source": "4", "target": "1", "jaccard": 0.5}]);
    assert_has(&folder.json("jaccard paw --pairs pairs --top 1"), json!({"pairs": 2, "top": best}));
    folder.run("jaccard paw --pairs stray").fails(1, &["stray:2: ", "9", "not a vertex"]);
}

#[test]
fn flags_settle_how_a_list_is_read() {
    let folder =
        Folder::with(&[("sales", "day;buyer;seller\n1;a;b\n2;b;c\n3;c;a\n"), ("paw", PAW)]);
    folder.write("headed", "from to\nto via\nvia from\n");
    assert_eq!(folder.json("triangles sales --columns buyer,seller")["triangles"], 1);
    assert_eq!(folder.json("triangles headed")["edges"], 2);
    assert_eq!(folder.json("triangles headed --no-header")["triangles"], 1);
    assert_eq!(folder.json("triangles paw --header")["edges"], 3);
    assert_has(&folder.json("triangles paw --bipartite"), json!({"vertices": 6, "triangles": 0}));
}

#[test]
fn a_typo_among_numbers_gets_a_warning_with_its_line() {
    let run = Folder::with(&[("typo", "1 2\n2 3\n3 152oo\n")]).run("triangles typo --json");
    assert_says(&run.stderr, &["warning: typo:3: ", "152oo"]);
    assert_eq!(run.json()["vertices"], 4);
}

#[test]
fn the_summary_accounts_for_every_line_and_draws_a_histogram() {
    let folder =
        Folder::with(&[("g", "# friends\nfrom,to\n1,2\n2,1\n1,2\n\n2,3\n3,1\n3,3\n3,4\n")]);
    let summary = folder.run("triangles g --per-vertex").succeeds().stdout;
    let accounts =
        ["7 rows", "1 header line, 1 comment line, 1 blank line", "1 loop", "2 repeated"];
    assert_says(&summary, &accounts);
    let bars = summary.lines().rev().take(2).map(|line| line.split_whitespace().collect());
    let long = "#".repeat(40);
    let short = "#".repeat(14);
    assert_eq!(bars.collect::<Vec<Vec<_>>>(), [["1", "3", &long], ["0", "1", &short]]);
}

#[test]
fn the_summary_shows_the_id_columns_and_the_first_edge() {
    let long = "x".repeat(1000);
    let folder =
        Folder::with(&[("named", "w,to,from\n1,Ann Lee,Bo\n"), ("sif", "a pp b\nb pp c\n")]);
    folder.write("long", format!("{long} y\n"));
    for (file, columns, edge) in [
        ("named", "3 and 2 (\"from\" and \"to\")", "\"Bo\" and \"Ann Lee\""),
        ("sif", "1 and 3", "\"a\" and \"b\""),
        ("long", "1 and 2", &format!("\"{}\"… and \"y\"", &long[..40])),
    ] {
        let summary = folder.run(&format!("triangles {file}")).succeeds().stdout;
        assert_says(&summary, &[&format!("\nid columns  {columns}\nfirst edge  {edge}\n")]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_cut_short_while_it_is_read_is_an_error() {
    let folder = Folder::with(&[("m", &market("pattern general", "2 2 2; 1 1; 2 2"))]);
    // Every header is read first, so the command waits at the FIFO with the first two files open.
    let line = "cp m cut; mkfifo fifo; { exec 3>fifo; : >cut; cat m >&3; } & \
                \"$W\" mxm --mask cut cut fifo";
    folder.script(line).fails(1, &["cut", "cut short"]);
}

#[test]
fn awkward_names_read_back() {
    let names = ["a\tb", "Lee, Ann", "say \"hi\"", "\"quoted\"", "#tag", "%5", "x;y", "Zoë"];
    let quoted = names.map(|name| format!("\"{}\"", name.replace('"', "\"\"")));
    let rows = quoted.iter().zip(&quoted[1..]).map(|(u, v)| format!("{u},{v}\n"));
    let folder = Folder::with(&[("g", &format!("source,target\n{}", rows.collect::<String>()))]);
    let edges = folder.written("ktruss g");
    assert_eq!(edges.lines().count(), names.len());
    for copy in ["copy.tsv", "copy.csv"] {
        folder.run(&format!("ktruss g -o {copy}")).succeeds();
        assert_eq!(folder.written(&format!("ktruss {copy}")), edges);
    }
}

#[test]
fn a_csv_guards_formulas_but_not_numbers() {
    let folder = Folder::with(&[("g", "source\ttarget\n=1+2\t-7\n@cell\t+a,b\n")]);
    folder.run("triangles g --per-vertex -o out.CSV").succeeds();
    assert_eq!(folder.read("out.CSV"), "vertex,triangles\n\"'+a,b\",0\n-7,0\n'=1+2,0\n'@cell,0\n");
    assert_says(&folder.written("triangles g --per-vertex"), &["\n=1+2\t", "\n+a,b\t"]);
}

#[test]
fn a_long_table_keeps_every_row_in_order() {
    let table = Folder::with(&[("g", &market("pattern general", "200000 200000 1; 1 2"))])
        .written("triangles g --per-vertex");
    assert!(table.lines().skip(1).eq((1..=200_000).map(|vertex| format!("{vertex}\t0"))));
}

#[test]
fn a_generated_file_is_the_graph_that_its_spec_names() {
    let folder = Folder::with(&[]);
    let direct = folder.json("triangles kron:7 --seed 3");
    let same = json!({"edges": direct["edges"], "triangles": direct["triangles"]});
    for file in ["g.txt", "g.csv", "g.mtx"] {
        let made = folder.json(&format!("generate kron:7 --seed 3 -o {file}"));
        assert_has(&made, json!({"vertices": 128, "edges": direct["edges"]}));
        assert_has(&folder.json(&format!("triangles {file}")), same.clone());
    }
    assert_eq!(folder.json("reduce g.mtx")["value"], 2 * direct["edges"].as_u64().unwrap());
    assert_eq!(folder.written("generate kron:7 --seed 3 --backend emulator"), folder.read("g.txt"));
    assert_ne!(folder.written("generate kron:7"), folder.read("g.txt"));
}
