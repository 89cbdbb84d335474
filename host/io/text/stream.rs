//! A stream of bytes, perhaps gzipped, as blocks of UTF-8.

use std::cell::Cell;
use std::io::{self, BufReader, Cursor, ErrorKind, Read};
use std::rc::Rc;

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::io::choices::Encoding;
use crate::io::fault::{file_fault, out_of_memory, system_fault};
use crate::{Error, Result};

const GZIP: &[u8] = b"\x1f\x8b";

/// The magic, and the start of the struct that follows it. `PAR1` alone is also a gene.
pub(super) const PARQUET: &[u8] = b"PAR1\x15";

/// Enough of a file to see every signature below.
pub(super) const SIGNATURE_BYTES: usize = 264;

/// Containers that people mistake for text: a signature's place, its bytes, and what to say.
const CONTAINERS: [(usize, &[u8], &str); 8] = [
    (0, b"PK\x03\x04", "a zip archive or a workbook; unzip it, or save the sheet as CSV"),
    (0, b"\xd0\xcf\x11\xe0", "an Excel workbook; save the sheet as CSV"),
    (4, b"1AY&SY", "bzip2 data; pipe it through bzcat"),
    (0, b"\xfd7zXZ", "xz data; pipe it through xzcat"),
    (0, b"\x28\xb5\x2f\xfd", "zstd data; pipe it through zstdcat"),
    (257, b"ustar\0", "a tar archive; unpack it with tar -xf"),
    (257, b"ustar  \0", "a tar archive; unpack it with tar -xf"),
    (0, b"\x93NUMPY", "a NumPy array; write it with numpy.savetxt"),
];

pub(super) fn refuse_container(start: &[u8]) -> Result<()> {
    let found =
        CONTAINERS.iter().find(|(at, mark, _)| start.get(*at..at + mark.len()) == Some(mark));
    found.map_or(Ok(()), |(.., what)| Err(file_fault(format!("this is {what}"))))
}

/// The encoding of text that starts so, unless it is UTF-8. A byte-order mark overrules the caller.
fn foreign_encoding(start: &[u8], given: Option<Encoding>) -> Option<Encoding> {
    let marked = encoding_rs::Encoding::for_bom(start).map(|(marked, _)| Encoding(marked));
    marked.or(given).filter(|encoding| encoding.0 != UTF_8 && !start.starts_with(PARQUET))
}

/// Whether a file that starts so can be parsed as it lies.
pub(super) fn is_plain(start: &[u8], given: Option<Encoding>) -> bool {
    !start.starts_with(GZIP) && foreign_encoding(start, given).is_none()
}

/// Counts the bytes that pass, before any decoding.
struct Counted<R> {
    reader: R,
    done: Rc<Cell<u64>>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        self.done.set(self.done.get() + length as u64);
        Ok(length)
    }
}

pub(super) struct Stream<'a> {
    reader: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    gzipped: bool,
    ended: bool,
    /// Whether the text was decoded, which turned any malformed bytes into U+FFFD.
    pub(super) is_decoded: bool,
}

impl<'a> Stream<'a> {
    /// Keeps in `done` the bytes taken from `reader`.
    pub(super) fn new(
        reader: impl Read + 'a,
        done: Rc<Cell<u64>>,
        given: Option<Encoding>,
    ) -> Result<Self> {
        let mut stream = Self::over(Counted { reader, done });
        if stream.fetch(GZIP.len())?.starts_with(GZIP) {
            let zipped = BufReader::with_capacity(1 << 17, stream.into_reader());
            stream = Self { gzipped: true, ..Self::over(MultiGzDecoder::new(zipped)) };
        }
        let start = stream.fetch(SIGNATURE_BYTES)?;
        refuse_container(start)?;
        let Some(Encoding(encoding)) = foreign_encoding(start, given) else { return Ok(stream) };
        let gzipped = stream.gzipped;
        let text =
            DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(stream.into_reader());
        Ok(Self { gzipped, is_decoded: true, ..Self::over(text) })
    }

    fn over(reader: impl Read + 'a) -> Self {
        Self {
            reader: Box::new(reader),
            buffer: Vec::new(),
            gzipped: false,
            ended: false,
            is_decoded: false,
        }
    }

    fn into_reader(self) -> impl Read + 'a {
        // A terminal would wait for a second end of file.
        Cursor::new(self.buffer).chain(self.reader.take(if self.ended { 0 } else { u64::MAX }))
    }

    /// The next `bytes` bytes, or all that are left.
    pub(super) fn fetch(&mut self, bytes: usize) -> Result<&[u8]> {
        let missing = bytes.saturating_sub(self.buffer.len());
        if missing > 0 && !self.ended {
            self.buffer.try_reserve_exact(missing).map_err(|_| out_of_memory())?;
            let read = (&mut self.reader).take(missing as u64).read_to_end(&mut self.buffer);
            self.ended = read.map_err(|cause| self.explain(cause))? < missing;
        }
        Ok(&self.buffer[..bytes.min(self.buffer.len())])
    }

    /// All that is left.
    #[cfg(feature = "parquet")]
    pub(super) fn take_all(&mut self) -> Result<Vec<u8>> {
        while !self.ended {
            let more = (self.buffer.len() / 2).max(1 << 16);
            crate::cpu::memory::check_room::<u8>(more)?;
            self.fetch(self.buffer.len() + more)?;
        }
        Ok(std::mem::take(&mut self.buffer))
    }

    pub(super) fn consume(&mut self, bytes: usize) {
        self.buffer.drain(..bytes);
    }

    fn explain(&self, cause: io::Error) -> Error {
        match cause.kind() {
            ErrorKind::UnexpectedEof if self.gzipped => {
                file_fault("the gzip data is truncated; fetch or compress the file again")
            }
            ErrorKind::InvalidInput | ErrorKind::InvalidData if self.gzipped => {
                file_fault(format!("the gzip data is damaged: {cause}"))
            }
            _ => cause.downcast().unwrap_or_else(system_fault),
        }
    }
}
