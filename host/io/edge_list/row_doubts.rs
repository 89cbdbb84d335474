//! Odd rows, gathered chunk by chunk. The file as a whole decides what each means.

use super::dialect::Dialect;
use crate::Result;
use crate::io::fault::{excerpt, fault};
use crate::io::number::whole;
use crate::io::report::Report;

/// The most lines that are named for one cause.
const EXAMPLES: usize = 5;

/// Why a row may get a warning, or be refused.
#[derive(Clone, Copy)]
pub(super) enum Cause {
    NameInFirstColumn,
    NameInSecondColumn,
    RoundedNumber,
    GroupedThousands,
    RowOfTotals,
    FailedFormula,
    Hashtags,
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
pub(in crate::io) struct RowDoubts([Occurrences; Cause::CommentLikeNumbers as usize + 1]);

impl RowDoubts {
    pub(super) fn note(&mut self, cause: Cause, line: u64, text: &str) {
        self.0[cause as usize].count += 1;
        self.0[cause as usize].keep(line, text);
    }

    /// Looks at an id that is not a plain number, at end 0 or 1 of its edge.
    pub(in crate::io) fn inspect(&mut self, line: u64, end: usize, id: &str) {
        let Some(value) = whole(id) else {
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

    pub(in crate::io) fn add(&mut self, later: &Self, lines_before: u64) {
        for (all, later) in self.0.iter_mut().zip(&later.0) {
            all.count += later.count;
            later.examples.iter().for_each(|(line, text)| all.keep(lines_before + line, text));
        }
    }

    /// The ids in either column that are no whole numbers.
    fn names(&self) -> [&Occurrences; 2] {
        [Cause::NameInFirstColumn, Cause::NameInSecondColumn].map(|it| &self.0[it as usize])
    }

    fn name_count(&self) -> u64 {
        self.names().iter().map(|it| it.count).sum()
    }

    /// Warns of a few names among ids that are otherwise whole numbers.
    fn warn_of_stray_names(&self, dialect: &Dialect, report: &mut Report) {
        let rows = report.rows;
        let is_rare = |it: &&Occurrences| {
            if dialect.bipartite { 3 * it.count <= rows } else { 3 * self.name_count() <= 2 * rows }
        };
        let mut strays: Vec<_> =
            self.names().into_iter().filter(is_rare).flat_map(|it| &it.examples).collect();
        strays.sort();
        let mut first_strays = Occurrences::default();
        strays.iter().for_each(|(line, text)| first_strays.keep(*line, text));
        for (line, text) in &first_strays.examples {
            let reason = "is a name among whole numbers, and may be a typo; it is a vertex of its \
                          own, and ids are compared as text";
            report.warn(*line, format!("the id {} {reason}", excerpt(text)));
        }
    }

    pub(in crate::io) fn report(&self, dialect: &Dialect, report: &mut Report) -> Result<()> {
        let guesses_ids = dialect.choices.ids.is_none();
        if guesses_ids {
            self.warn_of_stray_names(dialect, report);
        }
        let rows = report.rows;
        let names = self.name_count();
        let message = |cause: Cause, reason: &str| {
            let Occurrences { count, examples } = &self.0[cause as usize];
            let (line, text) = examples.first()?;
            let others = format!(" (and {} more like it)", count - 1);
            let others = if *count > 1 { &others } else { "" };
            Some((*line, format!("{}{others} {reason}", excerpt(text))))
        };
        let could_be_names = names > 0 || rows == 0;
        let merges_numbers = guesses_ids && names == 0;
        let has_few_points = self.0[Cause::GroupedThousands as usize].count < rows;
        let refusals = [
            (
                Cause::RowOfTotals,
                guesses_ids && !dialect.bipartite,
                "looks like a row of totals; delete it, or give --ids text to read it as an edge",
            ),
            (
                Cause::RoundedNumber,
                merges_numbers,
                "looks rounded by a spreadsheet, which merges different ids; export them as text, \
                 or give --ids numbers if it is exact",
            ),
            (
                Cause::GroupedThousands,
                merges_numbers && has_few_points,
                "has a point that may mark thousands; remove it, or give --ids numbers if it marks \
                 decimals",
            ),
            (Cause::FailedFormula, true, "has a spreadsheet's error where an id belongs"),
            (
                Cause::Hashtags,
                could_be_names,
                "may be a comment or an edge; quote an id that starts with #, and put a space \
                 after a comment's #",
            ),
        ];
        for (cause, applies, reason) in refusals {
            if let Some((line, reason)) = message(cause, reason).filter(|_| applies) {
                return Err(fault(line, reason));
            }
        }
        let reason =
            "is skipped as a comment, but looks like data; quote an id that starts with # or %";
        let like_names = message(Cause::CommentLikeNames, reason).filter(|_| could_be_names);
        for (line, reason) in
            like_names.into_iter().chain(message(Cause::CommentLikeNumbers, reason))
        {
            report.warn(line, reason);
        }
        Ok(())
    }
}
