//! Rows that each say which way their edge leads, as `a <- b` does.

use crate::Result;
use crate::cpu::memory;
use crate::graph::EdgeList;
use crate::io::report::Report;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::io) enum Way {
    Forward,
    Backward,
    Both,
    /// An edge without direction, which among arcs leads both ways.
    Unmarked,
}

const WORDS: [(Way, &[&str]); 4] = [
    (Way::Forward, &["->", "-->", "=>", "→", "directed"]),
    (Way::Backward, &["<-", "<--", "<=", "←"]),
    (Way::Both, &["<->", "<-->", "<=>", "↔"]),
    (Way::Unmarked, &["--", "-", "undirected"]),
];

impl Way {
    /// Reads an arrow, or a word in the `Type` column that Gephi writes.
    pub(super) fn of(field: &str) -> Option<Self> {
        let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(field));
        WORDS.iter().find(|(_, words)| is_among(words)).map(|&(way, _)| way)
    }
}

/// Turns each row into its arcs. The second arc of a row follows all the first ones.
pub(in crate::io) fn follow(
    ways: &[Way],
    rows: EdgeList,
    weights: &mut Vec<f64>,
    report: &mut Report,
) -> Result<EdgeList> {
    if ways.is_empty() {
        return Ok(rows);
    }
    let vertices = rows.vertices();
    let mut arcs = rows.into_edges();
    for (row, way) in ways.iter().enumerate() {
        let [left, right] = arcs[row];
        match way {
            Way::Backward => arcs[row] = [right, left],
            Way::Both | Way::Unmarked if left != right => {
                memory::push(&mut arcs, [right, left])?;
                if let Some(&weight) = weights.get(row) {
                    memory::push(weights, weight)?;
                }
                report.mirrored += 1;
            }
            _ => {}
        }
    }
    EdgeList::new(vertices, arcs)
}
