//! The dialect of a table that has a schema, and whose rows another reader decodes.

use super::dialect::{Dialect, WeightPlace};
use super::guess;
use super::sample::Row;
use crate::Result;
use crate::io::choices::{Choices, IdKind};
use crate::io::report::Report;

/// The columns that must be decoded, from 0.
pub(in crate::io) struct TableColumns {
    pub(in crate::io) ids: [usize; 2],
    pub(in crate::io) weights: Option<usize>,
    pub(in crate::io) ways: Option<usize>,
    /// Those in which a number other than 1 would leave lengths in doubt, though the sample has none.
    pub(in crate::io) watched: Vec<usize>,
}

impl Dialect {
    /// `sample` has the names and then the first rows. The names are on line 0.
    pub(in crate::io) fn of_table(
        sample: Vec<Vec<String>>,
        choices: &Choices,
        report: &mut Report,
    ) -> Result<Self> {
        let row = |(line, cells): (u64, Vec<String>)| {
            // Braces in a cell are not NetworkX's attributes of the row.
            let text = cells.join(",").split('{').next().unwrap_or_default().to_owned();
            Row { text, fields: cells.into_iter().map(Into::into).collect(), line, end: 0 }
        };
        let rows: Vec<Row> = (0..).zip(sample).map(row).collect();
        guess::dialect_of_table(&rows, choices, report)
    }

    pub(in crate::io) fn table_columns(&self) -> TableColumns {
        let weights = match self.weights {
            Some(WeightPlace::Column(column)) => Some(column),
            _ => None,
        };
        let seeks_numbers = self.looks_for_numbers && !self.has_other_numbers;
        let columns = 0..self.rows[0].fields.len();
        let watched = columns.filter(|&column| seeks_numbers && self.is_spare(column)).collect();
        TableColumns { ids: self.columns, weights, ways: self.ways, watched }
    }

    pub(in crate::io) fn id_kind(&self) -> Option<IdKind> {
        self.choices.ids
    }
}
