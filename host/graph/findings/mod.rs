//! What an algorithm gives: a summary, and named columns.

mod column;
mod figure;
mod histogram;
mod table;
mod top;

pub use column::{Cells, Column, Values};
pub use figure::Figure;
pub use histogram::Histogram;
pub use table::{Row, Table};
pub use top::top;

/// What an [`Algorithm`](super::Algorithm) has found. That has an example.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Findings {
    /// The figures for the whole graph, in the order in which to show them.
    pub summary: Vec<Fact>,
    /// The figures for each vertex or pair, if there are any.
    pub table: Option<Table>,
    /// Set if the algorithm gave up on an iteration. The user should be told.
    pub unconverged: Option<Unconverged>,
    chart: Option<Chart>,
}

/// One figure of a summary.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fact {
    /// Its key for programs, such as `max_degree`.
    pub name: &'static str,
    /// Its name for people, such as `max degree`.
    pub label: String,
    /// What was found.
    pub figure: Figure,
}

/// An iteration that was given up on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unconverged {
    /// What did not converge, in the plural, such as `the ranks`.
    pub what: &'static str,
    /// The rounds that were run.
    pub rounds: u64,
}

#[derive(Clone, Debug)]
enum Chart {
    /// It is counted only if someone asks. `items` is what the rows are called.
    OfFirstColumn {
        items: &'static str,
    },
    Given(Histogram),
}

impl Findings {
    /// The figure that has this name in the summary.
    pub fn get(&self, name: &str) -> Option<Figure> {
        self.summary.iter().find(|fact| fact.name == name).map(|fact| fact.figure)
    }

    /// The distribution that tells most about the result, if there is one.
    pub fn histogram(&self) -> Option<Histogram> {
        match self.chart.as_ref()? {
            Chart::OfFirstColumn { items } => self.table.as_ref()?.histogram(items),
            Chart::Given(histogram) => Some(histogram.clone()),
        }
    }

    pub(crate) fn of(table: Table) -> Self {
        Self { table: Some(table), ..Self::default() }
    }

    /// Adds to the summary.
    pub(crate) fn with(self, name: &'static str, figure: impl Into<Figure>) -> Self {
        self.with_labelled(name, &name.replace('_', " "), figure)
    }

    /// As [`Self::with`], where the name alone would mislead a reader.
    pub(crate) fn with_labelled(
        mut self,
        name: &'static str,
        label: &str,
        figure: impl Into<Figure>,
    ) -> Self {
        self.summary.push(Fact { name, label: label.to_owned(), figure: figure.into() });
        self
    }

    /// Offers a histogram of the first column, which holds counts, or shares from 0 to 1. `items` is what the
    /// rows are called.
    pub(crate) fn charting(self, items: &'static str) -> Self {
        Self { chart: Some(Chart::OfFirstColumn { items }), ..self }
    }

    pub(crate) fn with_histogram(self, histogram: Histogram) -> Self {
        Self { chart: Some(Chart::Given(histogram)), ..self }
    }
}
