//! The `--top` flag, and the way from a measure's table to the output and the summary.

use serde_json::Value;
use warpblas::graph::PerVertex;

use super::Output;
use super::rows::Cell;
use super::table::Table;
use crate::failure::Result;
use crate::session::{Phase, Session};
use crate::summary::Summary;

#[derive(clap::Args, Clone, Copy)]
pub struct Top {
    /// Keep only the N highest, best first. Without -o, the summary lists them
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
}

impl Top {
    /// The vertices in order, without isolated ones that cannot be among the top.
    pub fn candidates<T: Copy + Default>(
        self,
        values: &PerVertex<T>,
    ) -> impl Iterator<Item = (usize, T)> {
        let first =
            self.top.map_or(usize::MAX, |count| count.saturating_add(values.stored().len()));
        values.iter().take(first).chain(values.stored().filter(move |&(vertex, _)| vertex >= first))
    }

    /// Sends all rows or the top ones to the output, and the top ones to the summary.
    pub fn deliver<const N: usize, T: Cell>(
        self,
        session: &Session,
        output: Option<Output>,
        summary: &mut Summary,
        table: Table<impl Iterator<Item = ([usize; N], T)>>,
    ) -> Result<()> {
        let Some(count) = self.top else {
            return table.save(session, output);
        };
        let best = session.on_host(Phase::Compute, || table.top(count));
        summary.key("top", best.clone().into_objects().collect::<Value>());
        if output.is_none() {
            summary.block(best.clone().into_text());
        }
        best.save(session, output)
    }
}
