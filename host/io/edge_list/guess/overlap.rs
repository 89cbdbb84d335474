//! The rule for the id columns: an edge's ends come from one population, so they share values.

use hashbrown::HashMap;

use super::columns::candidates;
use super::table::{column, counts_up};
use crate::io::edge_list::dialect::Dialect;
use crate::io::edge_list::sample::Row;
use crate::io::number::{is_decimal, looks_like_value, whole};

/// Pairs are tried among this many columns.
const COLUMNS: usize = 16;

/// How often a column has each value that could be an id, unlike fractions or dates.
pub(super) struct Values<'a>(pub(super) HashMap<&'a str, usize>);

impl<'a> Values<'a> {
    pub(super) fn new(cells: impl Iterator<Item = &'a str>) -> Self {
        let is_date = |it: &str| looks_like_value(it) && it.contains(['-', ':', '/', ',']);
        let mut counts = HashMap::new();
        for id in cells
            .filter(|it| whole(it).is_some() || !(it.is_empty() || is_decimal(it) || is_date(it)))
        {
            *counts.entry(id).or_default() += 1;
        }
        Self(counts)
    }

    /// The distinct values that both columns have.
    pub(super) fn shared(&self, other: &Self) -> usize {
        self.0.keys().filter(|id| other.0.contains_key(*id)).count()
    }
}

/// Moves the columns past a relation between the ids, or gives a warning if others fit better.
pub(super) fn judge_columns(dialect: &mut Dialect, body: &[Row]) -> Option<(u64, String)> {
    let Dialect { columns: [a, b], bipartite, top_rows, .. } = *dialect;
    let (rows, width) = (body.len(), body.iter().map(|row| row.fields.len()).max()?);
    if width < 3 || b >= COLUMNS {
        return None;
    } else if column(dialect.body(), 1).all(|middle| matches!(middle, "->" | "--" | "-" | "<->")) {
        (dialect.columns, dialect.chosen) = ([0, 2], true);
        return None;
    }
    let values: Vec<_> = (0..=COLUMNS).map(|x| Values::new(column(body, x))).collect();
    let distinct = |x: usize| values[x].0.len();
    let is_words =
        |x: usize| 2 * values[x].0.keys().filter(|id| is_decimal(id)).count() < distinct(x);
    // Numbers meet by chance too, so they must share much of the column with more values.
    let overlap = |x: usize, y: usize, of_more: bool| {
        let among =
            if of_more { distinct(x).max(distinct(y)) } else { distinct(x).min(distinct(y)) };
        values[x].shared(&values[y]) as f64 / among.max(1) as f64
    };
    let is_row_number = counts_up(column(body, a));
    let taken = overlap(a, b, is_row_number);
    let is_numeric = [a, b].iter().all(|&x| column(body, x).all(|id| whole(id).is_some()));
    let is_between = |y: usize| 2 * distinct(b) <= distinct(a).max(distinct(y));

    let are_ends = |&(x, y): &(usize, usize)| {
        // Names need little: the two ends of 4096 facts from YAGO have 1.5% in common.
        let for_numbers = if is_numeric { 0.25 } else { 0.05_f64 };
        let least = if is_words(x) { 0.01 } else { for_numbers };
        let loops = body.iter().filter(|row| row.cell(x) == row.cell(y)).count();
        let chance = || values[x].0.iter().map(|(id, it)| it * values[y].0.get(id).unwrap_or(&0));
        // A star, a clock, or weights after two plain ids may overlap with anything.
        let is_ordinary = || {
            (bipartite || column(body, y).map(whole).is_sorted_by(|a, b| a < b))
                || [(1, rows), (rows, 1)].contains(&(distinct(a), distinct(b)))
                || (x == a && !is_between(y))
                || (x > b && !is_row_number)
        };
        // Two attributes agree in a row as often as chance has it, but loops are rare.
        (10 * loops <= rows && overlap(x, y, !is_words(x)) >= least.max(2.0 * taken))
            && values[x].shared(&values[y]) >= rows.ilog2() as usize / 2
            && (is_words(x) || rows > 2 && !(is_numeric && is_ordinary()))
            && (is_words(x) || distinct(b) == 1 || 4 * loops * rows <= chance().sum())
    };
    // The columns before `a` are an index or attributes, by their names.
    let pairs = (1..width.min(COLUMNS)).flat_map(|y| (a..y).map(move |x| (x, y)));
    let is_open = |x: usize| taken <= if x > b && !is_row_number { 0.05 } else { 0.5 };
    let mut ends = pairs.filter(|&(x, y)| (x, y) != (a, b) && is_open(x)).find(are_ends);
    let is_relation = is_words(b) && is_between(b + 1) && !bipartite;
    if ends == Some((a, b + 1)) && is_relation && (is_words(a) || distinct(b) == 1) {
        (dialect.columns[1], ends) = (b + 1, None);
    } else if taken == 0.0 && is_words(b) && is_words(b + 1) {
        // Ends of two kinds, or of a very sparse graph, do not overlap, but relations are few.
        ends = ends.or((3 * distinct(b) <= distinct(b + 1)).then_some((a, b + 1)));
    }

    let (next, header) = (dialect.columns[1] + 1, dialect.header_row());
    let has_rivals = header.is_some_and(|header| {
        next == b + 1 && body[0].fields.len() >= header.width() && candidates(header).len() > 2
    });
    let reason = if let Some((x, y)) = ends {
        format!("other columns look more like an edge's ends; give --columns {},{}", x + 1, y + 1)
    } else if top_rows == 0 && next <= COLUMNS && is_words(next) && overlap(a, next, true) >= 0.25 {
        "the next column holds ids too, as in adjacency lists; write one edge to a row".into()
    } else if has_rivals && (is_row_number || overlap(a, b, true) < 0.5) {
        "the header's names are unfamiliar; --columns A,B picks others".into()
    } else {
        return None;
    };
    let (a, line) = (a + 1, dialect.rows[top_rows.saturating_sub(1)].line);
    let taken = format!("the ids are taken from columns {a} and {next}");
    Some((line, format!("{taken}, but {reason}, or confirm with --columns {a},{next}")))
}
