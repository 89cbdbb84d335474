//! The word before a very long run.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::harness::{Folder, assert_says};

#[test]
fn a_very_long_centrality_is_announced_with_its_shortcuts() {
    let folder = Folder::with(&[]);
    let line =
        |flags: &str| format!("exec \"$W\" --backend cpu centrality mesh:18 --measure {flags}");
    for (measure, has_samples) in [("betweenness", true), ("harmonic", false)] {
        let mut run = folder.shell(&line(measure)).stderr(Stdio::piped()).spawn().unwrap();
        let first = BufReader::new(run.stderr.take().unwrap()).lines().next();
        run.kill().and_then(|()| run.wait()).unwrap();
        let warning = first.unwrap().unwrap();
        assert_says(&warning, &["a very long run, perhaps", "--for FILE"]);
        assert_eq!(warning.contains("--samples"), has_samples);
    }
    assert_eq!(folder.script(&line("betweenness --samples 2")).succeeds().stderr, "");
}
