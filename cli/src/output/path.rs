//! The path to a `--target`, in the summary.

use serde_json::Value;
use warpblas::graph::Table;
use warpblas::io::Labels;

use crate::summary::{Summary, json_of};

/// The readable summary shows this many ids at each end of a long path.
const SHOWN_AT_EACH_END: usize = 10;

/// Takes a table whose rows lie along the path.
pub fn describe_path(summary: &mut Summary, table: &Table, labels: &Labels) {
    let Some(distance) = table.rows().last().and_then(|row| table.figures(row).next()) else {
        summary.line("path", "none").key("distance", Value::Null).key("path", Value::Null);
        return;
    };
    let vertices = table.rows().flat_map(|row| row.vertices());
    let ids: Vec<_> = vertices.filter_map(|it| labels.get(it)).map(|it| it.to_string()).collect();
    summary.line("distance", distance).key("distance", json_of(distance));
    summary.line("path", shortened(&ids)).key("path", ids);
}

fn shortened(ids: &[String]) -> String {
    let left_out = ids.len().saturating_sub(2 * SHOWN_AT_EACH_END);
    if left_out < 2 {
        return joined(ids);
    }
    let (first, rest) = ids.split_at(SHOWN_AT_EACH_END);
    format!("{} -> ({left_out} more) -> {}", joined(first), joined(&rest[left_out..]))
}

fn joined(ids: &[String]) -> String {
    Vec::from_iter(ids.iter().map(|id| format!("{id:?}"))).join(" -> ")
}
