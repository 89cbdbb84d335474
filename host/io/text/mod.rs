//! Text from a file or a stream, handed to a parser in chunks of whole lines, in parallel.

mod binary;
mod chunks;
mod file;
mod lines;
#[cfg(unix)]
mod pipe;
mod stream;

use std::cell::Cell;
use std::fmt;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use self::chunks::{Unfinished, cut};
use self::file::FileWindow;
pub use self::lines::MAX_LINE_BYTES;
use self::lines::next_line_start;
pub(super) use self::lines::{Lines, after_line_end, count_lines, is_comment, trim};
use self::stream::Stream;
#[cfg(feature = "parquet")]
pub(super) use self::{binary::Binary, file::fill};
use super::choices::Encoding;
use super::fault::{shifted, system_fault};
use crate::Result;
use crate::cpu::{memory, parallel};

/// How much of the text is looked at to tell its format.
const HEAD_BYTES: usize = 1 << 18;

/// Nearly every line ends within this many bytes.
const USUAL_LINE_BYTES: usize = 1 << 12;

const NO_TEXT: &str = if cfg!(feature = "parquet") {
    "this is a directory"
} else {
    "this is a directory; to read one of Parquet files, build warpblas with the feature `parquet`"
};

/// Takes the bytes read so far, and the total if it is known.
type Callback = dyn Fn(u64, Option<u64>) + Send + Sync;

#[derive(Clone, Default)]
pub(super) struct Progress(pub(super) Option<Arc<Callback>>);

impl Progress {
    pub(super) fn report(&self, done: u64, total: Option<u64>) {
        if let Some(callback) = &self.0 {
            callback(done, total);
        }
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if self.0.is_some() { "Some(..)" } else { "None" })
    }
}

enum Input<'a> {
    File(FileWindow),
    /// It has no text, but may hold the parts of a table.
    Folder(#[cfg_attr(not(feature = "parquet"), expect(dead_code))] PathBuf),
    Stream {
        stream: Stream<'a>,
        done: Rc<Cell<u64>>,
        total: Option<u64>,
    },
}

/// The part of an input that is still to be parsed.
pub(super) struct Text<'a> {
    input: Input<'a>,
    /// The lines already passed.
    pub(super) line: u64,
    /// The size of one thread's piece of work. No result depends on it.
    pub(super) chunk_bytes: usize,
    pub(super) progress: Progress,
    /// Set if a row may span lines, so that no chunk ends inside one.
    pub(super) unfinished: Option<Box<Unfinished>>,
    /// `[part, parts]`: of each `parts` chunks only one is parsed, and the others only counted.
    own_chunks: [usize; 2],
}

impl<'a> Text<'a> {
    /// Only a regular file of plain text is read in parallel. Anything else is a stream.
    pub(super) fn open(path: &Path, encoding: Option<Encoding>) -> Result<Self> {
        #[cfg(unix)]
        let file = pipe::open(path).map_err(system_fault)?;
        #[cfg(not(unix))]
        let file = std::fs::File::open(path).map_err(system_fault)?;
        let metadata = file.metadata().map_err(system_fault)?;
        if metadata.is_dir() {
            return Ok(Self::over(Input::Folder(path.to_owned())));
        }
        if !metadata.is_file() || metadata.len() == 0 {
            #[cfg(unix)]
            let file = pipe::Pipe(file);
            return Self::from_reader(Box::new(file), None, encoding);
        }
        let mut file = FileWindow::new(file, metadata.len());
        let start = file.fetch(stream::SIGNATURE_BYTES)?;
        if !stream::is_plain(start, encoding) {
            return Self::from_reader(Box::new(file), Some(metadata.len()), encoding);
        }
        stream::refuse_container(start)?;
        Ok(Self::over(Input::File(file)))
    }

    pub(super) fn from_reader(
        reader: Box<dyn Read + 'a>,
        total: Option<u64>,
        encoding: Option<Encoding>,
    ) -> Result<Self> {
        let done = Rc::default();
        Ok(Self::over(Input::Stream {
            stream: Stream::new(reader, Rc::clone(&done), encoding)?,
            done,
            total,
        }))
    }

    fn over(input: Input<'a>) -> Self {
        Self {
            input,
            line: 0,
            chunk_bytes: 1 << 19,
            progress: Progress::default(),
            unfinished: None,
            own_chunks: [0, 1],
        }
    }

    /// The next `bytes` bytes and the rest of their last line. A line past the limit is cut, but
    /// left long enough for [`Lines`] to refuse it.
    fn peek(&mut self, bytes: usize) -> Result<&[u8]> {
        // Two more bytes show whether a CR is half of a CRLF.
        let usual = self.fetch(bytes + USUAL_LINE_BYTES + 2)?;
        let end = next_line_start(usual, bytes);
        let wanted =
            bytes + if end <= bytes + USUAL_LINE_BYTES { USUAL_LINE_BYTES } else { MAX_LINE_BYTES };
        let text = self.fetch(wanted + 2)?;
        Ok(&text[..next_line_start(text, bytes)])
    }

