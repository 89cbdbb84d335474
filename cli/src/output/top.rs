//! The `--top` flag, and the way from a measure's table to the output and the summary.

use super::Output;
use super::table::Shown;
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
    pub const ALL: Self = Self { top: None };

    /// Sends all rows or the top ones to the output, and the top ones to the summary.
    pub fn deliver(
        self,
        session: &Session,
        output: Option<Output>,
        summary: &mut Summary,
        table: Shown,
    ) -> Result<()> {
        let Some(count) = self.top else {
            return table.save(session, output);
        };
        let best = session.on_host(Phase::Compute, || table.top(count));
        summary.key("top", best.to_objects());
        if output.is_none() {
            summary.block(best.to_text());
        }
        best.save(session, output)
    }
}
