//! Spells the first rows of a table, so that the rules for a table of text can choose its columns.

use super::pandas::INDEX_PREFIX;
use super::part::Field;
use super::table::Table;
use crate::cpu::parallel;
use crate::io::choices::Choices;
use crate::io::edge_list::SAMPLE_ROWS;
use crate::io::report::Report;
use crate::io::text::trim;
use crate::{Error, Result};

/// A wide table gives fewer rows, as it does as text.
const MOST_CELLS: usize = 1 << 17;

const MOST_CHARACTERS: usize = 256;

/// A column with more bytes to a row holds documents or pictures, and one page of it can be vast.
const MOST_BYTES_PER_ROW: i64 = 1 << 10;

/// Stands for a value that is not decoded. It passes for a time: neither an id nor a number.
const UNREAD: &str = "0:00";

impl Table {
    /// The names, and then the first rows. A column that does not decode gets a warning, as it may
    /// not be needed.
    pub(super) fn sample(
        &self,
        choices: &Choices,
        report: &mut Report,
    ) -> Result<Vec<Vec<String>>> {
        let width = self.width_without_index(choices);
        let rows = (MOST_CELLS / width.max(1)).clamp(1, SAMPLE_ROWS).min(self.rows);
        let columns = parallel::map(0..width, |column| {
            self.is_worth_sampling(column).then(|| self.first_cells(column, rows, MOST_CHARACTERS))
        });
        let mut sample = vec![Vec::new(); 1 + rows];
        sample[0] = self.names[..width].to_vec();
        for (column, cells) in columns.into_iter().enumerate() {
            let cells = match cells {
                Some(Err(Error::Parse { reason, .. } | Error::TooLarge { reason })) => {
                    report
                        .warn(None, format!("{} is passed over: {reason}", self.describe(column)));
                    None
                }
                cells => cells.transpose()?,
            };
            let cells = cells.unwrap_or_else(|| vec![UNREAD.to_owned(); rows]);
            sample[1..]
                .iter_mut()
                .zip(cells)
                .for_each(|(row, cell)| row.push(trim(&cell).to_owned()));
        }
        Ok(sample)
    }

    /// The first `rows` values of a column, each cut after this many characters.
    pub(super) fn first_cells(
        &self,
        column: usize,
        rows: usize,
        characters: usize,
    ) -> Result<Vec<String>> {
        let mut cells = Vec::new();
        self.scan(column, rows, |batch, _| {
            let cut = |cell: &str| cell.chars().take(characters).collect();
            batch.spelled().map(|spelled| cells.extend(spelled.iter().map(cut)))
        })?;
        Ok(cells)
    }

    /// The columns before those in which pandas keeps an unnamed index, unless that must hold ids.
    fn width_without_index(&self, choices: &Choices) -> usize {
        let is_index = |name: &String| name.starts_with(INDEX_PREFIX);
        let width = self.names.iter().rposition(|name| !is_index(name)).map_or(0, |last| last + 1);
        let is_chosen = |it: &String| is_index(it) || it.parse().is_ok_and(|at: usize| at > width);
        let is_needed = width < 2 || choices.columns.iter().flatten().any(is_chosen);
        if is_needed { self.names.len() } else { width }
    }

    fn is_worth_sampling(&self, column: usize) -> bool {
        self.fields(column).take(1).all(|(part, field)| match field {
            Some(&Field::Stored { leaf, kind }) if !kind.is_number() => {
                part.footer.row_groups().first().is_none_or(|group| {
                    let rows = group.num_rows().max(SAMPLE_ROWS as i64);
                    group.column(leaf).uncompressed_size() / rows <= MOST_BYTES_PER_ROW
                })
            }
            Some(Field::Unreadable(_)) => false,
            _ => true,
        })
    }
}
