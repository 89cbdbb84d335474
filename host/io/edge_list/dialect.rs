//! How one edge list is written. With that, any row can be parsed alone.

use super::fields::filled_width;
use crate::Result;
use crate::io::fault::fault;
use crate::io::number::{is_decimal, plain, whole};
use crate::io::report::Report;

pub(in crate::io) struct Dialect {
    pub(super) separator: u8,
    pub(super) columns: [usize; 2],
    /// Whether a header or the caller chose the columns, so that any shape of table will do.
    pub(super) chosen: bool,
    pub(super) bipartite: bool,
    /// The bytes of the head that are title or header.
    pub(super) top_bytes: usize,
    /// The fields of the header, if it is a row.
    pub(super) header: Vec<String>,
    /// The fields of the header, if it is a comment.
    pub(super) comment_header: Vec<String>,
    /// Whether a later row like the header is one, as where files were joined.
    pub(super) header_repeats: bool,
    /// The fields of the first row of data.
    pub(super) first: Vec<String>,
    pub(super) first_line: u64,
    /// The greatest number among the sampled ids below the first row.
    pub(super) greatest_id: Option<u64>,
    /// Whether every sampled field is 0 or 1.
    pub(super) binary: bool,
}

impl Dialect {
    /// The width of the first row of data, without empty fields at its end.
    pub(super) fn width(&self) -> usize {
        if self.first.is_empty() { 2 } else { filled_width(&self.first) }
    }

    /// The checks that need the number of rows in the whole file, which `report` must have.
    pub(in crate::io) fn check_totals(&self, vertices: usize, report: &mut Report) -> Result<()> {
        let Self { ref first, ref header, first_line, .. } = *self;
        let (rows, width) = (report.rows, self.width() as u64);
        if rows == 0 {
            let hint = ", only comments; quote an id that starts with # or %";
            let hint = if report.comment_lines > 0 { hint } else { "" };
            report.warn(None, format!("there are no rows of data{hint}"));
        }
        if self.chosen {
            return Ok(());
        }
        // A labelled matrix has a column of names, and its zeros may be left empty.
        let labelled = rows + 1 == width.max(header.len() as u64)
            && first.iter().skip(1).all(|cell| cell.is_empty() || is_decimal(cell))
            && (!header.is_empty() || first.first().is_some_and(|label| !is_decimal(label)));
        let mirrored = header.get(1).is_some_and(|it| !is_decimal(it) && first.first() == Some(it));
        let square =
            (rows > 4 && (rows == width || labelled)) || (rows > 2 && labelled && mirrored);
        let flat = rows == 2 && header.is_empty() && first.iter().all(|id| whole(id).is_some());
        let shape = if square || rows == width {
            "an adjacency matrix; convert it to an edge list"
        } else {
            "one edge to a column, as in an edge_index; transpose it"
        };
        let reason = format!(
            "this table of {rows} × {width} fields looks like {shape}, or if each row is one edge, \
             name the id columns with --columns A,B"
        );
        if square || (rows <= 3 && width > 16) {
            return Err(fault(first_line, reason));
        } else if (rows > 2 && rows == width && self.binary) || (flat && width > 4) {
            report.warn(first_line, reason);
        }
        if header.is_empty() && self.starts_with_counts(rows, vertices as u64) {
            let reason = "this row looks like the numbers of vertices and edges, but is read as an \
                          edge; --header skips it, as does a # before it";
            report.warn(first_line, reason);
        }
        Ok(())
    }

    fn starts_with_counts(&self, rows: u64, vertices: u64) -> bool {
        let numbers: Option<Vec<u64>> =
            self.first.iter().take(self.width()).map(|it| plain(it)).collect();
        let (n, m) = match numbers.as_deref() {
            Some(&[n, same, m]) if n == same => (n, m),
            Some(&[n, m] | &[n, m, _]) => (n, m),
            _ => return false,
        };
        // The two counts may have added two vertices, and each edge may be listed both ways.
        let bounds_ids = self.greatest_id.is_none_or(|greatest| n >= greatest);
        let counts_ids = n > 2 && (vertices.saturating_sub(2)..=vertices).contains(&n);
        rows > 2
            && (m == rows - 1 || (m.checked_mul(2) == Some(rows - 1) && counts_ids))
            && (bounds_ids || counts_ids)
    }
}
