//! Eight columns at a time.

use std::arch::x86_64::*;

use super::BitTable;

#[inline(always)]
pub(super) fn is_available() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")
}

/// For each byte, the places of its set bits, one to a byte.
static SET_BITS: [u64; 256] = {
    let mut table = [0; 256];
    let mut byte = 1usize;
    while byte < 256 {
        table[byte] = table[byte & (byte - 1)] << 8 | byte.trailing_zeros() as u64;
        byte += 1;
    }
    table
};

/// Calls `visit` for each eight columns, with one bit for each that hits.
#[inline]
#[target_feature(enable = "avx2,popcnt")]
fn scan(table: BitTable<'_>, columns: &[u32], mut visit: impl FnMut(u8)) {
    let splat = |value: u32| _mm256_set1_epi32(value as i32);
    let last_word = splat(table.last_word() as u32);
    let hits = |columns| {
        let offsets = _mm256_sub_epi32(columns, splat(table.first));
        let offsets = _mm256_min_epu32(offsets, splat(table.span));
        let places = _mm256_and_si256(_mm256_srli_epi32::<5>(offsets), last_word);
        // SAFETY: no place is past the last word.
        let words = unsafe { _mm256_i32gather_epi32::<4>(table.words.as_ptr().cast(), places) };
        let signs = _mm256_sllv_epi32(words, _mm256_andnot_si256(offsets, splat(31)));
        _mm256_movemask_ps(_mm256_castsi256_ps(signs)) as u8
    };
    let (blocks, rest) = columns.as_chunks::<8>();
    blocks.iter().for_each(|&block| visit(hits(bytemuck::cast(block))));
    if !rest.is_empty() {
        let lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
        let inside = _mm256_cmpgt_epi32(splat(rest.len() as u32), lanes);
        // SAFETY: only the lanes inside `rest` are read.
        let block = unsafe { _mm256_maskload_epi32(rest.as_ptr().cast(), inside) };
        visit(hits(block) & ((1 << rest.len()) - 1));
    }
}

#[target_feature(enable = "avx2,popcnt")]
pub(super) fn count(table: BitTable<'_>, columns: &[u32]) -> usize {
    let mut count = 0;
    scan(table, columns, |hits| count += hits.count_ones() as usize);
    count
}

#[target_feature(enable = "avx2,popcnt")]
pub(super) fn list(table: BitTable<'_>, columns: &[u32], places: &mut [u32]) -> usize {
    let mut len = 0;
    let mut start = _mm256_setzero_si256();
    let append = |hits: u8| {
        let lanes = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(SET_BITS[usize::from(hits)] as i64));
        let found: [u32; 8] = bytemuck::cast(_mm256_add_epi32(start, lanes));
        places[len..len + 8].copy_from_slice(&found);
        len += hits.count_ones() as usize;
        start = _mm256_add_epi32(start, _mm256_set1_epi32(8));
    };
    scan(table, columns, append);
    len
}
