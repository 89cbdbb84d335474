//! `bench`, on inputs whose checksums can be worked out by hand.

use serde_json::json;

use crate::harness::{BACKENDS, Folder, PAW, assert_has, assert_says};

#[test]
fn each_row_has_its_name_a_time_and_the_right_checksum() {
    // The clique on 8 vertices has 28 edges and 56 triangles, and 6 neighbours common to any two.
    let expected = [
        ("count/clique:3", 56),
        ("from_host/clique:3", 56),
        ("unordered/clique:3", 56),
        ("plus_pair/clique:3", 56),
        ("general/clique:3", 8 * 7 * 6),
        ("rectangular/clique:3", 2 * 7 * 6),
        ("support/clique:3", 3 * 56),
        ("prepare/clique:3", 28),
        ("ktruss8/clique:3", 28),
        ("ktruss9/clique:3", 0),
        ("truss_numbers/clique:3", 28 * 8),
        ("count/star:3", 0),
        ("count/road:6", 0),
        ("count/paw@5", 5),
        ("prepare/paw@5", 5 * 4),
        ("file/paw", 1),
    ];
    let names = expected.map(|(name, _)| name).join(" ");
    let folder = Folder::with(&[("paw", PAW)]);
    for backend in BACKENDS {
        let found = folder.json(&format!("{backend} bench --runs 1 {names}"));
        assert!(backend.ends_with(found["device"].as_str().unwrap().split(',').next().unwrap()));
        assert_eq!(found["rows"].as_array().unwrap().len(), expected.len());
        for (row, (name, checksum)) in expected.into_iter().enumerate() {
            assert_has(&found["rows"][row], json!({"name": name, "checksum": checksum}));
            assert!(found["rows"][row]["milliseconds"].is_f64());
        }
    }
}

#[test]
fn float_checksums_agree_between_back_ends() {
    let call = "bench --runs 1 plus_times/mesh:4 sddmm5/mesh:4 reduce/full:5";
    let [cpu, emulator] = BACKENDS.map(|it| Folder::with(&[]).json(&format!("{it} {call}")));
    for row in 0..3 {
        let [a, b] = [&cpu, &emulator].map(|it| it["rows"][row]["checksum"].as_f64().unwrap());
        assert!(a > 0.0 && (a - b).abs() < 1e-5 * a, "{a} and {b}");
    }
}

#[test]
fn measures_that_are_ratios_have_the_right_checksum() {
    // The paw's coefficients are 1, 1, 1/3 and 0, and its edges score 1/3, 1/4, 1/4 and 0.
    let folder = Folder::with(&[("paw", PAW)]);
    for backend in BACKENDS {
        let found =
            folder.json(&format!("{backend} bench --runs 1 clustering/paw@3 jaccard/paw@3"));
        for (row, expected) in [7.0 / 12.0, 2.5].into_iter().enumerate() {
            let checksum = found["rows"][row]["checksum"].as_f64().unwrap();
            assert!((checksum - expected).abs() < 1e-9, "{checksum}");
        }
    }
}

#[test]
fn a_family_depends_on_the_seed_and_not_on_the_threads() {
    let names = "count/social:13 count/web:13 count/cast:12 count/geo:14 prepare/road:18";
    let [one, three, reseeded] = ["--threads 1", "--threads 3", "--seed 2"].map(|flag| {
        let found = Folder::with(&[]).json(&format!("--backend cpu {flag} bench --runs 1 {names}"));
        [0, 1, 2, 3, 4].map(|row| found["rows"][row]["checksum"].as_u64().unwrap())
    });
    assert_eq!(one, three);
    assert!(one.iter().zip(reseeded).all(|(&first, second)| first > 0 && first != second));
}

#[test]
fn variants_are_timed_and_inputs_saved_on_request() {
    let folder = Folder::with(&[]);
    let call = "--backend emulator bench unordered/path:1 --runs 1 --variants --save .";
    assert_says(&folder.run(call).succeeds().stdout, &["unordered/path:1", "merge_path"]);
    let saved = |array| std::fs::read(folder.path(&format!("path_1.T.{array}"))).unwrap();
    assert_eq!(saved("offsets"), [0_u64, 1, 1].map(u64::to_le_bytes).concat());
    assert_eq!(saved("indices"), 1_u32.to_le_bytes());
}

#[test]
fn a_wrong_name_is_explained() {
    let folder = Folder::with(&[]);
    folder.run("bench count").fails(2, &["WORK/INPUT"]);
    folder.run("bench sort/kron:4").fails(2, &["`sort`"]);
    folder.run("bench count/clique:15").fails(2, &["0 to 14"]);
    folder.run("bench reduce/kron:4").fails(2, &["full:N"]);
    folder.run("bench count/absent@3").fails(1, &["absent"]);
    folder.run("bench count/absent").fails(1, &["absent"]);
}

#[test]
fn betweenness_agrees_with_its_plain_loop() {
    // Only the centre of a star of 8 is between others, and its leaves are all alike.
    for backend in BACKENDS {
        let call = format!("{backend} bench --runs 1 betweenness64/star:3 betweenness5/road:6");
        let checksum = Folder::with(&[]).json(&call)["rows"][0]["checksum"].as_f64().unwrap();
        assert!((checksum - 1.0).abs() < 1e-12, "{checksum}");
    }
}
