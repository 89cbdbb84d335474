//! The rule for the id columns: an edge's ends come from one population, so they share values.

use super::columns::candidates;
use super::table::{column, counts_up};
use super::values::Values;
use crate::Result;
use crate::io::edge_list::dialect::Dialect;
use crate::io::edge_list::sample::Row;
use crate::io::fault::fault;
use crate::io::number::{is_decimal, is_digits, plain, whole};
use crate::io::report::Report;

/// Pairs are tried among this many columns.
const COLUMNS: usize = 16;

/// Whether two columns hold whole numbers, of which the greatest are near each other.
pub(super) fn have_like_ranges(body: &[Row], columns: [usize; 2]) -> bool {
    let greatest = |at| column(body, at).try_fold(0, |most, cell| Some(plain(cell)?.max(most)));
    let [Some(a), Some(b)] = columns.map(greatest) else { return false };
    a.max(b) / 4 <= a.min(b)
}

/// Whether column `at` only numbers the rows, and the next two could be the ids. A path, or a list of
/// each vertex's parent, counts up too. `values` has those of each column.
fn numbers_its_rows(body: &[Row], values: &[Values], at: usize) -> bool {
    let second = &values[at + 1];
    let third = &values[at + 2];
    let are_whole = [at, at + 1, at + 2].iter().all(|&x| column(body, x).all(is_digits));
    let loops = |x: usize| body.iter().filter(|row| row.cell(x) == row.cell(x + 1)).count();
    if body.len() < 3 || !are_whole || third.0.len() < 2 || 10 * loops(at + 1) > body.len() {
        return false;
    }
    let has_more_columns = body.iter().all(|row| row.width() > at + 3);
    let is_path = body.windows(2).all(|rows| rows[0].cell(at + 1) == rows[1].cell(at));
    if is_path && (!has_more_columns || second.shared(third) == 0) {
        return false;
    }
    if body.len() > 32 {
        // The index of a filtered table has gaps.
        let ascends = column(body, at).map(plain).is_sorted_by(|a, b| a < b);
        return ascends && have_like_ranges(body, [at + 1, at + 2]);
    }
    counts_up(column(body, at))
        && (has_more_columns || loops(at) > 0 || second.overlap(third) > 0.5)
}

/// How the values of the sample's columns meet.
struct Overlaps<'a> {
    body: &'a [Row],
    /// Those of each column, up to and with [`COLUMNS`].
    values: Vec<Values<'a>>,
    /// The columns that are taken for the ids so far.
    ids: [usize; 2],
    /// Whether the first of those counts up.
    is_row_number: bool,
    /// Whether both hold only whole numbers.
    is_numeric: bool,
    /// How much they overlap.
    taken: f64,
}

impl<'a> Overlaps<'a> {
    fn new(body: &'a [Row], ids @ [a, b]: [usize; 2]) -> Self {
        let values: Vec<_> = (0..=COLUMNS).map(|x| Values::new(column(body, x))).collect();
        let is_row_number = counts_up(column(body, a));
        let is_numeric = ids.iter().all(|&x| column(body, x).all(|id| whole(id).is_some()));
        let taken = if is_row_number {
            values[a].overlap(&values[b])
        } else {
            values[a].overlap_of_fewer(&values[b])
        };
        Self { body, values, ids, is_row_number, is_numeric, taken }
    }

    fn distinct(&self, x: usize) -> usize {
        self.values[x].0.len()
    }

    fn is_words(&self, x: usize) -> bool {
        2 * self.values[x].0.keys().filter(|id| is_decimal(id)).count() < self.distinct(x)
    }

    fn overlap(&self, x: usize, y: usize) -> f64 {
        self.values[x].overlap(&self.values[y])
    }

    /// Whether the second id column has few enough values to be a relation between the first and `y`.
    fn is_between(&self, y: usize) -> bool {
        let [a, b] = self.ids;
        2 * self.distinct(b) <= self.distinct(a).max(self.distinct(y))
    }

