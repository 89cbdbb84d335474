//! `warpblas components`.

use std::path::PathBuf;

use warpblas::graph::{ConnectedComponents, Direction, StrongComponents};

use crate::analysis::Analysis;
use crate::failure::Result;
use crate::input::graph::GraphArguments;
use crate::session::Session;

/// Find the sets of vertices that edges join, and number them from the largest
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  warpblas components friends.csv -o components.csv\n  \
                        warpblas components payments.csv --strong -o rings.csv")]
pub struct Arguments {
    #[command(flatten)]
    input: GraphArguments,

    /// Take each row as an arc, and find the sets whose vertices all reach each other
    #[arg(long)]
    pub strong: bool,

    /// Implied by --strong
    #[arg(long, help_heading = "Reading", requires = "strong")]
    directed: bool,

    /// Write each vertex's component. FILE may end in .csv, .csv.gz, .parquet or .graphml,
    /// or be - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        match self.strong {
            true => self.analysis().run(session, |_| Ok(StrongComponents)),
            false => self.analysis().run(session, |_| Ok(ConnectedComponents)),
        }
    }

    pub fn analysis(&self) -> Analysis<'_> {
        let mut analysis = Analysis::new(&self.input, self.output.as_deref());
        if self.strong {
            analysis.edges.direction = Some(Direction::Directed);
            analysis.whole.direction = Some(Direction::Directed);
        }
        analysis
    }
}
