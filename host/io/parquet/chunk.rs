//! One column of one row group.

use std::ops::Range;

use flate2::Crc;
use parquet::column::reader::{ColumnReader, get_column_reader};
use parquet::file::metadata::ColumnChunkMetaData;

use super::checked::CheckedPages;
use super::guard::{damaged, guarded};
use super::kind::Kind;
use super::pages::{PageHeader, Pages};
use super::part::Part;
use crate::Result;

pub(super) enum Chunk<'a> {
    Stored(StoredChunk<'a>),
    /// One value, or a null, in all rows.
    Constant(Option<&'a str>),
}

pub(super) struct StoredChunk<'a> {
    pub(super) part: &'a Part,
    pub(super) metadata: &'a ColumnChunkMetaData,
    pub(super) kind: Kind,
    pub(super) pages: Pages,
}

impl Chunk<'_> {
    pub(super) fn pages(&self) -> Option<&Pages> {
        match self {
            Self::Stored(chunk) => Some(&chunk.pages),
            Self::Constant(_) => None,
        }
    }
}

impl StoredChunk<'_> {
    /// A reader of these data pages, as if the chunk had no others.
    pub(super) fn reader(&self, data: &[PageHeader]) -> Result<ColumnReader> {
        let needs_dictionary = data.iter().any(PageHeader::needs_dictionary);
        let dictionary = self.pages.dictionary.iter().filter(|_| needs_dictionary);
        let headers: Vec<PageHeader> = dictionary.chain(data).cloned().collect();
        let bytes = self.part.store.open()?.read_joined(&runs(&headers))?;
        check_sums(&headers, &bytes)?;

        guarded(|| {
            let pages = CheckedPages::new(self.metadata, headers, bytes)?;
            Ok(get_column_reader(self.metadata.column_descr_ptr(), Box::new(pages)))
        })
    }
}

/// Where the pages lie, with neighbours joined.
fn runs(pages: &[PageHeader]) -> Vec<Range<u64>> {
    let runs = pages.chunk_by(|page, next| page.bytes.end == next.bytes.start);
    runs.map(|run| run[0].bytes.start..run[run.len() - 1].bytes.end).collect()
}

fn check_sums(pages: &[PageHeader], bytes: &[u8]) -> Result<()> {
    let mut end = 0;
    for page in pages {
        end += (page.bytes.end - page.bytes.start) as usize;
        let Some(expected) = page.checksum else { continue };
        let mut found = Crc::new();
        found.update(&bytes[end - page.body_bytes..end]);
        if found.sum() != expected {
            return Err(damaged("a page does not match its checksum"));
        }
    }
    Ok(())
}
