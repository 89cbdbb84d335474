//! `warpblas cores`.

use std::path::PathBuf;

use warpblas::graph::CoreNumbers;

use crate::analysis::Analysis;
use crate::failure::Result;
use crate::input::graph::GraphArguments;
use crate::output::top::Top;
use crate::session::Session;

/// Give each vertex the highest k for which it lies in a subgraph whose degrees are all at least k
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpblas cores friends.csv -o cores.csv")]
pub struct Arguments {
    #[command(flatten)]
    input: GraphArguments,

    #[command(flatten)]
    top: Top,

    /// Write the core numbers. FILE may end in .csv, .csv.gz, .parquet or .graphml,
    /// or be - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        let analysis =
            Analysis { top: self.top, ..Analysis::new(&self.input, self.output.as_deref()) };
        analysis.run(session, |_| Ok(CoreNumbers))
    }
}
