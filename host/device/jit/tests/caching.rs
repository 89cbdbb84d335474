//! When the compiler is called.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Barrier, mpsc};
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;
use tempfile::tempdir;

use super::*;

fn at_once(threads: usize, work: impl Fn(usize) + Sync) {
    let start = &Barrier::new(threads);
    let work = &work;
    thread::scope(|scope| {
        for number in 0..threads {
            scope.spawn(move || {
                start.wait();
                work(number);
            });
        }
    });
}

#[test]
fn only_what_changes_the_code_causes_a_compilation() {
    let jit = Jit::without_disk(Echo::default());
    jit.text("first", &[(1, 5)], SHAPE);
    jit.text("first", &[(1, 5), (3, 9)], Shape { grid: 9, shared_bytes: 64, ..SHAPE });
    jit.text(&MODULE[MODULE.find("first").unwrap()..][..5], &[(1, 5)], SHAPE);
    assert_eq!(jit.compilations(), 1);
    jit.text("first", &[(1, 6)], SHAPE);
    jit.text("first", &[(1, 5)], Shape { block: 64, ..SHAPE });
    jit.text("first", &[(1, 5)], Shape { blocks_per_sm: 2, ..SHAPE });
    assert_eq!(jit.compilations(), 4);
}

#[test]
fn threads_compile_one_kernel_once() {
    let jit = Jit::without_disk(Echo::default());
    at_once(8, |_| drop(jit.text("first", &[], SHAPE)));
    assert_eq!(jit.compilations(), 1);
}

#[test]
fn threads_compile_different_kernels_together() {
    let (sender, receiver) = mpsc::channel();
    let receiver = Mutex::new(receiver);
    // The first compilation ends only after the second has begun.
    let hook = move |before| {
        let met = match before {
            0 => receiver.lock().recv_timeout(Duration::from_secs(60)).is_ok(),
            _ => sender.send(()).is_ok(),
        };
        met.then_some(()).ok_or(Error::invalid("compiled alone"))
    };
    let jit = Jit::without_disk(Echo { hook: Some(Box::new(hook)), ..Echo::default() });
    at_once(2, |number| drop(jit.text("first", &[(1, number as u32)], SHAPE)));
    assert_eq!(jit.compilations(), 2);
}

#[test]
fn a_failed_compilation_is_tried_again() {
    let hook = |before| if before == 0 { Err(Error::invalid("busy")) } else { Ok(()) };
    let jit = Jit::without_disk(Echo { hook: Some(Box::new(hook)), ..Echo::default() });
    let outcomes = [(); 3].map(|()| jit.kernel(MODULE, ("first", None), &[0; 32], SHAPE).is_ok());
    assert_eq!((outcomes, jit.compilations()), ([false, true, true], 2));
}

fn disk(root: &Path, target: &str) -> DiskCache {
    DiskCache::new(Some(root.into()), target.into())
}

fn right_code() -> String {
    Jit::without_disk(Echo::default()).text("first", &[], SHAPE)
}

/// Acts as a new process, checks its kernel, and says whether it had to compile it.
fn compiles(root: &Path, target: &str) -> bool {
    let jit = Jit::new(Echo::default(), disk(root, target));
    assert_eq!(jit.text("first", &[], SHAPE), right_code());
    jit.compilations() > 0
}

fn entry(root: &Path, target: &str) -> PathBuf {
    let disk = disk(root, target);
    disk.path(disk.key(&right_code())).unwrap()
}

#[test]
fn a_later_process_with_the_same_target_compiles_nothing() {
    let root = tempdir().unwrap();
    let runs = ["a", "a", "b", "a"].map(|target| compiles(root.path(), target));
    assert_eq!(runs, [true, false, true, false]);
    assert_eq!(disk(Path::new("off"), "a").path(0), None);
}

#[test]
fn damaged_misplaced_and_refused_entries_are_rebuilt() {
    let root = tempdir().unwrap();
    let root = root.path();
    assert!(compiles(root, "a") && compiles(root, "b"));
    let [whole, other] = ["a", "b"].map(|target| fs::read(entry(root, target)).unwrap());
    let mut flipped = whole.clone();
    flipped[20] ^= 1;
    for damaged in [&[][..], &whole[..whole.len() - 1], &flipped, &other] {
        fs::write(entry(root, "a"), damaged).unwrap();
        assert!(compiles(root, "a") && !compiles(root, "a"));
    }
    let disk = disk(root, "a");
    disk.store(disk.key(&right_code()), &[0xff]);
    assert!(compiles(root, "a") && !compiles(root, "a"));
}

#[test]
fn a_folder_that_cannot_be_made_costs_only_time() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(compiles(file.path(), "a") && compiles(file.path(), "a"));
}

#[test]
fn processes_that_start_together_leave_one_whole_entry() {
    let root = tempdir().unwrap();
    let root = &root.path().join("new");
    at_once(8, |_| _ = compiles(root, "a"));
    assert!(!compiles(root, "a"));
    assert_eq!(fs::read_dir(entry(root, "a").parent().unwrap()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn the_cache_is_private_and_what_others_could_write_is_ignored() {
    use std::os::unix::fs::PermissionsExt;
    let temporary = tempdir().unwrap();
    let root = temporary.path();
    let entry = &entry(root, "a");
    let folder = entry.parent().unwrap();
    assert!(compiles(root, "a"));
    assert_eq!(fs::metadata(folder).unwrap().permissions().mode() & 0o777, 0o700);
    fs::set_permissions(entry, fs::Permissions::from_mode(0o666)).unwrap();
    assert!(compiles(root, "a") && !compiles(root, "a"));
    fs::set_permissions(folder, fs::Permissions::from_mode(0o777)).unwrap();
    assert!(compiles(root, "a") && compiles(root, "a"));
}
