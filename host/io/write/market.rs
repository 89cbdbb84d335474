//! A graph's edges as Matrix Market, with their own ids as rows and columns.

use std::io::{self, Write};

use super::cells::{Cell, Kind};
use super::file::OutputFile;
use super::ids::VertexIds;
use super::sheet::{Rows, Sheet};
use crate::Result;
use crate::graph::Direction;

/// The matrix that holds some edges: symmetric, or general for arcs and for a bipartite graph.
pub(super) struct Adjacency {
    /// The greatest index on each side. Only a bipartite graph has two.
    sides: [u32; 2],
    is_bipartite: bool,
    direction: Direction,
}

impl Adjacency {
    /// Fails unless each of the `needed` vertices has an id that can be an index. It has room for the
    /// graph's other vertices too, if the greatest id can.
    pub(super) fn new(
        file: &OutputFile,
        ids: VertexIds,
        direction: Direction,
        needed: impl Iterator<Item = usize>,
    ) -> Result<Self> {
        let second_side = ids.second_side().unwrap_or(ids.len());
        let greatest = |end: usize| end.checked_sub(1).and_then(|last| ids.index(last));
        let mut sides = [second_side, ids.len()].map(|end| greatest(end).unwrap_or(0));
        for vertex in needed {
            let index = ids.index(vertex).ok_or_else(|| {
                file.refusal(&format!(
                    "Matrix Market holds only ids that are whole numbers from 1 to {}; name a .csv \
                     or .tsv file",
                    u32::MAX
                ))
            })?;
            let side = &mut sides[usize::from(vertex >= second_side)];
            *side = index.max(*side);
        }
        Ok(Self { sides, is_bipartite: ids.second_side().is_some(), direction })
    }

    /// The vertices of the graph that the file will read as.
    pub(super) fn vertices(&self) -> usize {
        let [first, second] = self.sides.map(|side| side as usize);
        if self.is_bipartite { first + second } else { first }
    }

    /// Takes `count` edges, each with its lesser vertex first unless it is an arc. The first field has
    /// their values.
    pub(super) fn write(
        &self,
        out: &mut dyn Write,
        sheet: &Sheet,
        count: usize,
        edges: Rows,
    ) -> io::Result<()> {
        let values = sheet.fields.first();
        let field = match values.map(|values| values.kind) {
            Some(Kind::Real) => "real",
            Some(_) => "integer",
            None => "pattern",
        };
        let is_symmetric = !self.is_bipartite && self.direction == Direction::Undirected;
        let symmetry = if is_symmetric { "symmetric" } else { "general" };
        let rows = self.sides[0];
        let columns = self.sides[usize::from(self.is_bipartite)];
        writeln!(out, "%%MatrixMarket matrix coordinate {field} {symmetry}")?;
        writeln!(out, "{rows} {columns} {count}")?;
        sheet.write_lines(out, edges, |edge, text| {
            let index = |vertex| sheet.ids.index(vertex as usize).expect("every end has an index");
            let [i, j] = edge.ends().map(index);
            // A symmetric matrix lists its lower triangle.
            let [i, j] = if is_symmetric { [i.max(j), i.min(j)] } else { [i, j] };
            Cell::Count(i.into()).append(text);
            text.push(b' ');
            Cell::Count(j.into()).append(text);
            if let Some(values) = values {
                text.push(b' ');
                (values.cell)(edge).append(text);
            }
        })
    }
}
