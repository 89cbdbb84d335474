//! What a file says, apart from its rows, about the edges.

use super::choices::{Choices, WantedWeights};
use super::fault::file_fault;
use super::report::{Report, WeightColumn};
use crate::Result;

/// The key in Parquet's metadata that says, as `true` or `false`, whether the rows are arcs.
pub(super) const DIRECTED_KEY: &str = "warpblas.directed";

/// What a format without named columns says in its head.
#[derive(Clone, Copy)]
pub(super) struct Declared {
    pub(super) has_weights: bool,
    pub(super) is_directed: bool,
}

impl Declared {
    /// Tells `report` what is read, given what the caller wants.
    pub(super) fn settle(self, choices: &Choices, report: &mut Report) -> Result<()> {
        report.directed = choices.directed.unwrap_or(self.is_directed);
        let is_weighted = match &choices.weights {
            WantedWeights::Declared => self.has_weights,
            WantedWeights::Column(name) if name == "value" || name == "3" => true,
            WantedWeights::Column(_) => {
                return Err(file_fault(
                    "this format has no named columns; --weights value takes its values",
                ));
            }
            WantedWeights::None => false,
        };
        report.weights = is_weighted.then(|| WeightColumn::of_values(None));
        report.ignored_weights = self.has_weights && !is_weighted;
        Ok(())
    }
}
