//! The products' tests reach only the widest loops, so here each width meets a plain search.

use super::*;

const FIRST: u32 = 1000;
const SPAN: u32 = 200;

/// Checks every length of tail, with columns before, inside and after the table's span.
fn check(
    count: impl Fn(BitTable<'_>, &[u32]) -> usize,
    list: impl Fn(BitTable<'_>, &[u32], &mut [u32]) -> usize,
) {
    for (first, gap) in [(0, 1), (FIRST, 1), (FIRST, 3), (u32::MAX - SPAN, 7)] {
        let row: Vec<u32> = (first..first + SPAN).step_by(gap).collect();
        let mut words = [0; 8];
        row.iter()
            .map(|column| column - first)
            .for_each(|at| words[at as usize / 32] |= 1 << (at % 32));
        let table = BitTable { words: &words, first, span: SPAN };
        for len in 0..70 {
            let columns: Vec<u32> =
                (0..len).map(|n| first.wrapping_sub(8).wrapping_add(4 * n)).collect();
            let expected: Vec<u32> =
                (0..len).filter(|&n| row.contains(&columns[n as usize])).collect();
            assert_eq!(count(table, &columns), expected.len());
            let mut hits = vec![0; columns.len() + SPARE_PLACES];
            let found = list(table, &columns, &mut hits);
            assert_eq!(hits[..found], expected);
        }
    }
}

#[test]
fn each_width_that_the_processor_has_finds_the_same_columns() {
    check(
        |table, columns| table.count_singly(columns),
        |table, columns, hits| table.list_singly(columns, hits),
    );
    #[cfg(target_arch = "x86_64")]
    if avx2::is_available() {
        // SAFETY: just checked.
        unsafe {
            check(
                |table, columns| avx2::count(table, columns),
                |table, columns, hits| avx2::list(table, columns, hits),
            )
        };
    }
    check(|table, columns| table.count(columns), |table, columns, hits| table.list(columns, hits));
}
