//! Parquet gives the graph that its text gives.

use std::fs;

use parquet::basic::{Compression, Encoding};
use parquet::file::metadata::ParquetMetaDataReader;
use parquet::file::properties::{WriterProperties, WriterVersion};
use warpblas::Result;
use warpblas::io::{GraphReader, IdKind, LoadedGraph, Weighing};

use crate::parquet_files::{PAIRS, in_groups, table, written};
use crate::{assert_refused, graph, gzip, matrix, spelled};

/// Fields for these names, each of which may be followed by a type. Text is the default.
fn fields(header: &str) -> String {
    let field = |column: &str| match column.split_once(':') {
        Some((name, of)) => format!("optional {of} {name}"),
        None => format!("optional binary {column} (STRING)"),
    };
    header.split(',').map(field).collect::<Vec<_>>().join("; ")
}

fn text(header: &str, rows: &str) -> String {
    let names: Vec<_> = header.split(',').flat_map(|column| column.split(':').next()).collect();
    format!("{}\n{rows}\n", names.join(","))
}

/// All that a measure or a summary takes from a file, but for the places in its messages.
fn meaning(read: Result<LoadedGraph>) -> Option<impl PartialEq + std::fmt::Debug> {
    let LoadedGraph { edges, weights, labels, report, .. } = read.ok()?;
    let fit = [Weighing::Lengths, Weighing::Strengths].map(|it| report.check_weights(it).is_ok());
    let counts = (report.rows, report.mirrored, report.ignored_columns, report.warnings.len());
    let columns = (report.id_columns, report.weights, report.ignored_weights);
    Some((edges, weights, labels, report.directed, fit, counts, columns))
}

#[test]
fn parquet_columns_and_options_mean_what_they_do_in_text() {
    let tables = [
        ("src:int64,dst:int32", "1,2\n2,30\n-4,1"),
        ("weight:double,to,from", "2.5,a,b\n-1,b,c\n3,c,a"),
        ("day,buyer,seller,km:int32", "Mon,Ann,Bob,4\nTue,Bob,Cy,1"),
        ("a:int64,b:int64,Weight:float", "1,2,0.5\n2,3,"),
        ("a:int64,b:int64,weight", "1,2,7\n2,3,heavy"),
        ("a:int64,b:int64,ones:int64", "1,2,1\n2,3,1"),
        ("a,arrow,b", "x,->,y\ny,<-,z\nz,--,x"),
        ("Source,Target,Type", "x,y,Directed\ny,z,Undirected"),
        ("userId:int64,movieId:int64", "1,1\n2,1"),
        ("block:int64,from_address,to_address", "7,0xa,0xb\n8,0xb,0xc"),
        ("src,dst", "7,007\n8,7.0"),
        ("src:int64,dst", "1,a\n2,1\n3,a"),
        ("src:double,dst:double", "704.0001,704.0002"),
    ];
    let new = || GraphReader::new().header(true);
    let readers = [
        new(),
        new().columns("2", "1"),
        new().columns("buyer", "seller").weights("km"),
        new().weights("3"),
        new().bipartite(true),
        new().directed(false).unweighted(),
        new().directed(true).ids(IdKind::Text),
        new().ids(IdKind::Numbers),
    ];
    for (header, rows) in tables {
        let file = in_groups(&fields(header), rows, 2);
        let text = text(header, rows);
        let mut read = 0;
        for reader in &readers {
            let expected = meaning(reader.read("g", text.as_bytes()));
            assert_eq!(meaning(reader.read("g", &file[..])), expected, "{header} {reader:?}");
            read += usize::from(expected.is_some());
        }
        assert!(read > 0, "{header}");
    }
}

#[test]
fn parquet_ids_may_be_of_many_types() {
    let uuid = "00000000-0000-0000-0000-0000000000ff";
    for (of, value, id) in [
        ("int32 @ (INTEGER(8,true))", "-128", "-128"),
        ("int32 @ (UINT_32)", "4294967295", "4294967295"),
        ("int64 @", "-9223372036854775808", "-9223372036854775808"),
        ("int64 @ (INTEGER(64,false))", "18446744073709551615", "18446744073709551615"),
        ("double @", "9007199254740991", "9007199254740991"),
        ("float @", "-7", "-7"),
        ("int32 @ (DECIMAL(9,2))", "700", "7"),
        ("int64 @ (DECIMAL(18,3))", "-50", "-0.05"),
        (
            "fixed_len_byte_array(16) @ (DECIMAL(38,0))",
            "-99999999999999999999",
            "-99999999999999999999",
        ),
        ("fixed_len_byte_array(16) @ (UUID)", "255", uuid),
        ("fixed_len_byte_array(16) @", "255", "0x000000000000000000000000000000ff"),
        ("binary @", "Zoë", "Zoë"),
        ("binary @ (ENUM)", "#red", "#red"),
    ] {
        let fields =
            format!("required {}; optional {}", of.replace('@', "src"), of.replace('@', "dst"));
        let read = graph(table(&fields, &format!("{value},{value}"))).unwrap();
        assert_eq!(spelled(&read), format!("{id}>{id}"), "{of}");
    }
}

