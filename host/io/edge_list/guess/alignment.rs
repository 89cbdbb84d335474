//! Lines a header up with its rows, where it has a name too few or too many.

use super::overlap::Values;
use super::table::{column, counts_up};
use crate::Result;
use crate::io::edge_list::dialect::Dialect;
use crate::io::edge_list::fields::{BLANKS, Fields};
use crate::io::edge_list::sample::Row;
use crate::io::fault::fault;
use crate::io::number::{is_decimal, plain};

/// Whether every row has one field more than the header.
fn lacks_one_name(header: &Row, body: &[Row]) -> bool {
    !body.is_empty() && body.iter().all(|row| row.width() == header.fields.len() + 1)
}

/// Whether the second and the third column could both hold ids.
fn has_ids_after_first(body: &[Row]) -> bool {
    [1, 2].iter().all(|&at| column(body, at).all(Values::could_be_id))
}

/// The ways to read a header between blanks: names may hold a space, and follow a mark such as `~`.
fn readings(header: &Row) -> [Fields<'static>; 2] {
    let spaced = header.text.split('\t').flat_map(|part| part.split("  "));
    let spaced = spaced.map(str::trim).filter(|name| !name.is_empty());
    [header.fields.clone(), spaced.map(|name| name.to_owned().into()).collect()]
}

impl Dialect {
    /// Whether any row reaches the header's last name.
    pub(in crate::io::edge_list) fn header_fits(&self) -> bool {
        let reaches = |header: &Row| self.body().iter().any(|it| it.fields.len() >= header.width());
        self.body().is_empty() || self.header.as_ref().is_none_or(reaches)
    }

    pub(super) fn line_up_header(&mut self) {
        let Some(header) = &self.header else { return };
        let mut names = header.fields.clone();
        if self.starts_with_row_names(header) {
            names.insert(0, "".into());
        } else if self.separator == BLANKS && !self.header_fits() {
            let is_mark = |name: &str| !name.contains(char::is_alphanumeric);
            let unmarked = readings(header).map(|mut names| {
                names.drain(..usize::from(names.first().is_some_and(|first| is_mark(first))));
                names
            });
            let fits = |names: &Fields| self.body().iter().any(|row| row.width() == names.len());
            names = unmarked.into_iter().find(fits).unwrap_or(names);
        }
        self.header = Some(Row { fields: names, ..header.clone() });
    }

    /// Whether the first column names the rows and has no name itself, as R and pandas write it.
    fn starts_with_row_names(&self, header: &Row) -> bool {
        let body = self.body();
        if !lacks_one_name(header, body) {
            return false;
        }
        let [first, second, third] = [0, 1, 2].map(|at| Values::new(column(body, at)));
        if first.0.len() < body.len() {
            return false;
        }
        // A comma inside each weight adds a field too.
        let may_be_cut = self.separator == b',';
        let is_quoted = body.iter().chain([header]).all(|row| row.text.starts_with('"'));
        if !column(body, 0).all(|name| plain(name).is_some()) {
            return is_quoted && !may_be_cut && first.shared(&second) == 0;
        }
        let are_names = |at| !column(body, at).any(is_decimal);
        let is_passed_over = self.chosen && !self.columns.contains(&0);
        let fits_better = second.overlap(&third) > first.overlap(&second);
        let is_numbered =
            counts_up(column(body, 0)) && (fits_better || (!may_be_cut && header.width() > 2));
        is_quoted
            || header.text.starts_with(' ')
            || has_ids_after_first(body)
                && (is_passed_over || is_numbered || (are_names(1) && are_names(2)))
    }

    /// Refuses ids that were found by names which may stand above other columns.
    pub(super) fn refuse_misplaced_names(&self) -> Result<()> {
        let (Some(header), Some(first)) = (self.header_row(), self.body().first()) else {
            return Ok(());
        };
        let body = self.body();
        let advice = if lacks_one_name(header, body)
            && counts_up(column(body, 0))
            && has_ids_after_first(body)
        {
            "if the first column is an index, give --columns 2,3, and otherwise --columns 1,2"
        } else if !self.header_fits() && self.columns != [0, 1] {
            "give the ids' positions with --columns A,B"
        } else {
            return Ok(());
        };
        let reason = format!(
            "this row has {} fields and the header names {}; {advice}",
            first.width(),
            header.width()
        );
        Err(fault(first.line, reason))
    }
}
