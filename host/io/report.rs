//! What a reader has to say about its input.

use std::fmt;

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
    /// The edges that were added as mirror images of a symmetric matrix's entries.
    pub mirrored: u64,
    /// Whether the input has values, or a column called weight, and none was asked for.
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

/// A sign that the input was misread. It displays as an error does: file, line and cause.
///
/// ```
/// let text = "1 2\n2 3\n3 152oo\n";
/// let graph = warpblas::io::GraphReader::new().read("typo.txt", text.as_bytes())?;
/// assert!(graph.report.warnings[0].to_string().starts_with("typo.txt:3: "));
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The file's name.
    pub file: String,
    /// The line, from 1, if the sign is in one.
    pub line: Option<u64>,
    /// What was seen, and how to settle it.
    pub reason: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "{}:{line}: {}", self.file, self.reason),
            None => write!(formatter, "{}: {}", self.file, self.reason),
        }
    }
}

impl Report {
    pub(super) fn warn(&mut self, line: impl Into<Option<u64>>, reason: impl Into<String>) {
        self.warnings.push(Warning {
            file: String::new(),
            line: line.into(),
            reason: reason.into(),
        });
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
        self.warnings.iter_mut().for_each(|warning| name.clone_into(&mut warning.file));
    }
}
