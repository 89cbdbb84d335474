//! Where results go: standard output, a device or FIFO, or a file that appears whole or not at all.

mod form;
pub mod ids;
mod interrupt;
mod market;
mod replace;
pub mod rows;
pub mod table;
pub mod top;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use flate2::{Compression, write::GzEncoder};

pub use self::form::{Content, Form};
use crate::failure::{Failure, Result};
use crate::progress;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// A place that has been found writable. Nothing there changes before [`Output::write`].
pub struct Output {
    /// As the user wrote it.
    path: PathBuf,
    form: Form,
    target: Target,
    raw_ids: bool,
}

enum Target {
    Stdout,
    /// A device, a FIFO or an inherited descriptor, none of which can be replaced.
    Stream,
    /// The regular file, perhaps still to be made, to which any symbolic links lead.
    File(PathBuf),
}

impl Output {
    pub fn new(path: &Path, content: Content) -> Result<Self> {
        let form = Form::of(path, content)?;
        let target =
            Target::of(path).map_err(|cause| Failure::cannot_write(path.display(), &cause))?;
        Ok(Self { path: path.to_owned(), form, target, raw_ids: false })
    }

    /// Says whether a `.csv` leaves names as they are, even if a spreadsheet would run them.
    pub fn with_raw_ids(self, raw_ids: bool) -> Self {
        Self { raw_ids, ..self }
    }

    pub fn is_stdout(&self) -> bool {
        matches!(self.target, Target::Stdout)
    }

    pub fn form(&self) -> Form {
        self.form
    }

    fn warn(&self, reason: &str) {
        let name = if self.is_stdout() { Path::new("<stdout>") } else { &self.path };
        tracing::warn!("{}: {reason}", name.display());
    }

    /// Compresses what `fill` writes, if the name ends in `.gz`.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let fill = |out: &mut dyn Write| {
            if !form::is_gzipped(&self.path) {
                return fill(out);
            }
            let mut encoder = GzEncoder::new(out, Compression::fast());
            fill(&mut encoder).and_then(|()| encoder.try_finish())
        };
        let written = match &self.target {
            Target::Stdout => return to_stdout(fill),
            Target::Stream => open_existing(&self.path).and_then(|mut stream| fill(&mut stream)),
            Target::File(file) => replace::write(file, fill),
        };
        written.map_err(|cause| Failure::cannot_write(self.path.display(), &cause))
    }
}

impl Target {
    fn of(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Stdout);
        }
        let mut file = path.to_owned();
        for _ in 0..MAX_LINKS {
            if is_descriptor(&file) && file.ends_with("1") {
                return Ok(Self::Stdout);
            }
            match fs::read_link(&file) {
                Ok(link) if !is_descriptor(&file) => file = replace::folder_of(&file).join(link),
                _ => break,
            }
        }
        match fs::metadata(path) {
            // To open a FIFO is to wait for its reader, and to close it ends the reader's input.
            Ok(found) if is_fifo(&found) => return Ok(Self::Stream),
            Ok(found) => {
                open_existing(path)?;
                if !found.is_file() || is_descriptor(&file) {
                    return Ok(Self::Stream);
                }
            }
            Err(cause) if cause.kind() == ErrorKind::NotFound => {}
            Err(cause) => return Err(cause),
        }
        if file.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(ErrorKind::IsADirectory.into());
        }
        replace::check(&file)?;
        Ok(Self::File(file))
    }
}

/// Whether the path names an open descriptor, as `/dev/stdout` does once it is followed.
fn is_descriptor(path: &Path) -> bool {
    replace::folder_of(path).canonicalize().is_ok_and(|folder| {
        folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev"))
    })
}

fn is_fifo(found: &fs::Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::FileTypeExt::is_fifo(&found.file_type());
    #[cfg(not(unix))]
    !(found.is_file() || found.is_dir())
}

fn open_existing(path: &Path) -> io::Result<File> {
    File::options().append(true).open(path)
}

fn to_stdout(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    progress::clear();
    let mut stdout = io::stdout().lock();
    let written = fill(&mut stdout).and_then(|()| stdout.flush());
    written.map_err(|cause| Failure::cannot_write("to standard output", &cause))
}

/// Writes to standard output, without the panic that `print!` gives on a closed pipe.
pub fn print(text: &[u8]) -> Result<()> {
    to_stdout(|out| out.write_all(text))
}
