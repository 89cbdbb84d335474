//! What a path leads to: standard output, a device or FIFO, or a file that can be replaced.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::replace;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// A place that has been found writable.
#[derive(Debug)]
pub(super) enum Target {
    Stdout,
    /// A device, a FIFO or an inherited descriptor, none of which can be replaced.
    Stream,
    /// The regular file, perhaps still to be made, to which any symbolic links lead.
    File(PathBuf),
}

impl Target {
    pub(super) fn of(path: &Path) -> io::Result<Self> {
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

pub(super) fn open_existing(path: &Path) -> io::Result<File> {
    File::options().append(true).open(path)
}
