//! Pairs of ids, looked up among a graph's labels.

use super::fault::{excerpt, fault};
use super::format::Format;
use super::ids::EdgeCollector;
use super::labels::{Id, Label, Labels, unguarded};
use super::report::Report;
use super::rows::{Collect, Rows};
use super::text::Text;
use super::weights::ThirdField;
use crate::Result;
use crate::cpu::memory;

/// Pairs of a graph's vertices, as a file gave them.
///
/// ```
/// let reader = warpblas::io::GraphReader::new();
/// let graph = reader.read("graph", "10 20\n20 30\n".as_bytes())?;
/// assert_eq!(reader.read_pairs("pairs", "30,10".as_bytes(), &graph.labels)?.pairs, [(2, 0)]);
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadedPairs {
    /// The two vertices of each row, in the file's order.
    pub pairs: Vec<(usize, usize)>,
    /// What was skipped, and any warnings.
    pub report: Report,
}

pub(super) struct Lookup<'a> {
    labels: &'a Labels,
    pairs: Vec<[u32; 2]>,
}

impl<'a> Collect for &'a Labels {
    type Chunk = Lookup<'a>;

    fn open(&self, rows: usize) -> Result<Lookup<'a>> {
        Ok(Lookup { labels: self, pairs: memory::with_capacity(rows)? })
    }

    fn close(&self, _: &mut Lookup<'a>) -> Result<()> {
        Ok(())
    }
}

impl EdgeCollector for Lookup<'_> {
    fn push(&mut self, line: u64, ids: [Id<'_>; 2]) -> Result<()> {
        memory::push(&mut self.pairs, vertices(self.labels, line, ids)?)
    }
}

fn vertices(labels: &Labels, line: u64, ids: [Id<'_>; 2]) -> Result<[u32; 2]> {
    let vertex = |column: usize| {
        // A name may be on either side of a bipartite graph, but a number is often on both.
        let find = |id| {
            let other = || labels.find_in_column(1 - column, id).filter(|_| !Label(id).is_number());
            labels.find_in_column(column, id).or_else(other)
        };
        let vertex = find(ids[column]).or_else(|| match ids[column] {
            Id::Text(text) => find(Id::Text(unguarded(text)?)),
            Id::Plain(_) => None,
        });
        vertex.and_then(|vertex| vertex.try_into().ok()).ok_or_else(|| {
            let id = excerpt(&Label(ids[column]).to_string());
            fault(line, format!("the id {id} is not a vertex of the graph"))
        })
    };
    Ok([vertex(0)?, vertex(1)?])
}

pub(super) fn read(
    format: &Format,
    text: &mut Text<'_>,
    labels: &Labels,
    report: &mut Report,
) -> Result<Vec<[u32; 2]>> {
    let of_indices = |line, ends: [u32; 2]| {
        vertices(labels, line, ends.map(|index| Id::Plain(u64::from(index) + 1)))
    };
    match format {
        Format::Market { header, .. } => {
            let mut entries = header.read_positions(text, ThirdField::Ignored, report)?;
            for entry in 0..entries.positions.len() {
                entries.positions[entry] =
                    of_indices(entries.line(entry), entries.positions[entry])?;
            }
            Ok(entries.positions)
        }
        Format::Dimacs(problem) => problem
            .read_edges(text, ThirdField::Ignored, report, of_indices)
            .map(|(pairs, _)| pairs),
        Format::EdgeList(dialect) => joined(dialect.read_rows(text, report, &labels)?),
        #[cfg(feature = "graphml")]
        Format::Graphml(document) => joined(document.read_rows(text, report, &labels)?),
        #[cfg(feature = "parquet")]
        Format::Parquet(table) => joined(table.read_rows(&text.progress, report, &labels)?),
    }
}

fn joined(rows: Rows<Vec<Lookup<'_>>>) -> Result<Vec<[u32; 2]>> {
    let mut pairs = memory::with_capacity(rows.edges.iter().map(|it| it.pairs.len()).sum())?;
    pairs.extend(rows.edges.into_iter().flat_map(|chunk| chunk.pairs));
    Ok(pairs)
}
