//! `warpblas pagerank`.

use std::path::PathBuf;

use warpblas::graph::PageRank;
use warpblas::io::Labels;

use crate::analysis::Analysis;
use crate::failure::Result;
use crate::input::edge_options::{DirectionArguments, WeightsArguments};
use crate::input::graph::GraphArguments;
use crate::input::loaded::vertex;
use crate::output::top::Top;
use crate::session::Session;

/// Rank the vertices by how often a random walk is at each
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  warpblas pagerank links.txt.gz --directed --top 10\n  \
                        warpblas pagerank friends.csv --restart Ann -o near-ann.csv")]
pub struct Arguments {
    #[command(flatten)]
    input: GraphArguments,

    #[command(flatten)]
    direction: DirectionArguments,

    #[command(flatten)]
    weights: WeightsArguments,

    /// The chance that the walk follows an edge, and does not restart
    #[arg(long, value_parser = chance, allow_negative_numbers = true)]
    #[arg(default_value_t = PageRank::default().damping)]
    damping: f64,

    /// Stop once the ranks' changes in a round add up to less than this
    #[arg(long, value_parser = not_negative, allow_negative_numbers = true)]
    #[arg(default_value = &*format!("{:e}", PageRank::default().tolerance).leak())]
    tolerance: f64,

    #[arg(long, value_name = "N", help = format!(
        "Run exactly N rounds [default: until the ranks converge, and at most {}]",
        PageRank::default().most_rounds
    ))]
    rounds: Option<u64>,

    /// Restart at this vertex; repeat the flag for several [default: at any]
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    restart: Vec<String>,

    #[command(flatten)]
    top: Top,

    /// Write the ranks. FILE may end in .csv, .csv.gz, .parquet or .graphml; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        self.analysis().run(session, |labels| self.settings(labels))
    }

    pub fn analysis(&self) -> Analysis<'_> {
        let analysis = Analysis::new(&self.input, self.output.as_deref());
        Analysis {
            top: self.top,
            advice: Some("lower --damping, raise --tolerance, or give --rounds"),
            ..analysis.with_direction(&self.direction).with_weights(&self.weights)
        }
    }

    pub fn settings(&self, labels: &Labels) -> Result<PageRank> {
        let mut settings = PageRank::default();
        settings.damping = self.damping;
        settings.tolerance = self.tolerance;
        settings.rounds = self.rounds;
        settings.restart =
            self.restart.iter().map(|id| vertex(labels, "--restart", id)).collect::<Result<_>>()?;
        Ok(settings)
    }
}

fn chance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|it| (0.0..=1.0).contains(it)).ok_or("write a number from 0 to 1")
}

fn not_negative(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&it| it >= 0.0).ok_or("write a number that is 0 or more")
}
