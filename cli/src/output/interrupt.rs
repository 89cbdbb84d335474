//! Removes a half-written file when a signal ends the process.

use std::io;

use tempfile::NamedTempFile;

/// Makes a temporary file that Ctrl-C, SIGTERM, an abort and the like will not leave behind.
#[cfg(unix)]
pub fn remove_on_signal(make: &dyn Fn() -> io::Result<NamedTempFile>) -> io::Result<NamedTempFile> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

    let caught = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ];
    // From here on signals queue up, so none can fall between making the file and watching it.
    let mut signals =
        signal_hook::iterator::Signals::new(caught.into_iter().filter(|&it| !is_ignored(it)))?;
    let temporary = make()?;
    crate::abort::remove_on_abort(temporary.path())?;
    let path = temporary.path().to_owned();
    std::thread::Builder::new().spawn(move || {
        // Once SIGXFSZ is caught, a write past the size limit fails like one to a full disk.
        if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
            // The file is already gone if it was finished.
            let _ = std::fs::remove_file(path);
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(temporary)
}

#[cfg(not(unix))]
pub fn remove_on_signal(make: &dyn Fn() -> io::Result<NamedTempFile>) -> io::Result<NamedTempFile> {
    make()
}

/// Whether the process was started deaf to this signal, as `nohup` does.
#[cfg(unix)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}
