//! Input that is not read as lines: Parquet, which is read from its end, and XML.

#[cfg(feature = "parquet")]
use std::{fs::File, path::PathBuf};

#[cfg(feature = "parquet")]
use super::Input;
use super::Text;
use super::stream::PARQUET;
use crate::Result;

/// A table in Parquet.
#[cfg(feature = "parquet")]
pub(in crate::io) enum Binary {
    File(File),
    Folder(PathBuf),
    /// All of a stream.
    Bytes(Vec<u8>),
}

impl Text<'_> {
    pub(in crate::io) fn is_parquet(&mut self) -> Result<bool> {
        Ok(self.fetch(PARQUET.len())? == PARQUET)
    }

    /// The whole input, if it is Parquet or a folder.
    #[cfg(feature = "parquet")]
    pub(in crate::io) fn take_table(&mut self) -> Result<Option<Binary>> {
        if !matches!(self.input, Input::Folder(_)) && !self.is_parquet()? {
            return Ok(None);
        }
        Ok(Some(match &mut self.input {
            Input::Folder(path) => Binary::Folder(path.clone()),
            Input::File(window) => Binary::File(window.file()?),
            Input::Stream { stream, .. } => Binary::Bytes(stream.take_all()?),
        }))
    }

    #[cfg(not(feature = "parquet"))]
    pub(in crate::io) fn refuse_table(&mut self) -> Result<()> {
        if self.is_parquet()? {
            let reason = "this is Parquet; to read it, build warpblas with the feature `parquet`";
            return Err(crate::io::fault::file_fault(reason));
        }
        Ok(())
    }
}

#[cfg(feature = "graphml")]
impl std::io::Read for Text<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let bytes = crate::cpu::interrupt::check().and_then(|()| self.fetch(buffer.len()));
        let length = bytes.map_err(std::io::Error::other)?.read(buffer)?;
        self.consume(length, 0);
        Ok(length)
    }
}
