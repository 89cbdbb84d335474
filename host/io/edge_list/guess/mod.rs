//! All guessing about an edge list: one function from a sample to a dialect.

mod columns;
mod foreign;
mod header;
mod overlap;
mod separator;
mod table;
mod warnings;

use self::table::{DECIDING_ROWS, Table};
use super::dialect::Dialect;
use super::fields::{BLANKS, Fields, Splitter, cell, filled_width};
use super::sample::Sample;
use crate::Result;
use crate::io::choices::Choices;
use crate::io::number::{is_decimal, plain, whole};
use crate::io::report::{IdColumns, Report};

/// Flags decide first, then well-known headers, then the values. Warnings go to `report`.
pub(super) fn dialect(sample: &Sample, choices: &Choices, report: &mut Report) -> Result<Dialect> {
    let separator = sample.separator.unwrap_or_else(|| separator::separator(&sample.rows));
    let mut splitter = Splitter::new(separator);
    let mut fields: Vec<_> = sample.rows.iter().map(|row| splitter.fields(&row.text)).collect();
    fields.iter_mut().for_each(|row| splitter.split_typed_numbers(row));
    let comment = sample.last_comment.as_ref().map(|row| (row, splitter.fields(&row.text)));
    let all = Table { rows: &sample.rows, fields: &fields };
    let bipartite = choices.bipartite || sample.bipartite;
    if choices.columns.is_none() {
        foreign::refuse_other_formats(&sample.rows)?;
    }
    let mut layout = all.first(DECIDING_ROWS).layout(comment.as_ref(), choices)?;
    if !layout.chosen {
        layout.refuse_punctuation()?;
        let objection = overlap::judge_columns(&mut layout, all, bipartite);
        let spaces = layout.names_with_spaces().filter(|_| separator == BLANKS && !layout.chosen);
        spaces.or(objection).into_iter().for_each(|(line, reason)| report.warn(line, reason));
    }
    if choices.columns.as_ref().is_none_or(|names| plain(&names[0]).is_none()) {
        layout.warn_of_header(bipartite, report);
    }
    if choices.header.is_none() {
        layout.warn_of_top(all, report);
    }

    let (top, body, names, columns) = (layout.top, layout.body, layout.names(), layout.columns);
    let owned = |row: &Fields<'_>| row.iter().map(|field| field.to_string()).collect::<Vec<_>>();
    let (first, is_comment) = (body.fields.first(), top.rows.is_empty());
    report.ignored_columns = first.map_or(0, |row| filled_width(row).saturating_sub(2));
    report.id_columns = first.map(|row| IdColumns {
        positions: columns.map(|column| column + 1),
        names: layout.header.map(|_| layout.id_names().map(str::to_owned)),
        first_edge: columns.map(|column| cell(row, column).to_owned()),
    });
    let is_edge = columns.iter().all(|&id| body.recurs(names, id, columns));
    Ok(Dialect {
        separator,
        columns,
        // A comment such as `# from to` does not vouch for the shape of the rows.
        chosen: layout.chosen && (!is_comment || choices.columns.is_some() || columns != [0, 1]),
        bipartite,
        top_bytes: top.rows.last().map_or(0, |row| row.end),
        header: if is_comment { Vec::new() } else { owned(names) },
        comment_header: if is_comment { owned(names) } else { Vec::new() },
        header_repeats: !is_edge && !names.iter().any(|name| is_decimal(name)),
        first: first.map(owned).unwrap_or_default(),
        first_line: body.rows.first().map_or(0, |row| row.line),
        greatest_id: (0..2).flat_map(|end| body.column(end).skip(1)).filter_map(plain).max(),
        binary: body.fields.iter().flatten().all(|field| matches!(whole(field), Some(0 | 1))),
    })
}
