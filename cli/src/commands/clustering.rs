//! `warpblas clustering`.

use std::path::PathBuf;

use warpblas::graph::ClusteringCoefficients;

use crate::analysis::Analysis;
use crate::failure::Result;
use crate::input::graph::GraphArguments;
use crate::output::top::Top;
use crate::session::Session;

/// Measure how far each vertex's neighbours are linked to one another
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpblas clustering friends.csv -o clustering.csv")]
pub struct Arguments {
    #[command(flatten)]
    input: GraphArguments,

    #[command(flatten)]
    top: Top,

    /// Write each vertex's coefficient. FILE may end in .csv, .csv.gz, .parquet or .graphml,
    /// or be - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        let analysis =
            Analysis { top: self.top, ..Analysis::new(&self.input, self.output.as_deref()) };
        analysis.run(session, |_| Ok(ClusteringCoefficients))
    }
}
