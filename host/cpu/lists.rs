//! Loops over lists of columns, eight at a time where the processor has AVX2.

/// The most numbers of each list that [`Lists::shared`] compares in one step.
pub(crate) const STEP: usize = 8;

/// What the processor can do, known once for a whole loop.
#[derive(Clone, Copy)]
pub(crate) struct Lists {
    #[cfg(target_arch = "x86_64")]
    has_avx2: bool,
}

impl Lists {
    /// Runs a loop. If `work` is `#[inline(always)]`, it is compiled for the wider instructions too.
    #[inline(always)]
    pub(crate) fn with<R>(work: impl FnOnce(Self) -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
            // SAFETY: just checked.
            return unsafe { avx2::run(work) };
        }
        work(Self {
            #[cfg(target_arch = "x86_64")]
            has_avx2: false,
        })
    }

    /// How many columns two ascending lists both have.
    #[inline(always)]
    pub(crate) fn shared(self, a: &[u32], b: &[u32]) -> usize {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            // SAFETY: only `avx2::run` says so.
            return unsafe { avx2::shared(a, b) };
        }
        shared_singly(a, b)
    }

    /// A bit for each place in `a` whose column `b` has too. Neither is longer than [`STEP`].
    #[inline(always)]
    pub(crate) fn matches(self, a: &[u32], b: &[u32]) -> u32 {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            // SAFETY: only `avx2::run` says so.
            return unsafe { avx2::matches(a, b) };
        }
        matches_singly(a, b)
    }

    /// The least and the greatest of a list that is in any order, and not empty.
    #[inline(always)]
    pub(crate) fn extremes(self, list: &[u32]) -> [u32; 2] {
        let (least, most) =
            list.iter().fold((u32::MAX, 0), |(least, most), &it| (it.min(least), it.max(most)));
        [least, most]
    }
}

#[inline]
fn shared_singly(mut a: &[u32], mut b: &[u32]) -> usize {
    let mut count = 0;
    while let (Some(x), Some(y)) = (a.first(), b.first()) {
        count += usize::from(x == y);
        a = &a[usize::from(x <= y)..];
        b = &b[usize::from(y <= x)..];
    }
    count
}

#[inline]
fn matches_singly(a: &[u32], b: &[u32]) -> u32 {
    a.iter().rev().fold(0, |bits, x| bits << 1 | u32::from(b.iter().any(|y| y == x)))
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{Lists, STEP};

    #[target_feature(enable = "avx2,popcnt")]
    pub(super) fn run<R>(work: impl FnOnce(Lists) -> R) -> R {
        work(Lists { has_avx2: true })
    }

    /// Merges the lists a step at a time.
    #[inline]
    #[target_feature(enable = "avx2,popcnt")]
    pub(super) fn shared(mut a: &[u32], mut b: &[u32]) -> usize {
        let mut count = 0;
        loop {
            let x = &a[..a.len().min(STEP)];
            let y = &b[..b.len().min(STEP)];
            count += matches(x, y).count_ones() as usize;
            if a.len().max(b.len()) <= STEP {
                return count;
            }
            let (Some(last_x), Some(last_y)) = (x.last(), y.last()) else { return count };
            a = &a[usize::from(last_x <= last_y) * x.len()..];
            b = &b[usize::from(last_y <= last_x) * y.len()..];
        }
    }

    /// The start of a list, and all ones in the lanes that it fills.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn load(list: &[u32]) -> (__m256i, __m256i) {
        let len = _mm256_set1_epi32(list.len().min(STEP) as i32);
        let filled = _mm256_cmpgt_epi32(len, _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
        // SAFETY: only the lanes within the list are read.
        (unsafe { _mm256_maskload_epi32(list.as_ptr().cast(), filled) }, filled)
    }

    /// Compares each lane of one list with each of the other.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn matches(x: &[u32], y: &[u32]) -> u32 {
        let (x, in_x) = load(x);
        let (y, in_y) = load(y);
        // No column is `u32::MAX`.
        let y = _mm256_or_si256(y, _mm256_xor_si256(in_y, _mm256_set1_epi32(-1)));
        let mut found = _mm256_setzero_si256();
        for y in [y, _mm256_permute2x128_si256::<1>(y, y)] {
            let turned = [
                y,
                _mm256_shuffle_epi32::<0b00_11_10_01>(y),
                _mm256_shuffle_epi32::<0b01_00_11_10>(y),
                _mm256_shuffle_epi32::<0b10_01_00_11>(y),
            ];
            for y in turned {
                found = _mm256_or_si256(found, _mm256_cmpeq_epi32(x, y));
            }
        }
        _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_and_si256(found, in_x))) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_columns_are_counted_at_every_pair_of_lengths() {
        let mut rng = fastrand::Rng::with_seed(1);
        for first in [0, u32::MAX - 40] {
            for (of_a, of_b) in (0..30).flat_map(|a| (0..30).map(move |b| (a, b))) {
                let [a, b] = [of_a, of_b].map(|len| {
                    let mut list = rng.choose_multiple(first..first + 40, len);
                    list.sort_unstable();
                    list
                });
                let expected = a.iter().filter(|column| b.contains(column)).count();
                assert_eq!(Lists::with(|lists| lists.shared(&a, &b)), expected);
                assert_eq!(shared_singly(&a, &b), expected);
                if of_a.max(of_b) <= STEP {
                    let bits = (0..of_a).filter(|&at| b.contains(&a[at])).map(|at| 1 << at).sum();
                    assert_eq!(Lists::with(|lists| lists.matches(&a, &b)), bits);
                    assert_eq!(matches_singly(&a, &b), bits);
                }
            }
        }
    }
}