    /// Whether two columns look more like an edge's ends than those that are taken.
    fn are_ends(&self, dialect: &Dialect, [x, y]: [usize; 2]) -> bool {
        let Self { body, ref values, ids: [a, b], is_row_number, is_numeric, taken } = *self;
        let rows = body.len();
        let is_words = self.is_words(x);
        // Names need little: the two ends of 4096 facts from YAGO have 1.5% in common.
        let for_numbers = if is_numeric { 0.25 } else { 0.05_f64 };
        let least = if is_words { 0.01 } else { for_numbers };
        // Numbers meet by chance too, so they must share much of the column with more values.
        let overlap =
            if is_words { values[x].overlap_of_fewer(&values[y]) } else { self.overlap(x, y) };
        let loops = body.iter().filter(|row| row.cell(x) == row.cell(y)).count();
        let chance = || values[x].0.iter().map(|(id, it)| it * values[y].0.get(id).unwrap_or(&0));
        // A star, a clock, or weights after two plain ids may overlap with anything.
        let is_ordinary = || {
            (dialect.bipartite || column(body, y).map(whole).is_sorted_by(|a, b| a < b))
                || [(1, rows), (rows, 1)].contains(&(self.distinct(a), self.distinct(b)))
                || (x == a && !self.is_between(y))
                || (x > b && !is_row_number)
        };
        // Two attributes agree in a row as often as chance has it, but loops are rare.
        (10 * loops <= rows && overlap >= least.max(2.0 * taken))
            && values[x].shared(&values[y]) >= rows.ilog2() as usize / 2
            && (is_words || rows > 2 && !(is_numeric && is_ordinary()))
            && (is_words || self.distinct(b) == 1 || 4 * loops * rows <= chance().sum())
    }

    /// The first pair of columns, among `width`, that fits better.
    fn better_ends(&self, dialect: &Dialect, width: usize) -> Option<[usize; 2]> {
        let [a, b] = self.ids;
        let is_open = |x| self.taken <= if x > b && !self.is_row_number { 0.05 } else { 0.5 };
        // The columns before `a` are an index or attributes, by their names.
        (1..width.min(COLUMNS))
            .flat_map(|y| (a..y).map(move |x| [x, y]))
            .filter(|&[x, y]| !dialect.holds_values(x) && !dialect.holds_values(y))
            .filter(|&[x, y]| [x, y] != self.ids && is_open(x))
            .find(|&pair| self.are_ends(dialect, pair))
    }

    /// Refuses the dialect's columns, or warns of them, if `better` ones or others may hold the ids.
    fn raise_doubts(
        &self,
        dialect: &Dialect,
        better: Option<[usize; 2]>,
        report: &mut Report,
    ) -> Result<()> {
        let Self { body, ids: [a, b], .. } = *self;
        let next = dialect.columns[1] + 1;
        let could_be_next = !dialect.holds_values(b + 1);
        let has_rivals = dialect.header_row().is_some_and(|header| {
            next == b + 1 && body[0].fields.len() >= header.width() && candidates(header).len() > 2
        });
        let next_has_ids =
            || next <= COLUMNS && self.is_words(next) && self.overlap(a, next) >= 0.25;
        let line = dialect.rows[dialect.top_rows.saturating_sub(1)].line;
        let message = |doubt: &str| {
            let first = a + 1;
            format!(
                "the ids may be in columns {first} and {next}, but {doubt}, or confirm with --columns \
                 {first},{next}"
            )
        };
        let doubt = if let Some([x, y]) = better {
            format!(
                "other columns look more like an edge's ends; give --columns {},{}",
                x + 1,
                y + 1
            )
        } else if b == a + 1 && could_be_next && numbers_its_rows(body, &self.values, a) {
            format!("column {} only counts up; give --columns {},{}", a + 1, a + 2, a + 3)
        } else if dialect.top_rows == 0 && next_has_ids() {
            "the next column holds ids too, as in adjacency lists; write one edge to a row".into()
        } else if has_rivals && self.is_row_number && self.taken == 0.0 && body.len() > 2 {
            format!("column {} only counts up; pick others with --columns A,B", a + 1)
        } else {
            if has_rivals && could_be_next && self.is_words(next) && self.overlap(a, b) < 0.5 {
                report.warn(line, message("the header's names are unfamiliar; pick others"));
            }
            return Ok(());
        };
        Err(fault(line, message(&doubt)))
    }
}

/// Moves the columns past a relation between the ids, or refuses if others fit better.
pub(super) fn judge_columns(
    dialect: &mut Dialect,
    body: &[Row],
    report: &mut Report,
) -> Result<()> {
    let [a, b] = dialect.columns;
    let width = body.iter().map(|row| row.fields.len()).max().unwrap_or(0);
    if width < 3 || b >= COLUMNS {
        return Ok(());
    }
    let sample = Overlaps::new(body, [a, b]);
    let mut better = sample.better_ends(dialect, width);
    let is_relation = sample.is_words(b) && sample.is_between(b + 1) && !dialect.bipartite;
    let are_both_words = sample.is_words(b) && sample.is_words(b + 1);
    if better == Some([a, b + 1]) && is_relation && (sample.is_words(a) || sample.distinct(b) == 1)
    {
        dialect.columns[1] = b + 1;
        better = None;
    } else if sample.taken == 0.0 && !dialect.holds_values(b + 1) && are_both_words {
        // Ends of two kinds, or of a very sparse graph, do not overlap, but relations are few.
        let are_few = 3 * sample.distinct(b) <= sample.distinct(b + 1);
        better = better.or(are_few.then_some([a, b + 1]));
    }
    sample.raise_doubts(dialect, better, report)
}
