//! Decodes a run of a chunk's rows, a batch at a time.

use std::ops::Range;

use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{AsBytes, DataType};

use super::cells::{Cells, Spelled};
use super::chunk::{Chunk, StoredChunk};
use super::guard::{damaged, guarded};
use super::kind::Kind;
use super::part::Part;
use crate::Result;
use crate::cpu::{memory, parallel};

/// The rows of a batch, whose cells stay in a core's cache.
pub(super) const BATCH_ROWS: usize = 1 << 15;

/// The most that values which share prefixes may take before their lengths are looked at.
const PREFIXED_BYTES: usize = 32 << 20;

pub(super) enum Decoder<'a> {
    Stored(Box<StoredDecoder<'a>>),
    Constant(Option<&'a str>),
}

impl<'a> Decoder<'a> {
    /// `rows` count from the start of the chunk, and are not empty.
    pub(super) fn new(chunk: &Chunk<'a>, rows: Range<usize>) -> Result<Self> {
        match chunk {
            Chunk::Stored(chunk) => StoredDecoder::new(chunk, rows)
                .map(|decoder| Self::Stored(Box::new(decoder)))
                .map_err(|error| chunk.part.blame(error)),
            &Chunk::Constant(value) => Ok(Self::Constant(value)),
        }
    }

    /// The next `rows` cells.
    pub(super) fn take(&mut self, rows: usize) -> Result<Cells> {
        match self {
            Self::Stored(decoder) => decoder.take(rows).map_err(|error| decoder.part.blame(error)),
            Self::Constant(value) => {
                let mut spelled = Spelled::default();
                (0..rows).try_for_each(|_| spelled.add_text(*value))?;
                Ok(Cells::Spelled(spelled))
            }
        }
    }
}

pub(super) struct StoredDecoder<'a> {
    part: &'a Part,
    reader: ColumnReader,
    kind: Kind,
    /// The most values that are asked of `reader` at once, if they are bytes.
    step: usize,
}

impl<'a> StoredDecoder<'a> {
    fn new(chunk: &StoredChunk<'a>, rows: Range<usize>) -> Result<Self> {
        let pages = chunk.pages.holding(&rows);
        let prefixed = pages.iter().filter(|page| page.shares_prefixes());
        let longest = prefixed.map(|page| page.unpacked_bytes.max(page.body_bytes)).max();
        let step = (PREFIXED_BYTES / longest.unwrap_or(0).max(1)).clamp(1, BATCH_ROWS);
        let mut decoder =
            Self { part: chunk.part, reader: chunk.reader(pages)?, kind: chunk.kind, step };
        for earlier in parallel::cut(pages[0].first_row..rows.start, BATCH_ROWS) {
            decoder.take(earlier.len())?;
        }
        Ok(decoder)
    }

    fn take(&mut self, rows: usize) -> Result<Cells> {
        let Self { kind, step, .. } = *self;
        match &mut self.reader {
            ColumnReader::Int32ColumnReader(reader) => {
                let widen: fn(i32) -> i64 =
                    if kind == Kind::Unsigned { |it| (it as u32).into() } else { i64::from };
                let Batch { values, levels } = Batch::read(reader, rows)?;
                Batch { values: values.into_iter().map(widen).collect(), levels }.integers(kind)
            }
            ColumnReader::Int64ColumnReader(reader) => Batch::read(reader, rows)?.integers(kind),
            ColumnReader::FloatColumnReader(reader) => {
                Ok(Batch::read(reader, rows)?.floats(f32::MANTISSA_DIGITS))
            }
            ColumnReader::DoubleColumnReader(reader) => {
                Ok(Batch::read(reader, rows)?.floats(f64::MANTISSA_DIGITS))
            }
            ColumnReader::ByteArrayColumnReader(reader) => spell_bytes(reader, kind, rows, step),
            ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                spell_bytes(reader, kind, rows, step)
            }
            _ => Err(damaged("a column's two types do not agree")),
        }
    }
}

fn spell_bytes<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    kind: Kind,
    rows: usize,
    step: usize,
) -> Result<Cells> {
    let mut spelled = Spelled::default();
    for rows in parallel::cut(0..rows, step) {
        for value in Batch::read(reader, rows.len())?.rows() {
            spelled.add(value, |value, text| kind.spell_bytes(value.as_bytes(), text))?;
        }
    }
    Ok(Cells::Spelled(spelled))
}

struct Batch<V> {
    /// Without the nulls.
    values: Vec<V>,
    /// Whether each row has a value, or empty if all have.
    levels: Vec<i16>,
}

impl<V> Batch<V> {
    fn read<T: DataType<T = V>>(reader: &mut ColumnReaderImpl<T>, rows: usize) -> Result<Self> {
        let mut values = memory::with_capacity(rows)?;
        let mut levels = memory::with_capacity(rows)?;
        let (read, ..) =
            guarded(|| reader.read_records(rows, Some(&mut levels), None, &mut values))?;
        if read != rows {
            return Err(damaged("a page has fewer values than it claims"));
        }
        if values.len() == rows {
            levels.clear();
        }
        Ok(Self { values, levels })
    }

    fn rows(self) -> impl Iterator<Item = Option<V>> {
        let rows = self.values.len().max(self.levels.len());
        let mut values = self.values.into_iter();
        (0..rows).map(move |row| match self.levels.get(row) {
            None | Some(1) => values.next(),
            Some(_) => None,
        })
    }

    fn floats(self, digits: u32) -> Cells
    where
        V: Into<f64>,
    {
        Cells::of_floats(self.rows().map(|it| it.map_or(f64::NAN, V::into)).collect(), digits)
    }
}

impl Batch<i64> {
    fn integers(self, kind: Kind) -> Result<Cells> {
        let are_whole = match kind {
            Kind::Unsigned => true,
            Kind::Decimal { scale: 1.. } => false,
            _ => self.values.iter().fold(0, |bits, value| bits | value) >= 0,
        };
        if are_whole && self.levels.is_empty() {
            return Ok(Cells::Whole(bytemuck::cast_vec(self.values)));
        }
        let mut spelled = Spelled::default();
        for value in self.rows() {
            spelled.add(value, |value, text| {
                let value =
                    if kind == Kind::Unsigned { (value as u64).into() } else { value.into() };
                kind.spell_integer(value, text);
                Ok(())
            })?;
        }
        Ok(Cells::Spelled(spelled))
    }
}
