//! The command under `mpirun`, on this machine's loopback.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use serde_json::json;

use crate::harness::{Folder, PAW, Run, assert_has, assert_says, data, market};
use crate::parquet_files::{PAIRS, in_groups};

const MPIRUN: &str = "timeout 120 mpirun --allow-run-as-root --oversubscribe --bind-to none \
    --mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo \
    --mca mpi_yield_when_idle 1";

fn on_ranks(folder: &Folder, ranks: usize, arguments: &str) -> Run {
    // Open MPI removes its session folder as it ends, even under a run that is just starting.
    let session = tempfile::tempdir().unwrap();
    let own = format!("--mca orte_tmpdir_base '{}'", session.path().display());
    folder.script(&format!("{MPIRUN} {own} -n {ranks} \"$W\" {arguments}"))
}

/// The lines of a summary that are not about the run.
fn of_graph(summary: &str) -> Vec<String> {
    let of_run = ["ranks", "back end", "seconds", "device memory", "tiles", "on the cpu"];
    let lines = summary.lines().filter(|line| !of_run.iter().any(|it| line.starts_with(it)));
    lines.map(|line| line.split_whitespace().collect()).collect()
}

/// Checks the summary, the warnings and the table against those of one process.
#[track_caller]
fn assert_as_alone(folder: &Folder, ranks: usize, arguments: &str) {
    let call = format!("triangles {arguments} --per-vertex");
    let alone = folder.run(&format!("{call} -o alone.csv")).succeeds();
    let together = on_ranks(folder, ranks, &format!("{call} -o together.csv")).succeeds();
    assert!(folder.read("together.csv") == folder.read("alone.csv"), "{arguments}");
    assert_eq!(of_graph(&together.stdout), of_graph(&alone.stdout), "{arguments}");
    assert_eq!(together.stderr.replace("together.csv", "alone.csv"), alone.stderr, "{arguments}");
}

