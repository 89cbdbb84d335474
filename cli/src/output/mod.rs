//! Where results go. The library writes the files, and this adds what is the command's own.

pub mod graph;
mod interrupt;
pub mod path;
pub mod top;

use std::io::{self, Write};
use std::path::Path;

use warpblas::Error;
use warpblas::io::{Content, Notice, OutputFile, OutputFormat};

use crate::failure::{Failure, Result};
use crate::progress;

const STDOUT: &str = "to standard output";

/// What `-o` names. Nothing there changes before [`Output::write`].
pub struct Output(OutputFile);

impl Output {
    pub fn new(path: &Path, content: Content) -> Result<Self> {
        let file = match path == Path::new("-") {
            true => OutputFile::stdout(content),
            false => OutputFile::new(path, content).map_err(failure)?,
        };
        Ok(Self(file.guarded_by(interrupt::remove_on_signal)))
    }

    /// Says whether a `.csv` leaves names as they are, even if a spreadsheet would run them.
    pub fn with_raw_ids(self, raw_ids: bool) -> Self {
        Self(self.0.raw_names(raw_ids))
    }

    pub fn is_stdout(&self) -> bool {
        self.0.is_stdout()
    }

    pub fn format(&self) -> OutputFormat {
        self.0.format()
    }

    /// Runs one of the file's methods, and passes its notices on to the user.
    pub fn write(
        &self,
        fill: impl FnOnce(&OutputFile) -> warpblas::Result<Vec<Notice>>,
    ) -> Result<()> {
        if self.is_stdout() {
            progress::clear();
        }
        let notices = fill(&self.0).map_err(|error| match error {
            Error::Io { cause, .. } if self.is_stdout() => Failure::cannot_write(STDOUT, &cause),
            other => failure(other),
        })?;
        for notice in notices {
            let advice = match notice {
                Notice::GuardedFormulas => "; --raw-ids leaves them as they are",
                Notice::BareFormulas => "; a .csv guards them, unless --raw-ids is given",
                _ => "",
            };
            tracing::warn!("{}: {notice}{advice}", self.0.path().display());
        }
        Ok(())
    }
}

/// A result that its format cannot hold is a wrong call.
fn failure(error: Error) -> Failure {
    match error {
        Error::Invalid { .. } => Failure::wrong_call(error),
        Error::Io { file, cause, .. } => Failure::cannot_write(file, &cause),
        other => other.into(),
    }
}

/// Writes to standard output, without the panic that `print!` gives on a closed pipe.
pub fn print(text: &[u8]) -> Result<()> {
    progress::clear();
    let mut stdout = io::stdout().lock();
    let written = stdout.write_all(text).and_then(|()| stdout.flush());
    written.map_err(|cause| Failure::cannot_write(STDOUT, &cause))
}
