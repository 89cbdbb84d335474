//! Signs that a dialect is not the one meant.

use super::header::has_default_names;
use super::table::{column, is_mostly};
use super::values::Values;
use crate::io::choices::IdKind;
use crate::io::edge_list::column_names::{
    are_different_things, is_missing_value, is_noun, is_thing,
};
use crate::io::edge_list::dialect::Dialect;
use crate::io::edge_list::sample::Row;
use crate::io::fault::{excerpt, fault};
use crate::io::number::{is_decimal, looks_like_value, whole};
use crate::io::report::Report;
use crate::io::ways::Way;
use crate::{Error, Result};

fn refusal(row: &Row, reason: &str) -> Error {
    fault(row.line, format!("{} {reason}", excerpt(&row.text)))
}

fn is_arrow(word: &str) -> bool {
    word.contains(['<', '>', '←', '→', '↔']) && Way::of(word).is_some()
}

impl Dialect {
    /// Refuses rows whose ids would have punctuation in them.
    pub(super) fn refuse_punctuation(&self) -> Result<()> {
        let rows = self.body();
        let id = column(self.body(), 0).next().unwrap_or("");
        let mut words = rows.iter().filter_map(|row| row.text.split_whitespace().next());
        let kind = if rows.len() > 1 && words.all(|word| word.ends_with(':') && !word.contains('{'))
        {
            "adjacency lists, which are not read; write one edge to a row, or keep the colons"
        } else if self.header.is_none() && id.starts_with('(') && !id.contains(')') {
            "tuples; remove the brackets, or keep them"
        } else if is_mostly(rows, |row| row.cell(0).split(' ').skip(1).any(is_arrow)) {
            "two ids around an arrow in one field; separate all fields alike, or keep them"
        } else {
            return Ok(());
        };
        Err(fault(rows[0].line, format!("these rows look like {kind} with --columns 1,2")))
    }

    /// Refuses a column of ids that are mostly fractions.
    pub(super) fn refuse_values_as_ids(&self) -> Result<()> {
        let body = self.body();
        let is_fraction = |cell: &str| is_decimal(cell) && whole(cell).is_none();
        let [sources, targets] =
            self.columns.map(|at| is_mostly(body, |row| is_fraction(row.cell(at))));
        // Fractions at both ends are ids such as arXiv's.
        if sources == targets || self.choices.ids == Some(IdKind::Text) {
            return Ok(());
        }
        Err(refusal(&body[0], "has a value where an id belongs; pick the ids with --columns A,B"))
    }

    /// Refuses rows that differ in the words after their ids, or have a name in single quotes.
    pub(super) fn refuse_names_with_spaces(&self) -> Result<()> {
        let rows = self.body();
        let after = self.columns[1] + 1;
        let is_word = |it: &str| {
            !(looks_like_value(it) || is_missing_value(it) || it.starts_with(['%', '{']))
        };
        let words = |row: &Row| row.fields.iter().skip(after).take_while(|it| is_word(it)).count();
        let ragged = rows.iter().any(|row| words(row) != words(&rows[0]));
        let is_cut = |id: &str| id.starts_with('\'') && !id.ends_with('\'');
        let is_suspect = |row: &Row| is_cut(row.cell(0)) || (ragged && !row.is_numeric([0, 1]));
        let Some(row) = rows.iter().find(|row| words(row) > 0 && is_suspect(row)) else {
            return Ok(());
        };
        let reason = "has more words than two ids; put names with spaces in double quotes and each \
                      edge on its own row, or give --columns A,B";
        Err(refusal(row, reason))
    }

    /// Refuses a header that names the ids of two kinds of thing, if those could meet. Unfamiliar
    /// kinds get a warning, as most are roles of one kind.
    pub(super) fn judge_kinds_of_thing(&self, report: &mut Report) -> Result<()> {
        let Some(header) = self.header.as_ref().filter(|_| !self.bipartite) else { return Ok(()) };
        let body = self.body();
        let [a, b] = self.columns;
        let could_meet = is_mostly(body, |row| row.is_numeric([a, b]))
            || column(body, a).any(|id| column(body, b).any(|other| other == id));
        if !(could_meet && are_different_things([header.cell(a), header.cell(b)])) {
            return Ok(());
        }
        let reason = format!(
            "seems to name the ids of two different things; --bipartite keeps them apart, and --columns \
             {},{} makes an id in both columns one vertex",
            a + 1,
            b + 1
        );
        if is_thing(header.cell(a)) && is_thing(header.cell(b)) {
            return Err(refusal(header, &reason));
        }
        report.warn(header.line, format!("{} {reason}", excerpt(&header.text)));
        Ok(())
    }

    /// Refuses a first row that may be an edge or a header, and tells of a title that may be data.
    pub(super) fn judge_top(&self, body: &[Row], report: &mut Report) -> Result<()> {
        let Some(first) = body.first() else { return Ok(()) };
        let header = self.header_row();
        let titles = &self.rows[..self.top_rows - usize::from(header.is_some())];
        let could_be_data = |row: &&Row| header.is_none() || row.width() == first.width();
        if let Some(row) = titles.iter().find(could_be_data) {
            let title = excerpt(&row.text);
            report.warn(row.line, format!("{title} is skipped as a title; --no-header reads it"));
        }
        // `1,000` is no number to this reader, but it is no column name either.
        let is_numeral = |name: &str| name.starts_with(|c: char| c.is_ascii_digit());
        let numerals = header.filter(|row| is_numeral(row.cell(0)) && is_numeral(row.cell(1)));
        let numerals = numerals.filter(|row| !has_default_names(row));
        let is_apart = self.top_rows == 0
            && !self.choices.looks_up_ids
            && first.fields.len() > 1
            && starts_apart(body, self.columns);
        match numerals.or(is_apart.then_some(first)) {
            Some(row) => {
                Err(refusal(row, "may be a header or an edge; give --header or --no-header"))
            }
            None => Ok(()),
        }
    }
}

/// Whether no other row has the first row's ids, and some other sign sets that row apart.
fn starts_apart(rows: &[Row], columns: [usize; 2]) -> bool {
    let first = &rows[0];
    let below = &rows[1..];
    let ids = |row| columns.map(|column| Row::cell(row, column));
    let cells = || below.iter().flat_map(|row| &row.fields);
    let is_new = |id: &str| !is_decimal(id) && !cells().any(|it| it == id);
    let is_only_lone_edge = || {
        let Values(degrees) = Values::new(rows.iter().flat_map(ids));
        below.iter().all(|row| ids(row).iter().any(|id| degrees.get(id) > Some(&1)))
    };
    let gap = |row: usize| rows.get(row + 1).map_or(1, |next| next.line - rows[row].line);
    let is_offset = |next: &Row| next.width() < first.width() || gap(0) > gap(1);
    ids(first).into_iter().all(is_new)
        && (ids(first).into_iter().all(is_noun)
            || below.first().is_some_and(is_offset)
            || (columns == [0, 2] && !is_arrow(first.cell(1)) && !below.is_empty() && is_new(first.cell(1)))
            // Among this many edges, a lone one comes first by chance in under 2% of files.
            || (rows.len() > 32 && is_only_lone_edge()))
}
