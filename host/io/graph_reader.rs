//! Reads a graph, or pairs of its vertices, in whichever format the content shows.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::choices::Choices;
use super::fault::in_file;
use super::format::{Edges, Format, declared};
use super::labels::Labels;
use super::lookalikes::warn_of_lookalikes;
use super::pairs::{self, LoadedPairs};
use super::report::Report;
use super::text::{Progress, Text};
use crate::Result;
use crate::cpu::{GRAIN, memory, parallel};
use crate::graph::EdgeList;

/// A graph as a file gave it.
///
/// ```
/// let graph = warpblas::io::GraphReader::new().read("-", "Bob,Ann\n".as_bytes())?;
/// assert!(graph.edges.iter().eq([(1, 0)]));
/// assert_eq!(graph.labels.find("Ann"), Some(0));
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LoadedGraph {
    /// One edge for each row, in the file's order, loops and repeats included.
    pub edges: EdgeList,
    /// A finite weight for each edge, if [`GraphReader::weights`] asked for them.
    pub weights: Option<Vec<f64>>,
    /// The file's id for each vertex.
    pub labels: Labels,
    /// What was skipped, and any warnings.
    pub report: Report,
}

impl Eq for LoadedGraph {}

/// Reads edge lists, Matrix Market graphs and DIMACS, gzipped or not, on the current rayon pool.
///
/// The separator, the header and the encoding are found from the content. The options settle what
/// the content leaves open; messages name them by their flags, such as `--columns`.
///
/// ```
/// use warpblas::io::GraphReader;
///
/// let text = "day;buyer;seller\nMon;Ann;Bob\nTue;Bob;Cy\n";
/// let graph = GraphReader::new().columns("buyer", "seller").read("sales.csv", text.as_bytes())?;
/// assert!(graph.edges.iter().eq([(0, 1), (1, 2)]));
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct GraphReader {
    pub(super) choices: Choices,
    progress: Progress,
}

impl GraphReader {
    /// A reader that works everything out from the content.
    pub fn new() -> Self {
        Self::default()
    }

    /// Says whether an edge list has a header row.
    #[must_use]
    pub fn header(mut self, present: bool) -> Self {
        self.choices.header = Some(present);
        self
    }

    /// Picks an edge list's two id columns, each by its name in the header or its position from 1.
    #[must_use]
    pub fn columns(mut self, source: &str, target: &str) -> Self {
        self.choices.columns = Some([source, target].map(|column| column.trim().to_owned()));
        self
    }

    /// Gives each column of an edge list its own ids, as KONECT's `% bip` comment also does. A
    /// matrix's rows and columns become the two sides, so it need not be square.
    #[must_use]
    pub fn bipartite(mut self, bipartite: bool) -> Self {
        self.choices.bipartite = bipartite;
        self
    }

    /// Reads a weight for each edge: from an edge list's column, by its name or its position from 1, or with
    /// `"value"` from Matrix Market or DIMACS.
    ///
    /// ```
    /// let text = "from,to,km\nOslo,Riga,844.5\n";
    /// let graph = warpblas::io::GraphReader::new().weights("km").read("-", text.as_bytes())?;
    /// assert_eq!(graph.weights, Some(vec![844.5]));
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    #[must_use]
    pub fn weights(mut self, column: &str) -> Self {
        self.choices.weights = Some(column.trim().to_owned());
        self
    }

    /// Says that the edges will be taken as arcs, so that a symmetric matrix gives both for each entry.
    #[must_use]
    pub fn directed(mut self, directed: bool) -> Self {
        self.choices.directed = directed;
        self
    }

    /// Calls `callback` now and then with the bytes read so far, and the file's size if it is known.
    #[must_use]
    pub fn on_progress(
        mut self,
        callback: impl Fn(u64, Option<u64>) + Send + Sync + 'static,
    ) -> Self {
        self.progress = Progress(Some(Arc::new(callback)));
        self
    }

    /// Reads a graph from a file or a pipe.
    ///
    /// # Errors
    /// If the file cannot be read, is malformed or ambiguous, or does not fit in memory.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<LoadedGraph> {
        let path = path.as_ref();
        self.graph(&path.display().to_string(), Text::open(path))
    }

    /// Reads a graph from a stream, which needs no buffer. Messages call it `name`.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn read(&self, name: &str, reader: impl Read) -> Result<LoadedGraph> {
        self.graph(name, Text::from_reader(Box::new(reader), None))
    }

    /// Reads pairs of a graph's vertices from a file, by the rules for a graph. An id such as
    /// `'@oak` that is no vertex stands for `@oak`, as a CSV file guards it from spreadsheets.
    ///
    /// # Errors
    /// As for [`open`](Self::open), and if an id is not among `labels`.
    pub fn open_pairs(&self, path: impl AsRef<Path>, labels: &Labels) -> Result<LoadedPairs> {
        let path = path.as_ref();
        self.pairs(&path.display().to_string(), Text::open(path), labels)
    }

    /// Reads pairs of a graph's vertices from a stream. Messages call it `name`.
    ///
    /// # Errors
    /// As for [`open_pairs`](Self::open_pairs).
    pub fn read_pairs(
        &self,
        name: &str,
        reader: impl Read,
        labels: &Labels,
    ) -> Result<LoadedPairs> {
        self.pairs(name, Text::from_reader(Box::new(reader), None), labels)
    }

    pub(super) fn start(&self, text: &mut Text<'_>) -> Result<(Format, Report)> {
        text.progress = self.progress.clone();
        Format::sniff(text, &self.choices)
    }

    pub(super) fn graph(&self, name: &str, text: Result<Text<'_>>) -> Result<LoadedGraph> {
        in_file(name, || {
            let mut text = text?;
            let (format, mut report) = self.start(&mut text)?;
            let (edges, weights) = format.read_edges(&mut text, &self.choices, &mut report)?;
            let (edges, labels) = match edges {
                Edges::Declared(edges, labels) => (declared(edges, &labels)?, labels),
                Edges::Ids(ids) => {
                    drop(text);
                    let (edges, labels) = ids.number()?;
                    warn_of_lookalikes(&labels, &mut report)?;
                    (edges, labels)
                }
            };
            format.check_totals(edges.vertices(), &mut report)?;
            report.loops = count_loops(edges.edges());
            report.finish(name);
            Ok(LoadedGraph {
                edges,
                weights: self.choices.weights.as_ref().map(|_| weights),
                labels,
                report,
            })
        })
    }

    fn pairs(&self, name: &str, text: Result<Text<'_>>, labels: &Labels) -> Result<LoadedPairs> {
        in_file(name, || {
            let mut text = text?;
            let reader = self.clone().bipartite(self.choices.bipartite || labels.second.is_some());
            let (format, mut report) = reader.start(&mut text)?;
            let pairs = pairs::read(&format, &mut text, labels, &mut report)?;
            format.check_totals(0, &mut report)?;
            report.loops = count_loops(&pairs);
            report.finish(name);
            let pairs =
                memory::tabulated(pairs.len(), |at| pairs[at].map(|it| it as usize).into())?;
            Ok(LoadedPairs { pairs, report })
        })
    }
}

fn count_loops(edges: &[[u32; 2]]) -> u64 {
    let loops = |edges: &[[u32; 2]]| edges.iter().filter(|[u, v]| u == v).count() as u64;
    parallel::map(edges.chunks(GRAIN), loops).iter().sum()
}
