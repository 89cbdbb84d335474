//! The `--top` flag, and the way from a measure's table to the output and the summary.

use serde_json::Value;
use warpblas::graph::{Row, Table};
use warpblas::io::{LabelledTable, Labels};

use super::Output;
use super::graph::KeptGraph;
use crate::failure::Result;
use crate::session::{Phase, Session};
use crate::summary::{Summary, json_of};

#[derive(clap::Args, Clone, Copy)]
pub struct Top {
    /// Keep only the N highest, best first. Without -o, the summary lists them
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
}

/// What a measure's table is about.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub labels: &'a Labels,
    /// Only if the output holds it.
    pub graph: Option<&'a KeptGraph>,
}

impl Top {
    pub const ALL: Self = Self { top: None };

    /// Sends all rows or the top ones to the output, and the top ones to the summary.
    pub fn deliver(
        self,
        session: &Session,
        output: Option<Output>,
        summary: &mut Summary,
        table: &Table,
        Subject { labels, graph }: Subject,
    ) -> Result<()> {
        let graph = graph.map(|graph| graph.labelled(labels));
        let mut shown = graph.iter().fold(LabelledTable::new(table, labels), LabelledTable::within);
        if let Some(count) = self.top {
            shown = session.on_host(Phase::Compute, || shown.top(count));
            summary
                .key("top", Value::from_iter(shown.rows().map(|row| object(table, labels, row))));
            if output.is_none() {
                summary.block(&shown);
            }
        }
        session.write(output, |file| file.write_table(&shown))
    }
}

/// A row for JSON, with the headings as its keys, and the ids as strings.
fn object(table: &Table, labels: &Labels, row: Row) -> Value {
    let headings = table.keys().iter().copied().chain(table.columns().iter().map(|it| it.name));
    let id = |vertex| labels.get(vertex).map(|label| label.to_string()).into();
    let cells = row.vertices().map(id).chain(table.figures(row).map(json_of));
    Value::Object(headings.map(str::to_owned).zip(cells).collect())
}
