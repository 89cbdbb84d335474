//! What may surprise the user in a file that was written.

use std::fmt;

use crate::io::fault::excerpt;

/// Something in a finished file that the user should be told of.
///
/// ```
/// use warpblas::io::{Content, GraphReader, LabelledGraph, Notice, OutputFile};
///
/// let folder = tempfile::tempdir()?;
/// let file = OutputFile::new(folder.path().join("edges.csv"), Content::Edges)?;
/// let graph = GraphReader::new().read("-", "@oak elm\n".as_bytes())?;
/// assert_eq!(file.write_graph(&LabelledGraph::from(&graph))?, [Notice::GuardedFormulas]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// Some names got a leading `'`, so that no spreadsheet runs them.
    GuardedFormulas,
    /// Some names start with `=`, and were left as they are.
    BareFormulas,
    /// So many vertices are in no edge, and so not in a table of edges.
    VerticesLeftOut(usize),
    /// Matrix Market has a vertex for every id from 1, and so many are not the graph's.
    VerticesAdded(usize),
    /// The sides of a bipartite graph share ids, and the format has no place to say that they differ.
    SidesShareIds,
    /// Some ids start or end with a blank. The text has those, and our reader drops them.
    PaddedIds,
    /// The file has this id, which our reader refuses: it is blank, or has a control character.
    UnreadableId(String),
    /// The file has these ids, which to our reader are two spellings of one number or one name.
    AlikeIds([String; 2]),
}

impl fmt::Display for Notice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::GuardedFormulas => formatter.write_str(
                "names that start with =, +, - or @ got a leading ', so that no spreadsheet runs them",
            ),
            Self::BareFormulas => formatter
                .write_str("some names start with =, and a spreadsheet would run them as formulas"),
            Self::VerticesLeftOut(count) => write!(
                formatter,
                "a table of edges leaves out the vertices that are in none, {count} here; a .graphml \
                 keeps them"
            ),
            Self::VerticesAdded(count) => write!(
                formatter,
                "Matrix Market has a vertex for every id from 1 to the greatest, which adds {count} \
                 here; a .graphml has only the graph's"
            ),
            Self::SidesShareIds => formatter.write_str(
                "the graph's two sides share ids, which this format does not tell apart; a .graphml does",
            ),
            Self::PaddedIds => formatter.write_str(
                "some ids start or end with a blank, which warpblas drops when it reads text, so that \
                 vertices may merge; a .parquet or .graphml keeps them apart",
            ),
            Self::UnreadableId(id) => write!(
                formatter,
                "warpblas will not read this file back, as the id {} is blank or has a line break or \
                 another control character",
                excerpt(id)
            ),
            Self::AlikeIds([first, second]) => write!(
                formatter,
                "the ids {} and {} spell the same number or name, so warpblas will not read them back \
                 as two vertices by default",
                excerpt(first),
                excerpt(second)
            ),
        }
    }
}
