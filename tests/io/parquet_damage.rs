//! Damaged Parquet gives an error or a graph, and never a panic.

use parquet::basic::{Compression, Encoding};
use parquet::file::properties::{WriterProperties, WriterVersion};

use crate::parquet_files::{PAIRS, Page, forged, table, written};
use crate::{assert_refused, graph, spelled};

#[test]
fn parquet_with_any_byte_changed_is_read_or_refused() {
    let fields = "optional int64 src; required binary dst (STRING); optional double weight";
    let rows: String = (0..12).map(|at| format!("{},name{},{at}.5\n", at * 3, at % 5)).collect();
    let new = || WriterProperties::builder().set_statistics_enabled("none".parse().unwrap());
    let plain = || new().set_dictionary_enabled(false);
    let ways = [
        new(),
        new().set_compression(Compression::SNAPPY),
        plain().set_writer_version(WriterVersion::PARQUET_2_0),
        plain()
            .set_column_encoding("dst".into(), Encoding::DELTA_LENGTH_BYTE_ARRAY)
            .set_column_encoding("weight".into(), Encoding::BYTE_STREAM_SPLIT),
    ];
    for how in ways {
        let file = written(fields, &rows, 12, how);
        assert_eq!(graph(&file).unwrap().edges.len(), 12);
        for at in 0..file.len() {
            for byte in [[0, 0x7f, 0xff, file[at] ^ 0x10][at % 4], file[at] ^ 1] {
                let mut changed = file.clone();
                changed[at] = byte;
                match graph(&changed) {
                    Ok(read) => assert_eq!(read.edges.len(), 12, "byte {at} as {byte}"),
                    Err(error) => assert!(error.to_string().starts_with("g:"), "{error}"),
                }
            }
        }
        for end in (5..file.len()).step_by(17) {
            assert_refused(graph(&file[..end]), "g: ", "cut short");
        }
    }
}

#[test]
fn parquet_needs_only_the_columns_that_it_takes() {
    let marker = 0x0123_4567_89ab_cdef_i64;
    let mut file = table(&format!("{PAIRS}; required int64 other"), &format!("1,2,{marker}"));
    let body = file.windows(8).position(|bytes| bytes == marker.to_le_bytes()).unwrap();
    file[body - 10..body].fill(0xff);
    let read = graph(file).unwrap();
    assert_eq!(spelled(&read), "1>2");
    assert!(read.report.warnings[0].reason.starts_with("column 3 (\"other\") is passed over"));
}

#[test]
fn parquet_names_a_codec_that_is_not_read() {
    let page = || [Page::new(1, b"\x01\0\0\0a".into())];
    assert_eq!(spelled(&graph(forged(&page(), 0, 1)).unwrap()), "a>a");
    assert_refused(graph(forged(&page(), 3, 1)), "g: ", "LZO");
    assert_refused(graph(forged(&page(), 4, 1)), "g: ", "Brotli");
}
