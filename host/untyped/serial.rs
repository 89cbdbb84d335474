//! A matrix as bytes that can be stored. Every later release reads each version of the format.
//!
//! Version 1 is little-endian, with no padding:
//!
//! | Part | Bytes |
//! |---|---|
//! | A [`Header`] | 56 |
//! | The rows that have an entry, ascending | 4 each |
//! | Their lengths | 4 each |
//! | Their columns, ascending within a row | 4 each |
//! | A value for each entry, or one for all | The type's size each |
//! | XXH3 of all that | 8 |

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};
use xxhash_rust::xxh3::xxh3_64;

use super::{AnyType, Calls, Matrix};
use crate::algebra::Type;
use crate::cpu::memory;
use crate::storage::{HostMatrix, Pattern, Values};
use crate::{Error, Format, Result};

const _: () = assert!(cfg!(target_endian = "little"), "numbers are stored as they lie in memory");

const MAGIC: [u8; 8] = *b"warpblas";
const VERSION: u32 = 1;
const CHECKSUM_BYTES: usize = size_of::<u64>();

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    /// In bytes.
    value_size: u32,
    /// Such as `f32`, and then zeros. A user's type has no name.
    type_name: [u8; 8],
    rows: u32,
    columns: u32,
    rows_in_use: u64,
    entries: u64,
    /// As many as the entries, or 1 if those share a value.
    values: u64,
}

impl Header {
    /// The length of the whole, which may be more than any memory holds.
    fn total_bytes(&self) -> u128 {
        let words = 2 * u128::from(self.rows_in_use) + u128::from(self.entries);
        let values = u128::from(self.values) * u128::from(self.value_size);
        (size_of::<Self>() + CHECKSUM_BYTES) as u128 + 4 * words + values
    }

    /// `None` for a user's type.
    fn built_in(&self) -> Result<Option<Type>> {
        let mut types = [None].into_iter().chain(Type::ALL.iter().copied().map(Some));
        types
            .find(|&of| name_of(of) == self.type_name)
            .ok_or_else(|| damaged("its type is unknown"))
    }
}

fn name_of(of: Option<Type>) -> [u8; 8] {
    let name = of.map_or("", Type::name).as_bytes();
    std::array::from_fn(|at| name.get(at).copied().unwrap_or(0))
}

fn damaged(reason: &str) -> Error {
    Error::invalid(format!("these bytes are not a whole serialized matrix: {reason}"))
}

/// The header of a matrix with these counts.
fn header(matrix: &Matrix, rows_in_use: usize, entries: usize, values: usize) -> Header {
    let [rows, columns] = matrix.shape();
    Header {
        magic: MAGIC,
        version: VERSION,
        value_size: matrix.any_type().size() as u32,
        type_name: name_of(matrix.value_type()),
        rows: rows as u32,
        columns: columns as u32,
        rows_in_use: rows_in_use as u64,
        entries: entries as u64,
        values: values as u64,
    }
}

/// A serialized matrix whose length and checksum are right.
pub struct Serialized<'a> {
    header: Header,
    /// What lies between the header and the checksum.
    body: &'a [u8],
}

