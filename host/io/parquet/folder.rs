//! Finds the parts in a folder, as Spark and Hive lay them out.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use crate::Result;
use crate::io::fault::{file_fault, system_fault};

/// What stands for a null in the name of a partition.
const NULL_PARTITION: &str = "__HIVE_DEFAULT_PARTITION__";

/// A log that says which parts are current, and the kind of table that has it.
const LOGS: [(&str, &str); 2] = [("_delta_log", "Delta"), (".hoodie", "Hudi")];

/// A column that the parts in a folder such as `year=2020` leave out, as they have one value in it.
#[derive(Clone)]
pub(super) struct Partition {
    pub(super) column: String,
    pub(super) value: Option<String>,
}

/// A file or a folder, with the partitions on the way to it.
#[derive(Clone, Default)]
pub(super) struct Entry {
    /// From the top folder.
    pub(super) path: PathBuf,
    pub(super) partitions: Vec<Partition>,
}

/// The files that hold data, in order of name.
pub(super) fn parts(top: &Path) -> Result<Vec<Entry>> {
    let mut parts = Vec::new();
    add_parts(top, &Entry::default(), &mut parts)?;
    if parts.is_empty() {
        let reason = "this is a directory, and it has no Parquet files";
        return Err(system_fault(io::Error::new(ErrorKind::IsADirectory, reason)));
    }
    Ok(parts)
}

fn add_parts(top: &Path, folder: &Entry, parts: &mut Vec<Entry>) -> Result<()> {
    let entries = fs::read_dir(top.join(&folder.path)).map_err(system_fault)?;
    let names = entries.map(|entry| entry.map(|entry| entry.file_name()));
    let mut names = names.collect::<Result<Vec<_>, _>>().map_err(system_fault)?;
    names.sort();
    for name in names {
        let mut entry = Entry { path: folder.path.join(&name), ..folder.clone() };
        let name = name.to_string_lossy();
        if let Some((_, table)) = LOGS.iter().find(|(log, _)| *log == name) {
            return Err(file_fault(format!(
                "this is a {table} table, whose parts may hold deleted rows; export it as Parquet"
            )));
        }
        if is_bookkeeping(&name) {
            continue;
        }
        let found = top.join(&entry.path).metadata().map_err(|cause| {
            file_fault(format!("{} cannot be read: {cause}", entry.path.display()))
        })?;
        if found.is_dir() {
            entry.partitions.extend(partition(&name));
            add_parts(top, &entry, parts)?;
        } else if found.is_file() && found.len() > 0 {
            parts.push(entry);
        }
    }
    Ok(())
}

/// Whether the name is such as `_SUCCESS` or `.part-0.crc`.
fn is_bookkeeping(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with(".crc")
        || (name.starts_with('_') && !name.contains('='))
}

fn partition(name: &str) -> Option<Partition> {
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let (column, value) = name.split_once('=')?;
    let value = (value != NULL_PARTITION).then(|| decoded(value));
    Some(Partition { column: decoded(column), value })
}
