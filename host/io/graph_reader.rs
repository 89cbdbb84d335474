//! Reads a graph, or pairs of its vertices, in whichever format the content shows.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::choices::{Choices, Encoding, IdKind, WantedWeights};
use super::fault::in_file;
use super::format::Format;
use super::labels::Labels;
use super::loaded::LoadedGraph;
use super::lookalikes::warn_of_lookalikes;
use super::pairs::{self, LoadedPairs};
use super::report::Report;
use super::rows::{Edges, Rows, declared, numbered};
use super::text::{Progress, Text};
use super::ways::follow;
use crate::Result;
use crate::cpu::{GRAIN, memory, parallel};

/// Reads edge lists, Matrix Market graphs and DIMACS, gzipped or not, on the current rayon pool. The
/// features `parquet` and `graphml` add those formats. Parquet is read as an edge list with a header.
///
/// The separator and the header are found from the content, and direction and weights are those that
/// the file declares. The options overrule that, and settle what the content leaves open. Messages name
/// them by their flags, such as `--columns`.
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

    /// Reads a weight for each edge: from an edge list's column, by its name or its position from 1, from
    /// the attribute of that name in GraphML, or with `"value"` from Matrix Market or DIMACS.
    ///
    /// ```
    /// let text = "from,to,km\nOslo,Riga,844.5\n";
    /// let graph = warpblas::io::GraphReader::new().weights("km").read("-", text.as_bytes())?;
    /// assert_eq!(graph.weights, Some(vec![844.5]));
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    #[must_use]
    pub fn weights(mut self, column: &str) -> Self {
        self.choices.weights = WantedWeights::Column(column.trim().to_owned());
        self
    }

    /// Reads no weights, whatever the file declares.
    #[must_use]
    pub fn unweighted(mut self) -> Self {
        self.choices.weights = WantedWeights::None;
        self
    }

    /// Says whether the edges are arcs, whatever the file declares. If they are, a symmetric matrix gives
    /// both for each entry.
    #[must_use]
    pub fn directed(mut self, directed: bool) -> Self {
        self.choices.directed = Some(directed);
        self
    }

    /// Says how an edge list's ids compare. Without it, two that differ only in leading zeros are refused.
    ///
    /// ```
    /// use warpblas::io::{GraphReader, IdKind};
    ///
    /// let graph = GraphReader::new().ids(IdKind::Text).read("-", "0123,00123\n".as_bytes())?;
    /// assert_eq!(graph.labels.vertices(), 2);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    #[must_use]
    pub fn ids(mut self, kind: IdKind) -> Self {
        self.choices.ids = Some(kind);
        self
    }

    /// Gives the encoding of text that has no byte-order mark. It is UTF-8 by default.
    ///
    /// ```
    /// let reader = warpblas::io::GraphReader::new().encoding("windows-1252".parse()?);
    /// assert_eq!(reader.read("-", &b"Ann,Zo\xeb\n"[..])?.labels.find("Zoë"), Some(1));
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    #[must_use]
    pub fn encoding(mut self, encoding: Encoding) -> Self {
        self.choices.encoding = Some(encoding);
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

    /// Reads a graph from a file, a pipe, or a folder of Parquet files.
    ///
    /// # Errors
    /// If the file cannot be read, is malformed or ambiguous, or does not fit in memory.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<LoadedGraph> {
        let path = path.as_ref();
        self.graph(&path.display().to_string(), self.text_of_file(path))
    }

    /// Reads a graph from a stream, which needs no buffer. Messages call it `name`.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn read(&self, name: &str, reader: impl Read) -> Result<LoadedGraph> {
        self.graph(name, self.text_of_stream(reader))
    }

    /// Reads pairs of a graph's vertices from a file, by the rules for a graph. An id such as
    /// `'@oak` that is no vertex stands for `@oak`, as a CSV file guards it from spreadsheets.
    ///
    /// # Errors
    /// As for [`open`](Self::open), and if an id is not among `labels`.
    pub fn open_pairs(&self, path: impl AsRef<Path>, labels: &Labels) -> Result<LoadedPairs> {
        let path = path.as_ref();
        self.pairs(&path.display().to_string(), self.text_of_file(path), labels)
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
        self.pairs(name, self.text_of_stream(reader), labels)
    }

    pub(super) fn text_of_file(&self, path: &Path) -> Result<Text<'static>> {
        Text::open(path, self.choices.encoding)
    }

    pub(super) fn text_of_stream<'a>(&self, reader: impl Read + 'a) -> Result<Text<'a>> {
        Text::from_reader(Box::new(reader), None, self.choices.encoding)
    }

    pub(super) fn start(&self, text: &mut Text<'_>) -> Result<(Format, Report)> {
        text.progress = self.progress.clone();
        Format::sniff(text, &self.choices)
    }

    pub(super) fn graph(&self, name: &str, text: Result<Text<'_>>) -> Result<LoadedGraph> {
        in_file(name, || {
            let mut text = text?;
            let (format, mut report) = self.start(&mut text)?;
            let Rows { edges, weights, ways, listed_vertices } =
                format.read_rows(&mut text, &self.choices, &mut report)?;
            report.objections.add(weights.marks.objections(format.has_semicolons()), 0);
            let readable = report.objections.check_readable();
            let is_weighted = report.weights.is_some() && readable.is_ok();
            if self.choices.weights != WantedWeights::Declared {
                readable?;
            }
            let (edges, labels) = match edges {
                Edges::Declared(edges, labels) => (declared(edges, &labels)?, labels),
                Edges::Ids(ids) => {
                    drop(text);
                    let (edges, labels) = numbered(ids, [self.choices.ids; 2], listed_vertices)?;
                    warn_of_lookalikes(&labels, &mut report)?;
                    (edges, labels)
                }
            };
            format.check_totals(edges.vertices(), &mut report)?;
            report.loops = count_loops(edges.edges());
            let mut weights = weights.values;
            let edges = follow(&ways, edges, &mut weights, &mut report)?;
            report.finish(name);
            Ok(LoadedGraph { edges, weights: is_weighted.then_some(weights), labels, report })
        })
    }

    fn pairs(&self, name: &str, text: Result<Text<'_>>, labels: &Labels) -> Result<LoadedPairs> {
        in_file(name, || {
            let mut text = text?;
            let mut reader = self.clone().directed(false).unweighted();
            reader.choices.bipartite |= labels.second.is_some();
            reader.choices.looks_up_ids = true;
            if labels.integer(0).is_none() {
                reader.choices.ids = Some(IdKind::Text);
            }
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
