//! The names of the four storage formats, and the rule that picks between the compressed ones.

use std::str::FromStr;

use crate::{Error, Result};

/// How a matrix stores its entries. Every format is by row.
///
/// ```
/// use warpblas::Format;
/// assert_eq!("bitmap".parse::<Format>()?, Format::Bitmap);
/// assert_eq!(Format::Hypersparse.to_string(), "hypersparse");
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Format {
    /// Compressed rows and a list of the rows in use: memory does not grow with the shape.
    Hypersparse,
    /// Compressed sparse rows (CSR).
    Sparse,
    /// A value for every position, and a bit that says whether it is an entry.
    Bitmap,
    /// A value for every position, all of them entries.
    Full,
}

impl Format {
    /// Every format.
    pub const ALL: &'static [Self] = &[Self::Hypersparse, Self::Sparse, Self::Bitmap, Self::Full];
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        crate::error::parse_choice("format", name, Self::ALL)
    }
}

/// Whether an offset for every row would dwarf the entries.
pub(crate) fn prefers_hypersparse(rows: usize, entries: usize) -> bool {
    rows / 16 > entries
}

impl Format {
    /// The compressed format for a part of a matrix in this one.
    pub(crate) fn compressed(self) -> Self {
        if self == Self::Hypersparse { Self::Hypersparse } else { Self::Sparse }
    }

    /// The same for a part with no entries, which is hypersparse too if its `rows` are many.
    pub(crate) fn emptied(self, rows: usize) -> Self {
        if self == Self::Hypersparse { self } else { Self::compressed_for(rows, 0) }
    }

    /// The compressed format that suits a matrix of this size.
    pub(crate) fn compressed_for(rows: usize, entries: usize) -> Self {
        if prefers_hypersparse(rows, entries) { Self::Hypersparse } else { Self::Sparse }
    }
}
