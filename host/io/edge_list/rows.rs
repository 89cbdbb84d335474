//! Parses the rows of one chunk. Rows of plain integers take a tight loop of their own.

use std::borrow::Cow;

use super::column_names::{is_total, usual_columns};
use super::dialect::{Dialect, WeightPlace};
use super::fields::{Fields, Splitter, filled_width, is_empty_row};
use super::plain_rows::{as_text, plain_fields, plain_row};
use super::row_doubts::{Cause, RowDoubts};
use super::sample::Row;
use crate::Result;
use crate::io::choices::IdKind;
use crate::io::fault::{excerpt, fault};
use crate::io::id_text::{check_characters, check_decoded, id_of};
use crate::io::ids::EdgeCollector;
use crate::io::labels::{Id, Label};
use crate::io::number::whole;
use crate::io::report::Report;
use crate::io::text::{Lines, is_comment, trim};
use crate::io::ways::Way;
use crate::io::weights::{Weights, is_number_but_one};

pub(super) struct RowParser<'a> {
    dialect: &'a Dialect,
    splitter: Splitter,
    pub(super) counts: Report,
    pub(super) doubts: RowDoubts,
    pub(super) weights: Weights,
    /// One for each row, if the dialect has arrows.
    pub(super) ways: Vec<Way>,
    /// Whether U+FFFD always stands for bytes that did not decode.
    is_decoded: bool,
    /// The width of the first row of data.
    width: usize,
    /// That row, if it has only integers, so that other such rows must be as wide.
    model: Option<&'a Row>,
}

impl<'a> RowParser<'a> {
    pub(super) fn new(dialect: &'a Dialect, is_decoded: bool) -> Self {
        let first = dialect.body().first();
        let model = first.filter(|row| !dialect.is_vouched_for() && is_integers(&row.fields));
        Self {
            dialect,
            splitter: Splitter::new(dialect.separator),
            counts: Report::default(),
            doubts: RowDoubts::default(),
            weights: Weights::default(),
            ways: Vec::new(),
            is_decoded,
            width: first.map_or(2, Row::width),
            model,
        }
    }

    pub(super) fn parse(
        &mut self,
        mut lines: Lines<'_>,
        edges: &mut impl EdgeCollector,
    ) -> Result<()> {
        let dialect = self.dialect;
        let may_be_plain = dialect.columns == [0, 1]
            && dialect.ways.is_none()
            && (dialect.weights.is_none() || dialect.always_fits(self.width));
        let mut fields = Fields::new();
        loop {
            if may_be_plain {
                self.take_plain_rows(&mut lines, edges)?;
            }
            let Some(text) = lines.next_line()? else { return Ok(()) };
            let line = lines.number;
            let text = self.splitter.finish_row(&text, &mut lines).map_or(text, Cow::Owned);
            let mut own_fields = Fields::new();
            let ids = match &text {
                Cow::Borrowed(text) => self.row(text, line, &mut fields),
                Cow::Owned(text) => self.row(text, line, &mut own_fields),
            };
            let Some(ids) = ids.map_err(|reason| fault(line, reason))? else { continue };
            for (end, id) in ids.into_iter().enumerate() {
                let Id::Text(id) = id else { continue };
                if self.is_decoded || lines.last_malformed >= line {
                    check_decoded(id).map_err(|reason| fault(line, reason))?;
                }
                self.doubts.inspect(line, end, id);
            }
            self.counts.rows += 1;
            edges.push(line, ids)?;
        }
    }

    /// Takes rows for as long as [`plain_row`] can.
    fn take_plain_rows(
        &mut self,
        lines: &mut Lines<'_>,
        edges: &mut impl EdgeCollector,
    ) -> Result<()> {
        let separator = self.dialect.separator;
        let width = self.width;
        let place = self.dialect.weights.as_ref();
        let looks_for_numbers = width > 2 && self.dialect.seeks_other_numbers(&self.weights);
        let before = lines.number;
        let mut outcome = Ok(());
        lines.take_while(|text, at, line| {
            let (ids, next) = plain_row(text, at, separator, width)?;
            let fields = || plain_fields(&text[at..next], separator);
            if let Some(place) = place {
                let &WeightPlace::Column(column) = place else { return None };
                self.weights.read(line, fields().nth(column).and_then(as_text));
            } else if looks_for_numbers
                && fields().skip(2).filter_map(as_text).any(is_number_but_one)
            {
                return None;
            }
            let pushed = edges.push(line, ids.map(Id::Plain));
            pushed.map(|()| next).map_err(|error| outcome = Err(error)).ok()
        });
        self.counts.rows += lines.number - before;
        outcome
    }