impl<'a> Serialized<'a> {
    /// The matrix with which the bytes start. Fails if they are damaged, or of a later version.
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        let start = bytes.get(..size_of::<Header>()).ok_or_else(|| damaged("they end early"))?;
        let header: Header = pod_read_unaligned(start);
        if header.magic != MAGIC {
            return Err(damaged("warpblas did not write them"));
        }
        if header.version != VERSION {
            let version = header.version;
            return Err(Error::invalid(format!(
                "the serialized matrix has format {version}, and this release reads only {VERSION}"
            )));
        }
        let whole = usize::try_from(header.total_bytes()).ok().and_then(|len| bytes.get(..len));
        let (summed, checksum) = whole
            .and_then(<[u8]>::split_last_chunk::<CHECKSUM_BYTES>)
            .ok_or_else(|| damaged("they end early"))?;
        if xxh3_64(summed).to_le_bytes() != *checksum {
            return Err(damaged("the checksum is wrong"));
        }
        header.built_in()?;
        Ok(Self { header, body: &summed[start.len()..] })
    }

    /// The type of its values, if that is built in.
    pub fn value_type(&self) -> Option<Type> {
        self.header.built_in().ok().flatten()
    }

    /// Whether its values may be of this type. A user's is known only by its size.
    pub fn holds(&self, of: AnyType) -> bool {
        self.value_type() == of.built_in() && self.header.value_size as usize == of.size()
    }

    /// The matrix, on the host. Fails unless it [holds](Self::holds) the type and keeps the format's rules.
    pub fn read(&self, of: AnyType) -> Result<Matrix> {
        if !self.holds(of) {
            return Err(Error::invalid(format!("the serialized matrix does not hold {of}")));
        }
        let Header { rows, columns, rows_in_use, entries, values, .. } = self.header;
        if values != entries && values != 1 {
            return Err(damaged("the values are not as many as the entries"));
        }
        let mut rest = self.body;
        let mut words = |count: u64| {
            let mut words = memory::zeroed::<u32>(count as usize)?;
            let bytes = rest.split_off(..4 * count as usize).expect("the length has been checked");
            cast_slice_mut(&mut words).copy_from_slice(bytes);
            Ok::<_, Error>(words)
        };
        let row_ids = words(rows_in_use)?;
        let lengths = words(rows_in_use)?;
        let indices = words(entries)?;
        let pattern = pattern_of([rows as usize, columns as usize], row_ids, &lengths, indices)?;
        let format = Format::compressed_for(pattern.rows, pattern.entries);
        let matrix = HostMatrix::new(pattern, Values::from_bytes(of.0, rest)?, values != entries);
        Ok(matrix.to_format(format)?.into())
    }
}

/// A hypersparse pattern, from arrays that may break any rule.
fn pattern_of(
    shape @ [rows, columns]: [usize; 2],
    row_ids: Vec<u32>,
    lengths: &[u32],
    indices: Vec<u32>,
) -> Result<Pattern> {
    let ascends_below = |list: &[u32], bound: usize| {
        list.is_sorted_by(|a, b| a < b) && list.last().is_none_or(|&last| (last as usize) < bound)
    };
    let mut offsets = memory::with_capacity(lengths.len() + 1)?;
    offsets.push(0);
    let mut start = 0;
    for &length in lengths {
        let end = start + length as usize;
        if !indices.get(start..end).is_some_and(|row| ascends_below(row, columns)) {
            return Err(damaged("a row's columns are out of order or of range"));
        }
        offsets.push(end);
        start = end;
    }
    if start != indices.len() || !ascends_below(&row_ids, rows) {
        return Err(damaged("the rows are out of order or of range"));
    }
    Ok(Pattern::from_compressed(shape, Some(row_ids), offsets, indices))
}

impl Calls<'_> {
    /// The most bytes that [`Self::serialize`] writes.
    pub fn serialized_bytes(self, matrix: &Matrix) -> Result<usize> {
        let entries = matrix.entries()?;
        let values = if matrix.is_iso() { 1 } else { entries.max(1) };
        let bytes = header(matrix, matrix.shape()[0].min(entries), entries, values).total_bytes();
        let refusal = |_| Error::too_large(format!("no memory holds the {bytes} bytes"));
        usize::try_from(bytes).map_err(refusal)
    }

    /// Writes the matrix, and gives the number of bytes. If that is more than there is room for, it writes nothing.
    pub fn serialize(self, matrix: &Matrix, room: &mut [u8]) -> Result<usize> {
        let stored = self.install(|| matrix.by_row_on_host()?.to_format(Format::Hypersparse))?;
        let pattern = &stored.pattern;
        let row_ids = pattern.rows_in_use()?;
        let length = |at: usize| pattern.row_range(row_ids[at] as usize).len() as u32;
        let lengths = self.install(|| memory::tabulated(row_ids.len(), length))?;
        let indices = pattern.compressed().expect("it is hypersparse").indices;
        let header = header(matrix, row_ids.len(), pattern.entries, stored.values.len());
        let total = header.total_bytes() as usize;
        let Some(whole) = room.get_mut(..total) else { return Ok(total) };

        let (summed, checksum) = whole.split_at_mut(total - CHECKSUM_BYTES);
        let [row_ids, lengths, indices] = [&row_ids, &lengths, indices].map(cast_slice::<u32, u8>);
        let parts = [bytes_of(&header), row_ids, lengths, indices, stored.values.bytes()];
        for (piece, part) in memory::pieces(summed, parts.map(<[u8]>::len)).into_iter().zip(parts) {
            piece.copy_from_slice(part);
        }
        checksum.copy_from_slice(&xxh3_64(summed).to_le_bytes());
        Ok(total)
    }
}
