//! Finds the pages of a column chunk from their headers, and checks what those claim.

use std::ops::Range;

use parquet::basic::Compression;
use parquet::file::metadata::ColumnChunkMetaData;

use super::guard::damaged;
use super::part::Contents;
use super::thrift::{Found, walk};
use crate::Result;
use crate::cpu::memory;
use crate::io::fault::file_fault;

/// The bytes that are read to find a header: mostly few, but it may quote the extreme values.
const HEADER_BYTES: [u64; 3] = [1 << 8, 1 << 14, 1 << 24];

/// What Snappy, LZ4 and gzip stay below. They fill the room that is claimed, and zstd does not.
const MOST_EXPANSION: u64 = 1100;

const DATA_PAGE: i64 = 0;
const DICTIONARY_PAGE: i64 = 2;
const DATA_PAGE_V2: i64 = 3;

const PLAIN_DICTIONARY: i64 = 2;
const DELTA_BYTE_ARRAY: i64 = 7;
const RLE_DICTIONARY: i64 = 8;

#[derive(Clone)]
pub(super) struct PageHeader {
    /// Where the header and the body lie in the file.
    pub(super) bytes: Range<u64>,
    pub(super) body_bytes: usize,
    pub(super) unpacked_bytes: usize,
    pub(super) checksum: Option<u32>,
    /// Its rows, or the entries of a dictionary.
    pub(super) values: usize,
    /// The rows in the chunk before it.
    pub(super) first_row: usize,
    page_type: i64,
    encoding: i64,
}

impl PageHeader {
    pub(super) fn needs_dictionary(&self) -> bool {
        matches!(self.encoding, PLAIN_DICTIONARY | RLE_DICTIONARY)
    }

    /// Whether each value repeats the start of the one before, so that it can be as long as the page.
    pub(super) fn shares_prefixes(&self) -> bool {
        self.encoding == DELTA_BYTE_ARRAY
    }

    /// The page that starts at `rest.start`, and ends within `rest`.
    fn read(contents: &Contents<'_>, rest: Range<u64>) -> Result<Self> {
        for length in HEADER_BYTES {
            let bytes = contents.read(rest.start..rest.end.min(rest.start + length))?;
            if let Some(page) = Self::parse(&bytes, rest.start) {
                let fits = page.bytes.end <= rest.end;
                return fits.then_some(page).ok_or_else(|| damaged("a page runs past its column"));
            }
        }
        Err(damaged("the header of a page does not decode"))
    }

    fn parse(bytes: &[u8], start: u64) -> Option<Self> {
        let mut page_type = None;
        let mut unpacked = None;
        let mut body = None;
        let mut checksum = None;
        let mut values = 0;
        let mut encoding = 0;
        let length = walk(bytes, |path, found| match (path, found) {
            ([1], Found::Number(number)) => page_type = Some(number),
            ([2], Found::Number(number)) => unpacked = Some(number),
            ([3], Found::Number(number)) => body = Some(number),
            ([4], Found::Number(number)) => checksum = Some(number as u32),
            ([5 | 7 | 8, 1], Found::Number(number)) => values = number,
            ([5, 2] | [8, 4], Found::Number(number)) => encoding = number,
            _ => {}
        })?;
        let size = |claim: i64| usize::try_from(i32::try_from(claim).ok()?).ok();
        let body_bytes = size(body?)?;
        Some(Self {
            bytes: start..start + (length + body_bytes) as u64,
            body_bytes,
            unpacked_bytes: size(unpacked?)?,
            checksum,
            values: size(values)?,
            first_row: 0,
            page_type: page_type?,
            encoding,
        })
    }
}

#[derive(Default)]
pub(super) struct Pages {
    pub(super) dictionary: Option<PageHeader>,
    pub(super) data: Vec<PageHeader>,
}

impl Pages {
    /// Those that hold the first `wanted` of the chunk's `rows`.
    pub(super) fn find(
        contents: &Contents<'_>,
        chunk: &ColumnChunkMetaData,
        rows: usize,
        wanted: usize,
    ) -> Result<Self> {
        let most_expansion = most_expansion(chunk.compression())?;
        let mut rest = byte_range(chunk).filter(|range| range.end <= contents.length);
        let rest = rest.as_mut().ok_or_else(|| damaged("a column lies outside the file"))?;
        let mut pages = Self::default();
        let mut first_row = 0;
        while first_row < wanted && !rest.is_empty() {
            let page = PageHeader { first_row, ..PageHeader::read(contents, rest.clone())? };
            rest.start = page.bytes.end;
            if page.unpacked_bytes as u64 > most_expansion.saturating_mul(page.body_bytes as u64) {
                return Err(damaged("a page claims more bytes than it can unpack to"));
            }
            match page.page_type {
                DICTIONARY_PAGE if pages.dictionary.is_none() && pages.data.is_empty() => {
                    pages.dictionary = Some(page);
                }
                DATA_PAGE | DATA_PAGE_V2 if page.values == 0 => {}
                DATA_PAGE | DATA_PAGE_V2 => {
                    first_row += page.values;
                    memory::push(&mut pages.data, page)?;
                }
                _ => return Err(damaged("a page is of the wrong type")),
            }
        }
        if !(wanted..=rows).contains(&first_row) || chunk.num_values() != rows as i64 {
            return Err(damaged(format!(
                "a column does not have the {rows} rows that are claimed"
            )));
        }
        Ok(pages)
    }

    /// The data pages that hold these rows.
    pub(super) fn holding(&self, rows: &Range<usize>) -> &[PageHeader] {
        let first = self.data.partition_point(|page| page.first_row + page.values <= rows.start);
        let end = self.data.partition_point(|page| page.first_row < rows.end);
        &self.data[first..end]
    }

    /// The most values in any page.
    pub(super) fn most_values(&self) -> usize {
        self.dictionary.iter().chain(&self.data).map(|page| page.values).max().unwrap_or(0)
    }
}

fn byte_range(chunk: &ColumnChunkMetaData) -> Option<Range<u64>> {
    // Some writers put 0 for a dictionary that is not there.
    let start = chunk.dictionary_page_offset().filter(|&start| start > 0);
    let start = u64::try_from(start.unwrap_or(chunk.data_page_offset())).ok()?;
    Some(start..start + u64::try_from(chunk.compressed_size()).ok()?)
}

fn most_expansion(compression: Compression) -> Result<u64> {
    let codec = match compression {
        Compression::BROTLI(_) => "Brotli",
        Compression::LZO => "LZO",
        Compression::ZSTD(_) => return Ok(u64::MAX),
        _ => return Ok(MOST_EXPANSION),
    };
    Err(file_fault(format!(
        "this is compressed with {codec}, which is not read; write it with Snappy, zstd, gzip or LZ4"
    )))
}
