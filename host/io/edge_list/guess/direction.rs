//! Whether an edge list declares direction: in its banner, or in each row.

use super::table::{column, is_mostly};
use crate::io::edge_list::dialect::Dialect;
use crate::io::edge_list::sample::Row;
use crate::io::ways::Way;

/// Whether a column holds arrows, or lines such as `--`.
pub(super) fn holds_ways(body: &[Row], at: usize) -> bool {
    is_mostly(body, |row| Way::of(row.cell(at)).is_some())
}

impl Dialect {
    /// Finds the column that gives each row's way, and says whether the rows are arcs.
    pub(super) fn settle_direction(&mut self, body: &[Row]) -> bool {
        if self.choices.directed == Some(false) {
            return false;
        }
        let [source, target] = self.columns;
        let between = (target == source + 2).then_some(source + 1);
        let names = self.header.iter().flat_map(|header| header.fields.iter().enumerate());
        let named = names.filter(|(_, name)| name.eq_ignore_ascii_case("type")).map(|(at, _)| at);
        let is_arrow = |field| Way::of(field).is_some_and(|way| way != Way::Unmarked);
        let width = body.first().map_or(0, Row::width);
        let with_arrows =
            (0..width).filter(|&at| self.is_spare(at) && column(body, at).any(is_arrow));
        self.ways = with_arrows.chain(between).chain(named).find(|&at| holds_ways(body, at));
        self.has_arrows = self.ways.is_some_and(|at| column(body, at).any(is_arrow));
        self.choices.directed.unwrap_or(self.has_arrows || self.banner.is_directed)
    }
}
