//! The values in one column of the sample.

use hashbrown::HashMap;

use crate::io::number::{is_decimal, looks_like_value, whole};

/// How often a column has each value that could be an id, unlike fractions or dates.
pub(super) struct Values<'a>(pub(super) HashMap<&'a str, usize>);

impl<'a> Values<'a> {
    pub(super) fn new(cells: impl Iterator<Item = &'a str>) -> Self {
        let mut counts = HashMap::new();
        for id in cells.filter(|cell| Self::could_be_id(cell)) {
            *counts.entry(id).or_default() += 1;
        }
        Self(counts)
    }

    pub(super) fn could_be_id(cell: &str) -> bool {
        let is_date = || looks_like_value(cell) && cell.contains(['-', ':', '/', ',']);
        whole(cell).is_some() || !(cell.is_empty() || is_decimal(cell) || is_date())
    }

    /// The share of the more varied column's values that the other has too.
    pub(super) fn overlap(&self, other: &Self) -> f64 {
        self.shared(other) as f64 / self.0.len().max(other.0.len()).max(1) as f64
    }

    /// The share of the less varied column's values that the other has too.
    pub(super) fn overlap_of_fewer(&self, other: &Self) -> f64 {
        self.shared(other) as f64 / self.0.len().min(other.0.len()).max(1) as f64
    }

    /// The distinct values that both columns have.
    pub(super) fn shared(&self, other: &Self) -> usize {
        self.0.keys().filter(|id| other.0.contains_key(*id)).count()
    }
}
