//! An output file appears whole or not at all, whatever goes wrong.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::{thread, time::Duration};

use crate::harness::{Folder, PAW, market};

const TRUSS: &str = "source\ttarget\n1\t2\n1\t3\n2\t3\n";

/// Writing the vertices of `vast` would take minutes.
fn folder() -> Folder {
    let vast = market("pattern general", "4000000000 4000000000 1; 1 2");
    Folder::with(&[("out", "earlier"), ("paw", PAW), ("vast", &vast)])
}

#[track_caller]
fn assert_untouched(folder: &Folder) {
    assert_eq!(folder.names(), ["out", "paw", "vast"]);
    assert_eq!(folder.read("out"), "earlier");
}

#[test]
fn a_failed_run_or_write_keeps_the_earlier_file() {
    let folder = folder();
    folder.run("ktruss absent -o out").fails(1, &["absent"]);
    for name in ["out", "new", "new.parquet", "new.graphml"] {
        let run = folder.script(&format!("ulimit -f 8; \"$W\" generate kron:10 -o {name}"));
        run.fails(1, &[&format!("cannot write {name}: "), "too large"]);
    }
    assert_untouched(&folder);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_device_is_reported() {
    folder().run("ktruss paw -o /dev/full").fails(1, &["/dev/full", "No space"]);
    folder().run("ktruss paw >/dev/full").fails(1, &["standard output", "No space"]);
}

#[test]
fn a_signal_in_mid_write_keeps_the_earlier_file() {
    for (name, number) in [("INT", libc::SIGINT), ("TERM", libc::SIGTERM)] {
        let folder = folder();
        let line = "ulimit -f 2000000; exec \"$W\" triangles vast --per-vertex -o out";
        let mut shell = folder.shell(line);
        // SAFETY: `signal` is safe to call after a fork. A background job inherits an ignored SIGINT.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(&mut shell, move || {
                libc::signal(number, libc::SIG_DFL);
                Ok(())
            });
        }
        let mut child = shell.spawn().unwrap();
        let has_begun = |name: &String| {
            name.starts_with('.') && fs::metadata(folder.path(name)).is_ok_and(|it| it.len() > 0)
        };
        while !folder.names().iter().any(has_begun) {
            assert_eq!(child.try_wait().unwrap(), None);
            thread::sleep(Duration::from_millis(2));
        }
        folder.script(&format!("kill -{name} {}", child.id())).succeeds();
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_untouched(&folder);
    }
}

#[test]
fn an_unwritable_path_is_reported_before_the_input_is_opened() {
    let folder = folder();
    for path in ["nowhere/out", "paw/out", ".", "new/"] {
        folder
            .run(&format!("ktruss absent -o {path}"))
            .fails(1, &[&format!("cannot write {path}: ")]);
    }
    assert_untouched(&folder);
}

#[test]
fn permissions_and_links_survive() {
    let folder = folder();
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    fs::set_permissions(folder.path("out"), Permissions::from_mode(0o604)).unwrap();
    for (link, file, expected) in [("link", "out", 0o604), ("dangling", "new", 0o640)] {
        symlink(file, folder.path(link)).unwrap();
        folder.script(&format!("umask 027; \"$W\" ktruss paw -o {link}")).succeeds();
        assert!(folder.path(link).is_symlink());
        assert_eq!((folder.read(file).as_str(), mode(file)), (TRUSS, expected));
    }
}

#[test]
fn devices_descriptors_and_fifos_are_written_in_place() {
    let folder = folder();
    assert_eq!(folder.json("ktruss paw -o /dev/null")["k"], 3);
    for line in [
        "\"$W\" ktruss paw -o /dev/stdout >out",
        "\"$W\" ktruss paw -o /dev/fd/3 3>out",
        "mkfifo fifo; cat fifo >out & \"$W\" ktruss paw -o fifo && wait && test -p fifo",
    ] {
        folder.script(line).succeeds();
        assert_eq!(folder.read("out"), TRUSS, "{line}");
    }
}

#[test]
fn the_input_may_be_the_output() {
    let folder = folder();
    folder.run("ktruss paw -o paw").succeeds();
    assert_eq!(folder.read("paw"), TRUSS);
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let line =
        "{ \"$W\" --backend cpu triangles vast --per-vertex -o -; echo $? >&2; } | head -n 1";
    let run = folder().script(line);
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("vertex\ttriangles\n", "0\n"));
}
