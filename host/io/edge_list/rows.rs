//! Parses the rows of one chunk. Rows of plain integers take a tight loop of their own.

use std::borrow::Cow;

use super::column_names::{is_total, usual_columns};
use super::dialect::Dialect;
use super::fields::{BLANKS, Fields, Splitter, filled_width, is_empty_row};
use super::row_warnings::{Cause, RowWarnings};
use super::sample::Row;
use crate::Result;
use crate::io::fault::{excerpt, fault};
use crate::io::ids::EdgeCollector;
use crate::io::labels::{Id, Label};
use crate::io::number::{plain, plain_at, whole};
use crate::io::report::Report;
use crate::io::text::{Lines, MAX_LINE_BYTES, after_line_end, is_comment, trim};
use crate::io::weight::{Marks, WeightPlace, attribute};

pub(super) struct RowParser<'a> {
    dialect: &'a Dialect,
    splitter: Splitter,
    pub(super) counts: Report,
    pub(super) warnings: RowWarnings,
    /// One for each row, if the dialect has them.
    pub(super) weights: Vec<f64>,
    pub(super) marks: Marks,
    /// The width of the first row of data.
    width: usize,
    /// That row, if it has only integers, so that other such rows must be as wide.
    model: Option<&'a Row>,
}

impl<'a> RowParser<'a> {
    pub(super) fn new(dialect: &'a Dialect) -> Self {
        let (splitter, (counts, warnings)) = (Splitter::new(dialect.separator), Default::default());
        let first = dialect.body().first();
        let model = first.filter(|row| !dialect.chosen && is_integers(&row.fields));
        Self {
            dialect,
            splitter,
            counts,
            warnings,
            weights: Vec::new(),
            marks: Marks::default(),
            width: first.map_or(2, Row::width),
            model,
        }
    }

    pub(super) fn parse(
        &mut self,
        mut lines: Lines<'_>,
        edges: &mut impl EdgeCollector,
    ) -> Result<()> {
        let (&Dialect { separator, columns, .. }, width) = (self.dialect, self.width);
        let mut fields = Fields::new();
        loop {
            if columns == [0, 1] {
                let (before, mut outcome) = (lines.number, Ok(()));
                lines.take_while(|text, at, line| {
                    let (ids, next) = plain_row(text, at, separator, width)?;
                    if let Some(place) = &self.dialect.weights {
                        let field = plain_field(&text[at..next], separator, place);
                        self.weights.push(self.marks.parse(field, line).ok()?);
                    }
                    let pushed = edges.push(line, ids.map(Id::Plain));
                    pushed.map(|()| next).map_err(|error| outcome = Err(error)).ok()
                });
                outcome?;
                self.counts.rows += lines.number - before;
            }
            let Some(text) = lines.next_line()? else { return Ok(()) };
            let (line, recoded) = (lines.number, matches!(text, Cow::Owned(_)));
            let text = self.splitter.finish_row(&text, &mut lines).map_or(text, Cow::Owned);
            let mut own_fields = Fields::new();
            let ids = match &text {
                Cow::Borrowed(text) => self.row(text, line, &mut fields),
                Cow::Owned(text) => self.row(text, line, &mut own_fields),
            };
            let Some(ids) = ids.map_err(|reason| fault(line, reason))? else { continue };
            for (end, id) in ids.into_iter().enumerate() {
                let Id::Text(id) = id else { continue };
                self.warnings.inspect(line, end, id);
                if recoded && !id.is_ascii() {
                    self.warnings.note(Cause::NotUtf8, line, id);
                }
            }
            self.counts.rows += 1;
            edges.push(line, ids)?;
        }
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
        let weight =
            self.dialect.weights.as_ref().filter(|_| filled_width(fields) > 1).map(|place| {
                match place {
                    WeightPlace::Column(column) => self
                        .marks
                        .parse(fields.get(*column).map(|it| &**it), line)
                        .map_err(|why| format!("in column {}, {why}", column + 1)),
                    WeightPlace::Attribute(key) => self.marks.parse(attribute(text, key), line),
                }
            });
        let ids = weight
            .transpose()
            .map(|it| self.weights.extend(it))
            .and_then(|()| self.ids(fields, trimmed));
        let ids = ids.map_err(|reason| {
            let has_total = fields.iter().any(|field| is_total(field));
            reason + if has_total { "; if it is a row of totals, delete it" } else { "" }
        })?;
        if matches!(ids, [Id::Text(label), other] if is_total(label) && Label(other).is_number()) {
            self.warnings.note(Cause::RowOfTotals, line, trimmed);
        }
        Ok(Some(ids))
    }

    fn ids<'f>(&self, fields: &'f Fields<'_>, text: &str) -> Result<[Id<'f>; 2], String> {
        let (filled, width) = (filled_width(fields), self.width);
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
        Ok([id(fields, self.dialect.columns[0])?, id(fields, self.dialect.columns[1])?])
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
            let failed = fields[0] == "N/A" || fields[0].ends_with(['!', '?']);
            let numbers = failed || is_integers(&fields[..2.min(fields.len())]);
            let cause = if numbers { Cause::CommentLikeNumbers } else { Cause::CommentLikeNames };
            self.warnings.note(cause, line, text);
        }
    }
}

fn is_integers(fields: &[Cow<'_, str>]) -> bool {
    fields.iter().all(|field| field.is_empty() || (!field.contains('.') && whole(field).is_some()))
}

fn id<'a>(fields: &'a Fields<'_>, column: usize) -> Result<Id<'a>, String> {
    let (width, position) = (fields.len(), column + 1);
    Err(match fields.get(column) {
        None => format!("this row has {width} fields, and an id belongs in column {position}"),
        Some(id) if id.is_empty() => format!("the id in column {position} is empty"),
        Some(id) if id.contains('\n') => {
            format!("the id {} has a line break; remove it, or any stray quote", excerpt(id))
        }
        Some(id) if id.bytes().any(|byte| byte.is_ascii_control() && byte != b'\t') => {
            format!("the id {} has a control character; is this binary data?", excerpt(id))
        }
        Some(id) => return Ok(plain(id).map_or(Id::Text(id), Id::Plain)),
    })
}

/// A row of `width` simple fields, the first two being plain numbers, and the next line's start.
#[inline(always)]
fn plain_row(text: &[u8], start: usize, separator: u8, width: usize) -> Option<([u64; 2], usize)> {
    let separated = |at: usize| {
        let byte = *text.get(at)?;
        (byte == separator || (separator == BLANKS && byte == b'\t')).then_some(at + 1)
    };
    let (source, at) = plain_at(text, start)?;
    let (target, mut at) = plain_at(text, separated(at)?)?;
    for _ in 2..width {
        let field = separated(at)?;
        let is_simple = |byte: &&u8| matches!(byte, b'-'..=b':' | b'A'..=b'{' | b'}' | b'~' | b'+');
        at = field + text[field..].iter().take_while(is_simple).count();
        if at == field || at - start >= MAX_LINE_BYTES {
            return None;
        }
    }
    let next = after_line_end(text, at).or_else(|| after_line_end(text, separated(at)?))?;
    Some(([source, target], next))
}

/// The weight's text in a row that [`plain_row`] takes.
fn plain_field<'a>(row: &'a [u8], separator: u8, place: &WeightPlace) -> Option<&'a str> {
    let WeightPlace::Column(column) = *place else { return None };
    str::from_utf8(row.split(|&byte| byte == separator || byte.is_ascii_whitespace()).nth(column)?)
        .ok()
}
