//! Parquet. Each task encodes a row group in memory, and the groups are then joined in order.

use std::io::{self, Write};
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::column::writer::{ColumnCloseResult, ColumnWriter, get_column_writer};
use parquet::data_type::ByteArray;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesPtr};
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::types::{ColumnDescPtr, Type};

use super::cells::{Cell, Kind};
use super::sheet::{Rows, Sheet};
use super::tabular::Metadata;
use crate::cpu::parallel;
use crate::graph::Row;

/// Small enough that a million edges give many threads or ranks a share to read.
const ROWS_PER_GROUP: usize = 1 << 17;

/// The values that go to the encoder at once, which stay in the cache.
const ROWS_PER_BATCH: usize = 1 << 12;

pub(super) struct Parquet<'a>(SerializedFileWriter<&'a mut (dyn Write + Send)>);

/// The encoded values of one column in one row group.
struct Chunk {
    bytes: Bytes,
    closed: ColumnCloseResult,
}

impl<'a> Parquet<'a> {
    pub(super) fn start(
        out: &'a mut (dyn Write + Send),
        sheet: &Sheet,
        ids: Kind,
        metadata: Metadata,
    ) -> io::Result<Self> {
        let kinds = sheet.keys.iter().map(|_| ids).chain(sheet.fields.iter().map(|it| it.kind));
        let columns: Vec<_> = sheet.headings().zip(kinds).collect();
        let writer = schema(&columns).and_then(|schema| {
            SerializedFileWriter::new(out, Arc::new(schema), properties(&columns, metadata))
        });
        writer.map(Self).map_err(cause)
    }

    pub(super) fn append(&mut self, sheet: &Sheet, rows: Rows) -> io::Result<()> {
        let columns = self.0.schema_descr().columns().to_vec();
        let properties = Arc::clone(self.0.properties());
        let encode_group = |rows: &[Row]| -> Result<Vec<Chunk>> {
            let encode =
                |(at, column)| encode(column, &properties, rows, |row| sheet.cell(row, at));
            columns.iter().enumerate().map(encode).collect()
        };
        sheet.in_blocks(rows, parallel::threads() * ROWS_PER_GROUP, |block| {
            let mut groups = parallel::map(block.chunks(ROWS_PER_GROUP), encode_group).into_iter();
            groups.try_for_each(|chunks| self.join(chunks?)).map_err(cause)
        })
    }

    fn join(&mut self, chunks: Vec<Chunk>) -> Result<()> {
        let mut group = self.0.next_row_group()?;
        for Chunk { bytes, closed } in chunks {
            group.append_column(&bytes, closed)?;
        }
        group.close().map(drop)
    }

    pub(super) fn finish(self) -> io::Result<()> {
        self.0.close().map(drop).map_err(cause)
    }
}

/// Every column may hold nulls, as in the files of PyArrow and Polars, so that ours can be joined to theirs.
fn schema(columns: &[(&str, Kind)]) -> Result<Type> {
    let column = |&(name, kind): &(&str, Kind)| {
        let (physical, logical) = match kind {
            Kind::Integer => (Physical::INT64, None),
            Kind::Unsigned => (Physical::INT64, Some(LogicalType::integer(64, false))),
            Kind::Real => (Physical::DOUBLE, None),
            Kind::Truth => (Physical::BOOLEAN, None),
            Kind::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
        };
        let builder = Type::primitive_type_builder(name, physical).with_logical_type(logical);
        builder.with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
    };
    let fields = columns.iter().map(column).collect::<Result<_>>()?;
    Type::group_type_builder("schema").with_fields(fields).build()
}

/// Plain values under Snappy, which every reader takes. Only text gains enough from a dictionary.
fn properties(columns: &[(&str, Kind)], metadata: Metadata) -> WriterPropertiesPtr {
    let pairs = metadata.iter().map(|(key, value)| KeyValue::new((*key).into(), value.clone()));
    let mut builder = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_dictionary_enabled(false)
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_write_batch_size(ROWS_PER_BATCH)
        .set_key_value_metadata((!metadata.is_empty()).then(|| pairs.collect()));
    for &(name, _) in columns.iter().filter(|(_, kind)| *kind == Kind::Text) {
        builder = builder.set_column_dictionary_enabled(name.into(), true);
    }
    Arc::new(builder.build())
}

fn encode<'a>(
    column: &ColumnDescPtr,
    properties: &WriterPropertiesPtr,
    rows: &[Row],
    cell: impl Fn(Row) -> Cell<'a>,
) -> Result<Chunk> {
    let mut sink = TrackedWrite::new(Vec::new());
    let pages = Box::new(SerializedPageWriter::new(&mut sink));
    let mut writer = get_column_writer(Arc::clone(column), Arc::clone(properties), pages);
    let mut cells = Vec::new();
    let mut levels = Vec::new();
    for batch in rows.chunks(ROWS_PER_BATCH) {
        cells.clear();
        cells.extend(batch.iter().map(|&row| cell(row)));
        levels.clear();
        levels.extend(cells.iter().map(|cell| i16::from(!matches!(cell, Cell::Missing))));
        write_batch(&mut writer, &cells, &levels)?;
    }
    let closed = writer.close()?;
    Ok(Chunk { bytes: sink.into_inner()?.into(), closed })
}

/// A level is 1 where there is a value, and 0 for a null.
fn write_batch(writer: &mut ColumnWriter, cells: &[Cell], levels: &[i16]) -> Result<usize> {
    let levels = Some(levels);
    match writer {
        ColumnWriter::Int64ColumnWriter(it) => it.write_batch(&values(cells, bits), levels, None),
        ColumnWriter::DoubleColumnWriter(it) => it.write_batch(&values(cells, real), levels, None),
        ColumnWriter::BoolColumnWriter(it) => it.write_batch(&values(cells, truth), levels, None),
        ColumnWriter::ByteArrayColumnWriter(it) => it.write_batch(&texts(cells), levels, None),
        _ => unreachable!("the schema has no other types"),
    }
}

fn values<T>(cells: &[Cell], value: impl Fn(Cell) -> Option<T>) -> Vec<T> {
    let mut values = Vec::with_capacity(cells.len());
    values.extend(cells.iter().copied().filter_map(value));
    values
}

/// Parquet keeps an unsigned number in the bits of a signed one.
fn bits(cell: Cell) -> Option<i64> {
    match cell {
        Cell::Integer(number) => Some(number),
        Cell::Count(number) => Some(number as i64),
        Cell::Text(id) => id.parse::<i128>().ok().map(|number| number as i64),
        _ => None,
    }
}

fn real(cell: Cell) -> Option<f64> {
    if let Cell::Real(real) = cell { Some(real) } else { None }
}

fn truth(cell: Cell) -> Option<bool> {
    if let Cell::Truth(truth) = cell { Some(truth) } else { None }
}

/// They share one allocation.
fn texts(cells: &[Cell]) -> Vec<ByteArray> {
    let mut text = Vec::new();
    let mut ranges = Vec::with_capacity(cells.len());
    for cell in cells.iter().filter(|cell| !matches!(cell, Cell::Missing)) {
        let start = text.len();
        cell.append(&mut text);
        ranges.push(start..text.len());
    }
    let text = Bytes::from(text);
    ranges.into_iter().map(|range| text.slice(range).into()).collect()
}

/// The stream's own error, if that is what failed.
fn cause(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(inner) => inner.downcast().map_or_else(io::Error::other, |it| *it),
        other => io::Error::other(other),
    }
}
