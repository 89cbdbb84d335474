//! Turns a file's entries into a matrix, or into the edges of a graph.

use warpblas_kernels::algebra::Type;

use super::entries::Entries;
use super::header::{Field, Header, Symmetry};
use super::value::parse;
use crate::Result;
use crate::cpu::memory;
use crate::io::choices::Choices;
use crate::io::fault::fault;
use crate::io::labels::Labels;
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

    /// The position of every entry that is left in `text`.
    pub(in crate::io) fn read_positions(
        &self,
        text: &mut Text<'_>,
        is_weighted: bool,
        report: &mut Report,
    ) -> Result<Entries> {
        let mut entries = self.read_entries(text, is_weighted.then_some(Type::F64), report)?;
        if self.array {
            self.check_count(report.rows)?;
            memory::reserve(&mut entries.positions, self.entries as usize)?;
            entries
                .positions
                .extend(self.array_positions().map(|position| position.map(|index| index as u32)));
            report.warn(
                self.size_line,
                "an array stores every position, so even its zeros are edges",
            );
        }
        Ok(entries)
    }

    /// Whether the entries have values.
    pub(in crate::io) fn has_values(&self) -> bool {
        self.field != Field::Pattern
    }

    /// The edges that are left in `text`, with any weights. Mirror images follow the rest, where direction
    /// or sign sets them apart.
    pub(in crate::io) fn read_edges(
        &self,
        text: &mut Text<'_>,
        choices: &Choices,
        report: &mut Report,
    ) -> Result<(Vec<[u32; 2]>, Vec<f64>)> {
        let (is_weighted, is_skew) = (choices.weights.is_some(), self.symmetry == Symmetry::Skew);
        let entries = self.read_positions(text, is_weighted, report)?;
        let stride = if is_skew { 16 } else { 8 };
        let mut weights: Vec<f64> = memory::tabulated(entries.values.len() / stride, |at| {
            bytemuck::pod_read_unaligned(&entries.values[at * stride..][..8])
        })?;
        if let Some(at) = weights.iter().position(|weight| !weight.is_finite()) {
            return Err(fault(
                entries.line(at),
                format!("the weight {} is not a finite number", weights[at]),
            ));
        }
        let mut edges = entries.positions;
        if self.symmetry != Symmetry::General && (choices.directed || (is_skew && is_weighted)) {
            for at in 0..edges.len() {
                let [i, j] = edges[at];
                if i != j {
                    memory::push(&mut edges, [j, i])?;
                    weights.get(at).copied().map_or(Ok(()), |it| {
                        memory::push(&mut weights, if is_skew { -it } else { it })
                    })?;
                    report.mirrored += 1;
                }
            }
        }
        Ok((edges, weights))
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

    /// An array goes column by column, through the lower triangle if it is symmetric.
    fn array_positions(&self) -> impl Iterator<Item = [usize; 2]> {
        let (symmetry, [rows, columns]) = (self.symmetry, self.shape);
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
    fn values_per_entry(&self) -> usize {
        1 + usize::from(self.symmetry == Symmetry::Skew)
    }

    fn full_matrix(&self, entries: &Entries, of: Type) -> Result<HostMatrix> {
        let ([rows, columns], size) = (self.shape, of.size());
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
        Ok(HostMatrix::new(Pattern::full(self.shape), values, false))
    }

    fn sparse_matrix(&self, mut entries: Entries, of: Type) -> Result<HostMatrix> {
        let (stride, mirrored) = (self.values_per_entry(), self.symmetry != Symmetry::General);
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
        arrangement.into_matrix(&values, iso)
    }
}
