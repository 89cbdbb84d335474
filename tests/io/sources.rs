//! Files, pipes, compression and encodings all give the same graph.

use std::sync::{Arc, Mutex};

use warpblas::Error;
use warpblas::io::GraphReader;

use crate::{assert_refused, graph, gzip, spelled};

#[test]
fn gzip_and_utf16_are_found_from_the_content() {
    let text = "from\tto\r\nZoë\t李\r\n";
    let utf16 = |mark: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        mark.encode_utf16().chain(text.encode_utf16()).flat_map(bytes).collect()
    };
    let members = [gzip(&text.as_bytes()[..11]), gzip(&text.as_bytes()[11..])].concat();
    let little = utf16("\u{feff}", u16::to_le_bytes);
    for input in [members, gzip(&little), little, utf16("\u{feff}", u16::to_be_bytes)] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, &input).unwrap();
        assert_eq!(spelled(&graph(&input).unwrap()), "Zoë>李");
        assert_eq!(spelled(&GraphReader::new().open(&file).unwrap()), "Zoë>李");
    }
}

#[test]
fn other_encodings_must_be_named() {
    let unmarked: Vec<u8> = "Аня,Иван\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, input) in
        [("windows-1251", &b"\xc0\xed\xff,\xc8\xe2\xe0\xed\n"[..]), ("utf-16le", &unmarked)]
    {
        assert_refused(graph(input), "g:1:", "--encoding");
        let reader = GraphReader::new().encoding(name.parse().unwrap());
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, input).unwrap();
        assert_eq!(spelled(&reader.open(&file).unwrap()), "Аня>Иван");
        assert_eq!(spelled(&reader.read("g", &gzip(input)[..]).unwrap()), "Аня>Иван");
        assert_eq!(spelled(&reader.read("g", "\u{feff}Zoë,李\n".as_bytes()).unwrap()), "Zoë>李");
    }
    let japanese = GraphReader::new().encoding("shift_jis".parse().unwrap());
    assert_refused(japanese.read("g", &b"a,b\nb,\x81\n"[..]), "g:2:", "--encoding");
}

#[test]
fn bytes_that_do_not_decode_matter_only_in_an_id() {
    let input = [b"# caf\xe9\nfrom,to,n\xf6te\n", "Zoë,\u{fffd},x\nZoë,李,".as_bytes(), b"\xe9\n"];
    let found = graph(input.concat()).unwrap();
    assert_eq!((spelled(&found).as_str(), found.report.warnings), ("Zoë>\u{fffd} Zoë>李", vec![]));
    assert_refused(graph(b"note,from,to\n\"x\ny\",a,Jos\xe9\n"), "g:2:", "--encoding");
}

#[test]
fn a_file_of_many_blocks_reports_progress_and_true_lines() {
    let rows = 400_000;
    let mut text = "# a long preamble\n".repeat(20_000);
    text.extend((0..rows).map(|row| format!("{row} {}\r\n", row + 1)));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    for input in [gzip(text.as_bytes()), text.clone().into_bytes()] {
        std::fs::write(&file, &input).unwrap();
        let calls = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&calls);
        let reader = GraphReader::new()
            .on_progress(move |done, total| log.lock().unwrap().push((done, total)));
        let read = pool.install(|| reader.open(&file)).unwrap();
        assert!(read.edges.edges().iter().copied().eq((0..rows).map(|row| [row, row + 1])));
        assert_eq!(read.report.comment_lines, 20_000);
        let calls = calls.lock().unwrap();
        let size = input.len() as u64;
        assert!(calls.len() > 2 && calls.is_sorted());
        assert_eq!(calls.last(), Some(&(size, Some(size))));
    }
    assert_refused(graph(text + "7\n"), "g:420001:", "one field");
}

#[cfg(target_os = "linux")]
#[test]
fn a_pipe_is_read_by_its_path() {
    use std::{io::Write, os::fd::AsRawFd};

    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(b"1 2\n").unwrap();
    drop(writer);
    let read = GraphReader::new().open(format!("/dev/fd/{}", reader.as_raw_fd())).unwrap();
    assert_eq!(spelled(&read), "1>2");
}

#[test]
fn a_missing_file_and_a_folder_are_named() {
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path().join("absent"), folder.path().to_owned()] {
        let error = GraphReader::new().open(&path).unwrap_err();
        assert!(matches!(error, Error::Io { file, .. } if file == path.display().to_string()));
    }
}

#[test]
fn a_file_cut_short_while_it_is_read_is_an_error() {
    let text: String = (0..600_000_u64).map(|row| format!("{row} {}\n", row * row)).collect();
    let utf16 = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes);
    let market = format!(
        "%%MatrixMarket matrix coordinate pattern general\n2 2 2000000\n{}",
        "1 2\n".repeat(2_000_000)
    );
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for input in [utf16.collect(), gzip(text.as_bytes()), text.into_bytes(), market.into_bytes()] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, input).unwrap();
        let writer = file.reopen().unwrap();
        let reader = GraphReader::new().on_progress(move |_, _| writer.set_len(100).unwrap());
        let name = file.path().display().to_string();
        assert_refused(pool.install(|| reader.open(&file)).map(drop), &name, "cut short");
    }
}
