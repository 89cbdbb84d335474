//! No result depends on where the text is cut into chunks or shares.

use std::fmt::Write as _;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::number::{plain_at, whole};
use super::share::Share;
use super::text::Text;
use super::{GraphReader, IdKind, MatrixFile};

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Lines that are mostly `row`, each with any line end.
fn lines(row: &'static str) -> impl Strategy<Value = Vec<String>> {
    let line = prop_oneof![40 => row, 2 => "(% note|#1 2| |)", 1 => "[0-9]{1,12} (007|-3|x)"];
    let ended = (line, "\n|\r\n|\r").prop_map(|(line, end)| line + &end);
    prop::collection::vec(ended, 0..40)
}

fn edge_list() -> impl Strategy<Value = String> {
    let rows = prop_oneof![
        lines("[0-9] [1-9][0-9]?"),
        lines("[1-9][0-9]{0,11} [0-9]"),
        lines("[a-cé]{1,2} [a-c7]")
    ];
    ("(|from to\n|% bip\n|title\r\n\r\nsource target\r\n)", rows)
        .prop_map(|(top, rows)| top + &rows.concat())
}

/// Rows with a third field whose quotes hold line breaks, and now and then a stray quote.
fn quoted_rows() -> impl Strategy<Value = String> {
    let row = prop_oneof![60 => "[a-c],[a-e],(\"([f,#\r\n]|\"\"){0,12}\"|g)\n", 1 => "a,b,\"h?\n"];
    prop::collection::vec(row, 0..40).prop_map(|rows| rows.concat())
}

fn market() -> impl Strategy<Value = String> {
    (lines("[1-9] [1-9][0-9]?"), "general|symmetric").prop_map(|(rows, symmetry)| {
        let entries = rows.iter().filter(|row| row.starts_with(char::is_numeric)).count();
        format!(
            "%%MatrixMarket matrix coordinate pattern {symmetry}\n99 99 {entries}\n{}",
            rows.concat()
        )
    })
}

fn dimacs() -> impl Strategy<Value = String> {
    lines("a [1-9] [1-9][0-9]? 5").prop_map(|rows| {
        let edges = rows.iter().filter(|row| row.starts_with('a')).count();
        format!("c roads\np sp 99 {edges}\n{}", rows.concat())
    })
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_chunking_gives_the_same_graph(input in prop_oneof![edge_list(), quoted_rows(), market(), dimacs()], chunk_bytes in 1..40_usize) {
        let reader = GraphReader::new();
        let mut text = Text::from_reader(Box::new(input.as_bytes()), None, None).unwrap();
        text.chunk_bytes = chunk_bytes;
        let chunked = reader.graph("g", Ok(text)).map_err(|error| error.to_string());
        prop_assert_eq!(chunked, reader.read("g", input.as_bytes()).map_err(|error| error.to_string()));
    }

    #[test]
    fn any_chunking_gives_the_same_matrix(input in market(), chunk_bytes in 1..40_usize) {
        let read = |chunk_bytes| {
            let mut file = MatrixFile::from_reader("m", input.as_bytes()).unwrap();
            file.text.chunk_bytes = chunk_bytes;
            file.read::<u8>().map_err(|error| error.to_string())
        };
        prop_assert_eq!(read(chunk_bytes), read(1 << 16));
    }

    #[test]
    fn shares_add_up_to_the_file(input in prop_oneof![edge_list(), market(), dimacs()], parts in 2..6_usize) {
        prop_assume!(!input.is_empty());
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, &input).unwrap();
        let reader = GraphReader::new().ids(IdKind::Text);
        let read = |parts| -> crate::Result<_> {
            let mut rows = String::new();
            let mut total = super::Report::default();
            let shares = (0..parts).map(|part| Share::read(&reader, file.path(), part, parts));
            let mut shares = shares.collect::<crate::Result<Vec<_>>>()?;
            let names = [0, 1].map(|side| shares.iter().any(|share| share.has_names()[side]));
            let declared = shares[0].declared_ids();
            for share in &mut shares {
                let (edges, labels) = share.take_edges([true; 2])?;
                for edge in edges.edges() {
                    let [u, v] = edge.map(|end| labels.get(end as usize).unwrap());
                    writeln!(rows, "{u} {v}").unwrap();
                }
                total.add(&share.report);
            }
            shares[0].check_totals(0, &mut total)?;
            Ok((rows, total, names, declared))
        };
        let [whole, shared] = [1, parts].map(|parts| read(parts).map_err(|error| error.to_string()));
        prop_assert_eq!(whole.as_ref().ok().map(|whole| whole.1.rows), reader.open(&file).ok().map(|graph| graph.report.rows));
        prop_assert_eq!(whole, shared);
    }

    #[test]
    fn digits_are_read_eight_at_a_time(number: u64, shift in 0..64_u32, after in "[^0-9].{0,9}|") {
        let digits = (number >> shift).to_string();
        prop_assert_eq!(plain_at(format!(" {digits}{after}").as_bytes(), 1), Some((number >> shift, digits.len() + 1)));
    }
}

#[test]
fn whole_numbers_are_exact_in_every_spelling() {
    for text in
        ["70", "+70", "0070", "70.", "70.00", "7e1", ".7E+02", "700e-1", "7.000000000000000000e+01"]
    {
        assert_eq!(whole(text), Some(70), "{text}");
    }
    for text in ["", ".", "-", "7.5", "7e-1", "7e", "1e99", "0x7", "7 ", "inf", "7.0.0", "--7"] {
        assert_eq!(whole(text), None, "{text}");
    }
    assert_eq!(whole("-9007199254740993.0"), Some(-9_007_199_254_740_993));
}
