//! The id columns that the caller or a header gives.

use super::header::{comment_fits, demanded_header, is_prose, last_top_row};
use super::table::{has_unnamed_index, named_columns, top};
use crate::Result;
use crate::io::choices::Choices;
use crate::io::edge_list::column_names::is_attribute;
use crate::io::edge_list::dialect::Dialect;
use crate::io::fault::{excerpt, fault};

impl Dialect {
    /// Applies `--header` and `--columns`, and guesses from the names what they leave open.
    pub(super) fn find_header_and_columns(&mut self, choices: &Choices) -> Result<()> {
        self.comment.take_if(|comment| !comment_fits(&self.rows, comment));
        (self.columns, self.chosen) = ([0, 1], choices.columns.is_some());
        if let Some(wanted) = &choices.columns {
            let [Some(a), Some(b)] = wanted.each_ref().map(|it| position(it)) else {
                return self.find_names(wanted, choices.header);
            };
            self.columns = [a, b];
        }
        self.comment.take_if(|comment| is_prose(&self.rows, comment));
        let last = last_top_row(&self.rows, self.columns).filter(|_| choices.header != Some(false));
        let is_demanded = choices.header == Some(true) && self.comment.is_none();
        let last = last.or(demanded_header(&self.rows).filter(|_| is_demanded));
        self.top_rows = last.map_or(0, |last| last + 1);

        if let Some(header) = self.header().filter(|_| !self.chosen) {
            let (named, shift) = (named_columns(&self.rows, header), self.shift());
            let first = usize::from(header.width() > 2 && is_index(header.cell(0)));
            let columns = named.or(self.candidates().first_chunk().copied());
            self.columns = columns.unwrap_or([first, first + 1]).map(|column| column + shift);
            self.chosen = named.is_some();
        }
        Ok(())
    }

    /// Takes as the header the first row that has both names, or else the comment.
    fn find_names(&mut self, wanted: &[String; 2], header: Option<bool>) -> Result<()> {
        let rows = if header == Some(false) { 0 } else { top(&self.rows).len() };
        for top_rows in (1..=rows).chain([0]) {
            self.top_rows = top_rows;
            let find = |wanted: &String| {
                let exact = self.names().iter().position(|name| name == wanted);
                let loose = self.names().iter().position(|it| it.eq_ignore_ascii_case(wanted));
                exact.or(loose).map(|column| column + self.shift()).or(position(wanted))
            };
            if let [Some(a), Some(b)] = wanted.each_ref().map(find) {
                self.columns = [a, b];
                return Ok(());
            }
        }
        let ([a, b], first) = (wanted.each_ref().map(|name| excerpt(name)), self.rows.first());
        let found = first.map(|row| format!(", and the first row is {}", excerpt(&row.text)));
        let reason = format!(
            "no header has the columns {a} and {b}; --columns takes names, or positions from 1"
        );
        Err(fault(first.map(|row| row.line), reason + &found.unwrap_or_default()))
    }

    /// 1 if the header leaves out an index, which R shows by quotes and pandas by an indent.
    pub(super) fn shift(&self) -> usize {
        usize::from(self.header().is_some_and(|header| {
            let quoted = self.body().iter().chain([header]).all(|row| row.text.starts_with('"'));
            (quoted || header.text.starts_with(' ')) && has_unnamed_index(self.body(), header)
        }))
    }

    pub(super) fn id_names(&self) -> [&str; 2] {
        let name = |column: usize| self.names().get(column.checked_sub(self.shift())?);
        self.columns.map(|column| name(column).map_or("", |name| name))
    }

    /// The columns whose names do not rule out ids.
    pub(super) fn candidates(&self) -> Vec<usize> {
        let Some(header) = self.header() else { return Vec::new() };
        let columns = usize::from(is_index(header.cell(0)))..header.width();
        columns.filter(|&column| !is_attribute(header.cell(column))).collect()
    }
}

fn is_index(name: &str) -> bool {
    matches!(name, "" | "Unnamed: 0")
}

fn position(column: &str) -> Option<usize> {
    column.parse::<usize>().ok()?.checked_sub(1)
}
