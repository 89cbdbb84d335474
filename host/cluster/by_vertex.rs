//! Brings each vertex's triangles to its home, and from there to rank 0 in the order of the ids.

use super::SpreadGraph;
use super::messages::{Received, parts};
use super::vertices::{Home, lines};
use crate::io::{Id, Label};
use crate::{Engine, Result};

/// The triangles at each vertex, spread over the ranks.
///
/// ```no_run
/// use warpblas::{Engine, cluster::Cluster, graph::Generator};
///
/// let cluster = Cluster::join()?.expect("started by mpirun");
/// let graph = cluster.generate(Generator::Kron(10), 1)?;
/// let triangles = graph.triangles_by_vertex(&cluster.agree(Engine::auto())?)?;
/// triangles.for_each(|vertex, count| println!("{vertex} {count}"))?;
/// cluster.leave();
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Debug)]
pub struct VertexTriangles<'a> {
    graph: &'a SpreadGraph<'a>,
    /// For each of the graph's homes.
    counts: Vec<Vec<u64>>,
    total: u64,
}

impl SpreadGraph<'_> {
    /// The triangles that each vertex is in. Collective.
    ///
    /// # Errors
    /// As for [`Self::count_triangles`].
    pub fn triangles_by_vertex(&self, engine: &Engine) -> Result<VertexTriangles<'_>> {
        let by_row = self.triangles_by_row(engine)?;
        let counts = self.homes.iter().map(|home| self.fetch(home, &by_row));
        let counts = counts.collect::<Result<_>>()?;
        Ok(VertexTriangles {
            graph: self,
            counts,
            total: self.cluster.sum(by_row.iter().sum()) / 3,
        })
    }

    /// Asks the ranks that hold their rows for the values of a home's vertices.
    fn fetch(&self, Home { numbers, .. }: &Home, by_row: &[u64]) -> Result<Vec<u64>> {
        let cluster = self.cluster;
        let ranks = self.cluster.ranks();
        let mut asked = vec![Vec::new(); ranks];
        numbers.iter().for_each(|&row| asked[row as usize % ranks].push(row / ranks as u32));
        let Received { items, lengths } =
            cluster.exchange(&asked.iter().map(Vec::as_slice).collect::<Vec<_>>())?;
        let answers: Vec<u64> = items.into_iter().map(|row| by_row[row as usize]).collect();
        let Received { items, lengths } = cluster.exchange(&parts(&answers, &lengths))?;
        let mut answers = parts(&items, &lengths);
        let answer = |&row: &u32| answers[row as usize % ranks].split_off_first().copied();
        Ok(numbers.iter().filter_map(answer).collect())
    }
}

impl VertexTriangles<'_> {
    /// The number of triangles in the graph.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// On rank 0, calls `visit` with every vertex's id and triangles, in the order of
    /// [`Labels`](crate::io::Labels). The other ranks send theirs one after another. Collective.
    ///
    /// # Errors
    /// If rank 0 has no memory for one rank's vertices.
    pub fn for_each(&self, mut visit: impl FnMut(Label<'_>, u64)) -> Result<()> {
        let cluster = self.graph.cluster;
        for (side, (home, counts)) in self.graph.homes.iter().zip(&self.counts).enumerate() {
            // The declared ids that are still to come. Those in no edge have no home.
            let mut declared =
                self.graph.declared.get(side).cloned().filter(|_| cluster.rank() == 0);
            for sender in 0..cluster.ranks() {
                let sent = if sender == cluster.rank() { counts.len() } else { 0 };
                let ids = cluster.send(0, lines(&home.labels, 0..sent).as_bytes())?;
                let counts = cluster.send(0, &counts[..sent])?;
                for (id, count) in String::from_utf8_lossy(&ids).split_terminator('\n').zip(counts)
                {
                    if let Some((declared, number)) = declared.as_mut().zip(id.parse().ok()) {
                        (declared.start..number).for_each(|lone| visit(Label(Id::Plain(lone)), 0));
                        declared.start = number + 1;
                    }
                    visit(Label(Id::Text(id)), count);
                }
            }
            declared.into_iter().flatten().for_each(|lone| visit(Label(Id::Plain(lone)), 0));
        }
        Ok(())
    }
}
