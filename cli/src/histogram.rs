//! A small text histogram of a measure over vertices or edges.

use std::fmt;

const BAR_WIDTH: u64 = 40;

/// A measure that falls into one of a few bins. Bin 0 holds exactly the zeros.
pub trait Binned: Copy {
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
        (self * 10.0).ceil() as usize
    }

    fn name_of(bin: usize) -> String {
        if bin == 0 { "0".to_owned() } else { format!("up to {:.1}", bin as f64 / 10.0) }
    }
}

pub struct Histogram {
    headings: [&'static str; 2],
    /// The name and size of each bin, from the first that is in use to the last.
    bins: Vec<(String, u64)>,
}

impl Histogram {
    /// Of `total` items. Those that `values` leaves out are zeros.
    pub fn new<T: Binned>(
        headings: [&'static str; 2],
        total: usize,
        values: impl Iterator<Item = T>,
    ) -> Self {
        Self::of_counts(headings, total, values.map(|value| (value, 1)))
    }

    /// As [`Self::new`], from each value and how many items have it.
    pub fn of_counts<T: Binned>(
        headings: [&'static str; 2],
        total: usize,
        counts: impl Iterator<Item = (T, usize)>,
    ) -> Self {
        let mut sizes = [0; 65];
        counts.for_each(|(value, count)| sizes[value.bin()] += count as u64);
        sizes[0] += total as u64 - sizes.iter().sum::<u64>();
        let end = sizes.iter().rposition(|&size| size > 0).map_or(0, |last| last + 1);
        let bins = (0..end).skip_while(|&bin| sizes[bin] == 0);
        Self { headings, bins: bins.map(|bin| (T::name_of(bin), sizes[bin])).collect() }
    }
}

impl fmt::Display for Histogram {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [measure, items] = self.headings;
        let largest = self.bins.iter().map(|bin| bin.1).max().unwrap_or(0);
        let left = self.bins.iter().map(|bin| bin.0.len()).fold(measure.len(), usize::max);
        let right = largest.to_string().len().max(items.len());
        writeln!(formatter, "{measure:>left$}  {items:>right$}")?;
        for (name, size) in &self.bins {
            let bar = "#".repeat((size * BAR_WIDTH).div_ceil(largest) as usize);
            writeln!(formatter, "{}", format!("{name:>left$}  {size:>right$}  {bar}").trim_end())?;
        }
        Ok(())
    }
}
