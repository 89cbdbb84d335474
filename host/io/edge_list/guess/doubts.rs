//! Signs that a dialect is not the one meant.

use super::overlap::Values;
use super::table::{column, has_unnamed_index, is_mostly};
use crate::Result;
use crate::io::edge_list::column_names::{are_different_things, is_missing_value, is_noun};
use crate::io::edge_list::dialect::Dialect;
use crate::io::edge_list::sample::Row;
use crate::io::fault::{excerpt, fault};
use crate::io::number::{is_decimal, looks_like_value};
use crate::io::report::Report;

fn warn(report: &mut Report, row: &Row, reason: &str) {
    report.warn(row.line, format!("{} {reason}", excerpt(&row.text)));
}

impl Dialect {
    /// Refuses rows whose ids would have punctuation in them.
    pub(super) fn refuse_punctuation(&self) -> Result<()> {
        let (rows, id) = (self.body(), column(self.body(), 0).next().unwrap_or(""));
        let mut words = rows.iter().filter_map(|row| row.text.split_whitespace().next());
        let kind = if rows.len() > 1 && words.all(|word| word.ends_with(':')) {
            "adjacency lists, which are not read; write one edge to a row, or keep the colons"
        } else if self.header.is_none() && id.starts_with('(') && !id.contains(')') {
            "tuples; remove the brackets, or keep them"
        } else {
            return Ok(());
        };
        Err(fault(rows[0].line, format!("these rows look like {kind} with --columns 1,2")))
    }

    /// A warning if rows differ in the words after their ids, or have a name in single quotes.
    pub(super) fn names_with_spaces(&self) -> Option<(u64, String)> {
        let (rows, after) = (self.body(), self.columns[1] + 1);
        let is_word = |it: &str| {
            !(looks_like_value(it) || is_missing_value(it) || it.starts_with(['%', '{']))
        };
        let words = |row: &Row| row.fields.iter().skip(after).take_while(|it| is_word(it)).count();
        let ragged = rows.iter().any(|row| words(row) != words(&rows[0]));
        let is_cut = |id: &str| id.starts_with('\'') && !id.ends_with('\'');
        let is_suspect = |row: &Row| is_cut(row.cell(0)) || (ragged && !row.is_numeric([0, 1]));
        let row = rows.iter().find(|row| words(row) > 0 && is_suspect(row))?;
        let advice = "put names with spaces in double quotes and each edge on its own row, or \
                      give --columns";
        let ids = if after == 2 { "the first two words" } else { "two words" };
        Some((row.line, format!("only {ids} of {} are read as ids; {advice}", excerpt(&row.text))))
    }

    /// Warns if the header may leave out an index, or names the ids of two kinds of thing.
    pub(super) fn warn_of_header(&self, report: &mut Report) {
        let (Some(row), body, [a, b]) = (&self.header, self.body(), self.columns) else { return };
        let is_two_things = !self.bipartite && are_different_things([row.cell(a), row.cell(b)]);
        let could_meet = is_mostly(body, |row| row.is_numeric([a, b]))
            || column(body, a).any(|id| column(body, b).any(|other| other == id));
        if has_unnamed_index(body, row) {
            let reason = "names one column too few; if the first is an index, give --columns 2,3";
            warn(report, row, reason);
        } else if is_two_things && could_meet {
            let reason = "names the ids of two different things, but an id in both columns is one \
                          vertex; --bipartite keeps them apart, or confirm with --columns";
            warn(report, row, &format!("{reason} {},{}", a + 1, b + 1));
        }
    }

    /// Warns where a skipped row could be an edge, or the first edge could be a header.
    pub(super) fn warn_of_top(&self, body: &[Row], report: &mut Report) {
        let (Some(first), header) = (body.first(), self.header_row()) else { return };
        let titles = &self.rows[..self.top_rows - usize::from(header.is_some())];
        let could_be_data = |row: &&Row| header.is_none() || row.width() == first.width();
        if let Some(row) = titles.iter().find(could_be_data) {
            warn(report, row, "is skipped as a title; --no-header reads it as data");
        }
        // `1,000` is no number to this reader, but it is no column name either.
        let is_numeral = |name: &str| name.starts_with(|c: char| c.is_ascii_digit());
        if let Some(row) = header.filter(|row| is_numeral(row.cell(0)) && is_numeral(row.cell(1))) {
            warn(report, row, "is skipped as a header; --no-header reads it as data");
        }
        if self.top_rows == 0 && first.fields.len() > 1 && starts_apart(body, self.columns) {
            warn(report, first, "is read as an edge; --header skips it");
        }
    }
}

/// Whether no other row has the first row's ids, and some other sign sets that row apart.
fn starts_apart(rows: &[Row], columns: [usize; 2]) -> bool {
    let (first, below) = (&rows[0], &rows[1..]);
    let ids = |row| columns.map(|column| Row::cell(row, column));
    let cells = || below.iter().flat_map(|row| &row.fields);
    let is_new = |id: &str| !is_decimal(id) && !cells().any(|it| it == id);
    let is_only_lone_edge = || {
        let Values(degrees) = Values::new(rows.iter().flat_map(ids));
        below.iter().all(|row| ids(row).iter().any(|id| degrees.get(id) > Some(&1)))
    };
    let is_offset = |next: &Row| next.width() < first.width() || next.line > first.line + 1;
    ids(first).into_iter().all(is_new)
        && (ids(first).into_iter().all(is_noun)
            || below.first().is_some_and(is_offset)
            || (columns == [0, 2] && !below.is_empty() && is_new(first.cell(1)))
            // Among this many edges, a lone one comes first by chance in under 2% of files.
            || (rows.len() > 32 && is_only_lone_edge()))
}
