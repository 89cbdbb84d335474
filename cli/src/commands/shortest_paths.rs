//! `warpblas shortest-paths`.

use std::path::PathBuf;

use warpblas::graph::shortest_paths;
use warpblas::io::Weighing;

use crate::failure::Result;
use crate::input::graph::GraphArguments;
use crate::input::meaning::{DirectionArguments, WeightsArguments};
use crate::input::network::{Linked, vertex};
use crate::output::{Content, table};
use crate::session::{Phase, Session};

/// Find the least sum of weights on the way from one vertex to each that it reaches
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  warpblas shortest-paths roads.csv --weights km --source Oslo -o km.csv"
)]
pub struct Arguments {
    #[command(flatten)]
    input: GraphArguments,

    #[command(flatten)]
    direction: DirectionArguments,

    #[command(flatten)]
    weights: WeightsArguments,

    /// The vertex to start from
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    source: String,

    /// Write the distances. FILE may end in .csv, then .gz; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        let output = session.output(self.output.as_deref(), Content::Table)?;
        let meaning = self.direction.with(&self.weights, Weighing::Lengths);
        let listed = self.input.read_as(session, meaning)?;
        let source = vertex(&listed.labels, "--source", &self.source)?;
        let Linked { network, labels, mut summary } = listed.link(session, meaning)?;
        let reached = session.on_engine(Phase::Compute, |engine| {
            shortest_paths(engine, &network, source)?.to_entries()
        })?;
        let table = table::of_vertices(&["distance"], &labels, reached.iter().copied());
        table.save(session, output)?;
        let farthest = reached.iter().fold(0.0, |most, &(_, distance)| distance.max(most));
        summary.field("reached", reached.len()).field("farthest", farthest);
        session.finish(summary)
    }
}
