//! `warpblas communities`.

use std::path::PathBuf;

use warpblas::graph::{Communities, Method};

use crate::analysis::Analysis;
use crate::failure::Result;
use crate::input::edge_options::{DirectionArguments, WeightsArguments};
use crate::input::graph::GraphArguments;
use crate::options::one_of;
use crate::session::Session;

/// Find the groups with many edges inside and few between, and number them from the largest
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  warpblas communities friends.csv -o communities.csv\n  \
                        warpblas communities payments.csv --weights amount --resolution 2")]
pub struct Arguments {
    #[command(flatten)]
    input: GraphArguments,

    #[command(flatten)]
    direction: DirectionArguments,

    #[command(flatten)]
    weights: WeightsArguments,

    /// Leiden's communities are connected. Label propagation is quicker, and rougher
    #[arg(long, value_parser = one_of(Method::ALL), default_value_t = Communities::default().method)]
    method: Method,

    /// A higher one makes Leiden's communities smaller
    #[arg(long, value_parser = resolution, allow_negative_numbers = true)]
    #[arg(default_value_t = Communities::default().resolution)]
    resolution: f64,

    /// Write each vertex's community. FILE may end in .csv, .csv.gz, .parquet or .graphml,
    /// or be - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        let mut settings = Communities::default();
        settings.method = self.method;
        settings.resolution = self.resolution;
        settings.seed = session.options.seed;
        let analysis = Analysis::new(&self.input, self.output.as_deref());
        let analysis = analysis.with_direction(&self.direction).with_weights(&self.weights);
        Analysis { advice: Some("try --method leiden"), ..analysis }.run(session, |_| Ok(settings))
    }
}

pub(super) fn resolution(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|it| (0.0..f64::INFINITY).contains(it));
    number.ok_or("write a number that is 0 or more")
}
