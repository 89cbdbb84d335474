//! `warpblas ktruss`.

use std::path::PathBuf;

use warpblas::graph::{KTruss, TrussNumbers};
use warpblas::io::Content;

use crate::analysis::Analysis;
use crate::failure::Result;
use crate::input::graph::GraphArguments;
use crate::output::top::Top;
use crate::session::Session;

/// Find the largest subgraph in which every edge lies in at least k - 2 triangles
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  warpblas ktruss friends.txt.gz\n  \
                        warpblas ktruss friends.txt.gz -k 5 -o core.tsv\n  \
                        warpblas ktruss friends.txt.gz --per-edge -o trusses.csv")]
#[command(mut_arg("top", |top| top.requires("per_edge")))]
pub struct Arguments {
    #[command(flatten)]
    input: GraphArguments,

    /// At least 2 [default: the largest k that leaves an edge]
    #[arg(short, value_parser = at_least_two, allow_negative_numbers = true)]
    k: Option<u64>,

    /// Give each edge its truss number: the highest k that keeps it. -k leaves out those below k
    #[arg(long)]
    per_edge: bool,

    #[command(flatten)]
    top: Top,

    /// Write the edges. FILE may end in .csv, .csv.gz, .parquet, .graphml or .mtx,
    /// or be - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        let analysis = Analysis {
            content: Content::Edges,
            top: self.top,
            ..Analysis::new(&self.input, self.output.as_deref())
        };
        if self.per_edge {
            let mut settings = TrussNumbers::default();
            settings.k = self.k;
            analysis.run(session, |_| Ok(settings))
        } else {
            let mut settings = KTruss::default();
            settings.k = self.k;
            analysis.run(session, |_| Ok(settings))
        }
    }
}

fn at_least_two(text: &str) -> Result<u64, &'static str> {
    text.parse().ok().filter(|&k| k >= 2).ok_or("k must be a whole number, and at least 2")
}
