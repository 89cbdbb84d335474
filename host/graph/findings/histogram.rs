//! A small text histogram of a measure over vertices or edges.

use std::fmt;

const BAR_WIDTH: u128 = 40;

/// A measure that falls into one of a few bins. Bin 0 holds exactly the zeros.
trait Binned: Copy {
    fn bin(self) -> usize;
    fn name_of(bin: usize) -> String;
}

/// Counts are skewed, so each bin is twice as wide as the one before.
impl Binned for u64 {
    fn bin(self) -> usize {
        (Self::BITS - self.leading_zeros()) as usize
    }

    fn name_of(bin: usize) -> String {
        match bin {
            0 | 1 => bin.to_string(),
            _ => format!("{}-{}", 1_u128 << (bin - 1), (1_u128 << bin) - 1),
        }
    }
}

/// Shares, from 0 to 1, go by tenths.
impl Binned for f64 {
    fn bin(self) -> usize {
        ((self * 10.0).ceil() as usize).min(10)
    }

    fn name_of(bin: usize) -> String {
        if bin == 0 { "0".to_owned() } else { format!("up to {:.1}", bin as f64 / 10.0) }
    }
}

/// How many items have each range of values. It displays as lines of text, with bars.
///
/// ```
/// let sizes = warpblas::graph::Histogram::of_counts("degree", "vertices", 9, [(2, 4), (3, 1)]);
/// assert!(sizes.bins().eq([("0", 4), ("1", 0), ("2-3", 5)]));
/// ```
#[derive(Clone, Debug)]
pub struct Histogram {
    measure: &'static str,
    items: &'static str,
    bins: Vec<(String, u64)>,
}

impl Histogram {
    /// Takes the names of the measure and of the items, their total, and each value with how many items have
    /// it. Items that are left out have 0. Each bin is twice as wide as the one before.
    pub fn of_counts(
        measure: &'static str,
        items: &'static str,
        total: usize,
        counts: impl IntoIterator<Item = (u64, usize)>,
    ) -> Self {
        Self { measure, items, bins: binned(total, counts.into_iter()) }
    }

    /// As [`Self::of_counts`], for values from 0 to 1.
    pub(super) fn of_shares(
        measure: &'static str,
        items: &'static str,
        total: usize,
        shares: impl Iterator<Item = (f64, usize)>,
    ) -> Self {
        Self { measure, items, bins: binned(total, shares) }
    }

    /// The name and size of each bin, from the first that is in use to the last.
    pub fn bins(&self) -> impl Iterator<Item = (&str, u64)> {
        self.bins.iter().map(|(name, size)| (name.as_str(), *size))
    }
}

fn binned<T: Binned>(total: usize, counts: impl Iterator<Item = (T, usize)>) -> Vec<(String, u64)> {
    let mut sizes = [0_u64; 65];
    counts.for_each(|(value, count)| {
        let size = &mut sizes[value.bin()];
        *size = size.saturating_add(count as u64);
    });
    sizes[0] += sizes.iter().fold(total as u64, |rest, &size| rest.saturating_sub(size));
    let end = sizes.iter().rposition(|&size| size > 0).map_or(0, |last| last + 1);
    let bins = (0..end).skip_while(|&bin| sizes[bin] == 0);
    bins.map(|bin| (T::name_of(bin), sizes[bin])).collect()
}

impl fmt::Display for Histogram {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { measure, items, .. } = self;
        let largest = self.bins.iter().map(|bin| bin.1).max().unwrap_or(0);
        let left = self.bins.iter().map(|bin| bin.0.len()).fold(measure.len(), usize::max);
        let right = largest.to_string().len().max(items.len());
        writeln!(formatter, "{measure:>left$}  {items:>right$}")?;
        for (name, size) in &self.bins {
            let bar = "#".repeat((u128::from(*size) * BAR_WIDTH).div_ceil(largest.into()) as usize);
            writeln!(formatter, "{}", format!("{name:>left$}  {size:>right$}  {bar}").trim_end())?;
        }
        Ok(())
    }
}
