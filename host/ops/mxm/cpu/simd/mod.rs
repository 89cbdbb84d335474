//! The loops that stream columns past a bit table, as wide as the processor allows.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(test)]
mod tests;

/// The places that [`BitTable::list`] may write past its last hit.
pub(super) const SPARE_PLACES: usize = 16;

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
    #[inline(always)]
    fn last_word(self) -> usize {
        self.words.len().checked_sub(1).expect("a table has a word")
    }

    /// The word of a column, and its bit in that word.
    #[inline(always)]
    pub(super) fn place(self, column: u32) -> (usize, u32) {
        let offset = column.wrapping_sub(self.first).min(self.span);
        ((offset as usize / 32) & self.last_word(), offset % 32)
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
        if avx512::is_available() {
            // SAFETY: just checked.
            return unsafe { avx512::count(self, columns) };
        } else if avx2::is_available() {
            // SAFETY: just checked.
            return unsafe { avx2::count(self, columns) };
        }
        self.count_singly(columns)
    }

    /// Lists the places in `columns` whose bit is set, and returns their number. `hits` needs
    /// [`SPARE_PLACES`] more than `columns`.
    #[inline]
    pub(super) fn list(self, columns: &[u32], hits: &mut [u32]) -> usize {
        #[cfg(target_arch = "x86_64")]
        if avx512::is_available() {
            // SAFETY: just checked.
            return unsafe { avx512::list(self, columns, hits) };
        } else if avx2::is_available() {
            // SAFETY: just checked.
            return unsafe { avx2::list(self, columns, hits) };
        }
        self.list_singly(columns, hits)
    }

    fn count_singly(self, columns: &[u32]) -> usize {
        columns.iter().map(|&column| self.hit(column)).sum()
    }

    fn list_singly(self, columns: &[u32], hits: &mut [u32]) -> usize {
        (0..).zip(columns).fold(0, |len, (place, &column)| {
            hits[len] = place;
            len + self.hit(column)
        })
    }
}
