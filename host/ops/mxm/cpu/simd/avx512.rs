//! Sixteen columns at a time. On some processors a gather costs the same at any width.

use std::arch::x86_64::*;

use super::BitTable;

#[inline(always)]
pub(super) fn is_available() -> bool {
    is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("popcnt")
}

/// Calls `visit` for each sixteen columns, with one bit for each that hits.
#[inline]
#[target_feature(enable = "avx512f,popcnt")]
fn scan(table: BitTable<'_>, columns: &[u32], mut visit: impl FnMut(u16)) {
    let splat = |value: u32| _mm512_set1_epi32(value as i32);
    let last_word = splat(table.last_word() as u32);
    let hits = |columns| {
        let offsets = _mm512_sub_epi32(columns, splat(table.first));
        let offsets = _mm512_min_epu32(offsets, splat(table.span));
        let places = _mm512_and_si512(_mm512_srli_epi32::<5>(offsets), last_word);
        // SAFETY: no place is past the last word.
        let words = unsafe { _mm512_i32gather_epi32::<4>(places, table.words.as_ptr().cast()) };
        _mm512_test_epi32_mask(_mm512_rorv_epi32(words, offsets), splat(1))
    };
    let (blocks, rest) = columns.as_chunks::<16>();
    blocks.iter().for_each(|&block| visit(hits(bytemuck::cast(block))));
    if !rest.is_empty() {
        let inside = (1 << rest.len()) - 1;
        // SAFETY: only the lanes inside `rest` are read.
        let block = unsafe { _mm512_maskz_loadu_epi32(inside, rest.as_ptr().cast()) };
        visit(hits(block) & inside);
    }
}

#[target_feature(enable = "avx512f,popcnt")]
pub(super) fn count(table: BitTable<'_>, columns: &[u32]) -> usize {
    let mut count = 0;
    scan(table, columns, |hits| count += hits.count_ones() as usize);
    count
}

#[target_feature(enable = "avx512f,popcnt")]
pub(super) fn list(table: BitTable<'_>, columns: &[u32], places: &mut [u32]) -> usize {
    let mut lanes = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    let mut len = 0;
    scan(table, columns, |hits| {
        let found: [u32; 16] = bytemuck::cast(_mm512_maskz_compress_epi32(hits, lanes));
        places[len..len + 16].copy_from_slice(&found);
        len += hits.count_ones() as usize;
        lanes = _mm512_add_epi32(lanes, _mm512_set1_epi32(16));
    });
    len
}
