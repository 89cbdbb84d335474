//! One Parquet file, with its columns.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use parquet::file::metadata::ParquetMetaData;
use positioned_io::ReadAt;

use super::folder::{Entry, Partition};
use super::footer;
use super::guard::damaged;
use super::kind::Kind;
use super::pandas::Index;
use crate::cpu::memory;
use crate::io::fault::system_fault;
use crate::io::text::fill;
use crate::{Error, Result};

pub(super) enum Store {
    /// Opened for each use, as a folder may have more parts than a process can keep open.
    Path(PathBuf),
    File(File),
    Bytes(Vec<u8>),
}

/// A store that is open.
pub(super) struct Contents<'a> {
    bytes: Box<dyn ReadAt + 'a>,
    pub(super) length: u64,
}

impl Store {
    pub(super) fn open(&self) -> Result<Contents<'_>> {
        let open = || -> io::Result<_> {
            Ok(match self {
                Self::Path(path) => {
                    let file = File::open(path)?;
                    Contents { length: file.metadata()?.len(), bytes: Box::new(file) }
                }
                Self::File(file) => {
                    Contents { length: file.metadata()?.len(), bytes: Box::new(file) }
                }
                Self::Bytes(bytes) => {
                    Contents { length: bytes.len() as u64, bytes: Box::new(&bytes[..]) }
                }
            })
        };
        open().map_err(system_fault)
    }
}

impl Contents<'_> {
    pub(super) fn read(&self, range: Range<u64>) -> Result<Vec<u8>> {
        self.read_joined(&[range])
    }

    /// The bytes in these ranges, end to end.
    pub(super) fn read_joined(&self, ranges: &[Range<u64>]) -> Result<Vec<u8>> {
        if ranges.iter().any(|range| range.end > self.length) {
            return Err(damaged("a column lies past the end of the file"));
        }
        let lengths = ranges.iter().map(|range| (range.end - range.start) as usize);
        let mut bytes = memory::zeroed(lengths.clone().sum())?;
        for (piece, range) in memory::pieces(&mut bytes, lengths).into_iter().zip(ranges) {
            fill(&*self.bytes, range.start, piece).map_err(system_fault)?;
        }
        Ok(bytes)
    }
}

/// Where a part has the values of a column.
pub(super) enum Field {
    /// `leaf` is its place among the chunks of a row group.
    Stored { leaf: usize, kind: Kind },
    /// One value, or a null, in all rows.
    Constant(Option<String>),
    /// Values that are neither ids nor weights, such as `"dates"`.
    Unreadable(&'static str),
}

pub(super) struct Part {
    /// Its path in the folder, if it is in one.
    pub(super) name: Option<String>,
    pub(super) store: Store,
    pub(super) footer: ParquetMetaData,
    /// Each column's name and values.
    pub(super) fields: Vec<(String, Field)>,
}

impl Part {
    pub(super) fn new(store: Store) -> Result<Self> {
        let footer = footer::read(&store.open()?)?;
        let schema = footer.file_metadata().schema_descr();
        let roots = schema.root_schema().get_fields().iter();
        let nested = roots.map(|root| (root.name().to_owned(), Field::Unreadable("nested values")));
        let mut fields: Vec<_> = nested.collect();
        for (leaf, column) in schema.columns().iter().enumerate() {
            if schema.get_column_root(leaf).is_primitive() && column.max_rep_level() == 0 {
                fields[schema.get_column_root_idx(leaf)].1 = Kind::of(column)
                    .map_or_else(Field::Unreadable, |kind| Field::Stored { leaf, kind });
            }
        }
        // The frame shows these first, and so does its text.
        if let Some(index) = Index::of(footer.file_metadata()) {
            fields.sort_by_cached_key(|(name, _)| index.place(name).unwrap_or(usize::MAX));
        }
        Ok(Self { name: None, store, footer, fields })
    }

    pub(super) fn in_folder(top: &Path, Entry { path, partitions }: Entry) -> Result<Self> {
        let name = Some(path.display().to_string());
        let part = Self::new(Store::Path(top.join(path)));
        let mut part = part.map_err(|error| blamed(name.as_deref(), error))?;
        for Partition { column, value } in partitions {
            if part.fields.iter().all(|(name, _)| *name != column) {
                part.fields.push((column, Field::Constant(value)));
            }
        }
        Ok(Self { name, ..part })
    }

    /// Names the part in an error.
    pub(super) fn blame(&self, error: Error) -> Error {
        blamed(self.name.as_deref(), error)
    }
}

fn blamed(part: Option<&str>, mut error: Error) -> Error {
    let Some(part) = part else { return error };
    match &mut error {
        Error::Parse { reason, .. } | Error::TooLarge { reason } => {
            *reason = format!("{part}: {reason}");
        }
        Error::Io { cause, .. } => {
            *cause = io::Error::new(cause.kind(), format!("{part}: {cause}"))
        }
        _ => {}
    }
    error
}
