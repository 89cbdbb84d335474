//! `warpblas spanning-forest`.

use std::path::PathBuf;

use warpblas::graph::SpanningForest;
use warpblas::io::Content;

use crate::analysis::Analysis;
use crate::failure::Result;
use crate::input::edge_options::{EdgeOptions, WeightsArguments};
use crate::input::graph::GraphArguments;
use crate::session::Session;

/// Find the lightest set of edges that joins each component, whichever way they lead
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  warpblas spanning-forest roads.csv --weights km -o backbone.csv"
)]
pub struct Arguments {
    #[command(flatten)]
    input: GraphArguments,

    #[command(flatten)]
    weights: WeightsArguments,

    /// Find the heaviest, and keep the greatest weight of a repeated edge
    #[arg(long)]
    maximum: bool,

    /// Write the edges with their weights. FILE may end in .csv, .csv.gz, .parquet, .graphml or .mtx,
    /// or be - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        let edges = EdgeOptions::PLAIN.with_weights(&self.weights);
        let analysis = Analysis {
            edges,
            whole: edges,
            content: Content::Edges,
            ..Analysis::new(&self.input, self.output.as_deref())
        };
        let mut settings = SpanningForest::default();
        settings.maximum = self.maximum;
        analysis.run(session, |_| Ok(settings))
    }
}
