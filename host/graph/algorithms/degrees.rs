//! The neighbours of each vertex, whichever way their edges lead.

use crate::graph::findings::{Findings, Table};
use crate::graph::{Algorithm, Needs, Network};
use crate::{Engine, Result};

/// [`Graph::degrees`](crate::graph::Graph::degrees), as an [`Algorithm`]. It gives each vertex's `degree`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Degrees;

impl Algorithm for Degrees {
    fn needs(&self) -> Needs {
        Needs::Simple
    }

    fn run(&self, engine: &Engine, network: &Network) -> Result<Findings> {
        let degrees = network.simple(engine)?.degrees()?;
        Ok(Findings::of(Table::of_vertices("degree", degrees)).charting("vertices"))
    }
}
