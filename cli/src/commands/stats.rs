//! `warpblas stats`.

use std::path::PathBuf;

use warpblas::graph::Stats;

use crate::analysis::Analysis;
use crate::failure::Result;
use crate::input::graph::GraphArguments;
use crate::output::top::Top;
use crate::session::Session;

/// Take a first look at a graph: degrees, components, triangles, clustering and cores
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  warpblas stats friends.txt.gz --top 5\n  warpblas stats friends.csv -o vertices.csv"
)]
pub struct Arguments {
    #[command(flatten)]
    input: GraphArguments,

    #[command(flatten)]
    top: Top,

    /// Write a row for each vertex. FILE may end in .csv, .csv.gz, .parquet or .graphml,
    /// or be - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        let analysis =
            Analysis { top: self.top, ..Analysis::new(&self.input, self.output.as_deref()) };
        analysis.run(session, |_| Ok(Stats))
    }
}
