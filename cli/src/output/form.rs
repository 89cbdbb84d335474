//! What the name of an output file asks for.

use std::path::Path;

/// Extensions that promise a format which is never written.
const OTHER_FORMATS: &str = "graphml gexf gml gv dot net sif gr json jsonl ndjson xml html yaml \
    parquet arrow feather xlsx xls ods npy npz pkl mat h5 rds sqlite zip bz2 xz zst tar tgz";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Csv,
    Market,
    /// A format that is never written, by its extension.
    Other(&'static str),
    /// The name leaves it to the command.
    Any,
}

impl Form {
    /// The form that the last extension names, passing over `.gz`.
    pub fn of(path: &Path) -> Self {
        let path = if is_gzipped(path) { &path.with_extension("") } else { path };
        let other = OTHER_FORMATS.split(' ').find(|other| has_extension(path, other));
        match other {
            Some(extension) => Self::Other(extension),
            None if has_extension(path, "csv") => Self::Csv,
            None if has_extension(path, "mtx") => Self::Market,
            None => Self::Any,
        }
    }
}

pub fn is_gzipped(path: &Path) -> bool {
    has_extension(path, "gz")
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
