//! What a reader has to say about its input.

use super::warning::Warning;
use super::weights::{Objections, Weighing};
use crate::Result;
use crate::graph::Direction;

/// What reading a graph or a list of pairs found besides the edges.
///
/// ```
/// let text = "# friends\nfrom,to\n1,2\n2,2\n";
/// let report = warpblas::io::GraphReader::new().read("friends.csv", text.as_bytes())?.report;
/// assert_eq!((report.comment_lines, report.header_lines, report.loops), (1, 1, 1));
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// Whether the input was Matrix Market, and not an edge list.
    pub matrix_market: bool,
    /// The rows or entries read, loops and repeats included.
    pub rows: u64,
    /// The rows that join a vertex to itself. They are still among the edges.
    pub loops: u64,
    /// The edges that were added as mirror images: of a symmetric matrix's entries, or of rows that lead
    /// both ways.
    pub mirrored: u64,
    /// The zeros of a Matrix Market array, which count as rows but are no edges.
    pub zeros: u64,
    /// Whether the edges are arcs, as the file declares or the reader was told.
    pub directed: bool,
    /// Where the weights were read from.
    pub weights: Option<WeightColumn>,
    /// Whether the input declares weights, and the reader was told to leave them out.
    pub ignored_weights: bool,
    /// The comment lines skipped.
    pub comment_lines: u64,
    /// The blank lines and rows of empty fields skipped.
    pub blank_lines: u64,
    /// The lines of an edge list skipped as its header or title.
    pub header_lines: u64,
    /// The columns of an edge list's first row that hold no id, nor the weight.
    pub ignored_columns: usize,
    /// Where the ids were found, in an edge list that has a row of data.
    pub id_columns: Option<IdColumns>,
    /// Signs that the input may not mean what it was read as, in order of line.
    pub warnings: Vec<Warning>,
    pub(crate) objections: Objections,
}

/// Where a file's weights were read from.
///
/// ```
/// let text = "from,to,Weight\na,b,2.50\n";
/// let report = warpblas::io::GraphReader::new().read("-", text.as_bytes())?.report;
/// let column = report.weights.unwrap();
/// assert_eq!((column.position, column.name), (Some(3), Some("Weight".into())));
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct WeightColumn {
    /// Its position from 1, if it is a column of an edge list.
    pub position: Option<usize>,
    /// Its name in the header, its key among NetworkX's attributes, or `value` in other formats.
    pub name: Option<String>,
    /// The weight of the first edge.
    pub first: Option<String>,
}

impl WeightColumn {
    /// The values of a matrix, of DIMACS or of a generator.
    #[doc(hidden)]
    pub fn of_values(first: Option<f64>) -> Self {
        Self { position: None, name: Some("value".into()), first: first.map(|it| it.to_string()) }
    }
}

/// The two columns of an edge list that were read as ids.
///
/// ```
/// let text = "head relation tail\na knows b\nb knows c\n";
/// let report = warpblas::io::GraphReader::new().read("facts.txt", text.as_bytes())?.report;
/// let columns = report.id_columns.unwrap();
/// assert_eq!((columns.positions, columns.first_edge), ([1, 3], ["a".into(), "b".into()]));
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IdColumns {
    /// The columns' positions, from 1.
    pub positions: [usize; 2],
    /// The columns' names, if there is a header.
    pub names: Option<[String; 2]>,
    /// The ids in the first row of data.
    pub first_edge: [String; 2],
}

impl Report {
    /// [`directed`](Self::directed), as a [`Network`](crate::graph::Network) takes it.
    pub fn direction(&self) -> Direction {
        if self.directed { Direction::Directed } else { Direction::Undirected }
    }

    /// Whether the file's weights, or its lack of them, will do for a measure.
    /// [`LoadedGraph::network`](super::LoadedGraph::network) calls it.
    ///
    /// # Errors
    /// If a declared weight could not be read, or the file breaks a rule of that [`Weighing`].
    pub fn check_weights(&self, weighing: Weighing) -> Result<()> {
        self.objections.check(weighing)
    }

    pub(super) fn warn(&mut self, line: impl Into<Option<u64>>, reason: impl Into<String>) {
        self.warnings.push(Warning::at(line, reason));
    }

    /// The warnings, and the faults that wait for a use of the weights.
    pub(super) fn messages(&mut self) -> impl Iterator<Item = &mut Warning> {
        self.warnings.iter_mut().chain(self.objections.iter_mut())
    }

    /// Adds the counts of a chunk.
    pub(super) fn add(&mut self, chunk: &Self) {
        self.rows += chunk.rows;
        self.comment_lines += chunk.comment_lines;
        self.blank_lines += chunk.blank_lines;
        self.header_lines += chunk.header_lines;
    }

    /// Names the file in the warnings, and orders them.
    pub(super) fn finish(&mut self, name: &str) {
        self.warnings.sort_by_key(|warning| warning.line);
        self.messages().for_each(|warning| name.clone_into(&mut warning.file));
    }
}
