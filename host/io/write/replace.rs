//! Replaces a file in one step, by renaming a finished temporary file onto it.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::NamedTempFile;

/// Calls the function that makes the temporary file, and may then watch over that file.
pub type Guard = fn(&dyn Fn() -> io::Result<NamedTempFile>) -> io::Result<NamedTempFile>;

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Finds out whether [`write`] could start. It keeps nothing, so a run that is killed before it
/// writes leaves no trace.
pub(super) fn check(path: &Path) -> io::Result<()> {
    tempfile::tempfile_in(folder_of(path)).map(drop).map_err(without_path)
}

pub(super) fn write(
    path: &Path,
    guard: Guard,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let mut temporary = guard(&|| temporary_for(path))?;
    fill(temporary.as_file_mut())?;
    // Some file systems report a full disk only now.
    temporary.as_file().sync_data()?;
    temporary.persist(path).map(drop).map_err(|failed| failed.error)
}

/// An empty file beside `path`, with the owner and permissions that `path` has or would get.
fn temporary_for(path: &Path) -> io::Result<NamedTempFile> {
    let earlier = fs::metadata(path).ok();
    let mut builder = tempfile::Builder::new();
    builder.prefix(".warpblas-");
    #[cfg(unix)]
    if earlier.is_none() {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let temporary = builder.tempfile_in(folder_of(path)).map_err(without_path)?;
    if let Some(earlier) = earlier {
        // Only root may give a file away, and some file systems have no owners or permissions.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let _ = fchown(&temporary, Some(earlier.uid()), Some(earlier.gid()))
                .or_else(|_| fchown(&temporary, None, Some(earlier.gid())));
        }
        let _ = temporary.as_file().set_permissions(earlier.permissions());
    }
    Ok(temporary)
}

/// The temporary file's name would mean nothing to the user.
fn without_path(cause: io::Error) -> io::Error {
    let reason = match cause.kind() {
        io::ErrorKind::NotFound => "its folder does not exist".to_owned(),
        kind => format!("no file can be made in its folder: {kind}"),
    };
    io::Error::new(cause.kind(), reason)
}
