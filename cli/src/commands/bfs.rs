//! `warpblas bfs`.

use std::path::PathBuf;

use warpblas::graph::Bfs;
use warpblas::io::Labels;

use crate::analysis::Analysis;
use crate::failure::Result;
use crate::input::edge_options::DirectionArguments;
use crate::input::graph::GraphArguments;
use crate::input::loaded::vertex;
use crate::session::Session;

/// Count the edges on the way from one vertex to each that it reaches
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  warpblas bfs follows.csv --directed --source Ann -o steps.csv\n  \
                        warpblas bfs follows.csv --source Ann --target Bob"
)]
pub struct Arguments {
    #[command(flatten)]
    input: GraphArguments,

    #[command(flatten)]
    direction: DirectionArguments,

    /// The vertex to start from
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    source: String,

    /// Give the path to this vertex. -o then writes the distances along it
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    pub target: Option<String>,

    /// Write the distances. FILE may end in .csv, .csv.gz, .parquet or .graphml,
    /// or be - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        self.analysis().run(session, |labels| self.settings(labels))
    }

    pub fn analysis(&self) -> Analysis<'_> {
        Analysis::new(&self.input, self.output.as_deref()).with_direction(&self.direction)
    }

    pub fn settings(&self, labels: &Labels) -> Result<Bfs> {
        let mut settings = Bfs::default();
        settings.source = vertex(labels, "--source", &self.source)?;
        settings.target =
            self.target.as_ref().map(|id| vertex(labels, "--target", id)).transpose()?;
        Ok(settings)
    }
}
