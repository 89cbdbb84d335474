//! Where the data starts, with the id columns that the caller or a header gives.

use super::table::{TOP_ROWS, Table};
use crate::Result;
use crate::io::choices::Choices;
use crate::io::edge_list::column_names::{is_attribute, is_known};
use crate::io::edge_list::fields::{Fields, cell, filled_width};
use crate::io::edge_list::sample::Row;
use crate::io::fault::{excerpt, fault, file_fault};
use crate::io::number::looks_like_value;

pub(super) struct Layout<'a> {
    /// The rows of title or header, which a comment header is not among.
    pub(super) top: Table<'a>,
    pub(super) body: Table<'a>,
    pub(super) header: Option<(&'a Row, &'a Fields<'a>)>,
    /// 1 if the header leaves out an index, which R shows by quotes and pandas by an indent.
    pub(super) shift: usize,
    pub(super) columns: [usize; 2],
    /// Whether the caller or well-known names chose the columns.
    pub(super) chosen: bool,
}

impl<'a> Table<'a> {
    /// Applies `--header` and `--columns`. `comment` is the last one above the rows.
    pub(super) fn layout(
        self,
        comment: Option<&'a (&Row, Fields<'_>)>,
        choices: &Choices,
    ) -> Result<Layout<'a>> {
        let comment = comment.map(|(row, names)| (*row, names)).filter(|it| self.fits_under(it.1));
        let ids = match choices.columns.as_ref().map(|it| (it, position(&it[0]), position(&it[1])))
        {
            Some((_, Some(a), Some(b))) => [a, b],
            Some((names, ..)) => return self.layout_by_names(names, comment, choices.header),
            None => [0, 1],
        };
        // Prose has as many words as there are columns only by chance.
        let comment = comment.filter(|(row, names)| {
            (!row.text.starts_with(' ')
                || !row.text.trim().contains(' ')
                || row.text.contains('\t'))
                || (self.named_columns(names).is_some() || names.iter().all(|it| is_known(it)))
        });
        let last = self.last_top_row(ids).filter(|_| choices.header != Some(false));
        let is_demanded = choices.header == Some(true) && comment.is_none();
        let last = last.or(self.demanded_header().filter(|_| is_demanded));
        let layout = self.below(last, comment);
        if choices.columns.is_some() {
            return layout.choose(ids);
        }
        let (names, shift) = (layout.names(), layout.shift);
        if let Some(named) = self.named_columns(names) {
            return layout.choose(named.map(|column| column + shift));
        }
        let first = usize::from(filled_width(names) > 2 && layout.starts_with_index());
        let columns = layout.candidates().first_chunk().copied().unwrap_or([first, first + 1]);
        Ok(Layout { columns: columns.map(|column| column + shift), ..layout })
    }

    /// The layout whose top ends in row `last`, or else is the comment.
    fn below(self, last: Option<usize>, comment: Option<(&'a Row, &'a Fields<'a>)>) -> Layout<'a> {
        let row = last.map(|at| (&self.rows[at], &self.fields[at]));
        let header = row.or(comment).filter(|(_, names)| filled_width(names) > 1);
        let rows = last.map_or(0, |last| last + 1);
        let (top, body) = (self.first(rows), self.skip(rows));
        let shift = usize::from(header.is_some_and(|(row, names)| {
            let quoted = body.rows.iter().chain([row]).all(|row| row.text.starts_with('"'));
            (quoted || row.text.starts_with(' ')) && body.has_index_beside(names)
        }));
        Layout { top, body, header, shift, columns: [0, 1], chosen: false }
    }

    /// Whether a comment of these fields could be the header.
    fn fits_under(self, names: &Fields<'_>) -> bool {
        let fits = |row: &Fields<'_>| [row.len(), filled_width(row)].contains(&names.len());
        self.fields.first().is_some_and(fits)
            && !names
                .iter()
                .any(|it| looks_like_value(it) || it.ends_with(':') || it.starts_with('#'))
            && (self.named_columns(names).is_some() || !self.recurs(names, 1, [0, 1]))
    }

    fn layout_by_names(
        self,
        wanted: &[String; 2],
        comment: Option<(&'a Row, &'a Fields<'a>)>,
        header: Option<bool>,
    ) -> Result<Layout<'a>> {
        let rows = if header == Some(false) { 0 } else { self.rows.len().min(TOP_ROWS) };
        for layout in (0..rows).map(Some).chain([None]).map(|last| self.below(last, comment)) {
            let find = |wanted: &String| {
                let exact = layout.names().iter().position(|name| name == wanted);
                let loose = layout.names().iter().position(|it| it.eq_ignore_ascii_case(wanted));
                exact.or(loose).map(|column| column + layout.shift).or(position(wanted))
            };
            if let [Some(a), Some(b)] = wanted.each_ref().map(find) {
                return layout.choose([a, b]);
            }
        }
        let ([a, b], first) = (wanted.each_ref().map(|name| excerpt(name)), self.rows.first());
        let found = first.map(|row| format!(", and the first row is {}", excerpt(&row.text)));
        let advice =
            "--columns takes names, or positions from 1".to_owned() + &found.unwrap_or_default();
        Err(fault(
            first.map(|row| row.line),
            format!("no header has the columns {a} and {b}; {advice}"),
        ))
    }
}

impl<'a> Layout<'a> {
    fn choose(self, columns: [usize; 2]) -> Result<Self> {
        let layout = (columns[0] != columns[1]).then_some(Self { columns, chosen: true, ..self });
        layout.ok_or_else(|| file_fault("--columns names the same column twice"))
    }

    pub(super) fn names(&self) -> &'a Fields<'a> {
        self.header.map_or(const { &Vec::new() }, |(_, names)| names)
    }

    pub(super) fn id_names(&self) -> [&str; 2] {
        self.columns.map(|column| cell(self.names(), column.wrapping_sub(self.shift)))
    }

    fn starts_with_index(&self) -> bool {
        matches!(cell(self.names(), 0), "" | "Unnamed: 0")
    }

    /// The columns whose names do not rule out ids.
    pub(super) fn candidates(&self) -> Vec<usize> {
        let columns = usize::from(self.starts_with_index())..filled_width(self.names());
        columns.filter(|&column| !is_attribute(&self.names()[column])).collect()
    }
}

fn position(column: &str) -> Option<usize> {
    column.parse::<usize>().ok()?.checked_sub(1)
}