#[track_caller]
fn fails_once(run: Run, status: i32, words: &[&str]) {
    assert_eq!(run.stderr.matches("error:").count(), 1, "{}", run.stderr);
    run.fails(status, words);
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn one_to_four_ranks_count_what_one_process_does() {
    let folder = Folder::with(&[]);
    let alone = folder.json("triangles kron:10");
    for ranks in 1..=4 {
        let mut expected = json!({ "ranks": ranks });
        ["vertices", "edges", "triangles"]
            .iter()
            .for_each(|key| expected[key] = alone[key].clone());
        assert_has(&on_ranks(&folder, ranks, "triangles kron:10 --json").json(), expected);
    }
    assert_eq!(alone.get("ranks"), None);
}

#[test]
fn every_kind_of_input_gives_the_table_of_one_process() {
    let numbers = Folder::with(&[]).written("generate kron:8");
    let names: String = numbers.replace('1', "é").replace('2', "e\u{301}x").replace('3', "=");
    let folder = Folder::with(&[
        ("numbers.txt", &format!("# a comment\n{numbers}\n-3 7\n7.0 18446744073709551615\n")),
        ("names.txt", &format!("from to\n{names}")),
        // Only the last share shows that 7 and 007 differ.
        ("typo.txt", &format!("7 8\n007 9\n8 9\n{}9 152oo\n", PAW.repeat(30))),
        ("bipartite.txt", &format!("% bip\n{PAW}")),
        ("isolated.mtx", &market("pattern general", "9 9 5; 2 4; 4 7; 7 2; 4 2; 5 5")),
        ("roads.gr", "c roads\np sp 6 4\na 1 2 9\na 2 4 9\nc more\na 4 1 9\na 4 5 9\n"),
        ("relation.sif", "a pp b\nb pp c\na pp c\n"),
        ("empty.txt", ""),
    ]);
    for (ranks, input) in [4, 3, 2].into_iter().cycle().zip(folder.names()) {
        assert_as_alone(&folder, ranks, &input);
    }
    assert_as_alone(&folder, 3, "kron:9 --seed 5");
    folder.write("wide", market("pattern general", "3 5 4; 1 2; 2 2; 2 4; 1 4"));
    assert_as_alone(&folder, 3, "wide --bipartite");
}

#[test]
fn ranks_share_out_parquet_and_graphml() {
    let folder = Folder::with(&[]);
    let rows = folder.written("generate kron:8").replace([' ', '\t'], ",");
    let rows: Vec<&str> = rows.lines().filter(|row| row.starts_with(char::is_numeric)).collect();
    let names = "optional binary src (STRING); optional binary dst (STRING)";
    folder.write("groups", in_groups(PAIRS, &rows.join("\n"), 500));
    folder.write("names", in_groups(names, &rows.join("\n").replace('1', "é"), usize::MAX));
    folder.write("few", in_groups(PAIRS, "1,2", 1));
    std::fs::create_dir(folder.path("parts")).unwrap();
    for (part, rows) in rows.chunks(900).enumerate() {
        folder.write(&format!("parts/{part}"), in_groups(PAIRS, &rows.join("\n"), 400));
    }
    let edges = [("a", "b", false), ("b", "c", false), ("c", "a", false), ("d", "c", true)];
    let edges = edges.map(|(source, target, is_arc)| {
        format!(
            "<edge source='{source}' target='{target}' directed='{is_arc}'>\
             <data key='w'>{}</data></edge>",
            source.as_bytes()[0]
        )
    });
    let key = "<key id='w' for='edge' attr.name='weight'/>";
    let nodes = "<node id='lone'/><node id='a'/><node id='other'/>";
    folder
        .write("xml", format!("<graphml>{key}<graph>{nodes}{}</graph></graphml>", edges.concat()));

    for (ranks, input) in [(3, "groups"), (2, "names"), (3, "few"), (4, "parts"), (3, "xml")] {
        assert_as_alone(&folder, ranks, input);
    }
    for call in ["components parts", "bfs xml --source a"] {
        let alone = folder.run(call).succeeds();
        assert_eq!(
            of_graph(&on_ranks(&folder, 3, call).succeeds().stdout),
            of_graph(&alone.stdout)
        );
    }
    // The last digits depend on the order of the sums.
    let ranks = |run: Run| -> Vec<String> {
        run.succeeds().stdout.lines().map(|line| line.chars().take(16).collect()).collect()
    };
    let call = "pagerank xml -o -";
    assert_eq!(ranks(on_ranks(&folder, 3, call)), ranks(folder.run(call)));

    folder.write("nulls", in_groups(PAIRS, "1,2\n2,3\n3,4\n4,\n5,6\n,7", 2));
    fails_once(on_ranks(&folder, 3, "components nulls"), 1, &["nulls: row 4: ", "null"]);
}

#[test]
fn ranks_deal_out_a_gzipped_file_and_name_its_first_bad_line() {
    let folder = Folder::with(&[]);
    let text = folder.written("generate kron:14");
    folder.write("good.gz", gzip(&text));
    assert_as_alone(&folder, 3, "good.gz");

    let mut lines: Vec<&str> = text.lines().collect();
    // The later fault is in a chunk of an earlier rank.
    (lines[149_999], lines[199_999]) = ("lonely", "alone");
    folder.write("bad.txt", lines.join("\n"));
    folder.write("bad.gz", gzip(&lines.join("\n")));
    for file in ["bad.txt", "bad.gz"] {
        let run = on_ranks(&folder, 3, &format!("triangles {file}"));
        fails_once(run, 1, &[&format!("{file}:150000:")]);
    }
}

#[test]
fn parquet_is_that_of_one_process_and_graphml_is_refused() {
    let folder = Folder::with(&[("signed", "-3 7\n7 9\n9 -3\n"), ("names", "1 2\n2 3\n3 x\n")]);
    for call in
        ["triangles signed --per-vertex", "triangles names --per-vertex", "components kron:6"]
    {
        folder.run(&format!("{call} -o alone.parquet")).succeeds();
        on_ranks(&folder, 2, &format!("{call} -o together.parquet")).succeeds();
        let [alone, together] =
            ["alone.parquet", "together.parquet"].map(|it| std::fs::read(folder.path(it)).unwrap());
        assert!(alone == together, "{call}");
    }
    fails_once(on_ranks(&folder, 2, "components names -o g.graphml"), 2, &["without mpirun"]);
    fails_once(on_ranks(&folder, 2, "components names --strong"), 2, &["without mpirun"]);
    assert!(!folder.path("g.graphml").exists());
}

#[test]
fn each_rank_tiles_its_own_work() {
    let folder = Folder::with(&[]);
    for limit in ["1M", "6K"] {
        assert_as_alone(&folder, 2, &format!("kron:7 --backend emulator --memory-limit {limit}"));
    }
    let run = on_ranks(&folder, 2, "triangles kron:7 --backend emulator --memory-limit 64");
    fails_once(run, 1, &["the least that would do"]);
}

#[test]
fn a_failure_ends_all_ranks_with_one_message() {
    let short = market("pattern general", "3 3 3; 1 2; 2 3");
    let folder = Folder::with(&[("short.mtx", &short)]);
    for (arguments, status, words) in [
        ("triangles missing.txt", 1, "missing.txt"),
        ("triangles short.mtx", 1, "too few entries"),
        ("triangles kron:6 --per-vertex -o no/folder.tsv", 1, "cannot write"),
        ("triangles kron:12 --per-vertex -o /dev/full", 1, "cannot write"),
        ("triangles -", 2, "standard input"),
        ("triangles kron:6 --per-edge", 2, "without mpirun"),
        ("clustering kron:6", 2, "without mpirun"),
        ("bfs kron:6 --source 0 --target 1", 2, "--target"),
        ("triangles --no-such-flag", 2, "--no-such-flag"),
    ] {
        fails_once(on_ranks(&folder, 3, arguments), status, &[words]);
    }
}

#[test]
fn a_single_rank_can_do_everything() {
    assert_says(&on_ranks(&Folder::with(&[]), 1, "ktruss kron:6").succeeds().stdout, &["ranks"]);
}

#[test]
#[ignore = "reads real graphs"]
fn real_data_has_its_counts_on_four_ranks() {
    let folder = Folder::with(&[]);
    let table = std::fs::read_to_string(data("graphs.tsv")).unwrap();
    for row in table.lines().skip(1) {
        let cells: Vec<&str> = row.split('\t').collect();
        let [vertices, edges, triangles] = [1, 2, 3].map(|at| cells[at].parse::<u64>().unwrap());
        let call = format!("triangles '{}' --json", data("graphs").join(cells[0]).display());
        let expected = json!({ "vertices": vertices, "edges": edges, "triangles": triangles });
        assert_has(&on_ranks(&folder, 4, &call).json(), expected);
    }
}

#[test]
fn a_launcher_of_another_mpi_is_refused() {
    // MPICH's launcher sets these, which mean nothing to Open MPI.
    let run = Folder::with(&[]).script("PMI_RANK=0 PMI_SIZE=2 timeout 120 \"$W\" triangles mesh:4");
    run.fails(1, &["PMI_SIZE", "mpirun of the MPI library"]);
}

#[test]
fn searches_ranks_and_components_are_those_of_one_process() {
    let chains: String = (0..400)
        .filter(|at| at % 50 != 7)
        .map(|at| format!("n{},n{},{}\n", at * 37 % 401, (at + 1) * 37 % 401, at % 5))
        .collect();
    let folder = Folder::with(&[
        ("chains", &format!("from,to,weight\n{chains}{chains}")),
        ("arrows", "a <- b\nb <- c\nc <-> d\nd -> d\ne -> a\n"),
        ("konect", "% asym posweighted\n1 2 1\n1 2 2\n1 3 1\n3 3 4\n"),
        ("dense", "%%MatrixMarket matrix array real general\n2 2\n0\n3\n0\n1\n"),
        ("half", &market("real symmetric", "9 9 4; 2 1 5; 3 2 0.5; 8 7 1; 3 3 1")),
    ]);
    for (ranks, call) in [
        (2, "bfs chains --source n37"),
        (3, "bfs kron:9 --source 1 --directed --backend emulator"),
        (4, "bfs half --source 1 --directed"),
        (4, "components chains"),
        (3, "components chains --bipartite"),
        (2, "components half --backend emulator"),
        (3, "pagerank chains --weights weight --restart n37 --directed"),
        (2, "pagerank half --weights value --directed --backend emulator --tolerance 1e-3"),
        (4, "pagerank kron:9 --weights value"),
        (3, "pagerank chains"),
        (3, "bfs arrows --source d"),
        (2, "pagerank arrows"),
        (3, "pagerank konect"),
        (2, "pagerank konect --undirected --unweighted"),
        (3, "pagerank dense"),
    ] {
        let alone = folder.run(&format!("{call} -o -")).succeeds();
        let together = on_ranks(&folder, ranks, &format!("{call} -o out")).succeeds();
        let rounded = |table: &str| -> Vec<String> {
            table
                .split_whitespace()
                .map(|cell| cell.parse().map_or(cell.to_owned(), |it: f64| format!("{it:.9}")))
                .collect()
        };
        assert!(rounded(&folder.read("out")) == rounded(&alone.stdout), "{call}");
        assert_eq!(of_graph(&together.stdout), of_graph(&alone.stderr), "{call}");
    }
    fails_once(on_ranks(&folder, 3, "bfs chains --source Rome"), 1, &["\"Rome\" is not a vertex"]);
    folder.write("debts", "1 2 1\n2 3 -1\n3 4 1\n");
    fails_once(on_ranks(&folder, 4, "pagerank debts --weights 3"), 1, &["negative weight"]);
}

#[test]
fn ranks_refuse_what_one_process_does() {
    let folder = crate::meaning::folder();
    let filler = "x;y;1\n".repeat(50);
    folder.write("marks", format!("from;to;weight\na;b;0,5\n{filler}b;c;1.250\n"));
    folder.write("far", format!("007 1\n{}7 2\n", "3 4\n".repeat(50)));
    for (call, words) in [
        ("pagerank gap", &["gap:4:", "--unweighted"][..]),
        ("pagerank debt", &["debt:4:", "--unweighted"]),
        ("pagerank marks", &["marks", "decimal comma"]),
        ("triangles far", &["far: ", "\"007\"", "--ids"]),
        ("components far", &["far: ", "\"007\"", "--ids"]),
        ("triangles numbered", &["--columns 2,3"]),
        ("triangles cyrillic", &["cyrillic:1:", "--encoding"]),
    ] {
        fails_once(on_ranks(&folder, 3, call), 1, words);
    }
    for input in
        ["far --ids text", "far --ids numbers", "gap", "dense", "cyrillic --encoding cp1251"]
    {
        assert_as_alone(&folder, 3, input);
    }
}

#[test]
#[ignore = "needs real data"]
fn real_data_of_graphalytics_is_reproduced_on_one_to_four_ranks() {
    for ranks in 1..=4 {
        crate::networks::assert_graphalytics(&["bfs", "pagerank", "components"], |call| {
            let folder = Folder::with(&[]);
            on_ranks(&folder, ranks, &format!("{call} -o out")).succeeds();
            folder.read("out")
        });
    }
}
