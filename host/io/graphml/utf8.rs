//! Tells a U+FFFD that a file has from one that the decoder has put for bad bytes.

use std::cell::Cell;
use std::io::{self, Read};
use std::rc::Rc;

/// Passes bytes on, and clears `is_sound` as soon as they are not UTF-8.
pub(super) struct Utf8Watch<R> {
    bytes: R,
    /// The start of a character that the last read has cut.
    unchecked: Vec<u8>,
    is_sound: Rc<Cell<bool>>,
}

impl<R> Utf8Watch<R> {
    pub(super) fn new(bytes: R, is_sound: Rc<Cell<bool>>) -> Self {
        Self { bytes, unchecked: Vec::new(), is_sound }
    }
}

impl<R: Read> Read for Utf8Watch<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.bytes.read(buffer)?;
        if self.is_sound.get() {
            self.unchecked.extend_from_slice(&buffer[..length]);
            match str::from_utf8(&self.unchecked) {
                Ok(_) => self.unchecked.clear(),
                Err(cut) if cut.error_len().is_none() => {
                    self.unchecked.drain(..cut.valid_up_to());
                }
                Err(_) => self.is_sound.set(false),
            }
        }
        Ok(length)
    }
}
