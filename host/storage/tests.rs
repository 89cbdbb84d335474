//! Constructors and conversions, through the public matrix.

use std::collections::BTreeMap;

use crate::{Error, Result};
use crate::{Format, Matrix};

const HUGE: usize = 4_000_000_000;

fn message<T>(result: Result<T>) -> String {
    result.err().expect("the call is refused").to_string()
}

/// Distinct positions in a scrambled order, each with its own value.
fn scattered(rows: usize, columns: usize, draws: usize) -> Vec<(usize, usize, i32)> {
    let hash = |n: usize| (n as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15) as usize >> 20;
    let cells: BTreeMap<_, _> =
        (0..draws).map(|n| ((hash(n) % rows, hash(hash(n)) % columns), n as i32)).collect();
    let mut triplets: Vec<_> = cells.into_iter().map(|((i, j), value)| (i, j, value)).collect();
    triplets.sort_by_key(|triplet| triplet.2);
    triplets
}

#[test]
fn every_conversion_keeps_the_entries() -> Result<()> {
    let shapes =
        [(0, 3, 0), (3, 0, 0), (5, 7, 0), (3, 3, 500), (70_000, 3, 40), (301, 333, 70_000)];
    for (rows, columns, draws) in shapes {
        let mut triplets = scattered(rows, columns, draws);
        let valued = Matrix::from_triplets(rows, columns, triplets.clone())?;
        let iso =
            Matrix::iso_from_positions(rows, columns, triplets.iter().map(|t| (t.0, t.1)), 9)?;
        triplets.sort();
        assert!(valued.iter().eq(triplets.iter().copied()));
        assert!(iso.iter().eq(triplets.iter().map(|&(i, j, _)| (i, j, 9))));
        let formats = &Format::ALL[..if triplets.len() == rows * columns { 4 } else { 3 }];
        for matrix in [valued, iso] {
            for (&from, &to) in formats.iter().flat_map(|a| formats.iter().map(move |b| (a, b))) {
                let converted = matrix.to_format(from)?.to_format(to)?;
                assert_eq!((converted.format(), converted.is_iso()), (to, matrix.is_iso()));
                assert_eq!(converted, matrix, "{from} to {to}");
                assert!(matrix.iter().take(50).all(|(i, j, v)| converted.get(i, j) == Some(v)));
                assert_eq!(converted.get(rows, 0), None);
            }
        }
    }
    Ok(())
}

#[test]
fn huge_shapes_cost_memory_by_entries() -> Result<()> {
    let mut triplets = scattered(HUGE, HUGE, 2000);
    let matrix = Matrix::from_triplets(HUGE, HUGE, triplets.clone())?;
    triplets.sort();
    assert!(matrix.iter().eq(triplets));
    assert!(matches!(matrix.to_format(Format::Bitmap), Err(Error::TooLarge { .. })));
    assert!(message(matrix.to_format(Format::Full)).contains("has no gaps"));

    let full = Matrix::iso_full(HUGE, HUGE, 1u8)?;
    assert_eq!(full, full.clone());
    assert!(message(full.to_format(Format::Hypersparse)).contains("host memory cannot hold"));
    assert!(matches!(full.into_dense(), Err(Error::TooLarge { .. })));
    assert!(message(Matrix::iso_full(1 << 32, 1, 1u8)).contains("past the limit"));
    Ok(())
}

#[test]
fn broken_csr_is_refused_with_its_cause() {
    let cases: [(&[usize], &[u32], usize, &str); 8] = [
        (&[0, 1], &[0], 1, "2 rows need 3 offsets"),
        (&[1, 1, 1], &[0], 1, "first offset is 1"),
        (&[0, 1, 2], &[0], 1, "last offset is 2"),
        (&[0, 9, 1], &[0], 1, "offsets of row 1 fall"),
        (&[0, 0, 2], &[2, 1], 2, "row 1 is not sorted"),
        (&[0, 2, 2], &[1, 1], 2, "row 0 repeats column 1"),
        (&[0, 0, 1], &[3], 1, "(1, 3), is outside this 2 × 3"),
        (&[0, 0, 1], &[2], 2, "1 entries, but 2 values"),
    ];
    for (offsets, indices, values, cause) in cases {
        let text = message(Matrix::from_csr(2, 3, offsets.into(), indices.into(), vec![0; values]));
        assert!(text.contains(cause), "{text}");
    }
}

#[test]
fn triplets_report_the_first_repeat_and_a_stray_position() {
    let repeats = [(1, 1, 0), (0, 0, 0), (1, 1, 0), (0, 0, 0)];
    assert_eq!(message(Matrix::from_triplets(2, 2, repeats)), "entries 0 and 2 are both at (1, 1)");
    assert!(message(Matrix::from_triplets(2, 2, [(1 << 32, 0, 0)])).contains("is outside"));
}

#[test]
fn arrays_move_in_and_out_without_a_copy() -> Result<()> {
    let arrays = (vec![0, 1], vec![2], vec![1.5]);
    let addresses = (arrays.0.as_ptr(), arrays.1.as_ptr(), arrays.2.as_ptr());
    let matrix = Matrix::from_csr(1, 3, arrays.0, arrays.1, arrays.2)?;
    let copies = matrix.clone().into_csr()?;
    let moved = matrix.into_csr()?;
    assert_eq!((moved.0.as_ptr(), moved.1.as_ptr(), moved.2.as_ptr()), addresses);
    assert_eq!(copies, moved);
    Ok(())
}
