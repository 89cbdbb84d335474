//! The values that a file can hold, and columns of them that a user gives.

use crate::graph::Figure;

/// The type of a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Whole numbers that an `i64` holds.
    Integer,
    /// Whole numbers that need a `u64`.
    Unsigned,
    Real,
    Truth,
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cell<'a> {
    Missing,
    Integer(i64),
    Count(u64),
    Real(f64),
    Truth(bool),
    Text(&'a str),
}

impl Cell<'_> {
    /// Appends it as it is. A real number gets the shortest text that reads back with its bits.
    #[inline]
    pub(super) fn append(self, text: &mut Vec<u8>) {
        let mut append = |spelled: &str| text.extend_from_slice(spelled.as_bytes());
        match self {
            Self::Missing => {}
            Self::Integer(number) => append(itoa::Buffer::new().format(number)),
            Self::Count(number) => append(itoa::Buffer::new().format(number)),
            Self::Real(number) => append(ryu::Buffer::new().format(number)),
            Self::Truth(truth) => append(if truth { "true" } else { "false" }),
            Self::Text(name) => append(name),
        }
    }
}

impl From<Figure> for Cell<'_> {
    #[inline]
    fn from(figure: Figure) -> Self {
        match figure {
            Figure::Count(count) => Self::Count(count),
            Figure::Real(real) => Self::Real(real),
            Figure::Truth(truth) => Self::Truth(truth),
        }
    }
}

/// One value for each vertex. [`LabelledGraph`](super::LabelledGraph) has an example.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum AttributeValues<'a> {
    /// Whole numbers.
    Integers(&'a [i64]),
    /// Whole numbers from 0. They are written as signed ones if all fit.
    Counts(&'a [u64]),
    /// Any other numbers.
    Reals(&'a [f64]),
    /// Yes or no.
    Truths(&'a [bool]),
    /// Text.
    Texts(&'a [String]),
}

impl<'a> AttributeValues<'a> {
    pub(super) fn len(self) -> usize {
        match self {
            Self::Integers(values) => values.len(),
            Self::Counts(values) => values.len(),
            Self::Reals(values) => values.len(),
            Self::Truths(values) => values.len(),
            Self::Texts(values) => values.len(),
        }
    }

    pub(super) fn kind(self) -> Kind {
        match self {
            Self::Counts(counts) if counts.iter().any(|&it| it > i64::MAX as u64) => Kind::Unsigned,
            Self::Integers(_) | Self::Counts(_) => Kind::Integer,
            Self::Reals(_) => Kind::Real,
            Self::Truths(_) => Kind::Truth,
            Self::Texts(_) => Kind::Text,
        }
    }

    #[inline]
    pub(super) fn cell(self, at: usize) -> Cell<'a> {
        match self {
            Self::Integers(values) => Cell::Integer(values[at]),
            Self::Counts(values) => Cell::Count(values[at]),
            Self::Reals(values) => Cell::Real(values[at]),
            Self::Truths(values) => Cell::Truth(values[at]),
            Self::Texts(values) => Cell::Text(&values[at]),
        }
    }
}

/// A named value for each vertex of a graph. [`LabelledGraph`](super::LabelledGraph) has an example.
#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    pub(super) name: &'a str,
    pub(super) values: AttributeValues<'a>,
    pub(super) missing: Option<&'a [bool]>,
}

impl<'a> Attribute<'a> {
    /// One that every vertex has.
    pub fn new(name: &'a str, values: AttributeValues<'a>) -> Self {
        Self { name, values, missing: None }
    }

    /// Says for each vertex whether it lacks a value. That is an empty field in text, a null in Parquet, and
    /// no attribute in GraphML.
    #[must_use]
    pub fn missing(self, missing: &'a [bool]) -> Self {
        Self { missing: Some(missing), ..self }
    }

    pub(super) fn cell(&self, vertex: usize) -> Cell<'a> {
        match self.missing.is_some_and(|missing| missing[vertex]) {
            true => Cell::Missing,
            false => self.values.cell(vertex),
        }
    }
}
