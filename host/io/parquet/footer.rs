//! The end of a file, which has its schema and the places of its columns.

use parquet::file::metadata::{
    ParquetMetaData, ParquetMetaDataOptions, ParquetMetaDataReader, ParquetStatisticsPolicy,
};

use super::guard::{check_room, damaged, guarded};
use super::part::Contents;
use super::thrift::{Found, walk};
use crate::Result;
use crate::io::fault::file_fault;

const MAGIC: &[u8] = b"PAR1";

/// The footer's length, and the magic.
const TAIL_BYTES: u64 = 8;

/// The crate recurses once for each level of a schema.
const MOST_LEVELS: usize = 128;

/// At least what the crate allocates for one struct of the footer.
const BYTES_PER_STRUCT: usize = 512;

pub(super) fn read(contents: &Contents<'_>) -> Result<ParquetMetaData> {
    let end = contents.length.saturating_sub(TAIL_BYTES);
    let tail = contents.read(end..contents.length)?;
    let length = match tail.split_first_chunk() {
        Some((length, MAGIC)) => u32::from_le_bytes(*length),
        Some((_, b"PARE")) => return Err(file_fault("this Parquet file is encrypted")),
        _ if contents.read(0..contents.length.min(4))? == MAGIC => {
            return Err(damaged("it has no footer, so it was cut short or is still being written"));
        }
        _ => return Err(file_fault("this is not Parquet, as each part in a folder must be")),
    };
    let start = end.checked_sub(length.into());
    let start = start.ok_or_else(|| damaged("its footer claims to be longer than the file"))?;
    let bytes = contents.read(start..end)?;
    check_claims(&bytes)?;

    let options = ParquetMetaDataOptions::new()
        .with_column_stats_policy(ParquetStatisticsPolicy::SkipAll)
        .with_encoding_stats_policy(ParquetStatisticsPolicy::SkipAll)
        .with_size_stats_policy(ParquetStatisticsPolicy::SkipAll);
    let footer =
        guarded(|| ParquetMetaDataReader::decode_metadata_with_options(&bytes, Some(&options)))?;
    let rows = footer.row_groups().iter().try_fold(0_i64, |sum, group| {
        sum.checked_add(group.num_rows()).filter(|_| group.num_rows() >= 0)
    });
    if rows != Some(footer.file_metadata().num_rows()) {
        return Err(damaged("its row groups do not add up to the rows that it claims"));
    }
    Ok(footer)
}

/// Fails unless the crate can decode this footer within the stack and the memory that there is.
fn check_claims(footer: &[u8]) -> Result<()> {
    let mut schema = Schema::default();
    let mut structs = 0_usize;
    let length = walk(footer, |path, found| {
        structs += usize::from(matches!(found, Found::EndOfStruct));
        match (path, found) {
            ([2, 4], Found::Bytes(length)) => schema.next.path_bytes = length,
            ([2, 5], Found::Number(children)) => schema.next.children = children,
            ([2], Found::EndOfStruct) => schema.add_next(),
            _ => {}
        }
    });
    if length.is_none() {
        return Err(damaged("its footer does not decode"));
    }
    if schema.is_too_deep {
        return Err(file_fault(format!("its columns nest past the limit of {MOST_LEVELS} levels")));
    }
    let decoded = structs.saturating_mul(BYTES_PER_STRUCT).saturating_add(footer.len());
    check_room(decoded.saturating_add(schema.path_bytes))
}

/// Follows a schema, whose tree is listed with each group before its children.
#[derive(Default)]
struct Schema {
    /// The groups that still wait for children.
    open: Vec<Element>,
    next: Element,
    /// The crate gives each column a copy of the names of all groups around it.
    path_bytes: usize,
    is_too_deep: bool,
}

#[derive(Default)]
struct Element {
    children: i64,
    path_bytes: usize,
}

impl Schema {
    fn add_next(&mut self) {
        let mut element = std::mem::take(&mut self.next);
        while self.open.pop_if(|group| group.children == 0).is_some() {}
        if let Some(parent) = self.open.last_mut() {
            parent.children -= 1;
            element.path_bytes += parent.path_bytes + size_of::<String>();
        }
        self.path_bytes = self.path_bytes.saturating_add(element.path_bytes);
        self.is_too_deep |= self.open.len() > MOST_LEVELS;
        if element.children > 0 && !self.is_too_deep {
            self.open.push(element);
        }
    }
}