    /// The ids of a row, or `None` if it is skipped.
    fn row<'t, 'f>(
        &mut self,
        text: &'t str,
        line: u64,
        fields: &'f mut Fields<'t>,
    ) -> Result<Option<[Id<'f>; 2]>, String> {
        let trimmed = trim(text);
        if is_comment(trimmed) {
            self.comment(trimmed, line, fields);
            return Ok(None);
        } else if is_empty_row(trimmed) {
            self.counts.blank_lines += 1;
            return Ok(None);
        }
        self.splitter.split(text, fields).map_err(|_| {
            "a quote opens a field here, and none closes it; write a quote that is part of a field \
             twice, inside quotes"
        })?;
        self.splitter.split_typed_numbers(fields);
        if *fields == self.dialect.repeated_header {
            self.counts.header_lines += 1;
            return Ok(None);
        }
        let ids = self.ids(fields, trimmed).map_err(|reason| {
            let has_total = fields.iter().any(|field| is_total(field));
            reason + if has_total { "; if it is a row of totals, delete it" } else { "" }
        })?;
        self.dialect.weigh(line, text, fields, &mut self.weights);
        if let Some(column) = self.dialect.ways {
            self.ways.extend(self.dialect.way(fields.get(column).map_or("", |field| field))?);
        }
        if matches!(ids, [Id::Text(label), other] if is_total(label) && Label(other).is_number()) {
            self.doubts.note(Cause::RowOfTotals, line, trimmed);
        }
        Ok(Some(ids))
    }

    fn ids<'f>(&self, fields: &'f Fields<'_>, text: &str) -> Result<[Id<'f>; 2], String> {
        let filled = filled_width(fields);
        let width = self.width;
        if fields.len() == 1 || (width == 1 && filled == 1) {
            let hint = match width {
                1 => "; if it is a title or a count, start it with #, or give --header",
                2 => "",
                _ => " (adjacency lists are not read)",
            };
            let row = excerpt(text);
            return Err(format!("the row {row} has one field, and an edge needs two{hint}"));
        }
        // One empty cell at the end is a missing value; more are a spreadsheet's padding.
        if let Some(Row { fields: first, line, .. }) = self.model
            && filled.abs_diff(width) > usize::from(fields.len() == first.len())
            && self.dialect.header_row().is_none_or(|it| it.fields.len() < filled.max(width))
            && filled > 1
            && is_integers(fields)
        {
            return Err(format!(
                "this row has {filled} integers and line {line} has {width}, as in adjacency \
                 lists or METIS, which are not read; if each row is one edge, give --columns 1,2, \
                 or --header to skip a first row of counts"
            ));
        }
        let Dialect { columns: [source, target], ref choices, .. } = *self.dialect;
        Ok([id(fields, source, choices.ids)?, id(fields, target, choices.ids)?])
    }

    fn comment<'t>(&mut self, text: &'t str, line: u64, fields: &mut Fields<'t>) {
        self.counts.comment_lines += 1;
        if text[1..].starts_with(|c: char| c.is_alphanumeric() || c == '_')
            && self.splitter.split(&text[1..], fields).is_ok()
            && filled_width(fields) == self.width
            && self.dialect.header.as_ref().is_none_or(|header| *fields != header.fields)
            && usual_columns(fields).is_none()
        {
            // A spreadsheet saves a failed formula as `#N/A` or `#REF!`.
            let errors = ["N/A", "REF!", "VALUE!", "NAME?", "DIV/0!", "NUM!", "NULL!"];
            let cause = if errors.contains(&&*fields[0]) {
                Cause::FailedFormula
            } else if is_integers(&fields[..2.min(fields.len())]) {
                Cause::CommentLikeNumbers
            } else if text.starts_with('#') && fields.get(1).is_some_and(|id| id.starts_with('#')) {
                Cause::Hashtags
            } else {
                Cause::CommentLikeNames
            };
            self.doubts.note(cause, line, text);
        }
    }
}

fn is_integers(fields: &[Cow<'_, str>]) -> bool {
    fields.iter().all(|field| field.is_empty() || (!field.contains('.') && whole(field).is_some()))
}

fn id<'a>(fields: &'a Fields<'_>, column: usize, kind: Option<IdKind>) -> Result<Id<'a>, String> {
    let width = fields.len();
    let position = column + 1;
    Err(match fields.get(column) {
        None => format!("this row has {width} fields, and an id belongs in column {position}"),
        Some(id) if id.is_empty() => format!("the id in column {position} is empty"),
        Some(id) => return check_characters(id).and_then(|()| id_of(id, kind)),
    })
}
