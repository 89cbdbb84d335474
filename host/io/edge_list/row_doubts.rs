//! Warnings about single rows, gathered chunk by chunk.

use crate::io::fault::excerpt;
use crate::io::number::{is_decimal, whole};
use crate::io::report::Report;

/// The most lines that are named for one cause.
const EXAMPLES: usize = 5;

/// Why a row may get a warning.
#[derive(Clone, Copy)]
pub(super) enum Cause {
    NameInFirstColumn,
    NameInSecondColumn,
    Fraction,
    RoundedNumber,
    GroupedThousands,
    NotUtf8,
    RowOfTotals,
    CommentLikeNames,
    CommentLikeNumbers,
}

/// How often a cause was seen, with its first distinct examples by line.
#[derive(Default)]
struct Occurrences {
    count: u64,
    examples: Vec<(u64, String)>,
}

impl Occurrences {
    fn keep(&mut self, line: u64, text: &str) {
        if self.examples.len() < EXAMPLES && self.examples.iter().all(|(_, seen)| seen != text) {
            self.examples.push((line, text.to_owned()));
        }
    }
}

#[derive(Default)]
pub(super) struct RowWarnings([Occurrences; Cause::CommentLikeNumbers as usize + 1]);

impl RowWarnings {
    pub(super) fn note(&mut self, cause: Cause, line: u64, text: &str) {
        self.0[cause as usize].count += 1;
        self.0[cause as usize].keep(line, text);
    }

    /// Looks at an id that is not a plain number, at end 0 or 1 of its edge.
    pub(super) fn inspect(&mut self, line: u64, end: usize, id: &str) {
        let Some(value) = whole(id) else {
            if id.contains('.') && is_decimal(id) {
                self.note(Cause::Fraction, line, id);
            }
            return self.note([Cause::NameInFirstColumn, Cause::NameInSecondColumn][end], line, id);
        };
        // Spreadsheets show numbers of twelve digits or more as 1.23457E+17, and save that.
        let digits = value.unsigned_abs().checked_ilog10().unwrap_or(0) as usize + 1;
        if digits > 11 && id.find(['e', 'E']).is_some_and(|mantissa| mantissa < digits) {
            self.note(Cause::RoundedNumber, line, id);
        } else if id.ends_with(".000") && (1..1000).contains(&value) {
            self.note(Cause::GroupedThousands, line, id);
        }
    }

    pub(super) fn add(&mut self, later: &Self, lines_before: u64) {
        for (all, later) in self.0.iter_mut().zip(&later.0) {
            all.count += later.count;
            later.examples.iter().for_each(|(line, text)| all.keep(lines_before + line, text));
        }
    }

    pub(super) fn report(&self, bipartite: bool, report: &mut Report) {
        let (rows, columns) = (report.rows, &self.0[..=Cause::NameInSecondColumn as usize]);
        let names = columns[0].count + columns[1].count;
        let is_rare = |it: &&Occurrences| {
            if bipartite { 3 * it.count <= rows } else { 3 * names <= 2 * rows }
        };
        let mut strays: Vec<_> =
            columns.iter().filter(is_rare).flat_map(|it| &it.examples).collect();
        strays.sort();
        let mut first_strays = Occurrences::default();
        strays.iter().for_each(|(line, text)| first_strays.keep(*line, text));
        for (line, text) in &first_strays.examples {
            let reason = "is a name among whole numbers, and may be a typo; it is a vertex of its \
                          own, and ids are compared as text";
            report.warn(*line, format!("the id {} {reason}", excerpt(text)));
        }

        let mut warn = |cause: Cause, applies: bool, reason: &str| {
            let Occurrences { count, examples } = &self.0[cause as usize];
            if let Some((line, text)) = examples.first().filter(|_| applies) {
                let others = format!(" (and {} more like it)", count - 1);
                let others = if *count > 1 { &others } else { "" };
                report.warn(*line, format!("{}{others} {reason}", excerpt(text)));
            }
        };
        let reason = "is read as an id, but looks like a value; --columns A,B picks other columns";
        warn(Cause::Fraction, strays.is_empty(), reason);
        warn(Cause::RowOfTotals, true, "is read as an edge; if it is a row of totals, delete it");
        let reason = "looks rounded by a spreadsheet, which merges different ids";
        warn(Cause::RoundedNumber, names == 0, reason);
        let reason = "is read with a decimal point; if it means thousands, remove the point";
        let is_rare = self.0[Cause::GroupedThousands as usize].count < rows;
        warn(Cause::GroupedThousands, names == 0 && is_rare, reason);
        let reason = "is not UTF-8, so it is read as Windows-1252; save the file as UTF-8";
        warn(Cause::NotUtf8, true, reason);
        let reason =
            "is skipped as a comment, but looks like data; quote an id that starts with # or %";
        warn(Cause::CommentLikeNames, names > 0 || rows == 0, reason);
        warn(Cause::CommentLikeNumbers, true, reason);
    }
}
