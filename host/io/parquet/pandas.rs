//! The index of a pandas frame, which Parquet has after the other columns.

use parquet::file::metadata::FileMetaData;

/// Starts the name that pandas gives an index which has none.
pub(super) const INDEX_PREFIX: &str = "__index_level_";

/// No real index has names that take more.
const MOST_BYTES: usize = 1 << 12;

/// The list of the index's columns, as pandas spells it in JSON. It is searched, and not parsed, since
/// linking `serde_json` adds comparisons to the integers, which break type inference in our users' code.
pub(super) struct Index<'a>(&'a str);

impl<'a> Index<'a> {
    pub(super) fn of(file: &'a FileMetaData) -> Option<Self> {
        let entry = file.key_value_metadata()?.iter().find(|entry| entry.key == "pandas")?;
        let (_, rest) = entry.value.as_ref()?.split_once(r#""index_columns": ["#)?;
        // A range is described there, and has no column.
        let end = rest.find("\"]").filter(|&end| rest.starts_with('"') && end < MOST_BYTES)?;
        Some(Self(&rest[..=end]))
    }

    /// If the column is a named level, such as a key of a `groupby`, a number that grows with the level.
    pub(super) fn place(&self, column: &str) -> Option<usize> {
        let escaped = |unit: u16| match u8::try_from(unit).map(char::from) {
            Ok(mark @ ('"' | '\\')) => format!("\\{mark}"),
            Ok(plain @ ' '..='~') => plain.to_string(),
            _ => format!("\\u{unit:04x}"),
        };
        let name: String = column.encode_utf16().map(escaped).collect();
        self.0.find(&format!("\"{name}\"")).filter(|_| !column.starts_with(INDEX_PREFIX))
    }
}
