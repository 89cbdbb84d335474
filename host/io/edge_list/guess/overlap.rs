//! The rule for the id columns: an edge's ends come from one population, so they share values.

use hashbrown::HashMap;

use super::columns::candidates;
use super::table::{column, counts_up};
use crate::Result;
use crate::io::edge_list::dialect::Dialect;
use crate::io::edge_list::sample::Row;
use crate::io::fault::fault;
use crate::io::number::{is_decimal, is_digits, looks_like_value, plain, whole};
use crate::io::report::Report;

/// Pairs are tried among this many columns.
const COLUMNS: usize = 16;

/// How often a column has each value that could be an id, unlike fractions or dates.
pub(super) struct Values<'a>(pub(super) HashMap<&'a str, usize>);

impl<'a> Values<'a> {
    pub(super) fn new(cells: impl Iterator<Item = &'a str>) -> Self {
        let mut counts = HashMap::new();
        for id in cells.filter(|cell| Self::could_be_id(cell)) {
            *counts.entry(id).or_default() += 1;
        }
        Self(counts)
    }

    pub(super) fn could_be_id(cell: &str) -> bool {
        let is_date = || looks_like_value(cell) && cell.contains(['-', ':', '/', ',']);
        whole(cell).is_some() || !(cell.is_empty() || is_decimal(cell) || is_date())
    }

    /// The share of the more varied column's values that the other has too.
    pub(super) fn overlap(&self, other: &Self) -> f64 {
        self.shared(other) as f64 / self.0.len().max(other.0.len()).max(1) as f64
    }

    /// The distinct values that both columns have.
    pub(super) fn shared(&self, other: &Self) -> usize {
        self.0.keys().filter(|id| other.0.contains_key(*id)).count()
    }
}

/// Whether two columns hold whole numbers, of which the greatest are near each other.
pub(super) fn have_like_ranges(body: &[Row], columns: [usize; 2]) -> bool {
    let greatest = |at| column(body, at).try_fold(0, |most, cell| Some(plain(cell)?.max(most)));
    let [Some(a), Some(b)] = columns.map(greatest) else { return false };
    a.max(b) / 4 <= a.min(b)
}

/// Whether column `at` only numbers the rows, and the next two could be the ids. A path, or a list of
/// each vertex's parent, counts up too.
fn numbers_its_rows(body: &[Row], at: usize) -> bool {
    let [second, third] = [at + 1, at + 2].map(|next| Values::new(column(body, next)));
    let are_whole = [at, at + 1, at + 2].iter().all(|&x| column(body, x).all(is_digits));
    let loops = |x: usize| body.iter().filter(|row| row.cell(x) == row.cell(x + 1)).count();
    if body.len() < 3 || !are_whole || third.0.len() < 2 || 10 * loops(at + 1) > body.len() {
        return false;
    }
    let has_more_columns = body.iter().all(|row| row.width() > at + 3);
    let is_path = body.windows(2).all(|rows| rows[0].cell(at + 1) == rows[1].cell(at));
    if is_path && (!has_more_columns || second.shared(&third) == 0) {
        return false;
    }
    if body.len() > 32 {
        // The index of a filtered table has gaps.
        let ascends = column(body, at).map(plain).is_sorted_by(|a, b| a < b);
        return ascends && have_like_ranges(body, [at + 1, at + 2]);
    }
    counts_up(column(body, at))
        && (has_more_columns || loops(at) > 0 || second.overlap(&third) > 0.5)
}

/// Moves the columns past a relation between the ids, or refuses if others fit better.
pub(super) fn judge_columns(
    dialect: &mut Dialect,
    body: &[Row],
    report: &mut Report,
) -> Result<()> {
    let Dialect { columns: [a, b], bipartite, top_rows, .. } = *dialect;
    let rows = body.len();
    let width = body.iter().map(|row| row.fields.len()).max().unwrap_or(0);
    if width < 3 || b >= COLUMNS {
        return Ok(());
    }
    let values: Vec<_> = (0..=COLUMNS).map(|x| Values::new(column(body, x))).collect();
    let distinct = |x: usize| values[x].0.len();
    let is_words =
        |x: usize| 2 * values[x].0.keys().filter(|id| is_decimal(id)).count() < distinct(x);
    // Numbers meet by chance too, so they must share much of the column with more values.
    let overlap = |x: usize, y: usize, of_more: bool| {
        let fewer = distinct(x).min(distinct(y)).max(1);
        match of_more {
            true => values[x].overlap(&values[y]),
            false => values[x].shared(&values[y]) as f64 / fewer as f64,
        }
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
    let pairs = pairs.filter(|&(x, y)| !dialect.holds_values(x) && !dialect.holds_values(y));
    let is_open = |x: usize| taken <= if x > b && !is_row_number { 0.05 } else { 0.5 };
    let mut ends = pairs.filter(|&(x, y)| (x, y) != (a, b) && is_open(x)).find(are_ends);
    let is_relation = is_words(b) && is_between(b + 1) && !bipartite;
    let could_be_next = !dialect.holds_values(b + 1);
    if ends == Some((a, b + 1)) && is_relation && (is_words(a) || distinct(b) == 1) {
        (dialect.columns[1], ends) = (b + 1, None);
    } else if taken == 0.0 && could_be_next && is_words(b) && is_words(b + 1) {
        // Ends of two kinds, or of a very sparse graph, do not overlap, but relations are few.
        ends = ends.or((3 * distinct(b) <= distinct(b + 1)).then_some((a, b + 1)));
    }

    let next = dialect.columns[1] + 1;
    let header = dialect.header_row();
    let has_rivals = header.is_some_and(|header| {
        next == b + 1 && body[0].fields.len() >= header.width() && candidates(header).len() > 2
    });
    let line = dialect.rows[top_rows.saturating_sub(1)].line;
    let message = |doubt: &str| {
        let first = a + 1;
        format!(
            "the ids may be in columns {first} and {next}, but {doubt}, or confirm with --columns \
             {first},{next}"
        )
    };
    let doubt = if let Some((x, y)) = ends {
        format!("other columns look more like an edge's ends; give --columns {},{}", x + 1, y + 1)
    } else if b == a + 1 && could_be_next && numbers_its_rows(body, a) {
        format!("column {} only counts up; give --columns {},{}", a + 1, a + 2, a + 3)
    } else if top_rows == 0 && next <= COLUMNS && is_words(next) && overlap(a, next, true) >= 0.25 {
        "the next column holds ids too, as in adjacency lists; write one edge to a row".into()
    } else if has_rivals && is_row_number && taken == 0.0 && rows > 2 {
        format!("column {} only counts up; pick others with --columns A,B", a + 1)
    } else {
        if has_rivals && could_be_next && is_words(next) && overlap(a, b, true) < 0.5 {
            report.warn(line, message("the header's names are unfamiliar; pick others"));
        }
        return Ok(());
    };
    Err(fault(line, message(&doubt)))
}