#[test]
fn parquet_names_keep_their_blanks_and_a_twin_is_pointed_out() {
    let read = graph(in_groups(&fields("src,dst"), "a ,b\nb,a", 2)).unwrap();
    assert_eq!(read.labels.vertices(), 3);
    assert_eq!(read.report.id_columns.unwrap().first_edge, ["a ", "b"]);
    let [warning] = &read.report.warnings[..] else { panic!("{:?}", read.report.warnings) };
    assert!(warning.reason.contains("\"a \""), "{warning:?}");
}

#[test]
fn parquet_faults_name_their_row_or_column() {
    let long = format!("a,b\nb,{}", "x".repeat(70_000));
    for (header, rows, place, cause) in [
        ("src:int64,dst:int64", "1,2\n2,3\n3,", "g: row 3: ", "column 2 (\"dst\") is null"),
        ("src,dst", "a,b\n,c", "g: row 2: ", "is null"),
        ("src,dst", "a,b\n ,c", "g: row 2: ", "is empty"),
        ("src,dst", "a,b\u{7}", "g: row 1: ", "control"),
        ("src,dst", &long, "g: row 2: ", "longer than"),
        ("src:double,dst:double", "1,2\nNaN,3", "g: row 2: ", "is null"),
        ("src:float,dst:float", "1,2\n16777217,3", "g: row 2: ", "rounded"),
        ("src:boolean,dst", "true,a", "g: ", "holds booleans"),
        ("src:int64", "1", "g: ", "two columns"),
    ] {
        assert_refused(graph(in_groups(&fields(header), rows, 2)), place, cause);
    }
    let dated = table("required int32 day (DATE); required int64 a; required int64 b", "9,1,2");
    assert_refused(graph(&dated), "g: ", "(\"day\") of the file holds dates");
    let by = |source, target| GraphReader::new().columns(source, target).read("g", &dated[..]);
    assert_eq!(by("a", "b").unwrap().report.check_weights(Weighing::Lengths).ok(), Some(()));
    assert_refused(by("a", "9"), "g: ", "no column 9");
    assert_refused(matrix::<f64>(&dated), "m: ", "this is Parquet");

    let weighted = graph(in_groups(&fields("a,b,weight:double"), "x,y,1\ny,z,2\nz,x,", 2)).unwrap();
    assert_refused(weighted.report.check_weights(Weighing::Strengths), "g: row 3: ", "missing");
}

#[test]
fn parquet_has_other_numbers_even_far_down_but_not_in_an_index() {
    let rows = format!("{}2,3,5", "1,2,1\n".repeat(5000));
    let lengths = |third| {
        let file = in_groups(&format!("{PAIRS}; optional int64 {third}"), &rows, 3000);
        graph(file).unwrap().report.check_weights(Weighing::Lengths)
    };
    assert_refused(lengths("km"), "g: row 5001: ", "column 3 (\"km\")");
    assert!(lengths("__index_level_0__").is_ok());
}

#[test]
fn parquet_dictionaries_give_way_to_plain_pages_in_several_groups() {
    let row = |at: usize| format!("{},n{},{}.5\n", at * 7 % 1999, at % 1201, at % 13);
    let rows: String = (0..6000).map(row).collect();
    let header = "src:int64,dst,weight:double";
    let expected = meaning(graph(text(header, &rows))).unwrap();
    let codecs = [
        Compression::UNCOMPRESSED,
        Compression::SNAPPY,
        Compression::LZ4,
        Compression::LZ4_RAW,
        Compression::GZIP(Default::default()),
        Compression::GZIP(Default::default()),
        Compression::ZSTD(Default::default()),
    ];
    let versions = [WriterVersion::PARQUET_1_0, WriterVersion::PARQUET_2_0].into_iter().cycle();
    for (codec, version) in codecs.into_iter().zip(versions) {
        let how = WriterProperties::builder()
            .set_compression(codec)
            .set_writer_version(version)
            .set_write_batch_size(100)
            .set_data_page_row_count_limit(100)
            .set_dictionary_page_size_limit(2000);
        let file = written(&fields(header), &rows, 2500, how);
        let footer =
            ParquetMetaDataReader::new().parse_and_finish(&bytes::Bytes::from(file.clone()));
        for chunk in footer.unwrap().row_groups().iter().flat_map(|group| &group.columns()[..2]) {
            let used = chunk.page_encoding_stats_mask().unwrap();
            assert!(
                used.is_set(Encoding::RLE_DICTIONARY) && !used.is_only(Encoding::RLE_DICTIONARY)
            );
        }
        assert_eq!(meaning(graph(&file)).as_ref(), Some(&expected), "{codec}");
    }
}

