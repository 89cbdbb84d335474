//! Waits for a pipe or a terminal in short spells, so that the caller's runtime can stop the wait.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use crate::cpu::interrupt;

const SPELL: Timespec = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };

/// Opens any file, without waiting for a FIFO's writer. The flag has no effect on a regular file.
pub(super) fn open(path: &Path) -> io::Result<File> {
    File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path)
}

/// A file from [`open`] that may have no bytes yet.
pub(super) struct Pipe(pub(super) File);

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            interrupt::check().map_err(io::Error::other)?;
            match poll(&mut [PollFd::new(&self.0, PollFlags::IN)], Some(&SPELL)) {
                Ok(0) | Err(Errno::INTR) => continue,
                ready => ready?,
            };
            match self.0.read(buffer) {
                Err(cause) if cause.kind() == ErrorKind::WouldBlock => {}
                outcome => return outcome,
            }
        }
    }
}
