//! The entries of a Matrix Market file, parsed in parallel as its header describes them.

use warpblas_kernels::algebra::{Bits, Type};

use super::header::{Field, Header, Symmetry};
use super::value::{negate, parse};
use crate::Result;
use crate::cpu::memory;
use crate::io::fault::{excerpt, fault};
use crate::io::number::{plain_at, whole};
use crate::io::report::Report;
use crate::io::text::{Lines, Text, after_line_end, is_comment, trim};
use crate::io::weights::Weights;

/// A file's entries in its own order, without the mirror images of a symmetric one.
#[derive(Default)]
pub(in crate::io) struct Entries {
    /// Row and column, from 0. Empty for an array.
    pub(in crate::io) positions: Vec<[u32; 2]>,
    /// The bytes of each value, followed in a skew-symmetric matrix by those of its negative.
    pub(super) values: Vec<u8>,
    /// What the third fields of a pattern hold, if it is read as a graph.
    pub(super) third_fields: Weights,
    count: usize,
    /// An entry and its line, wherever the lines stop being consecutive.
    jumps: Vec<(usize, u64)>,
}

impl Entries {
    pub(in crate::io) fn line(&self, entry: usize) -> u64 {
        let (start, line) =
            self.jumps[self.jumps.partition_point(|&(start, _)| start <= entry) - 1];
        line + (entry - start) as u64
    }

    pub(super) fn jump(&mut self, entry: usize, line: u64) -> Result<()> {
        self.jumps.pop_if(|(last, _)| *last == entry);
        memory::push(&mut self.jumps, (entry, line))
    }

    fn append(&mut self, chunk: Self, lines_before: u64) -> Result<()> {
        for &(entry, line) in &chunk.jumps {
            self.jump(self.count + entry, lines_before + line)?;
        }
        memory::reserve(&mut self.positions, chunk.positions.len())?;
        memory::reserve(&mut self.values, chunk.values.len())?;
        self.positions.extend_from_slice(&chunk.positions);
        self.values.extend_from_slice(&chunk.values);
        self.count += chunk.count;
        self.third_fields.append(chunk.third_fields, lines_before)
    }
}

impl Header {
    /// Reads the entries that are left in `text`. Without a type, values are checked and dropped.
    pub(super) fn read_entries(
        &self,
        text: &mut Text<'_>,
        keep: Option<Type>,
        report: &mut Report,
    ) -> Result<Entries> {
        let mut entries = Entries::default();
        let outcome = text.parse(
            |lines, count| self.parse_chunk(lines, count, keep),
            |(chunk, counts), lines_before| {
                report.add(&counts);
                entries.append(chunk, lines_before)?;
                if entries.count as u64 > self.entries {
                    let reason =
                        format!("too many entries: the size line promises {}", self.entries);
                    return Err(fault(entries.line(self.entries as usize), reason));
                }
                Ok(())
            },
        );
        outcome.map(|()| entries).map_err(|error| self.explain(error))
    }

    /// Fails if the whole file had fewer entries than it promised.
    pub(in crate::io) fn check_count(&self, found: u64) -> Result<()> {
        if found == self.entries {
            return Ok(());
        }
        let amount = if found < self.entries { "few" } else { "many" };
        let reason = format!(
            "too {amount} entries: the size line promises {}, and the file has {found}",
            self.entries
        );
        Err(self.explain(fault(self.size_line, reason)))
    }

    fn parse_chunk(
        &self,
        mut lines: Lines<'_>,
        count: usize,
        keep: Option<Type>,
    ) -> Result<(Entries, Report)> {
        let mut entries = Entries::default();
        let mut counts = Report::default();
        entries.jump(0, 1)?;
        memory::reserve(&mut entries.positions, if self.array { 0 } else { count })?;
        loop {
            if self.field == Field::Pattern && !(self.is_graph && keep.is_some()) {
                lines.take_while(|text, at, _| {
                    let (position, next) = self.plain_position(text, at)?;
                    entries.positions.push(position);
                    entries.count += 1;
                    Some(next)
                });
            }
            let Some(line) = lines.next_line()? else {
                counts.rows = entries.count as u64;
                return Ok((entries, counts));
            };
            match trim(&line) {
                "" => counts.blank_lines += 1,
                line if is_comment(line) => counts.comment_lines += 1,
                line => {
                    self.entry(line, lines.number, keep, &mut entries)
                        .map_err(|why| fault(lines.number, why))?;
                    entries.count += 1;
                    continue;
                }
            }
            entries.jump(entries.count, lines.number + 1)?;
        }
    }

