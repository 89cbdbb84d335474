//! `warpblas clustering`.

use std::path::PathBuf;

use warpblas::graph::clustering;

use crate::failure::Result;
use crate::histogram::Histogram;
use crate::input::graph::{GraphArguments, Prepared};
use crate::output::{Content, table, top::Top};
use crate::session::{Phase, Session};

/// Measure how far each vertex's neighbours are linked to one another
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpblas clustering friends.csv -o clustering.csv")]
pub struct Arguments {
    #[command(flatten)]
    input: GraphArguments,

    #[command(flatten)]
    top: Top,

    /// Write each vertex's coefficient. FILE may end in .csv, then .gz; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        let output = session.output(self.output.as_deref(), Content::Table)?;
        let Prepared { graph, labels, mut summary } = self.input.prepare(session)?;
        let found = session.on_engine(Phase::Compute, |engine| clustering(engine, &graph))?;
        let values = found.local.stored().map(|(_, share)| share);
        summary
            .field("average_clustering", found.average)
            .field("transitivity", found.transitivity)
            .block(Histogram::new(["clustering", "vertices"], found.local.len(), values));
        let table = table::of_vertices(&["clustering"], &labels, self.top.candidates(&found.local));
        self.top.deliver(session, output, &mut summary, table)?;
        session.finish(summary)
    }
}
