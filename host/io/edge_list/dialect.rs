//! How one edge list is written. With that, any row can be parsed alone.

use super::fields::Fields;
use super::sample::Row;
use crate::Result;
use crate::io::fault::fault;
use crate::io::number::{is_decimal, plain, whole};
use crate::io::report::Report;
use crate::io::weight::WeightPlace;

#[derive(Default)]
pub(in crate::io) struct Dialect {
    pub(super) separator: u8,
    pub(super) columns: [usize; 2],
    /// Whether a header or the caller chose the columns, so that any shape of table will do.
    pub(super) chosen: bool,
    pub(super) weights: Option<WeightPlace>,
    pub(super) bipartite: bool,
    /// The first rows of the file, of which `top_rows` are title or header.
    pub(super) rows: Vec<Row>,
    pub(super) top_rows: usize,
    /// The row or comment that names the columns, with an empty name for an index that it omits.
    pub(super) header: Option<Row>,
    /// The header row as written, if a later row like it is one too, as where files were joined.
    pub(super) repeated_header: Fields<'static>,
}

impl Dialect {
    /// The first rows of data.
    pub(super) fn body(&self) -> &[Row] {
        &self.rows[self.top_rows..]
    }

    /// The header, unless it is a comment, which does not vouch for the shape of the rows.
    pub(super) fn header_row(&self) -> Option<&Row> {
        self.header.as_ref().filter(|_| self.top_rows > 0)
    }

    /// The checks that need the number of rows in the whole file, which `report` must have.
    pub(in crate::io) fn check_totals(&self, vertices: usize, report: &mut Report) -> Result<()> {
        if report.rows == 0 {
            let hint = ", only comments; quote an id that starts with # or %";
            let hint = if report.comment_lines > 0 { hint } else { "" };
            report.warn(None, format!("there are no rows of data{hint}"));
        }
        let Some(first) = self.body().first().filter(|_| !self.chosen) else { return Ok(()) };
        let (rows, width, header) = (report.rows as usize, first.width(), self.header_row());
        // A labelled matrix has a column of names, and its zeros may be left empty.
        let starts_with_name = !is_decimal(first.cell(0));
        let labelled = rows + 1 == width.max(header.map_or(0, |row| row.fields.len()))
            && first.fields.iter().skip(1).all(|cell| cell.is_empty() || is_decimal(cell))
            && (header.is_some() || starts_with_name);
        let mirrored = starts_with_name && header.is_some_and(|row| row.cell(1) == first.cell(0));
        let square =
            (rows > 4 && (rows == width || labelled)) || (rows > 2 && labelled && mirrored);
        let flat =
            rows == 2 && header.is_none() && first.fields.iter().all(|it| whole(it).is_some());
        let is_bit = |cell: &&str| matches!(whole(cell), Some(0 | 1));
        let bits = |x| self.body().iter().map(|row| row.cell(x)).filter(is_bit).count();
        let all_bits = rows == width && (0..width).all(|x| bits(x) == self.body().len());
        // A matrix of two kinds of thing is not square, but has few other values in any column.
        let mostly_bits = width > 4 && (1..width).all(|x| 2 * bits(x) > self.body().len());
        let binary = rows > 2 && (all_bits || mostly_bits);
        let shape = if square || binary || rows == width {
            "an adjacency matrix; convert it to an edge list"
        } else {
            "one edge to a column, as in an edge_index; transpose it"
        };
        let reason = format!(
            "this table of {rows} × {width} fields looks like {shape}, or if each row is one edge, \
             name the id columns with --columns A,B"
        );
        if square || (rows <= 3 && width > 16) {
            return Err(fault(first.line, reason));
        } else if binary || (flat && width > 4) {
            report.warn(first.line, reason);
        }
        if header.is_none() && starts_with_counts(self.body(), report.rows, vertices as u64) {
            let reason = "this row looks like the numbers of vertices and edges, but is read as an \
                          edge; --header skips it, as does a # before it";
            report.warn(first.line, reason);
        }
        Ok(())
    }
}

/// Whether the first row of `body` counts the file's vertices and its other rows.
fn starts_with_counts(body: &[Row], rows: u64, vertices: u64) -> bool {
    let numbers: Vec<_> = body[0].fields[..body[0].width()].iter().map(|it| plain(it)).collect();
    let (n, m) = match numbers[..] {
        [Some(n), Some(same), Some(m)] if n == same => (n, m),
        [Some(n), Some(m)] | [Some(n), Some(m), Some(_)] => (n, m),
        _ => return false,
    };
    let mut ids = body[1..].iter().flat_map(|row| [row.cell(0), row.cell(1)]).filter_map(plain);
    // The two counts may have added two vertices, and each edge may be listed both ways.
    let counts_ids = n > 2 && (vertices.saturating_sub(2)..=vertices).contains(&n);
    rows > 2
        && (m == rows - 1 || (m.checked_mul(2) == Some(rows - 1) && counts_ids))
        && (counts_ids || ids.all(|id| id <= n))
}
