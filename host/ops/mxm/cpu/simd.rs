//! The loops that stream columns past a bit table, with AVX2 where the processor has it.

/// A table with one bit for each column from `first` on. It wraps around if it is too short.
#[derive(Clone, Copy)]
pub(super) struct BitTable<'a> {
    /// A power of two of them.
    pub(super) words: &'a [u32],
    pub(super) first: u32,
    /// All columns outside `first..first + span` share the bit after the last.
    pub(super) span: u32,
}

impl BitTable<'_> {
    /// The word of a column, and its bit in that word.
    #[inline(always)]
    pub(super) fn place(self, column: u32) -> (usize, u32) {
        let offset = column.wrapping_sub(self.first).min(self.span);
        ((offset as usize / 32) & (self.words.len() - 1), offset % 32)
    }

    #[inline(always)]
    fn hit(self, column: u32) -> usize {
        let (word, bit) = self.place(column);
        (self.words[word] >> bit & 1) as usize
    }

    /// How many of `columns` have their bit set.
    #[inline]
    pub(super) fn count(self, columns: &[u32]) -> usize {
        #[cfg(target_arch = "x86_64")]
        if self.suits_avx2() {
            // SAFETY: just checked.
            return unsafe { avx2::count(self, columns) };
        }
        columns.iter().map(|&column| self.hit(column)).sum()
    }

    /// Lists the places in `columns` whose bit is set, and returns their number. `hits` needs 8
    /// places more than `columns`.
    #[inline]
    pub(super) fn list(self, columns: &[u32], hits: &mut [u32]) -> usize {
        #[cfg(target_arch = "x86_64")]
        if self.suits_avx2() {
            // SAFETY: just checked.
            return unsafe { avx2::list(self, columns, hits) };
        }
        (0..).zip(columns).fold(0, |len, (place, &column)| {
            hits[len] = place;
            len + self.hit(column)
        })
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn suits_avx2(self) -> bool {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("popcnt")
            && !self.words.is_empty()
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::BitTable;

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
    ///
    /// # Safety
    /// The table is not empty.
    #[inline]
    #[target_feature(enable = "avx2,popcnt")]
    unsafe fn scan(table: BitTable<'_>, columns: &[u32], mut visit: impl FnMut(u8)) {
        let splat = |value: u32| _mm256_set1_epi32(value as i32);
        let hits = |columns| {
            let offsets = _mm256_sub_epi32(columns, splat(table.first));
            let offsets = _mm256_min_epu32(offsets, splat(table.span));
            let last_word = splat(table.words.len() as u32 - 1);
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

    /// # Safety
    /// The table is not empty.
    #[target_feature(enable = "avx2,popcnt")]
    pub(super) unsafe fn count(table: BitTable<'_>, columns: &[u32]) -> usize {
        let mut count = 0;
        // SAFETY: the caller's promise.
        unsafe { scan(table, columns, |hits| count += hits.count_ones() as usize) };
        count
    }

    /// # Safety
    /// The table is not empty.
    #[target_feature(enable = "avx2,popcnt")]
    pub(super) unsafe fn list(table: BitTable<'_>, columns: &[u32], places: &mut [u32]) -> usize {
        let (mut len, mut start) = (0, _mm256_setzero_si256());
        let append = |hits: u8| {
            let lanes = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(SET_BITS[usize::from(hits)] as i64));
            let found: [u32; 8] = bytemuck::cast(_mm256_add_epi32(start, lanes));
            places[len..len + 8].copy_from_slice(&found);
            len += hits.count_ones() as usize;
            start = _mm256_add_epi32(start, _mm256_set1_epi32(8));
        };
        // SAFETY: the caller's promise.
        unsafe { scan(table, columns, append) };
        len
    }
}
