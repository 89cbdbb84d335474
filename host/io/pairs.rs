//! Pairs of ids, looked up among a graph's labels.

use super::edge_list::Sink;
use super::fault::{excerpt, fault};
use super::format::Format;
use super::labels::{Id, Label, Labels};
use super::report::Report;
use super::text::Text;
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

struct Lookup<'a> {
    labels: &'a Labels,
    pairs: Vec<[u32; 2]>,
}

impl Lookup<'_> {
    fn vertex(&self, line: u64, column: usize, id: Id<'_>) -> Result<u32> {
        // A name may be on either side of a bipartite graph, but a number is often on both.
        let other_side =
            || self.labels.find_in_column(1 - column, id).filter(|_| !Label(id).is_number());
        let vertex = self.labels.find_in_column(column, id).or_else(other_side);
        vertex.and_then(|vertex| vertex.try_into().ok()).ok_or_else(|| {
            fault(
                line,
                format!("the id {} is not a vertex of the graph", excerpt(&Label(id).to_string())),
            )
        })
    }
}

impl Sink for Lookup<'_> {
    fn push(&mut self, line: u64, [source, target]: [Id<'_>; 2]) -> Result<()> {
        let pair = [self.vertex(line, 0, source)?, self.vertex(line, 1, target)?];
        memory::push(&mut self.pairs, pair)
    }
}

pub(super) fn read(
    format: &Format,
    text: &mut Text<'_>,
    labels: &Labels,
    report: &mut Report,
) -> Result<Vec<[u32; 2]>> {
    let lookup = |rows| Ok(Lookup { labels, pairs: memory::with_capacity(rows)? });
    match format {
        Format::Market(header) => {
            let entries = header.read_positions(text, report)?;
            let mut found = lookup(entries.positions.len())?;
            for (entry, position) in entries.positions.iter().enumerate() {
                found.push(
                    entries.line(entry),
                    position.map(|index| Id::Plain(u64::from(index) + 1)),
                )?;
            }
            Ok(found.pairs)
        }
        Format::EdgeList(dialect) => {
            let chunks = dialect.read_rows(text, report, lookup, |_| Ok(()))?;
            let mut pairs = memory::with_capacity(report.rows as usize)?;
            pairs.extend(chunks.into_iter().flat_map(|chunk| chunk.pairs));
            Ok(pairs)
        }
    }
}
