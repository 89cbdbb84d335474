//! Runs the command in a folder of its own, and reads what it gives.

use std::path::PathBuf;
use std::process::{Command, Output};
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

/// The back ends that every machine has.
pub const BACKENDS: [&str; 2] = ["--backend cpu", "--backend emulator"];

pub const BINARY: &str = env!("CARGO_BIN_EXE_warpblas");

/// A triangle with a tail.
pub const PAW: &str = "1 2\n1 3\n2 3\n3 4\n";

pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Every name in the folder, hidden ones too, in order.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A shell line, in which `$W` is the command.
    pub fn shell(&self, line: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).current_dir(self.0.path());
        shell.env("W", BINARY).env("RAYON_NUM_THREADS", "2");
        shell
    }

    pub fn script(&self, line: &str) -> Run {
        let Output { status, stdout, stderr } = self.shell(line).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { line: line.to_owned(), status: status.code(), stdout, stderr }
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.script(&format!("exec \"$W\" {arguments}"))
    }

    pub fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --json")).json()
    }

    /// What the command writes with `-o -`.
    pub fn written(&self, arguments: &str) -> String {
        self.run(&format!("{arguments} -o -")).succeeds().stdout
    }
}

#[derive(Debug)]
pub struct Run {
    line: String,
    status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.status, Some(0), "{}: {}", self.line, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.succeeds().stdout).unwrap()
    }

    /// Checks the exit status, and that standard error says each of `words` and nothing else is printed.
    #[track_caller]
    pub fn fails(self, status: i32, words: &[&str]) {
        assert_eq!((self.status, self.stdout.as_str()), (Some(status), ""), "{self:?}");
        assert_says(&self.stderr, words);
    }
}

#[track_caller]
pub fn assert_says(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "{word:?} is not in:\n{text}");
    }
}

/// Checks the keys that `expected` has.
#[track_caller]
pub fn assert_has(found: &Value, expected: Value) {
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&found[key], value, "{key} in {found}");
    }
}

/// Checks the table on each back end. Spaces in `expected` are tabs, and slashes end lines.
#[track_caller]
pub fn assert_table(folder: &Folder, call: &str, expected: &str) {
    let expected = expected.replace(" / ", "\n").replace(' ', "\t") + "\n";
    for backend in BACKENDS {
        assert_eq!(folder.written(&format!("{call} {backend}")), expected, "{call} {backend}");
    }
}

/// A Matrix Market file of this field and symmetry. Semicolons in `body` end lines.
pub fn market(kind: &str, body: &str) -> String {
    format!("%%MatrixMarket matrix coordinate {kind}\n{}\n", body.replace("; ", "\n"))
}

/// The size line and the entries of a Matrix Market file, as [`market`] takes them.
pub fn body(text: &str) -> String {
    text.lines().filter(|line| !line.starts_with('%')).collect::<Vec<_>>().join("; ")
}

pub fn data(path: &str) -> PathBuf {
    let default = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../shared/data");
    env::var_os("WARPBLAS_DATA").map_or_else(default, PathBuf::from).join(path)
}
