//! How one edge list is written. With that, any row can be parsed alone.

use super::banner::Banner;
use super::column_names::{is_attribute, is_index};
use super::fields::Fields;
use super::sample::Row;
use crate::Result;
use crate::io::choices::Choices;
use crate::io::fault::{excerpt, fault};
use crate::io::number::{is_decimal, plain, whole};
use crate::io::report::Report;
use crate::io::warning::Warning;
use crate::io::ways::Way;
use crate::io::weights::attributes;

/// Where the rows of an edge list have their weights.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum WeightPlace {
    /// From 0.
    Column(usize),
    /// Under this key in a closing `{'weight': 3}`.
    Attribute(String),
}

impl WeightPlace {
    pub(super) fn text_in<'a>(&self, row: &'a str, fields: &'a Fields<'_>) -> Option<&'a str> {
        match self {
            Self::Column(column) => fields.get(*column).map(|field| &**field),
            Self::Attribute(wanted) => {
                attributes(row).find(|(key, _)| key == wanted).map(|(_, value)| value)
            }
        }
    }
}

#[derive(Default)]
pub(in crate::io) struct Dialect {
    pub(super) choices: Choices,
    pub(super) banner: Banner,
    pub(super) separator: u8,
    /// Whether the first row is known to hold the names, and each row one value for each of them.
    pub(super) has_schema: bool,
    pub(super) columns: [usize; 2],
    /// Whether a header or the caller chose the columns, so that any shape of table will do.
    pub(super) chosen: bool,
    pub(super) weights: Option<WeightPlace>,
    /// Whether the file declares no weights, so that any other numbers leave lengths in doubt.
    pub(super) looks_for_numbers: bool,
    /// Whether the sample has such numbers, so that the other rows need not be searched.
    pub(super) has_other_numbers: bool,
    /// Whether a row must reach the header's last name, for its weight to be under the right one.
    pub(super) needs_full_rows: bool,
    /// The fewest fields in a sampled row that has a weight.
    pub(super) narrowest_row: usize,
    /// The column that says which way each edge leads.
    pub(super) ways: Option<usize>,
    /// Whether that column declares direction in the sample, and has not only lines such as `--`.
    pub(super) has_arrows: bool,
    pub(super) bipartite: bool,
    /// The first rows of the file, of which `top_rows` are title or header.
    pub(super) rows: Vec<Row>,
    pub(super) top_rows: usize,
    /// The row or comment that names the columns, with an empty name for an index that it omits.
    pub(super) header: Option<Row>,
    /// The header row as written, if a later row like it is one too, as where files were joined.
    pub(super) repeated_header: Fields<'static>,
    /// Why the file is to be refused, unless a bad row or the table's shape gives a plainer reason.
    pub(super) doubt: Option<Warning>,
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

    /// Whether the caller, a header or a banner says where the ids are.
    pub(super) fn is_vouched_for(&self) -> bool {
        self.chosen || self.banner.is_konect
    }

    pub(in crate::io) fn has_semicolons(&self) -> bool {
        self.separator == b';'
    }

    pub(in crate::io) fn is_bipartite(&self) -> bool {
        self.bipartite
    }

    /// Which way a row leads if the rows have arrows, from its field in the column for that.
    pub(in crate::io) fn way(&self, field: &str) -> Result<Option<Way>, String> {
        match (Way::of(field), self.has_arrows) {
            (Some(way), true) => Ok(Some(way)),
            (None | Some(Way::Unmarked), false) => Ok(None),
            (None, true) => Err(format!(
                "{} does not say which way the edge leads, as other rows do; correct it, or give \
                 --undirected",
                excerpt(field)
            )),
            (Some(_), false) => Err(format!(
                "{} makes this row an arc, but the first rows have no direction; move it to the \
                 top, or give --undirected",
                excerpt(field)
            )),
        }
    }

    /// The name that stands above a column.
    pub(super) fn name_of(&self, column: usize) -> Option<&str> {
        let header = self.header.as_ref().filter(|_| self.chosen || self.header_fits())?;
        Some(header.cell(column)).filter(|name| !name.is_empty())
    }

    /// Whether a column holds neither ids nor the names of the rows.
    pub(super) fn is_spare(&self, column: usize) -> bool {
        let names_rows = column == 0 && self.header.as_ref().is_some_and(|it| is_index(it.cell(0)));
        !self.columns.contains(&column) && !names_rows
    }

    /// Whether the caller or the header says that a column holds no ids.
    pub(super) fn holds_values(&self, column: usize) -> bool {
        self.weights == Some(WeightPlace::Column(column))
            || self.name_of(column).is_some_and(is_attribute)
    }

    /// The checks that need the number of rows in the whole file, which `report` must have.
    pub(in crate::io) fn check_totals(&self, vertices: usize, report: &mut Report) -> Result<()> {
        if report.rows == 0 {
            let hint = ", only comments; quote an id that starts with # or %";
            let hint = if report.comment_lines > 0 { hint } else { "" };
            report.warn(None, format!("there are no rows of data{hint}"));
        }
        let first = self.body().first().filter(|_| !self.is_vouched_for());
        if let Some(first) = first {
            self.refuse_other_shapes(first, report)?;
        }
        if let Some(Warning { line, reason, .. }) = &self.doubt {
            return Err(fault(*line, reason));
        }
        let is_open = self.choices.header.is_none() && !self.choices.looks_up_ids;
        if first.is_some() && is_open && self.header_row().is_none() {
            judge_counts(self.body(), vertices as u64, report)?;
        }
        Ok(())
    }

    /// Refuses a table that is a matrix, or has an edge in each column.
    fn refuse_other_shapes(&self, first: &Row, report: &Report) -> Result<()> {
        let rows = report.rows as usize;
        let width = first.width();
        let header = self.header_row();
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
        if square || binary || (rows <= 3 && width > 16) || (flat && width > 4) {
            return Err(fault(first.line, reason));
        }
        Ok(())
    }
}

/// Refuses a first row that counts the file's vertices and its other rows.
fn judge_counts(body: &[Row], vertices: u64, report: &mut Report) -> Result<()> {
    let rows = report.rows;
    let numbers: Vec<_> = body[0].fields[..body[0].width()].iter().map(|it| plain(it)).collect();
    let (n, m) = match numbers[..] {
        [Some(n), Some(same), Some(m)] if n == same => (n, m),
        [Some(n), Some(m)] | [Some(n), Some(m), Some(_)] => (n, m),
        _ => return Ok(()),
    };
    let mut ids = body[1..].iter().flat_map(|row| [row.cell(0), row.cell(1)]).filter_map(plain);
    // The two counts may have added two vertices, and each edge may be listed both ways.
    let counts_ids = n > 2 && (vertices.saturating_sub(2)..=vertices).contains(&n);
    let counts_rows =
        rows > 2 && (m == rows - 1 || (m.checked_mul(2) == Some(rows - 1) && counts_ids));
    if !(counts_rows && (counts_ids || ids.all(|id| id <= n))) {
        return Ok(());
    }
    let reason = "this row may be the numbers of vertices and edges, or an edge; give --header to \
                  skip it, or --no-header to read it";
    // A few rows of plain edges, as `write_edge_list` writes them, often start so by chance.
    if rows <= 32 && body.get(1).is_none_or(|next| next.width() == body[0].width()) {
        report.warn(body[0].line, reason);
        return Ok(());
    }
    Err(fault(body[0].line, reason))
}
