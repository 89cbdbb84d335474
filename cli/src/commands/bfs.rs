//! `warpblas bfs`.

use std::path::PathBuf;

use warpblas::Vector;
use warpblas::graph::bfs;
use warpblas::io::Labels;

use crate::failure::Result;
use crate::histogram::Histogram;
use crate::input::graph::GraphArguments;
use crate::input::meaning::DirectionArguments;
use crate::input::network::{Linked, vertex};
use crate::output::{Content, Output, table};
use crate::session::{Phase, Session};
use crate::summary::Summary;

/// Count the edges on the way from one vertex to each that it reaches
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpblas bfs follows.csv --directed --source Ann -o steps.csv")]
pub struct Arguments {
    #[command(flatten)]
    pub input: GraphArguments,

    #[command(flatten)]
    pub direction: DirectionArguments,

    /// The vertex to start from
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    pub source: String,

    /// Write the distances. FILE may end in .csv, then .gz; - is standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        let output = session.output(self.output.as_deref(), Content::Table)?;
        let meaning = self.direction.meaning();
        let listed = self.input.read_as(session, meaning)?;
        let source = vertex(&listed.labels, "--source", &self.source)?;
        let Linked { network, labels, summary } = listed.link(session, meaning)?;
        let distances = session
            .on_engine(Phase::Compute, |engine| bfs(engine, &network, source)?.distances())?;
        report(session, output, &labels, summary, &distances)
    }
}

pub fn report(
    session: &Session,
    output: Option<Output>,
    labels: &Labels,
    mut summary: Summary,
    distances: &Vector<u64>,
) -> Result<()> {
    let reached = session.on_host(Phase::Compute, || distances.to_entries())?;
    let table = table::of_vertices(&["distance"], labels, reached.iter().copied());
    table.save(session, output)?;
    let values = || reached.iter().map(|&(_, distance)| distance);
    summary
        .field("reached", reached.len())
        .field("depth", values().max().unwrap_or(0))
        .block(Histogram::new(["distance", "vertices"], reached.len(), values()));
    session.finish(summary)
}
