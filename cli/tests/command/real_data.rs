//! Published graphs and matrices, with the answers that other programs give.

use std::fs;
use std::path::{Path, PathBuf};

use warpblas::io::MatrixFile;

use crate::harness::{BACKENDS, Folder, data, market};

/// The emulator takes only the graphs with fewer edges than this.
const SMALL_GRAPH_EDGES: f64 = 1000.0;

fn files(folder: &str) -> Vec<PathBuf> {
    let files: Vec<_> = fs::read_dir(data(folder)).unwrap().map(|it| it.unwrap().path()).collect();
    assert!(!files.is_empty());
    files
}

#[test]
#[ignore = "needs real data"]
fn real_data_graphs_give_their_known_measures() {
    let folder = Folder::with(&[]);
    let table = fs::read_to_string(data("graphs.tsv")).unwrap();
    assert_eq!(table.lines().count() - 1, files("graphs").len());
    for row in table.lines().skip(1) {
        let (name, known) = row.split_once('\t').unwrap();
        let known: Vec<f64> = known.split('\t').map(|cell| cell.parse().unwrap()).collect();
        let path = data("graphs").join(name);
        for backend in &BACKENDS[..if known[1] < SMALL_GRAPH_EDGES { 2 } else { 1 }] {
            let measures: [(&str, &[&str]); 3] = [
                ("triangles", &["vertices", "edges", "triangles"]),
                ("ktruss", &["k", "edges"]),
                ("clustering", &["average_clustering", "transitivity"]),
            ];
            let found = measures.into_iter().flat_map(|(command, keys)| {
                let found = folder.json(&format!("{backend} {command} '{}'", path.display()));
                keys.iter().map(move |&key| (key, found[key].as_f64().unwrap()))
            });
            for ((key, found), known) in found.zip(&known) {
                assert!(
                    (found - known).abs() < 1e-6,
                    "{name} {backend}: {key} is {found}, not {known}"
                );
            }
        }
    }
}

/// The type, the shape and the entries, each value in its shortest exact form.
fn content(path: &Path) -> String {
    let file = MatrixFile::open(path).unwrap();
    let of = file.value_type();
    let shape = [file.rows(), file.columns()];
    let entries = match of.name() {
        "f32" => format!("{:?}", file.read::<f32>().unwrap().iter().collect::<Vec<_>>()),
        "f64" => format!("{:?}", file.read::<f64>().unwrap().iter().collect::<Vec<_>>()),
        "u64" => format!("{:?}", file.read::<u64>().unwrap().iter().collect::<Vec<_>>()),
        _ => format!("{:?}", file.read::<i64>().unwrap().iter().collect::<Vec<_>>()),
    };
    format!("{of} {shape:?} {entries}")
}

#[test]
#[ignore = "needs real data"]
fn real_data_matrices_come_back_from_a_product_with_the_identity() {
    let folder = Folder::with(&[]);
    for path in files("matrices") {
        let file = MatrixFile::open(&path).unwrap();
        let of = file.value_type();
        let side = file.columns();
        let name = path.display();
        let diagonal: String = (1..=side).map(|index| format!("; {index} {index}")).collect();
        folder.write(
            "identity",
            market("pattern general", &format!("{side} {side} {side}{diagonal}")),
        );
        for backend in BACKENDS {
            let flags = format!("{backend} --structural --semiring any_first --type {of} -o copy");
            let copied = folder.json(&format!("mxm --mask '{name}' '{name}' identity {flags}"));
            assert_eq!(content(&folder.path("copy")), content(&path), "{name}");
            let reduced = folder.json(&format!("{backend} reduce '{name}'"));
            assert_eq!(reduced["entries"], copied["entries"], "{name}");
        }
    }
}

#[test]
#[ignore = "needs real data"]
fn real_data_that_is_malformed_is_refused_with_its_cause() {
    let causes = "complex:1 complex; mangled1:1 object; mangled3:1 field; mangled7:2 gunk; \
                  mangled9:4 square; mangled10:4 too few; mangled11:5 zero; mangled13:7 9999; \
                  mangled14:8 repeated; mangled_format:1 pattern; mangled_int8:8 -129";
    assert_eq!(causes.split("; ").count(), files("refused").len());
    for (place, cause) in causes.split("; ").filter_map(|fault| fault.split_once(' ')) {
        let (name, line) = place.split_once(':').unwrap();
        let file = format!("'{}'", data(&format!("refused/{name}.mtx")).display());
        for call in [format!("reduce {file}"), format!("mxm --mask {file} {file} {file} -o c")] {
            let folder = Folder::with(&[]);
            folder.run(&call).fails(1, &[&format!("{name}.mtx:{line}: "), cause]);
            assert!(folder.names().is_empty());
        }
    }
}
