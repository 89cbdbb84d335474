//! Lines a header up with its rows, where it has a name too few or too many.

use super::overlap::have_like_ranges;
use super::table::{column, counts_up, is_words, known_columns};
use super::values::Values;
use crate::Result;
use crate::io::edge_list::dialect::Dialect;
use crate::io::edge_list::fields::{BLANKS, Fields};
use crate::io::edge_list::sample::Row;
use crate::io::fault::fault;

/// The column that has no name, where every row has one field more than the header.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Unnamed {
    /// It names the rows, as R and pandas write them.
    First,
    Last,
    Either,
}

/// The ways to read a header between blanks: names may hold a space, and follow a mark such as `~`.
fn readings(header: &Row) -> [Fields<'static>; 2] {
    let spaced = header.text.split('\t').flat_map(|part| part.split("  "));
    let spaced = spaced.map(str::trim).filter(|name| !name.is_empty());
    [header.fields.clone(), spaced.map(|name| name.to_owned().into()).collect()]
}

/// Judges by the two pairs of columns that would hold the ids, where all hold one kind of value.
fn unnamed_by_values(body: &[Row], in_place: [usize; 2], shifted: [usize; 2]) -> Unnamed {
    let overlap =
        |[a, b]: [usize; 2]| Values::new(column(body, a)).overlap(&Values::new(column(body, b)));
    let has_loop = |[a, b]: [usize; 2]| body.iter().any(|row| row.cell(a) == row.cell(b));
    let is_numbered = body.len() > 32 && counts_up(column(body, 0));
    if overlap(shifted) > overlap(in_place)
        || (has_loop(in_place) && !has_loop(shifted))
        || (is_numbered && have_like_ranges(body, shifted))
    {
        Unnamed::First
    } else if overlap(shifted) == 0.0 && overlap(in_place) > 0.0 {
        Unnamed::Last
    } else {
        Unnamed::Either
    }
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
        let is_passed_over = self.chosen && !self.columns.contains(&0);
        let unnamed = self.unnamed_column(header);
        if unnamed == Some(Unnamed::First) || (unnamed == Some(Unnamed::Either) && is_passed_over) {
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

    /// `None` unless the header has one name too few.
    fn unnamed_column(&self, header: &Row) -> Option<Unnamed> {
        let body = self.body();
        if body.is_empty() || body.iter().any(|row| row.width() != header.fields.len() + 1) {
            return None;
        }
        let in_place = known_columns(body, header).unwrap_or([0, 1]);
        let shifted = in_place.map(|at| at + 1);
        let are_ends = |ids: [usize; 2]| {
            ids.iter().all(|&at| column(body, at).all(Values::could_be_id))
                && is_words(body, ids[0]) == is_words(body, ids[1])
        };
        let are_distinct = Values::new(column(body, 0)).0.len() == body.len();
        // R puts the names of its rows in quotes, even numbers, and pandas indents its header.
        let is_quoted = body.iter().chain([header]).all(|row| row.text.starts_with('"'));
        let is_marked = (is_quoted && !is_words(body, 0)) || header.text.starts_with(' ');
        Some(match (are_ends(in_place), are_ends(shifted)) {
            _ if !are_distinct => Unnamed::Last,
            (true, false) if !is_marked => Unnamed::Last,
            (false, true) => Unnamed::First,
            _ if is_marked && column(body, shifted[1]).all(Values::could_be_id) => Unnamed::First,
            (true, true) => unnamed_by_values(body, in_place, shifted),
            (_, false) => Unnamed::Last,
        })
    }

    /// Refuses ids that were found by names which may stand above other columns.
    pub(super) fn refuse_misplaced_names(&self) -> Result<()> {
        let (Some(header), Some(first)) = (self.header_row(), self.body().first()) else {
            return Ok(());
        };
        let [a, b] = self.columns.map(|at| at + 1);
        let advice = if self.unnamed_column(header) == Some(Unnamed::Either) {
            format!(
                "if the first column is an index, give --columns {},{}, and otherwise --columns \
                 {a},{b}",
                a + 1,
                b + 1
            )
        } else if !self.header_fits() && self.columns != [0, 1] {
            "give the ids' positions with --columns A,B".to_owned()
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
