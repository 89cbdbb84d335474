//! Under a cap of 2 GiB, input past a limit is refused, and vast but sparse input works.

#![cfg(target_os = "linux")]

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use serde_json::json;

use crate::harness::{BACKENDS, Folder, Run, assert_has, body, market};
use crate::parquet_files::{Page, forged, nested_schema, thrift};

fn capped(folder: &Folder, line: &str) -> Run {
    folder.script(&format!("ulimit -v {}; {line}", 2 << 20))
}

#[test]
fn input_past_a_limit_is_refused() {
    let folder = Folder::with(&[
        ("claims", &market("real general", "4000000000 4000000000 1000000000000000; 1 1 1")),
        ("array", "%%MatrixMarket matrix array real general\n1000000 1000000\n1\n"),
    ]);
    folder.write("binary", (0..=255).cycle().take(1 << 16).collect::<Vec<u8>>());
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    let entries: String = (1..=5000).map(|row| format!("; {row} 1")).collect();
    gzip.write_all(market("pattern general", &format!("5000 5000 5000{entries}")).as_bytes())
        .unwrap();
    let whole = gzip.finish().unwrap();
    folder.write("cut", &whole[..whole.len() / 2]);

    for command in ["triangles", "reduce"] {
        for (file, cause) in
            [("claims", "too few"), ("array", "too few"), ("binary", "binary"), ("cut", "gzip")]
        {
            capped(&folder, &format!("\"$W\" {command} {file}")).fails(1, &[file, cause]);
        }
        let endless = format!("yes 1 | tr -d '\\n' | \"$W\" {command} -");
        capped(&folder, &endless).fails(1, &["<stdin>:1: ", "longer than"]);
    }
    for command in ["triangles", "generate"] {
        capped(&folder, &format!("\"$W\" {command} kron:60")).fails(1, &["largest scale is 31"]);
        capped(&folder, &format!("\"$W\" {command} kron:28 --backend cpu")).fails(1, &["memory"]);
    }
}

#[test]
fn parquet_that_claims_vast_sizes_is_refused() {
    const MOST: i64 = i32::MAX as i64;
    const GZIP: i64 = 2;
    const ZSTD: i64 = 6;

    let ids = |values| Page::new(values, vec![0; 8]);
    let dictionary = |values| Page { is_dictionary: true, ..ids(values) };
    // Indices of no bits, in one run.
    let run = [vec![0], thrift::varint(2 * MOST as u64)].concat();
    let repeats = || Page { encoding: 8, ..Page::new(MOST, run.clone()) };
    // A block of 2³¹ lengths that are all alike, which takes no bits.
    let lengths = [thrift::varint(1 << 31), vec![1], thrift::varint(MOST as u64), vec![0; 3]];
    let lengths = Page { encoding: 6, ..Page::new(1, lengths.concat()) };
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    gzip.write_all(&vec![0; 8 << 20]).unwrap();
    let bomb = Page::new(1, gzip.finish().unwrap().repeat(512));

    let files = [
        (b"PAR1\x15\0\0\0\xff\xff\xff\xffPAR1".to_vec(), "longer than the file"),
        (nested_schema(100_000), "nest"),
        (forged(&[ids(1)], 0, 1 << 60), "rows that are claimed"),
        (forged(&[ids(MOST)], 0, MOST), "memory"),
        (forged(&[Page { unpacked: MOST, ..ids(1) }], GZIP, 1), "more bytes"),
        (forged(&[Page { unpacked: MOST, ..ids(1) }], ZSTD, 1), "memory"),
        (forged(&[dictionary(MOST), Page { encoding: 8, ..ids(1) }], 0, 1), "more values"),
        (forged(&[dictionary(1), repeats(), repeats()], 0, 2 * MOST), "memory"),
        (forged(&[lengths], 0, 1), "more values"),
        (forged(&[bomb], GZIP, 1), "does not unpack"),
    ];
    let folder = Folder::with(&[]);
    for (at, (file, cause)) in files.iter().enumerate() {
        let name = format!("{at}.parquet");
        folder.write(&name, file);
        capped(&folder, &format!("\"$W\" stats {name}")).fails(1, &[&name, cause]);
    }
}

#[test]
fn graphml_without_end_is_refused() {
    let folder = Folder::with(&[]);
    let endless = [
        ("<graphml><graph>", "<node id=\"a\"><graph>", "1000 levels"),
        ("<graphml><!--", "a long comment", "longer than"),
        ("<graphml>", "<key id=\"a\" for=\"edge\"/>", "keys are past"),
    ];
    for (start, line, cause) in endless {
        let call = format!("(echo '{start}'; yes '{line}') | \"$W\" stats -");
        capped(&folder, &call).fails(1, &["<stdin>:", cause]);
    }
}

#[test]
fn a_lack_of_memory_at_any_point_is_an_error_that_leaves_no_file() {
    let folder = Folder::with(&[]);
    folder.run("generate mesh:16 -o g --backend cpu").succeeds();
    let mut failures = 0;
    for mebibytes in (40..400).step_by(2) {
        let line =
            format!("ulimit -v {}; exec \"$W\" stats g -o out --backend cpu", mebibytes << 10);
        let status = folder.shell(&line).output().unwrap().status;
        if status.success() {
            break;
        }
        // The loader gives 127 while the program itself does not fit.
        assert!(matches!(status.code(), Some(1 | 127)), "{line}: {status}");
        assert_eq!(folder.names(), ["g"], "{line}");
        failures += 1;
    }
    assert!(failures > 0 && folder.path("out").exists());
}

#[test]
fn three_entries_in_a_vast_matrix_work() {
    let entries = "4000000000 4000000000 3; 1 7 2; 1 4000000000 5; 7 4000000000 3";
    let folder = Folder::with(&[("m", &market("integer general", entries))]);
    for backend in BACKENDS {
        let run = |call: &str| capped(&folder, &format!("\"$W\" {backend} {call}")).succeeds();
        let product = run("mxm --mask m m m -o -").stdout;
        assert_eq!(body(&product), "4000000000 4000000000 1; 1 4000000000 6");
        assert_eq!(run("reduce m --json").json()["value"], 10);
        let totals = json!({"vertices": 4_000_000_000_u64, "edges": 3, "triangles": 1});
        for flags in ["", "--per-vertex", "--per-edge"] {
            assert_has(&run(&format!("triangles m --json {flags}")).json(), totals.clone());
        }
    }
    capped(&folder, "\"$W\" mxm --mask m m m --format-a bitmap").fails(1, &["m: ", "bitmap"]);
}

#[test]
fn far_more_threads_than_cores_are_not_started() {
    let cores = std::thread::available_parallelism().unwrap().get();
    let run = Folder::with(&[]).run("--backend cpu --threads 4096 triangles kron:8").succeeds();
    let started = format!("cpu, {} threads", (16 * cores).min(4096));
    assert!(run.stdout.contains(&started), "{}", run.stdout);
}
