//! The id columns that the caller or a header gives.

use super::header::{comment_fits, demanded_header, is_prose, last_top_row};
use super::table::{column, counts_up, is_words, known_columns, paired_ids, top};
use super::values::Values;
use crate::Result;
use crate::io::choices::Choices;
use crate::io::edge_list::column_names::{is_attribute, is_index};
use crate::io::edge_list::dialect::Dialect;
use crate::io::edge_list::sample::Row;
use crate::io::fault::{excerpt, fault};
use crate::io::weights::is_weight_name;

impl Dialect {
    /// Applies `--header` and `--columns`. `comment` is the last one above the rows.
    pub(super) fn find_columns(&mut self, choices: &Choices, comment: Option<&Row>) -> Result<()> {
        let comment = comment.filter(|comment| comment_fits(&self.rows, comment));
        self.columns = [0, 1];
        self.chosen = choices.columns.is_some();
        if let Some(wanted) = &choices.columns {
            let [Some(a), Some(b)] = wanted.each_ref().map(|it| position(it)) else {
                return self.find_names(wanted, choices.header, comment);
            };
            self.columns = [a, b];
        }
        let comment = comment.filter(|comment| !is_prose(&self.rows, comment));
        let last = match choices.header {
            _ if self.has_schema => Some(0),
            Some(false) => None,
            _ => last_top_row(&self.rows, self.columns),
        };
        let is_demanded = choices.header == Some(true) && comment.is_none();
        self.end_top(last.or(demanded_header(&self.rows).filter(|_| is_demanded)), comment);

        if let Some(header) = self.header.as_ref().filter(|_| !self.chosen) {
            // Where only the weights are named, as in `,,weight`, the index is an end.
            let has_room = header.width() > 2 && !is_weight_name(header.cell(2));
            let first = usize::from(has_room && is_index(header.cell(0)));
            let unnamed = candidates(header).first_chunk().copied().unwrap_or([first, first + 1]);
            let mut named = known_columns(self.body(), header);
            if named.is_none() {
                let pairs = paired_ids(self.body(), header);
                named = pairs.first().copied();
                self.refuse_rival_pairs(header, pairs, unnamed)?;
            }
            self.columns = named.unwrap_or(unnamed);
            self.chosen = named.is_some();
            self.refuse_misplaced_names()?;
        }
        Ok(())
    }

    /// Refuses names such as `from_bank,to_bank,from_account,to_account`, unless one pair comes first.
    /// `unnamed` are the columns that would be taken without such names.
    fn refuse_rival_pairs(
        &self,
        header: &Row,
        mut pairs: Vec<[usize; 2]>,
        unnamed: [usize; 2],
    ) -> Result<()> {
        let Some(&first) = pairs.first() else { return Ok(()) };
        if unnamed.iter().all(|at| first.contains(at)) {
            return Ok(());
        }
        if !unnamed.iter().any(|at| first.contains(at))
            && could_be_ends(self.body(), unnamed, first)
        {
            pairs.insert(0, unnamed);
        }
        let [one, other, ..] = pairs[..] else { return Ok(()) };
        let [one, other] = [one, other].map(|[source, target]| {
            let names = [source, target].map(|at| excerpt(header.cell(at))).join(" and ");
            format!("{names} (--columns {},{})", source + 1, target + 1)
        });
        Err(fault(header.line, format!("the ids may be {one}, or {other}; choose")))
    }

    /// Makes row `last` the header and the rows above it a title, or else `comment` the header.
    fn end_top(&mut self, last: Option<usize>, comment: Option<&Row>) {
        self.top_rows = last.map_or(0, |last| last + 1);
        self.header = last.map(|at| &self.rows[at]).or(comment).cloned();
        self.header.take_if(|header| header.width() < 2);
        self.line_up_header();
    }

    /// Takes as the header the first row that has both names, or else the comment.
    fn find_names(
        &mut self,
        names: &[String; 2],
        header: Option<bool>,
        comment: Option<&Row>,
    ) -> Result<()> {
        let rows = match header {
            _ if self.has_schema => 1,
            Some(false) => 0,
            _ => top(&self.rows).len(),
        };
        for last in (0..rows).map(Some).chain([None]) {
            self.end_top(last, comment);
            let cells = || self.header.iter().flat_map(|header| &header.fields);
            let find = |name: &String| {
                let loose = cells().position(|cell| cell.eq_ignore_ascii_case(name));
                cells().position(|cell| cell == name).or(loose).or(position(name))
            };
            if let [Some(a), Some(b)] = names.each_ref().map(find) {
                self.columns = [a, b];
                return if self.header_fits() { Ok(()) } else { self.refuse_misplaced_names() };
            }
        }
        let [a, b] = names.each_ref().map(|name| excerpt(name));
        let first = self.rows.first();
        let found = first.map(|row| format!(", and the first row is {}", excerpt(&row.text)));
        let reason = format!(
            "no header has the columns {a} and {b}; --columns takes names, or positions from 1"
        );
        Err(fault(first.map(|row| row.line), reason + &found.unwrap_or_default()))
    }
}

/// Whether two columns with unfamiliar names may be the ends, although the `named` ones seem so.
fn could_be_ends(body: &[Row], [a, b]: [usize; 2], named: [usize; 2]) -> bool {
    let [sources, targets] = [a, b].map(|at| Values::new(column(body, at)));
    let is_key = sources.0.len() == body.len();
    let names_are_words = is_words(body, named[0]);
    let are_attributes = match (is_words(body, a), is_words(body, b)) {
        (true, true) => false,
        (false, false) => counts_up(column(body, a)) || (is_key && names_are_words),
        _ => is_key || names_are_words,
    };
    !are_attributes || sources.overlap(&targets) >= 0.25
}

/// The columns whose names do not rule out ids.
pub(super) fn candidates(header: &Row) -> Vec<usize> {
    let columns = usize::from(is_index(header.cell(0)))..header.width();
    columns.filter(|&column| !is_attribute(header.cell(column))).collect()
}

pub(super) fn position(column: &str) -> Option<usize> {
    column.parse::<usize>().ok()?.checked_sub(1)
}
