//! Serialized matrices, and lists of entries as the C API has them.

use warpblas::algebra::Type;
use warpblas::untyped::{AnyType, Calls, List, Matrix, Rows, Serialized, Tuples};
use warpblas::{Backend, Engine, Format};
use xxhash_rust::xxh3::xxh3_64;

on_every_backend!(each_format_and_view_is_stored_alike);

/// A 5 × 7 matrix of `i16` with -3 at (1, 0), 4 at (1, 6) and 500 at (4, 2), as version 1 has it.
const VERSION_1: &[u8] = b"warpblas\x01\0\0\0\x02\0\0\0i16\0\0\0\0\0\x05\0\0\0\x07\0\0\0\
    \x02\0\0\0\0\0\0\0\x03\0\0\0\0\0\0\0\x03\0\0\0\0\0\0\0\
    \x01\0\0\0\x04\0\0\0\x02\0\0\0\x01\0\0\0\0\0\0\0\x06\0\0\0\x02\0\0\0\
    \xfd\xff\x04\0\xf4\x01\x3f\xc4\x69\x06\x5a\xdc\xd3\x56";
const ENTRIES: [(u64, u64, i16); 3] = [(1, 0, -3), (1, 6, 4), (4, 2, 500)];

fn built(calls: Calls, shape: [usize; 2], entries: &[(u64, u64, i16)]) -> Matrix {
    let rows: Vec<u64> = entries.iter().map(|it| it.0).collect();
    let columns: Vec<u64> = entries.iter().map(|it| it.1).collect();
    let bytes: Vec<u8> = entries.iter().flat_map(|it| it.2.to_le_bytes()).collect();
    let values = List::from_bytes(Type::I16, &bytes).unwrap();
    calls.build((Type::I16.into(), shape), (Some(&rows), &columns), values, None).unwrap()
}

fn entries_of(calls: Calls, matrix: &Matrix) -> Vec<(u64, u64, i16)> {
    let count = matrix.entries().unwrap();
    let mut rows = vec![0; count];
    let mut columns = vec![0; count];
    let mut values = vec![0_i16; count];
    let tuples = Tuples {
        rows: Rows::Listed(&mut rows),
        columns: Some(&mut columns),
        of: Type::I16.into(),
        values: Some(bytemuck::cast_slice_mut(&mut values)),
    };
    calls.tuples(matrix, tuples).unwrap();
    (0..count).map(|at| (rows[at], columns[at], values[at])).collect()
}

fn serialized(calls: Calls, matrix: &Matrix) -> Vec<u8> {
    let mut bytes = vec![0; calls.serialized_bytes(matrix).unwrap()];
    let len = calls.serialize(matrix, &mut bytes).unwrap();
    bytes[..len].to_vec()
}

fn read(bytes: &[u8]) -> warpblas::Result<Matrix> {
    Serialized::new(bytes)?.read(Type::I16.into())
}

/// The stored bytes with one changed, under a checksum that is right.
fn forged(at: usize, byte: u8) -> Vec<u8> {
    let mut bytes = VERSION_1[..VERSION_1.len() - 8].to_vec();
    bytes[at] = byte;
    let checksum = xxh3_64(&bytes);
    [bytes, checksum.to_le_bytes().into()].concat()
}

#[test]
fn version_1_still_opens() {
    let engine = Engine::new(Backend::Cpu).unwrap();
    let matrix = read(VERSION_1).unwrap();
    assert_eq!(matrix.shape(), [5, 7]);
    assert_eq!(entries_of(Calls(&engine), &matrix), ENTRIES);
}

fn each_format_and_view_is_stored_alike(engine: &Engine) {
    let calls = Calls(engine);
    let matrix = built(calls, [5, 7], &ENTRIES);
    let flipped = built(calls, [7, 5], &ENTRIES.map(|(row, column, value)| (column, row, value)));
    for format in [Format::Sparse, Format::Hypersparse, Format::Bitmap] {
        let stored = calls.to_format(&matrix, format).unwrap();
        let view = calls.to_format(&flipped, format).unwrap().transposed();
        for matrix in [stored, view] {
            assert_eq!(entries_of(calls, &matrix), ENTRIES);
            assert_eq!(serialized(calls, &matrix), VERSION_1);
        }
    }
}

#[test]
fn a_right_checksum_does_not_excuse_a_broken_rule() {
    let faults = [
        (8, 2, "has format 2"),
        (16, b'x', "its type is unknown"),
        (24, 4, "the rows are out of order or of range"),
        (28, 6, "columns are out of order or of range"),
        (39, 0x80, "they end early"),
        (60, 1, "the rows are out of order or of range"),
        (64, 9, "columns are out of order or of range"),
        (68, 0, "the rows are out of order or of range"),
        (72, 6, "columns are out of order or of range"),
    ];
    for (at, byte, reason) in faults {
        let message = read(&forged(at, byte)).err().expect(reason).to_string();
        assert!(message.contains(reason), "byte {at}: {message}");
    }
}

#[test]
fn a_users_type_is_known_by_its_size() {
    let engine = Engine::new(Backend::Cpu).unwrap();
    let [own, alike, larger] = [2, 2, 3].map(|size| AnyType::described(size).unwrap());
    let bytes =
        serialized(Calls(&engine), &Matrix::from_bytes(own, [1, 2], &[1, 2, 3, 4]).unwrap());
    let stored = Serialized::new(&bytes).unwrap();
    assert_eq!(stored.read(alike).unwrap().get([0, 1]).unwrap().unwrap().bytes(), [3, 4]);
    assert!(stored.read(larger).is_err());
    assert!(stored.read(Type::I16.into()).is_err());
}
