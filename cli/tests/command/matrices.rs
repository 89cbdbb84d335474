//! `mxm` and `reduce`.

use serde_json::json;

use crate::harness::{BACKENDS, Folder, assert_has, assert_says, body, market};

fn folder() -> Folder {
    Folder::with(&[
        ("a", &market("integer general", "2 2 4; 1 1 1; 1 2 2; 2 1 3; 2 2 4")),
        ("b", &market("integer general", "2 2 4; 1 1 5; 1 2 6; 2 1 7; 2 2 8")),
        ("mask", &market("real general", "2 2 2; 1 2 0.5; 2 1 0")),
        ("none", &market("integer general", "2 2 0")),
    ])
}

/// Checks C on each back end.
#[track_caller]
fn assert_product(folder: &Folder, call: &str, expected: &str) {
    for backend in BACKENDS {
        assert_eq!(body(&folder.written(&format!("{backend} mxm {call}"))), expected, "{call}");
    }
}

#[test]
fn the_product_follows_its_flags() {
    let folder = folder();
    for (flags, expected) in [
        ("", "2 2 1; 1 2 22"),
        ("--structural", "2 2 2; 1 2 22; 2 1 43"),
        ("--transpose-a", "2 2 1; 1 2 30"),
        ("--transpose-b", "2 2 1; 1 2 23"),
        ("--transpose-a --transpose-b", "2 2 1; 1 2 31"),
        ("--semiring min_plus --type f32", "2 2 1; 1 2 7.0"),
        ("--semiring max_secondi --type f32", "2 2 1; 1 2 1"),
        // The mask's 0.5 is no u8, and need not be.
        ("--semiring plus_minus --type u8", "2 2 1; 1 2 245"),
    ] {
        assert_product(&folder, &format!("--mask mask a b {flags}"), expected);
    }
    assert_product(&folder, "a b", "2 2 4; 1 1 19; 1 2 22; 2 1 43; 2 2 50");
    assert_product(&folder, "--mask mask --complement a b", "2 2 3; 1 1 19; 2 1 43; 2 2 50");
    let found = folder.json("mxm --mask mask a b");
    assert_has(&found, json!({"rows": 2, "columns": 2, "entries": 1}));
    let header = "%%MatrixMarket matrix coordinate integer general\n%%GraphBLAS type uint8_t\n";
    assert_says(&folder.written("mxm --mask mask a b --type u8"), &[header]);
}

#[test]
fn formats_do_not_change_the_product() {
    let folder = folder();
    let formats = ["hypersparse", "sparse", "bitmap", "full"];
    for (place, a) in formats.into_iter().enumerate() {
        let b = formats[(place + 1) % 4];
        let mask = formats[(place + 2) % 4];
        let call = format!("--mask a a b --format-a {a} --format-b {b} --format-mask {mask}");
        assert_product(&folder, &call, "2 2 4; 1 1 19; 1 2 22; 2 1 43; 2 2 50");
    }
}

#[test]
fn one_stream_can_be_all_three_matrices() {
    assert_product(&folder(), "--mask - - - <a", "2 2 4; 1 1 7; 1 2 10; 2 1 15; 2 2 22");
    folder().run("mxm --mask - - - --type f32 <a").fails(2, &["standard input"]);
}

#[test]
fn products_without_terms_are_empty() {
    let folder = folder();
    for call in ["--mask none a b", "--mask a none b", "--mask a a none"] {
        assert_product(&folder, call, "2 2 0");
    }
    folder.write("thin", "%%MatrixMarket matrix array real general\n2 0\n");
    assert_product(&folder, "--mask a thin thin --transpose-b", "2 2 0");
}

#[test]
fn a_sum_of_256_terms_is_true_in_bool_and_a_stored_0_in_u8() {
    let entries: String = (1..=256).map(|column| format!("; 1 {column}")).collect();
    let row = market("pattern general", &format!("1 256 256{entries}"));
    let folder = Folder::with(&[("row", &row), ("one", &market("pattern general", "1 1 1; 1 1"))]);
    for (flags, value) in [("", 256), ("--type bool", 1), ("--type u8 --semiring plus_pair", 0)] {
        let call = format!("--mask one row row --transpose-b {flags}");
        assert_product(&folder, &call, &format!("1 1 1; 1 1 {value}"));
    }
}

#[test]
fn operands_that_do_not_fit_together_are_refused() {
    let folder = folder();
    folder.write("wide", market("integer general", "2 3 1; 1 1 300"));
    folder.run("mxm --mask a wide b").fails(1, &["2 × 3", "2 × 2"]);
    folder.run("mxm --mask wide a b").fails(1, &["mask is 2 × 3", "2 × 2"]);
    folder.run("mxm --mask a a mask").fails(1, &["i64", "f64", "--type"]);
    folder.run("mxm --mask wide a wide --type u8").fails(1, &["wide:3: ", "300", "u8"]);
    folder.run("mxm --mask mask a b --format-mask full").fails(1, &["mask: ", "gaps"]);
}

#[test]
fn reduce_gives_exact_values() {
    let folder = folder();
    folder.write(
        "big",
        market("integer general", "%%GraphBLAS type uint64_t; 1 1 1; 1 1 18446744073709551615"),
    );
    folder.write("odd", market("real general", "1 2 2; 1 1 inf; 1 2 -inf"));
    folder.write("mirror", market("integer symmetric", "2 2 2; 1 1 5; 2 1 1").replacen('%', "", 1));
    for backend in BACKENDS {
        for (call, value, of, entries) in [
            ("a", json!(10), "i64", 4),
            ("- --monoid times --type i8 <a", json!(24), "i8", 4),
            ("big", json!(u64::MAX), "u64", 1),
            ("mask --type f32", json!(0.5), "f32", 2),
            ("none --monoid land --type bool", json!(true), "bool", 0),
            ("odd", json!("nan"), "f64", 2),
            ("odd --monoid max", json!("inf"), "f64", 2),
            ("odd --monoid min", json!("-inf"), "f64", 2),
            ("mirror", json!(7), "i64", 3),
        ] {
            let found = folder.json(&format!("{backend} reduce {call}"));
            assert_has(&found, json!({"value": value, "type": of, "entries": entries}));
        }
    }
}

#[test]
fn halves_are_summed_in_f32() {
    let halves = "0.5\n".repeat(8192);
    let row = format!("%%MatrixMarket matrix array real general\n1 8192\n{halves}");
    let folder = Folder::with(&[("row", &row)]);
    for of in ["f16", "bf16"] {
        assert_product(&folder, &format!("row row --transpose-b --type {of}"), "1 1 1; 1 1 2048.0");
        for backend in BACKENDS {
            let found = folder.json(&format!("{backend} reduce row --type {of}"));
            assert_has(&found, json!({"value": 4096.0, "type": of}));
        }
    }
}

#[test]
fn a_size_line_that_is_commented_out_is_named_as_the_fault() {
    let folder = Folder::with(&[("m", &market("real general", "% 3 3 2; 1 1 1.5; 2 2 2.5"))]);
    folder.run("reduce m").fails(1, &["m:", "size line", "comment"]);
}