    fn fetch(&mut self, bytes: usize) -> Result<&[u8]> {
        match &mut self.input {
            Input::File(file) => file.fetch(bytes),
            Input::Folder(_) => Err(system_fault(io::Error::new(ErrorKind::IsADirectory, NO_TEXT))),
            Input::Stream { stream, .. } => stream.fetch(bytes),
        }
    }

    /// Whether U+FFFD in the text stands for bytes that did not decode.
    pub(super) fn is_decoded(&self) -> bool {
        matches!(&self.input, Input::Stream { stream, .. } if stream.is_decoded)
    }

    /// The next lines, without passing them. Empty at the end of the input.
    pub(super) fn head(&mut self) -> Result<&[u8]> {
        self.peek(HEAD_BYTES)
    }

    pub(super) fn consume(&mut self, bytes: usize, lines: u64) {
        self.line += lines;
        match &mut self.input {
            Input::File(file) => {
                file.left.start += bytes as u64;
                self.progress.report(file.left.start, Some(file.left.end));
            }
            Input::Folder(_) => {}
            Input::Stream { stream, done, total } => {
                stream.consume(bytes);
                self.progress.report(done.get(), *total);
            }
        }
    }

    /// Parses all that is left. `parse` gets each chunk's lines and their count, on any thread;
    /// `take` gets its results in order, each with the number of lines before its chunk.
    pub(super) fn parse<T: Send>(
        &mut self,
        parse: impl Fn(Lines<'_>, usize) -> Result<T> + Sync,
        mut take: impl FnMut(T, u64) -> Result<()>,
    ) -> Result<()> {
        let chunk_bytes = self.chunk_bytes;
        let [part, parts] = self.own_chunks;
        // Processes that deal the chunks must cut them alike, whatever their threads.
        let block_chunks = if parts > 1 { 16 } else { (4 * parallel::threads()).min(128) };
        let block_bytes = chunk_bytes * block_chunks;
        let unfinished = self.unfinished.take();
        let mut passed = 0;
        let mut chunks_passed = 0;
        let mut carried = 0;
        loop {
            crate::cpu::interrupt::check()?;
            let block = self.peek(carried + block_bytes)?;
            if block.is_empty() {
                return Ok(());
            }
            // A row that the input ends in goes to the parser as it is, to be refused.
            let unfinished = unfinished.as_deref().filter(|_| block.len() > carried);
            let chunks = cut(block, chunk_bytes, unfinished);
            let bytes = chunks.iter().map(|chunk| chunk.len()).sum();
            carried = block.len() - bytes;
            passed += bytes;
            if passed > MAX_LINE_BYTES {
                // Refuse while there is room to: the threads' small allocations would abort.
                std::hint::black_box(memory::with_capacity::<u8>(
                    passed.clamp(32 << 20, 256 << 20),
                )?);
            }
            let parsed = parallel::map(chunks.into_iter().enumerate(), |(place, chunk)| {
                let lines = count_lines(chunk);
                let ours = (chunks_passed + place) % parts == part;
                (ours.then(|| parse(Lines::new(chunk), lines)), lines as u64)
            });
            chunks_passed += parsed.len();
            for (result, lines) in parsed {
                if let Some(result) = result {
                    take(result.map_err(|error| shifted(error, self.line))?, self.line)?;
                }
                self.line += lines;
            }
            self.consume(bytes, 0);
        }
    }

    /// Whether it can be read only from its start.
    #[cfg(any(feature = "mpi", test))]
    pub(super) fn is_stream(&self) -> bool {
        matches!(self.input, Input::Stream { .. })
    }

    /// Narrows what is left to parts `parts.start..parts.end` of `count`, each cut at a line end.
    /// A stream's chunks are dealt out instead, and it keeps those of the first of these parts.
    #[cfg(any(feature = "mpi", test))]
    pub(super) fn keep_parts(&mut self, parts: std::ops::Range<usize>, count: usize) -> Result<()> {
        let Input::File(file) = &mut self.input else {
            self.own_chunks = [parts.start, count];
            return Ok(());
        };
        let all = file.left.clone();
        let mut cut = |part: usize| -> Result<u64> {
            if part == 0 {
                return Ok(all.start);
            }
            let offset = u128::from(all.end - all.start) * part as u128 / count as u128;
            file.left.start = all.start + offset as u64;
            let text = file.fetch(MAX_LINE_BYTES + 2)?;
            Ok(next_line_start(text, 0) as u64 + file.left.start)
        };
        file.left = cut(parts.start)?..cut(parts.end)?;
        Ok(())
    }
}
