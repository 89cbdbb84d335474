//! Which rows at the top are not data.

use super::table::{column, counts_up, is_mostly, named_columns, recurs, top};
use crate::io::edge_list::column_names::{is_known, is_missing_value, is_noun};
use crate::io::edge_list::sample::Row;
use crate::io::number::{is_decimal, looks_like_value};

/// The last row of the title or header, if there seems to be one. `ids` hold the ids otherwise.
pub(super) fn last_top_row(rows: &[Row], ids: [usize; 2]) -> Option<usize> {
    usual_header(rows).or_else(|| starts_with_header(rows).then_some(0)).or_else(|| {
        let numbers = top(rows).iter().position(|row| row.is_numeric(ids));
        match numbers.filter(|&at| is_mostly(&rows[at..], |row| row.is_numeric(ids))) {
            Some(first) => words_above(rows, first, ids),
            None => header_of_values(rows, ids),
        }
    })
}

/// The header that the caller vouches for: the first row, or the one below titles of one field.
pub(super) fn demanded_header(rows: &[Row]) -> Option<usize> {
    let titles = top(rows).iter().take_while(|row| row.width() == 1 && !is_decimal(row.cell(0)));
    Some(titles.count().min(rows.len().checked_sub(1)?))
}

/// Whether a comment above the rows could be their header.
pub(super) fn comment_fits(rows: &[Row], comment: &Row) -> bool {
    let is_name = |it: &str| !looks_like_value(it) && !it.ends_with(':') && !it.starts_with('#');
    rows.first().is_some_and(|row| [row.fields.len(), row.width()].contains(&comment.fields.len()))
        && comment.fields.iter().all(|name| is_name(name))
        && (named_columns(rows, comment).is_some() || !recurs(rows, comment, 1, [0, 1]))
}

/// Whether a comment is like `# my graph`, with a word for each column only by chance.
pub(super) fn is_prose(rows: &[Row], comment: &Row) -> bool {
    let text = &comment.text;
    (text.starts_with(' ') && text.trim().contains(' ') && !text.contains('\t'))
        && named_columns(rows, comment).is_none()
        && !comment.fields.iter().all(|name| is_known(name))
}

/// Whether the words of an unfamiliar row recur as ids, which makes it no header.
fn is_edge(rows: &[Row], row: &Row, ids: [usize; 2]) -> bool {
    // Each word that recurs is a sign, as is being unfamiliar, and having no third field.
    let recurring = ids.iter().filter(|&&id| recurs(rows, row, id, ids)).count();
    let is_unfamiliar = !row.fields.iter().any(|name| is_known(name));
    recurring + usize::from(is_unfamiliar) + usize::from(row.fields.len() == 2) > 2
}

fn usual_header(rows: &[Row]) -> Option<usize> {
    let first = top(rows).iter().position(|row| named_columns(rows, row).is_some())?;
    // A title may quote an older header.
    let heads_numbers = |&at: &usize| {
        named_columns(rows, &rows[at]).is_some_and(|ids| {
            is_mostly(&rows[at + 1..], |row| row.is_numeric(ids))
                && !rows[..at].iter().any(|row| is_decimal(row.cell(ids[0])) && row.width() > 1)
        })
    };
    let at = (first..top(rows).len()).rfind(heads_numbers).unwrap_or(first);
    // `from to` can be an edge in a graph of words.
    let among_words = at > 1
        && rows[..at].iter().all(|row| row.width() == rows[at].width())
        && rows[at].line - rows[0].line == at as u64
        && !is_mostly(&rows[at + 1..], |row| row.is_numeric([0, 1]));
    (!among_words && !rows[..at].iter().any(|row| row.is_numeric([0, 1]))).then_some(at)
}

/// Whether the first row is like `head relation tail`, `,a,b`, or `,0,1` as pandas writes it.
fn starts_with_header(rows: &[Row]) -> bool {
    let [first, second, ..] = rows else { return false };
    let names = || (1..first.width()).map(|at| first.cell(at));
    let index = second.cell(0);
    let is_fact = is_noun(first.cell(0)) && is_noun(first.cell(2));
    let has_index = first.width() > 2 && first.cell(0).is_empty() && !index.is_empty();
    let is_numbered = ["0", index].contains(&first.cell(1)) && counts_up(names());
    is_default_header(rows)
        || (is_fact && !(0..3).any(|at| recurs(rows, first, at, [0, 1])))
        || (has_index && (is_numbered || !names().any(is_decimal)))
}

/// Whether the first names are `0` and `1`, as pandas calls columns that were given none.
pub(super) fn has_default_names(row: &Row) -> bool {
    let first = usize::from(row.cell(0).is_empty());
    row.cell(first) == "0" && row.cell(first + 1) == "1"
}

/// Whether the first row has default names, and a word above numbers or only names below.
fn is_default_header(rows: &[Row]) -> bool {
    let [first, body @ ..] = rows else { return false };
    let heads_numbers = |at: usize| {
        !is_decimal(first.cell(at))
            && !is_missing_value(first.cell(at))
            && column(body, at).all(|cell| is_decimal(cell) || is_missing_value(cell))
            && column(body, at).any(is_decimal)
    };
    let heads_names = counts_up(first.fields.iter().map(|name| &**name))
        && body.len() > 1
        && !column(body, 0).chain(column(body, 1)).any(is_decimal);
    has_default_names(first) && (heads_names || (2..first.width()).any(heads_numbers))
}

/// The last row of words above the `first` row of numbers.
fn words_above(rows: &[Row], first: usize, ids: [usize; 2]) -> Option<usize> {
    let last =
        rows[..first].iter().rposition(|row| match ids.map(|id| is_decimal(row.cell(id))) {
            // `1:2` is a row with the wrong separator.
            _ if row.width() < 2 => !looks_like_value(row.cell(0)),
            // An edge with one id mistyped is no wider than the rest; `Table 3 of 9` may be.
            [source, target] => !source && (!target || row.width() > rows[first].width()),
        })?;
    let below_data = column(&rows[..last], 0).any(is_decimal);
    (!below_data && !is_edge(rows, &rows[last], ids)).then_some(last)
}

/// Where ids are names, a row of words with one above a column of weights or dates.
fn header_of_values(rows: &[Row], ids: [usize; 2]) -> Option<usize> {
    let at = column(top(rows), 1).position(|name| !name.is_empty())?;
    let names = &rows[at].fields;
    let body = &rows[at + 1..];
    let heads_values = |place: usize| {
        // Names in an id column are often a mixture, as in `9q` and `77`.
        !is_missing_value(&names[place])
            && is_mostly(body, |row| looks_like_value(row.cell(place)))
            && (place >= 2 || column(body, place).all(looks_like_value))
    };
    let is_words = !names.iter().any(|name| looks_like_value(name));
    (is_words && (0..names.len()).any(heads_values) && !is_edge(body, &rows[at], ids)).then_some(at)
}