    /// A line of just two indices in range, and the start of the next.
    #[inline(always)]
    fn plain_position(&self, text: &[u8], at: usize) -> Option<([u32; 2], usize)> {
        let (row, at) =
            plain_at(text, at).filter(|&(_, at)| matches!(text.get(at), Some(b' ' | b'\t')))?;
        let (column, at) = plain_at(text, at + 1)?;
        Some(([self.place(row, 0)?, self.place(column, 1)?], after_line_end(text, at)?))
    }

    #[inline(always)]
    fn place(&self, index: u64, axis: usize) -> Option<u32> {
        (1..=self.shape[axis] as u64).contains(&index).then(|| (index - 1) as u32)
    }

    fn index(&self, word: Option<&str>, axis: usize) -> Result<u32, String> {
        let name = ["row", "column"][axis];
        let [rows, columns] = self.shape;
        let word = word.ok_or_else(|| format!("this entry has no {name}"))?;
        let index = whole(word)
            .ok_or_else(|| format!("the {name} {} is not a whole number", excerpt(word)))?;
        u64::try_from(index).ok().and_then(|index| self.place(index, axis)).ok_or_else(|| {
            let hint = if index == 0 { "; indices start at 1" } else { "" };
            format!("{name} {index} is outside this {rows} × {columns} matrix{hint}")
        })
    }

    fn entry(
        &self,
        line: &str,
        number: u64,
        keep: Option<Type>,
        entries: &mut Entries,
    ) -> Result<(), String> {
        let mut words = line.split_whitespace().take_while(|word| !word.starts_with('%'));
        let mut on_diagonal = false;
        if !self.array {
            let position = [self.index(words.next(), 0)?, self.index(words.next(), 1)?];
            on_diagonal = position[0] == position[1];
            entries.positions.push(position);
        }
        if self.field == Field::Pattern && self.is_graph {
            match keep {
                Some(_) => entries.third_fields.read(number, words.next()),
                None => entries.third_fields.look_at_third_field(number, words.next()),
            }
        } else if self.field != Field::Pattern {
            let word = words
                .next()
                .ok_or("this entry has no value; a file without values is a pattern")?;
            let of = keep.or(self.declared).unwrap_or(Type::F64);
            if let Some(declared) = self.declared.filter(|&declared| declared != of) {
                value(word, declared)?;
            }
            let bits = value(word, of)?;
            let mut store = |bits: Bits| {
                entries.values.extend(&bits.to_le_bytes()[..keep.map_or(0, Type::size)])
            };
            store(bits);
            if self.symmetry == Symmetry::Skew {
                if on_diagonal && of.is_nonzero(bits) {
                    return Err(format!(
                        "the diagonal of a skew-symmetric matrix is zero, not {word}"
                    ));
                }
                store(
                    negate(bits, of).ok_or_else(|| {
                        format!("the mirror image of {word} does not fit in {of}")
                    })?,
                );
            }
        }
        // A graph ignores further columns, such as times.
        match words.next().filter(|_| !self.is_graph || self.array) {
            Some(word) => Err(format!(
                "{} is one field more than the banner allows in an entry",
                excerpt(word)
            )),
            None => Ok(()),
        }
    }
}

fn value(word: &str, of: Type) -> Result<Bits, String> {
    parse(word, of).ok_or_else(|| match word.parse::<f64>() {
        Ok(_) => format!("the value {} does not fit in {of}", excerpt(word)),
        Err(_) => format!("the value {} is not a number", excerpt(word)),
    })
}
