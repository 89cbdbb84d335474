//! `warpblas shortest-paths`.

use std::path::PathBuf;

use warpblas::graph::ShortestPaths;

use crate::analysis::Analysis;
use crate::failure::Result;
use crate::input::edge_options::{DirectionArguments, WeightsArguments};
use crate::input::graph::GraphArguments;
use crate::input::loaded::vertex;
use crate::session::Session;

/// Find the least sum of weights on the way from one vertex to each that it reaches
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  warpblas shortest-paths roads.csv --weights km --source Oslo -o km.csv\n  \
                  warpblas shortest-paths roads.csv --weights km --source Oslo --target Bergen"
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

    /// Give the path to this vertex. -o then writes the distances along it
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    target: Option<String>,

    /// Write the distances. FILE may end in .csv, .csv.gz, .parquet or .graphml,
    /// or be - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        let analysis = Analysis::new(&self.input, self.output.as_deref())
            .with_direction(&self.direction)
            .with_weights(&self.weights);
        analysis.run(session, |labels| {
            let mut settings = ShortestPaths::default();
            settings.source = vertex(labels, "--source", &self.source)?;
            settings.target =
                self.target.as_ref().map(|id| vertex(labels, "--target", id)).transpose()?;
            Ok(settings)
        })
    }
}
