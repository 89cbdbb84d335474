//! Rows that each say which way their edge leads, as `a <- b` does, and the mirror images of edges.

use crate::Result;
use crate::cpu::memory;
use crate::graph::EdgeList;
use crate::io::report::Report;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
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
pub(super) fn follow(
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
        match way {
            Way::Backward => arcs[row].reverse(),
            Way::Both | Way::Unmarked => add_mirror(&mut arcs, weights, row, 1.0, report)?,
            Way::Forward => {}
        }
    }
    EdgeList::new(vertices, arcs)
}

/// Adds the mirror image of edge `at`, unless it is a loop. If it has a weight, that is times `sign`.
pub(super) fn add_mirror(
    edges: &mut Vec<[u32; 2]>,
    weights: &mut Vec<f64>,
    at: usize,
    sign: f64,
    report: &mut Report,
) -> Result<()> {
    let [source, target] = edges[at];
    if source != target {
        memory::push(edges, [target, source])?;
        if let Some(&weight) = weights.get(at) {
            memory::push(weights, sign * weight)?;
        }
        report.mirrored += 1;
    }
    Ok(())
}
