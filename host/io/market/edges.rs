//! Turns a file's entries into the edges of a graph.

use warpblas_kernels::algebra::Type;

use super::entries::Entries;
use super::header::{Field, Header, Symmetry};
use crate::Result;
use crate::cpu::memory;
use crate::io::declared::Declared;
use crate::io::fault::fault;
use crate::io::labels::Labels;
use crate::io::report::Report;
use crate::io::text::Text;
use crate::io::ways::add_mirror;
use crate::io::weights::{ThirdField, Weights};

impl Header {
    pub(in crate::io) fn declared(&self, bipartite: bool) -> Declared {
        Declared {
            has_weights: self.field != Field::Pattern,
            is_directed: self.symmetry == Symmetry::General && !bipartite,
        }
    }

    /// The entries that are left in `text` and are edges: all but the zeros of an array. Values
    /// that are weights are kept, as `f64`.
    pub(in crate::io) fn read_positions(
        &self,
        text: &mut Text<'_>,
        third: ThirdField,
        report: &mut Report,
    ) -> Result<Entries> {
        let keep = (third == ThirdField::Weight || self.array).then_some(Type::F64);
        let entries = self.read_entries(text, keep, report)?;
        if !self.array {
            return Ok(entries);
        }
        self.check_count(report.rows)?;
        let mut edges = Entries::default();
        let stored = entries.values.chunks(self.bytes_per_entry());
        for (entry, (position, bytes)) in self.array_positions().zip(stored).enumerate() {
            if first_value(bytes) == 0.0 {
                report.zeros += 1;
                continue;
            }
            edges.jump(edges.positions.len(), entries.line(entry))?;
            memory::push(&mut edges.positions, position.map(|index| index as u32))?;
            memory::reserve(&mut edges.values, bytes.len())?;
            edges.values.extend(bytes);
        }
        Ok(edges)
    }

    fn bytes_per_entry(&self) -> usize {
        size_of::<f64>() * self.values_per_entry()
    }

    /// The edges that are left in `text`, read as `report` says. Mirror images follow the rest, where
    /// direction or sign sets them apart.
    pub(in crate::io) fn read_edges(
        &self,
        text: &mut Text<'_>,
        third: ThirdField,
        report: &mut Report,
    ) -> Result<(Vec<[u32; 2]>, Weights)> {
        let is_weighted = third == ThirdField::Weight;
        let is_skew = self.symmetry == Symmetry::Skew;
        let mut entries = self.read_positions(text, third, report)?;
        let mut weights = if is_weighted && self.field != Field::Pattern {
            self.weights_of(&entries)?
        } else if third != ThirdField::Ignored {
            std::mem::take(&mut entries.third_fields)
        } else {
            Weights::default()
        };
        let mut edges = entries.positions;
        if self.symmetry != Symmetry::General && (report.directed || (is_skew && is_weighted)) {
            let sign = if is_skew { -1.0 } else { 1.0 };
            for at in 0..edges.len() {
                add_mirror(&mut edges, &mut weights.values, at, sign, report)?;
            }
        }
        Ok((edges, weights))
    }

    fn weights_of(&self, entries: &Entries) -> Result<Weights> {
        let stride = self.bytes_per_entry();
        let values = memory::tabulated(entries.positions.len(), |entry| {
            first_value(&entries.values[entry * stride..])
        })?;
        let mut weights = Weights::of(values, |entry| entries.line(entry));
        if self.symmetry == Symmetry::Skew
            && let Some(entry) = weights.values.iter().position(|&weight| weight > 0.0)
        {
            // Its mirror image is negative.
            weights.note_negative(entries.line(entry));
        }
        Ok(weights)
    }

    /// The ids of the graph's vertices. In a `bipartite` one, rows and columns are the two sides.
    pub(in crate::io) fn labels(&self, bipartite: bool) -> Result<Labels> {
        let [rows, columns] = self.shape;
        let reason = match bipartite {
            false if rows == columns => return Ok(Labels::starting_at(1, rows)),
            false => format!(
                "a graph's matrix must be square, and this is {rows} × {columns}; --bipartite reads \
                 its rows and columns as two sets of vertices"
            ),
            true if self.symmetry != Symmetry::General => {
                "--bipartite needs a general matrix, and this one is symmetric".into()
            }
            true if rows as u64 + columns as u64 > u32::MAX.into() => {
                format!("{rows} + {columns} vertices are past the limit of {}", u32::MAX)
            }
            true => return Ok(Labels::of_rows_and_columns(self.shape)),
        };
        Err(self.explain(fault(self.size_line, reason)))
    }
}

fn first_value(bytes: &[u8]) -> f64 {
    bytemuck::pod_read_unaligned(&bytes[..size_of::<f64>()])
}
