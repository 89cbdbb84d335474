//! The commands on Parquet and GraphML.

use serde_json::json;

use crate::harness::{Folder, assert_has};
use crate::parquet_files::{PAIRS, Page, forged, table};

const ROWS: &str = "1,2,0.5\n2,3,4\n3,1,2\n3,4,1\n";

fn with_roads() -> Folder {
    let folder = Folder::with(&[("roads.csv", &format!("src,dst,weight\n{ROWS}"))]);
    folder.write("roads.parquet", table(&format!("{PAIRS}; required double weight"), ROWS));
    let edge = |row: &str| {
        let [source, target, weight] = row.split(',').collect::<Vec<_>>()[..] else { panic!() };
        format!("<edge source='{source}' target='{target}'><data key='w'>{weight}</data></edge>")
    };
    let edges: String = ROWS.lines().map(edge).collect();
    let key = "<key id='w' for='edge' attr.name='weight'/>";
    folder.write("roads.graphml", format!("<graphml>{key}<graph>{edges}</graph></graphml>"));
    folder
}

#[test]
fn parquet_and_graphml_give_the_results_of_their_text() {
    let folder = with_roads();
    for call in ["shortest-paths --source 1", "pagerank"] {
        let expected = folder.written(&format!("{call} roads.csv"));
        for file in ["roads.parquet", "roads.graphml"] {
            assert_eq!(folder.written(&format!("{call} {file}")), expected);
            let piped = folder.script(&format!("cat {file} | \"$W\" {call} - -o -"));
            assert_eq!(piped.succeeds().stdout, expected);
            assert_has(&folder.json(&format!("{call} {file}")), json!({"weights": "weight"}));
        }
    }
}

#[test]
fn parquet_may_hold_the_pairs_and_the_list() {
    let folder = with_roads();
    folder.write("pairs", table(PAIRS, "1,4"));
    folder.write("list", table("required int32 vertex", "4"));
    folder.write("pairs.txt", "1 4\n");
    folder.write("list.txt", "4\n");
    for call in ["jaccard roads.csv --pairs pairs", "recommend roads.csv --for list"] {
        assert_eq!(folder.written(call), folder.written(&format!("{call}.txt")));
    }
}

#[test]
fn parquet_that_makes_its_decoder_panic_gets_one_plain_error() {
    let folder = Folder::with(&[]);
    // The page lists three prefixes, and no suffix.
    let lists = [[128, 1, 4, 3, 0, 0, 0, 0, 0, 0], [128, 1, 4, 0, 0, 0, 0, 0, 0, 0]];
    folder.write("g", forged(&[Page { encoding: 7, ..Page::new(3, lists.concat()) }], 0, 3));
    let run = folder.run("stats g");
    assert_eq!(run.stderr.lines().count(), 1, "{}", run.stderr);
    run.fails(1, &["g: the Parquet data is damaged: it does not decode"]);
}
