//! The top of a graph command's summary, which accounts for every line of the input.

use serde_json::Value;
use warpblas::graph::Needs;
use warpblas::io::{IdColumns, Report, Weighing, WeightColumn};

use crate::summary::{Summary, counted};

/// The most that the summary shows of an id or a column's name.
const SHOWN_CHARACTERS: usize = 40;

/// `needs` are those of the measure.
pub fn describe(report: &Report, needs: Needs, vertices: usize, edges: usize) -> Summary {
    let repeats = match report.weights.as_ref().and(needs.weighing()) {
        None => "counting each once",
        Some(Weighing::Lengths) => "keeping the least weight",
        Some(Weighing::Capacities) => "keeping the greatest weight",
        Some(_) => "adding the weights",
    };
    let loops = if needs.keeps_loops() { "kept" } else { "left out" };
    account(report, Fates { loops, repeats }, vertices, edges)
}

/// For a command that passes every loop and weight on.
pub fn describe_whole(report: &Report, vertices: usize, edges: usize) -> Summary {
    let repeats = match report.weights {
        Some(_) => "but keeping each weight",
        None => "counting each once",
    };
    account(report, Fates { loops: "kept", repeats }, vertices, edges)
}

/// What became of the rows that a simple graph does not have.
struct Fates {
    loops: &'static str,
    repeats: &'static str,
}

fn account(report: &Report, fates: Fates, vertices: usize, edges: usize) -> Summary {
    let mut summary = Summary::default();
    summary.line("input", counted(report.rows, "row"));
    if let Some(IdColumns { positions: [a, b], names, first_edge, .. }) = &report.id_columns {
        let names = names.as_ref().map(|names| format!(" ({})", both_quoted(names)));
        summary.line("id columns", format!("{a} and {b}{}", names.unwrap_or_default()));
        summary.line("first edge", both_quoted(first_edge));
    }
    if let Some(column) = &report.weights {
        describe_weights(&mut summary, column);
    }
    describe_skipped(&mut summary, report);
    if report.mirrored > 0 {
        summary.line("added", counted(report.mirrored, "mirror image"));
    }
    if report.loops > 0 {
        summary.line(fates.loops, counted(report.loops, "loop"));
    }

    let (noun, repeat) = match report.directed {
        true => ("arcs", "repeated arc"),
        false => ("edges", "repeated or reversed edge"),
    };
    let merged = report.rows + report.mirrored - report.zeros - report.loops - edges as u64;
    if merged > 0 {
        summary.line("merged", format!("{}, {}", counted(merged, repeat), fates.repeats));
    }
    summary.line("vertices", vertices).line(noun, edges);

    let weights = report.weights.as_ref().map(|column| match &column.name {
        Some(name) => Value::from(name.as_str()),
        None => Value::from(column.position),
    });
    summary.key("directed", report.directed).key("weights", weights).key("loops", report.loops);
    summary
}

fn describe_weights(summary: &mut Summary, column: &WeightColumn) {
    let name = column.name.as_deref().map(quoted);
    let place = match (column.position, name) {
        (Some(position), Some(name)) => format!("column {position} ({name})"),
        (Some(position), None) => format!("column {position}"),
        (None, name) => name.unwrap_or_default(),
    };
    summary.line("weights", place);
    if let Some(first) = &column.first {
        summary.line("first weight", first.escape_debug());
    }
}

fn describe_skipped(summary: &mut Summary, report: &Report) {
    let counts = [
        (report.header_lines, "header line"),
        (report.comment_lines, "comment line"),
        (report.blank_lines, "blank line"),
        (report.zeros, "zero"),
        (report.ignored_columns as u64, "other column"),
    ];
    let skipped: Vec<String> =
        counts.into_iter().filter(|it| it.0 > 0).map(|(count, it)| counted(count, it)).collect();
    if !skipped.is_empty() {
        summary.line("skipped", skipped.join(", "));
    }
    if report.ignored_weights {
        summary.line("ignored", "the weights");
    }
}

/// A field of the input, with any control characters escaped, and cut short if it is long.
fn quoted(field: &str) -> String {
    match field.char_indices().nth(SHOWN_CHARACTERS) {
        Some((end, _)) => format!("{:?}…", &field[..end]),
        None => format!("{field:?}"),
    }
}

fn both_quoted([first, second]: &[String; 2]) -> String {
    format!("{} and {}", quoted(first), quoted(second))
}
