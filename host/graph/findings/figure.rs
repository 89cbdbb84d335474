//! One value of a summary or a table.

use std::fmt;

/// One value of a summary or a table. [`Algorithm`](crate::graph::Algorithm) has an example.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    /// A whole number.
    Count(u64),
    /// Any other number.
    Real(f64),
    /// Yes or no.
    Truth(bool),
}

impl Figure {
    /// The nearest `f64`, by which figures are ranked.
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Count(count) => count as f64,
            Self::Real(real) => real,
            Self::Truth(truth) => truth.into(),
        }
    }
}

impl From<u64> for Figure {
    fn from(count: u64) -> Self {
        Self::Count(count)
    }
}

impl From<usize> for Figure {
    fn from(count: usize) -> Self {
        Self::Count(count as u64)
    }
}

impl From<f64> for Figure {
    fn from(real: f64) -> Self {
        Self::Real(real)
    }
}

impl From<bool> for Figure {
    fn from(truth: bool) -> Self {
        Self::Truth(truth)
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => count.fmt(formatter),
            Self::Real(real) => real.fmt(formatter),
            Self::Truth(truth) => truth.fmt(formatter),
        }
    }
}
