//! A regular file, copied into memory one window at a time, by all threads.
//!
//! It is not mapped, because touching a mapping of a file that was cut short kills the process.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::ops::Range;

use positioned_io::ReadAt;

use crate::Result;
use crate::cpu::{memory, parallel};
use crate::io::fault::system_fault;

const BYTES_PER_TASK: usize = 1 << 19;

pub(super) struct FileWindow {
    file: File,
    /// The bytes still to read, of those that the file had when it was opened.
    pub(super) left: Range<u64>,
    window: Vec<u8>,
    /// The bytes of the file that `window` starts with.
    loaded: Range<u64>,
}

impl FileWindow {
    pub(super) fn new(file: File, length: u64) -> Self {
        Self { file, left: 0..length, window: Vec::new(), loaded: 0..0 }
    }

    /// The next `bytes` bytes, or all that are left.
    pub(super) fn fetch(&mut self, bytes: usize) -> Result<&[u8]> {
        let length = self.at_most(bytes);
        let wanted = self.left.start..self.left.start + length as u64;
        if std::mem::take(&mut self.loaded) != wanted {
            self.load(length)?;
        }
        self.loaded = wanted;
        Ok(&self.window[..length])
    }

    #[cfg(feature = "parquet")]
    pub(super) fn file(&self) -> Result<File> {
        self.file.try_clone().map_err(system_fault)
    }

    fn load(&mut self, length: usize) -> Result<()> {
        if self.window.len() < length {
            self.window = memory::zeroed(length)?;
        }
        let file = &self.file;
        let start = self.left.start;
        let window = &mut self.window[..length];
        let parts = window.chunks_mut(BYTES_PER_TASK).zip((start..).step_by(BYTES_PER_TASK));
        let reads = parallel::map(parts, |(part, start)| fill(file, start, part));
        reads.into_iter().collect::<io::Result<()>>().map_err(system_fault)
    }

    fn at_most(&self, bytes: usize) -> usize {
        self.left.end.saturating_sub(self.left.start).min(bytes as u64) as usize
    }
}

impl Read for FileWindow {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.at_most(buffer.len());
        fill(&self.file, self.left.start, &mut buffer[..length])?;
        self.left.start += length as u64;
        Ok(length)
    }
}

pub(in crate::io) fn fill(
    file: &(impl ReadAt + ?Sized),
    start: u64,
    buffer: &mut [u8],
) -> io::Result<()> {
    file.read_exact_at(start, buffer).map_err(|cause| match cause.kind() {
        ErrorKind::UnexpectedEof => io::Error::other("the file was cut short while it was read"),
        _ => cause,
    })
}
