//! Which rows at the top are not data.

use super::table::{TOP_ROWS, Table, counts_up, is_numeric};
use crate::io::edge_list::column_names::{is_known, is_missing_value, is_noun};
use crate::io::edge_list::fields::{Fields, cell, filled_width};
use crate::io::number::{is_decimal, looks_like_value};

impl Table<'_> {
    /// The last row of the title or header, if there seems to be one. `ids` hold the ids otherwise.
    pub(super) fn last_top_row(self, ids: [usize; 2]) -> Option<usize> {
        self.usual_header().or_else(|| self.starts_with_header().then_some(0)).or_else(|| {
            let mut top = self.first(TOP_ROWS).fields.iter();
            let numbers = top.position(|row| is_numeric(row, ids));
            match numbers.filter(|&at| self.skip(at).is_mostly(|row| is_numeric(row, ids))) {
                Some(first) => self.words_above(first, ids),
                None => self.header_of_values(ids),
            }
        })
    }

    /// The header that the caller vouches for: the first row, or the one below titles of one field.
    pub(super) fn demanded_header(self) -> Option<usize> {
        let is_title = |row: &&Fields<'_>| filled_width(row) == 1 && !is_decimal(&row[0]);
        let titles = self.first(TOP_ROWS).fields.iter().take_while(is_title).count();
        Some(titles.min(self.rows.len().checked_sub(1)?))
    }

    /// Whether the words of an unfamiliar row recur as ids, which makes it no header.
    pub(super) fn is_edge(self, row: &Fields<'_>, ids: [usize; 2]) -> bool {
        // Each word that recurs is a sign, as is being unfamiliar, and having no third field.
        let recurring = ids.iter().filter(|&&id| self.recurs(row, id, ids)).count();
        let is_unfamiliar = !row.iter().any(|name| is_known(name));
        recurring + usize::from(is_unfamiliar) + usize::from(row.len() == 2) > 2
    }

    fn usual_header(self) -> Option<usize> {
        let at =
            self.first(TOP_ROWS).fields.iter().position(|row| self.named_columns(row).is_some())?;
        let (above, width) = (&self.fields[..at], filled_width(&self.fields[at]));
        // `from to` can be an edge in a graph of words.
        let among_words = at > 1
            && above.iter().all(|row| filled_width(row) == width)
            && self.rows[at].line - self.rows[0].line == at as u64
            && !self.skip(at + 1).is_mostly(|row| is_numeric(row, [0, 1]));
        (!among_words && !above.iter().any(|row| is_numeric(row, [0, 1]))).then_some(at)
    }

    /// Whether the first row is like `head relation tail`, `,a,b`, or `,0,1` as pandas writes it.
    fn starts_with_header(self) -> bool {
        let [first, second, ..] = self.fields else { return false };
        let (names, index) = (first.iter().take(filled_width(first)).skip(1), cell(second, 0));
        let is_name = |at| is_noun(cell(first, at)) && !self.recurs(first, at, [0, 1]);
        (is_name(0) && is_name(2) && !self.recurs(first, 1, [0, 1]))
            || (names.len() > 1 && first[0].is_empty() && !index.is_empty())
                && (!names.clone().any(|name| is_decimal(name))
                    || (first[1] == "0" || first[1] == index)
                        && counts_up(names.map(|name| &**name)))
    }

    /// The last row of words above the `first` row of numbers.
    fn words_above(self, first: usize, ids: [usize; 2]) -> Option<usize> {
        let is_words = |row: &Fields<'_>| match filled_width(row) {
            // `1:2` is a row with the wrong separator.
            0 | 1 => !looks_like_value(cell(row, 0)),
            // An edge with one id mistyped is no wider than the rest; `Table 3 of 9` may be.
            width => {
                let is_wider = width > filled_width(&self.fields[first]);
                !is_decimal(cell(row, ids[0])) && (!is_decimal(cell(row, ids[1])) || is_wider)
            }
        };
        let last = self.fields[..first].iter().rposition(is_words)?;
        let below_data = self.column(0).take(last).any(is_decimal);
        (!below_data && !self.is_edge(&self.fields[last], ids)).then_some(last)
    }

    /// Where ids are names, a row of words with one above a column of weights or dates.
    fn header_of_values(self, ids: [usize; 2]) -> Option<usize> {
        let at = self.first(TOP_ROWS).column(1).position(|name| !name.is_empty())?;
        let (names, body) = (&self.fields[at], self.skip(at + 1));
        let heads_values = |column: usize| {
            // Names in an id column are often a mixture, as in `9q` and `77`.
            !is_missing_value(&names[column])
                && body.is_mostly(|row| looks_like_value(cell(row, column)))
                && (column >= 2 || body.column(column).all(looks_like_value))
        };
        let is_words = !names.iter().any(|name| looks_like_value(name));
        (is_words && (0..names.len()).any(heads_values) && !body.is_edge(names, ids)).then_some(at)
    }
}
