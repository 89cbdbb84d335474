//! Signs that a layout is not the one meant.

use super::columns::Layout;
use super::table::{Table, is_numeric};
use crate::Result;
use crate::io::edge_list::column_names::{are_different_things, is_missing_value, is_noun};
use crate::io::edge_list::fields::{Fields, cell, filled_width};
use crate::io::edge_list::sample::Row;
use crate::io::fault::{excerpt, fault};
use crate::io::number::{is_decimal, looks_like_value};
use crate::io::report::Report;

fn warn(report: &mut Report, row: &Row, reason: &str) {
    report.warn(row.line, format!("{} {reason}", excerpt(&row.text)));
}

impl Layout<'_> {
    /// Refuses rows whose ids would have punctuation in them.
    pub(super) fn refuse_punctuation(&self) -> Result<()> {
        let (rows, id) = (self.body.rows, self.body.column(0).next().unwrap_or(""));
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
        let (rows, after) = (self.body.fields, self.columns[1] + 1);
        let is_word = |it: &str| {
            !(looks_like_value(it) || is_missing_value(it) || it.starts_with(['%', '{']))
        };
        let words = |row: &Fields<'_>| row.iter().skip(after).take_while(|it| is_word(it)).count();
        let ragged = rows.iter().any(|row| words(row) != words(&rows[0]));
        let is_cut = |id: &str| id.starts_with('\'') && !id.ends_with('\'');
        let has_more_words =
            |row| words(row) > 0 && (is_cut(&row[0]) || ragged && !is_numeric(row, [0, 1]));
        let row = &self.body.rows[rows.iter().position(has_more_words)?];
        let advice = "put names with spaces in double quotes and each edge on its own row, or \
                      give --columns";
        let ids = if after == 2 { "the first two words" } else { "two words" };
        Some((row.line, format!("only {ids} of {} are read as ids; {advice}", excerpt(&row.text))))
    }

    /// Warns if the header may leave out an index, or names the ids of two kinds of thing.
    pub(super) fn warn_of_header(&self, bipartite: bool, report: &mut Report) {
        let (Some((row, names)), body, [a, b]) = (self.header, self.body, self.columns) else {
            return;
        };
        let could_meet = || {
            body.is_mostly(|row| is_numeric(row, [a, b]))
                || body.column(a).any(|id| body.column(b).any(|other| other == id))
        };
        if self.shift == 0 && body.has_index_beside(names) {
            let reason = "names one column too few; if the first is an index, give --columns 2,3";
            warn(report, row, reason);
        } else if !bipartite && are_different_things(self.id_names()) && could_meet() {
            let reason = "names the ids of two different things, but an id in both columns is one \
                          vertex; --bipartite keeps them apart, or confirm with --columns";
            warn(report, row, &format!("{reason} {},{}", a + 1, b + 1));
        }
    }

    /// Warns where a skipped row could be an edge, or the first edge could be a header.
    pub(super) fn warn_of_top(&self, sample: Table<'_>, report: &mut Report) {
        let (top, Table { rows, fields }) = (self.top, sample.skip(self.top.rows.len()));
        let [first, below @ ..] = fields else { return };
        let titles = top.rows.len().saturating_sub(self.header.is_some().into());
        let fits = |width| self.header.is_none() || width == filled_width(first);
        if let Some(at) = top.fields[..titles].iter().position(|row| fits(filled_width(row))) {
            warn(report, &top.rows[at], "is skipped as a title; --no-header reads it as data");
        }
        // `1,000` is no number to this reader, but it is no column name either.
        let is_numeral = |at| cell(self.names(), at).starts_with(|c: char| c.is_ascii_digit());
        if let Some(row) = top.rows.last().filter(|_| is_numeral(0) && is_numeral(1)) {
            warn(report, row, "is skipped as a header; --no-header reads it as data");
        }
        let is_lone = |id: &str| !is_decimal(id) && !below.iter().flatten().any(|it| it == id);
        let stands_apart = below.first().is_some_and(|next| {
            (filled_width(next) < filled_width(first) || rows[1].line > rows[0].line + 1)
                || (self.columns == [0, 2] && is_lone(cell(first, 1)))
        });
        let ids = self.columns.map(|column| cell(first, column));
        let is_header_like = first.len() > 1 && (stands_apart || ids.into_iter().all(is_noun));
        if top.rows.is_empty() && is_header_like && ids.into_iter().all(is_lone) {
            warn(report, &rows[0], "is read as an edge; --header skips it");
        }
    }
}
