//! The graph formats of the DIMACS challenges: a line such as `p sp 5 7`, then one for each edge.

use super::declared::Declared;
use super::fault::{excerpt, fault, shifted};
use super::number::plain;
use super::report::Report;
use super::text::{Lines, Text, is_comment, trim};
use super::weights::{ThirdField, Weights};
use crate::Result;
use crate::cpu::memory;

/// The words after `p` whose files list edges.
const PROBLEMS: [&str; 10] = ["edge", "edges", "col", "sp", "max", "min", "asn", "tw", "td", "ds"];

/// What the `p` line declares.
pub(super) struct Problem {
    /// The vertices are 1 to this.
    pub(super) vertices: usize,
    edges: u64,
    line: u64,
    pub(super) declared: Declared,
}

impl Problem {
    /// Passes everything above the edges, if the first line that is no comment is a `p` line.
    pub(super) fn sniff(text: &mut Text<'_>, report: &mut Report) -> Result<Option<Self>> {
        let before = text.line;
        let mut lines = Lines::new(text.head()?);
        let mut counts = Report { header_lines: 1, ..Report::default() };
        while let Some(row) = lines.next_line().map_err(|error| shifted(error, before))? {
            if is_skipped(trim(&row), &mut counts) {
                continue;
            }
            let row = trim(&row).to_ascii_lowercase();
            let ["p", kind, n, m] = row.split_whitespace().collect::<Vec<_>>()[..] else { break };
            let (Some(n), Some(edges)) = (plain(n), plain(m)) else { break };
            if !PROBLEMS.contains(&kind) {
                break;
            }
            let bytes = lines.at;
            let passed = lines.number;
            let line = before + lines.number;
            let vertices = u32::try_from(n).map_err(|_| {
                fault(line, format!("a graph of {n} vertices is past the limit of {}", u32::MAX))
            })? as usize;
            report.add(&counts);
            let has_arcs = ["sp", "max", "min"].contains(&kind);
            let declared = Declared { has_weights: has_arcs, is_directed: has_arcs };
            let mut problem = Self { vertices, edges, line, declared };
            text.consume(bytes, passed);
            problem.declared.has_weights |= problem.starts_with_value(text)?;
            return Ok(Some(problem));
        }
        Ok(None)
    }

    /// Whether the first edge has a word after its ends.
    fn starts_with_value(&self, text: &mut Text<'_>) -> Result<bool> {
        let mut lines = Lines::new(text.head()?);
        while let Ok(Some(row)) = lines.next_line() {
            if !is_skipped(trim(&row), &mut Report::default()) {
                return Ok(matches!(self.ends(trim(&row)), Ok((_, Some(_)))));
            }
        }
        Ok(false)
    }

    /// What `edge` makes of each one left in `text`, given its line and its ends from 0. A row's last word
    /// counts as its `third` field.
    pub(super) fn read_edges(
        &self,
        text: &mut Text<'_>,
        third: ThirdField,
        report: &mut Report,
        edge: impl Fn(u64, [u32; 2]) -> Result<[u32; 2]> + Sync,
    ) -> Result<(Vec<[u32; 2]>, Weights)> {
        let parse = |mut lines: Lines<'_>, count| {
            let mut edges = memory::with_capacity(count)?;
            let mut weights = Weights::default();
            let mut counts = Report::default();
            while let Some(row) = lines.next_line()? {
                if is_skipped(trim(&row), &mut counts) {
                    continue;
                }
                let (ends, last) = self.ends(trim(&row)).map_err(|why| fault(lines.number, why))?;
                edges.push(edge(lines.number, ends)?);
                match third {
                    ThirdField::Weight => weights.read(lines.number, last),
                    ThirdField::Undeclared => weights.look_at_third_field(lines.number, last),
                    ThirdField::Ignored => {}
                }
            }
            counts.rows = edges.len() as u64;
            Ok((edges, weights, counts))
        };
        let mut all_edges = Vec::new();
        let mut all_weights = Weights::default();
        text.parse(parse, |(edges, weights, counts), lines_before| {
            report.add(&counts);
            memory::reserve(&mut all_edges, edges.len())?;
            all_edges.extend(edges);
            all_weights.append(weights, lines_before)
        })?;
        Ok((all_edges, all_weights))
    }

    /// The ends of `a 1 2 40`, `e 1 2` or, as PACE writes an edge, `1 2`.
    fn ends<'a>(&self, row: &'a str) -> Result<([u32; 2], Option<&'a str>), String> {
        let mut words = row.split_ascii_whitespace().peekable();
        words.next_if(|tag| matches!(*tag, "a" | "e" | "A" | "E"));
        let mut end = || match words.next().and_then(|word| word.parse::<u64>().ok()) {
            Some(id) if (1..=self.vertices as u64).contains(&id) => Ok((id - 1) as u32),
            Some(id) => Err(format!("vertex {id} is outside the p line's 1 to {}", self.vertices)),
            None => Err(format!("{} is not a DIMACS edge, such as \"e 1 2\"", excerpt(row))),
        };
        Ok(([end()?, end()?], words.next_back()))
    }

    /// Fails unless the whole file had the edges that it promised. Published files count or list
    /// each edge either once or twice.
    pub(super) fn check_count(&self, found: u64, report: &mut Report) -> Result<()> {
        let reason = format!("the p line promises {} edges, and the file has {found}", self.edges);
        match found.checked_mul(2) {
            _ if found == self.edges || self.edges.checked_mul(2) == Some(found) => {}
            Some(twice) if twice == self.edges => {
                report.warn(self.line, reason + "; it counts each twice, or half are missing")
            }
            _ => return Err(fault(self.line, reason)),
        }
        Ok(())
    }
}

/// Counts a line that is blank, a comment, or the data of one vertex.
fn is_skipped(row: &str, counts: &mut Report) -> bool {
    match row.split_ascii_whitespace().next() {
        None => counts.blank_lines += 1,
        Some("n" | "v") => counts.comment_lines += 1,
        Some(word) if word.starts_with(['c', 'C']) || is_comment(word) => counts.comment_lines += 1,
        Some(_) => return false,
    }
    true
}
