//! `warpblas components`.

use std::path::PathBuf;

use warpblas::graph::ConnectedComponents;

use crate::analysis::Analysis;
use crate::failure::Result;
use crate::input::graph::GraphArguments;
use crate::session::Session;

/// Find the sets of vertices that edges join, and number them from the largest
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpblas components friends.csv -o components.csv")]
pub struct Arguments {
    #[command(flatten)]
    input: GraphArguments,

    /// Write each vertex's component. FILE may end in .csv, .csv.gz, .parquet or .graphml,
    /// or be - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        self.analysis().run(session, |_| Ok(ConnectedComponents))
    }

    pub fn analysis(&self) -> Analysis<'_> {
        Analysis::new(&self.input, self.output.as_deref())
    }
}
