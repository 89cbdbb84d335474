//! Makes Parquet files: sound ones from rows of text, and forged ones byte by byte.

#![allow(dead_code, reason = "the library's tests and the command's each use a part")]

use std::sync::Arc;

use parquet::column::writer::ColumnWriter;
use parquet::data_type::ByteArray;
use parquet::file::properties::{WriterProperties, WriterPropertiesBuilder};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

pub const PAIRS: &str = "optional int64 src; optional int64 dst";

/// `rows` has a line for each row, with commas between its cells. An empty cell is a null.
pub fn table(fields: &str, rows: &str) -> Vec<u8> {
    in_groups(fields, rows, usize::MAX)
}

pub fn in_groups(fields: &str, rows: &str, group_rows: usize) -> Vec<u8> {
    written(fields, rows, group_rows, WriterProperties::builder())
}

pub fn written(
    fields: &str,
    rows: &str,
    group_rows: usize,
    how: WriterPropertiesBuilder,
) -> Vec<u8> {
    let schema = Arc::new(parse_message_type(&format!("message table {{ {fields}; }}")).unwrap());
    let mut file = SerializedFileWriter::new(Vec::new(), schema, Arc::new(how.build())).unwrap();
    let rows: Vec<Vec<&str>> = rows.lines().map(|row| row.split(',').collect()).collect();
    for rows in rows.chunks(group_rows) {
        let mut group = file.next_row_group().unwrap();
        let mut at = 0;
        while let Some(mut column) = group.next_column().unwrap() {
            write_cells(column.untyped(), &rows.iter().map(|row| row[at]).collect::<Vec<_>>());
            column.close().unwrap();
            at += 1;
        }
        group.close().unwrap();
    }
    file.into_inner().unwrap()
}

fn write_cells(column: &mut ColumnWriter<'_>, cells: &[&str]) {
    let levels: Vec<i16> = cells.iter().map(|cell| (!cell.is_empty()).into()).collect();
    macro_rules! write {
        ($writer:ident, $parse:expr) => {{
            let values: Vec<_> = cells.iter().filter(|cell| !cell.is_empty()).map($parse).collect();
            $writer.write_batch(&values, Some(&levels), None).unwrap();
        }};
    }
    let integer = |cell: &str| cell.parse::<i128>().unwrap();
    match column {
        ColumnWriter::BoolColumnWriter(it) => write!(it, |cell| cell.parse().unwrap()),
        ColumnWriter::Int32ColumnWriter(it) => write!(it, |cell| integer(cell) as i32),
        ColumnWriter::Int64ColumnWriter(it) => write!(it, |cell| integer(cell) as i64),
        ColumnWriter::FloatColumnWriter(it) => write!(it, |cell| cell.parse().unwrap()),
        ColumnWriter::DoubleColumnWriter(it) => write!(it, |cell| cell.parse().unwrap()),
        ColumnWriter::ByteArrayColumnWriter(it) => write!(it, |cell| ByteArray::from(*cell)),
        ColumnWriter::FixedLenByteArrayColumnWriter(it) => {
            write!(it, |cell| integer(cell).to_be_bytes().to_vec().into())
        }
        ColumnWriter::Int96ColumnWriter(_) => unimplemented!("no test has such a column"),
    }
}

/// Thrift's compact form.
pub mod thrift {
    /// A type's code, and the bytes of a value.
    pub type Value = (u8, Vec<u8>);

    pub fn varint(mut number: u64) -> Vec<u8> {
        let mut bytes = Vec::new();
        while number >= 0x80 {
            bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        bytes.push(number as u8);
        bytes
    }

    pub fn int(number: i64) -> Value {
        (5, varint(2 * number as u64))
    }

    pub fn long(number: i64) -> Value {
        (6, int(number).1)
    }

    pub fn text(text: &str) -> Value {
        (8, [varint(text.len() as u64), text.into()].concat())
    }

    pub fn list(type_code: u8, items: Vec<Value>) -> Value {
        let head = [vec![0xf0 | type_code], varint(items.len() as u64)];
        (9, head.into_iter().chain(items.into_iter().map(|item| item.1)).flatten().collect())
    }

    /// A struct, from its fields' ids and values.
    pub fn fields<const N: usize>(fields: [(u8, Value); N]) -> Value {
        let mut bytes = Vec::new();
        let mut last = 0;
        for (id, (type_code, value)) in fields {
            bytes.push((id - last) << 4 | type_code);
            bytes.extend(value);
            last = id;
        }
        bytes.push(0);
        (12, bytes)
    }
}

use thrift::{Value, fields, int, list, long, text};

/// A page, with what its header claims.
pub struct Page {
    pub is_dictionary: bool,
    pub values: i64,
    pub encoding: i64,
    pub unpacked: i64,
    pub body: Vec<u8>,
}

impl Page {
    /// A plain page of data.
    pub fn new(values: i64, body: Vec<u8>) -> Self {
        Self { is_dictionary: false, values, encoding: 0, unpacked: body.len() as i64, body }
    }

    fn bytes(&self) -> Vec<u8> {
        let values = (1, int(self.values));
        let encoding = (2, int(self.encoding));
        let (page_type, details) = match self.is_dictionary {
            true => (2, (7, fields([values, encoding]))),
            false => (0, (5, fields([values, encoding, (3, int(3)), (4, int(3))]))),
        };
        let body = int(self.body.len() as i64);
        let header = fields([(1, int(page_type)), (2, int(self.unpacked)), (3, body), details]);
        [header.1, self.body.clone()].concat()
    }
}

/// A file whose two columns of text both have these pages, and which claims this many rows.
pub fn forged(pages: &[Page], codec: i64, rows: i64) -> Vec<u8> {
    let pages: Vec<u8> = pages.iter().flat_map(Page::bytes).collect();
    let length = pages.len() as i64;
    let chunk = |name| {
        let metadata = fields([
            (1, int(6)),
            (2, list(5, vec![int(0)])),
            (3, list(8, vec![text(name)])),
            (4, int(codec)),
            (5, long(rows)),
            (6, long(length)),
            (7, long(length)),
            (9, long(4)),
        ]);
        fields([(2, long(4)), (3, metadata)])
    };
    let chunks = list(12, vec![chunk("src"), chunk("dst")]);
    let row_group = fields([(1, chunks), (2, long(length)), (3, long(rows))]);
    file(&pages, vec![group(2), leaf("src"), leaf("dst")], rows, vec![row_group])
}

/// A file without rows, whose one column lies in this many groups.
pub fn nested_schema(levels: usize) -> Vec<u8> {
    file(&[], [vec![group(1); levels], vec![leaf("src")]].concat(), 0, Vec::new())
}

fn group(children: i64) -> Value {
    fields([(3, int(0)), (4, text("group")), (5, int(children))])
}

fn leaf(name: &str) -> Value {
    fields([(1, int(6)), (3, int(0)), (4, text(name))])
}

fn file(pages: &[u8], schema: Vec<Value>, rows: i64, row_groups: Vec<Value>) -> Vec<u8> {
    let (_, footer) =
        fields([(1, int(1)), (2, list(12, schema)), (3, long(rows)), (4, list(12, row_groups))]);
    [b"PAR1", pages, &footer, &(footer.len() as u32).to_le_bytes(), b"PAR1"].concat()
}
