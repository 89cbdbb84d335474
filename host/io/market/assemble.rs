//! Turns a file's entries into a matrix.

use warpblas_kernels::algebra::Type;

use super::entries::Entries;
use super::header::{Field, Header, Symmetry};
use super::value::parse;
use crate::Result;
use crate::cpu::memory;
use crate::io::fault::fault;
use crate::io::report::Report;
use crate::io::text::Text;
use crate::storage::{Arrangement, Coordinate, Element, HostMatrix, Pattern, Values};

impl Header {
    pub(super) fn read_matrix(&self, text: &mut Text<'_>, of: Type) -> Result<HostMatrix> {
        self.check_signed(of).map_err(|why| fault(1, why))?;
        let mut report = Report::default();
        let entries = self.read_entries(text, Some(of), &mut report)?;
        self.check_count(report.rows)?;
        if self.array { self.full_matrix(&entries, of) } else { self.sparse_matrix(entries, of) }
    }

    /// An array goes column by column, through the lower triangle if it is symmetric.
    pub(super) fn array_positions(&self) -> impl Iterator<Item = [usize; 2]> {
        let symmetry = self.symmetry;
        let [rows, columns] = self.shape;
        (0..if rows == 0 { 0 } else { columns }).flat_map(move |column| {
            let top = match symmetry {
                Symmetry::General => 0,
                Symmetry::Symmetric => column,
                Symmetry::Skew => column + 1,
            };
            (top..rows).map(move |row| [row, column])
        })
    }

    /// How many values are stored for each entry. The last is that of its mirror image.
    pub(super) fn values_per_entry(&self) -> usize {
        1 + usize::from(self.symmetry == Symmetry::Skew)
    }

    fn full_matrix(&self, entries: &Entries, of: Type) -> Result<HostMatrix> {
        let [rows, columns] = self.shape;
        let size = of.size();
        let stored = entries.values.chunks(size * self.values_per_entry());
        let values = Values::filled_by(Element::of_type(of), rows * columns, |bytes| {
            for ([row, column], value) in self.array_positions().zip(stored) {
                bytes[(row * columns + column) * size..][..size].copy_from_slice(&value[..size]);
                if self.symmetry != Symmetry::General {
                    bytes[(column * columns + row) * size..][..size]
                        .copy_from_slice(&value[value.len() - size..]);
                }
            }
            Ok(())
        })?;
        Ok(HostMatrix::with_values(Pattern::full(self.shape), values))
    }

    fn sparse_matrix(&self, mut entries: Entries, of: Type) -> Result<HostMatrix> {
        let stride = self.values_per_entry();
        let mirrored = self.symmetry != Symmetry::General;
        let mut coordinates =
            memory::with_capacity(entries.positions.len() << usize::from(mirrored))?;
        for (entry, [row, column]) in std::mem::take(&mut entries.positions).into_iter().enumerate()
        {
            let source = entry * stride;
            coordinates.push(Coordinate { row, column, source });
            if mirrored && row != column {
                coordinates.push(Coordinate {
                    row: column,
                    column: row,
                    source: source + stride - 1,
                });
            }
        }
        let arrangement = Arrangement::new(self.shape, coordinates)?;
        if let Some(repeat) = arrangement.first_repeat() {
            let [row, column] = repeat.place.map(|index| u64::from(index) + 1);
            let mirror = if mirrored { ", counting mirror images" } else { "" };
            let first = entries.line(repeat.first / stride);
            let reason =
                format!("position ({row}, {column}) is repeated{mirror}: line {first} has it too");
            return Err(fault(entries.line(repeat.second / stride), reason));
        }
        let iso = self.field == Field::Pattern;
        if iso {
            let one = parse("1", of).expect("every type holds 1");
            entries.values.extend(&one.to_le_bytes()[..of.size()]);
        }
        let values = Values::from_bytes(Element::of_type(of), &entries.values)?;
        drop(entries);
        if iso { arrangement.into_iso_matrix(values) } else { arrangement.into_matrix(&values) }
    }
}