#[test]
fn parquet_threads_share_one_row_group_whose_columns_have_other_pages() {
    const ROWS: usize = 600_000;
    let rows: String = (0..ROWS).map(|at| format!("{},{at},{}\n", at % 1000, at % 7)).collect();
    let how = WriterProperties::builder().set_data_page_size_limit(30_000);
    let fields = format!("{PAIRS}; required int32 weight");
    let read = graph(written(&fields, &rows, ROWS, how)).unwrap();
    assert!(read.edges.iter().eq((0..ROWS).map(|at| (at % 1000, at))));
    assert!(read.weights.unwrap().into_iter().eq((0..ROWS).map(|at| (at % 7) as f64)));
}

#[test]
fn parquet_may_be_gzipped_or_empty_and_a_gene_is_not_parquet() {
    let file = table(PAIRS, "1,2");
    let reader = GraphReader::new().encoding("windows-1252".parse().unwrap());
    assert_eq!(spelled(&reader.read("g", &gzip(&file)[..]).unwrap()), "1>2");
    assert!(graph(table(PAIRS, "")).unwrap().report.warnings[0].reason.contains("no rows"));
    assert_eq!(spelled(&graph("PAR1 PAR2\nPAR2 PAR1").unwrap()), "PAR1>PAR2 PAR2>PAR1");
}

fn folder(files: &[(&str, Vec<u8>)]) -> Result<LoadedGraph> {
    let top = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = top.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    GraphReader::new().open(top.path())
}

#[test]
fn parquet_parts_are_matched_by_their_names_for_columns() {
    let read = folder(&[
        ("_SUCCESS", vec![]),
        ("_metadata", b"PAR1".into()),
        (".part-1.crc", b"crc".into()),
        ("_temporary/part-9", table(PAIRS, "8,9")),
        ("part-0", table(&fields("other,names"), "")),
        ("part-1", table(PAIRS, "1,2")),
        ("part-2", table(&fields("note,dst:int32,src"), "x,3,2")),
        ("part-3", vec![]),
    ]);
    assert_eq!(spelled(&read.unwrap()), "1>2 2>3");

    let targets = |rows| table("required int64 dst", rows);
    let read = folder(&[("src=a%2Fb/0", targets("1\n2")), ("src=c/0", targets("1"))]);
    assert_eq!(spelled(&read.unwrap()), "a/b>1 a/b>2 c>1");

    let weighted = table(&format!("{PAIRS}; required int32 weight"), "2,3,4");
    let read = folder(&[("0", table(PAIRS, "1,2")), ("1", weighted)]).unwrap();
    assert_refused(read.report.check_weights(Weighing::Strengths), "", "0 has no column 3");
}

#[test]
fn parquet_folders_name_the_part_that_is_at_fault() {
    for (name, content, cause) in [
        ("b", table(PAIRS, "2,3\n3,"), "b, row 2: the id in column 2"),
        ("b", table(&fields("src,other"), "2,3"), "b has no column 2 (\"dst\")"),
        ("b.csv", b"src,dst\n2,3\n".into(), "b.csv: this is not Parquet"),
        ("b", table(PAIRS, "2,3")[..40].into(), "b: the Parquet data is damaged"),
        ("dst=__HIVE_DEFAULT_PARTITION__/b", table("required int64 src", "1"), "is null"),
        ("_delta_log/0.json", vec![], "Delta"),
    ] {
        assert_refused(folder(&[("a", table(PAIRS, "1,2")), (name, content)]), "", cause);
    }
    assert_refused(folder(&[("_SUCCESS", vec![])]), "", "no Parquet files");
}

#[test]
fn parquet_gives_pairs_and_lists() {
    let labels = graph("10 20\n20 30\n").unwrap().labels;
    let pairs = |rows| GraphReader::new().read_pairs("p", &table(PAIRS, rows)[..], &labels);
    assert_eq!(pairs("30,10\n20,20").unwrap().pairs, [(2, 0), (1, 1)]);
    assert_refused(pairs("30,10\n20,40"), "p: row 2: ", "\"40\" is not a vertex");

    let list = |header, rows| labels.read_list("l", &table(&fields(header), rows)[..]);
    assert_eq!(list("account:int32", "30\n10").unwrap(), [2, 0]);
    assert_eq!(list("rank:double,vertex", "0.5,20").unwrap(), [1]);
    assert_refused(list("x,y", "10,20"), "l: ", "one column");
    assert_refused(list("id,rank", "10,1\n,2"), "l: row 2: ", "null");
}
