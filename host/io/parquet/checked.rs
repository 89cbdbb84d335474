//! Unpacks pages for the crate's decoders, and lets none through that would make those abort.

use std::io::Read;
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use flate2::bufread::MultiGzDecoder;
use memchr::memmem;
use parquet::basic::Compression;
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::data_type::ByteArray;
use parquet::errors::ParquetError;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::properties::ReaderProperties;
use parquet::file::reader::SerializedPageReader;

use super::delta::claimed_lengths;
use super::guard::{check_room, damaged, passed_on};
use super::pages::PageHeader;
use crate::Result;
use crate::cpu::memory;

/// A page that needs more is unpacked only once there is known to be room.
const LARGE_BYTES: usize = 4 << 20;

/// Starts a form of LZ4 that Parquet does not allow. The crate would unpack it to any size.
const LZ4_FRAME: &[u8] = b"\x04\x22\x4d\x18";

pub(super) struct CheckedPages {
    pages: SerializedPageReader<Bytes>,
    headers: std::vec::IntoIter<PageHeader>,
    has_levels: bool,
    is_gzipped: bool,
}

impl CheckedPages {
    /// `bytes` are these pages of the chunk, end to end.
    pub(super) fn new(
        chunk: &ColumnChunkMetaData,
        headers: Vec<PageHeader>,
        bytes: Vec<u8>,
    ) -> Result<Self, ParquetError> {
        let codec = chunk.compression();
        let is_gzipped = matches!(codec, Compression::GZIP(_));
        let alone = ColumnChunkMetaData::builder(chunk.column_descr_ptr())
            .set_compression(if is_gzipped { Compression::UNCOMPRESSED } else { codec })
            .set_data_page_offset(0)
            .set_total_compressed_size(bytes.len() as i64)
            .build()?;
        let has_frame = codec == Compression::LZ4 && memmem::find(&bytes, LZ4_FRAME).is_some();
        let how =
            Arc::new(ReaderProperties::builder().set_backward_compatible_lz4(!has_frame).build());
        let bytes = Arc::new(Bytes::from(bytes));
        Ok(Self {
            pages: SerializedPageReader::new_with_properties(bytes, &alone, 0, None, how)?,
            headers: headers.into_iter(),
            has_levels: chunk.column_descr().max_def_level() > 0,
            is_gzipped,
        })
    }

    /// Fails if the crate would allocate for more values than the page has, or than there is room for.
    fn check_counts(&self, page: &Page, header: &PageHeader) -> Result<()> {
        let values = page.num_values() as usize;
        let lengths = claimed_lengths(page, self.has_levels).filter(|&it| it <= values as u64);
        // No entry of a dictionary is shorter than a byte.
        let fits = page.is_data_page() || values <= page.buffer().len();
        let Some(lengths) = lengths.filter(|_| fits && values == header.values) else {
            return Err(damaged("a page claims more values than it has"));
        };
        let bytes = match page.is_data_page() {
            true => lengths as usize * 2 * size_of::<i32>(),
            false => values * size_of::<ByteArray>(),
        };
        if bytes > LARGE_BYTES { check_room(bytes) } else { Ok(()) }
    }
}

impl PageReader for CheckedPages {
    fn get_next_page(&mut self) -> Result<Option<Page>, ParquetError> {
        /// Held from finding room to taking it, so that two threads do not count on the same.
        static LARGE_PAGE: Mutex<()> = Mutex::new(());

        let Some(header) = self.headers.next() else { return Ok(None) };
        let turn = (header.unpacked_bytes > LARGE_BYTES).then(|| LARGE_PAGE.lock());
        if turn.is_some() {
            check_room(header.unpacked_bytes).map_err(passed_on)?;
        }
        let Some(mut page) = self.pages.get_next_page()? else { return Ok(None) };
        if self.is_gzipped {
            gunzip(&mut page, header.unpacked_bytes).map_err(passed_on)?;
        }
        self.check_counts(&page, &header).map_err(passed_on)?;
        Ok(Some(page))
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>, ParquetError> {
        self.pages.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<(), ParquetError> {
        self.headers.next();
        self.pages.skip_next_page()
    }
}

impl Iterator for CheckedPages {
    type Item = Result<Page, ParquetError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}

/// Unpacks a page to the size that it claims, past which the crate would go on.
fn gunzip(page: &mut Page, size: usize) -> Result<()> {
    let (buffer, levels) = match page {
        Page::DataPageV2 { is_compressed: false, .. } => return Ok(()),
        Page::DataPageV2 { buf, def_levels_byte_len, rep_levels_byte_len, .. } => {
            (buf, *def_levels_byte_len as usize + *rep_levels_byte_len as usize)
        }
        Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. } => (buf, 0),
    };
    let (levels, zipped) = buffer.split_at(levels.min(buffer.len()));
    let mut unpacked = memory::with_capacity(size + 1)?;
    // A page of nulls may have nothing but its levels.
    let most = if size == levels.len() { size } else { size + 1 };
    let mut bytes = levels.chain(MultiGzDecoder::new(zipped)).take(most as u64);
    if bytes.read_to_end(&mut unpacked).map_err(damaged)? != size {
        return Err(damaged("a page does not unpack to the size that it claims"));
    }
    *buffer = unpacked.into();
    Ok(())
}
