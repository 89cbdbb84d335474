//! `warpblas recommend`.

use std::path::PathBuf;
use std::time::Duration;

use indicatif::{HumanCount, HumanDuration};
use warpblas::graph::{Recommend, Score};
use warpblas::io::Content;
use warpblas::{Backend, Progress};

use crate::analysis::Analysis;
use crate::failure::Result;
use crate::input::graph::GraphArguments;
use crate::options::one_of;
use crate::session::Session;

/// A run that should take longer is announced.
const LONG_SECONDS: f64 = 60.0;

/// Suggest new links: for each vertex, the best of those at distance two
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  warpblas recommend friends.csv -o suggestions.csv\n  \
                        warpblas recommend friends.csv --score adamic-adar --for newcomers.txt -o -")]
pub struct Arguments {
    #[command(flatten)]
    input: GraphArguments,

    /// How two vertices are scored by the neighbours that they share
    #[arg(long, default_value_t = Recommend::default().score, value_parser = one_of(Score::ALL))]
    score: Score,

    /// The most suggestions for one vertex
    #[arg(long, value_name = "N", default_value_t = Recommend::default().per_vertex)]
    per_vertex: usize,

    /// Only for the ids in this file, one on each line
    #[arg(long = "for", value_name = "FILE")]
    chosen: Option<PathBuf>,

    /// Write the suggestions. FILE may end in .csv, .csv.gz or .parquet; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        self.input.check_beside("--for", self.chosen.as_deref())?;
        let analysis = Analysis {
            content: Content::Pairs,
            watch: warn_if_long,
            ..Analysis::new(&self.input, self.output.as_deref())
        };
        analysis.run(session, |labels| {
            let mut settings = Recommend::default();
            settings.score = self.score;
            settings.per_vertex = self.per_vertex;
            settings.vertices = self.input.read_list(session, self.chosen.as_deref(), labels)?;
            Ok(settings)
        })
    }
}

fn warn_if_long(backend: Backend, progress: Progress) {
    let Progress { done: 0, total: Some(paths), .. } = progress else { return };
    let per_second = match backend {
        Backend::Gpu => 1e10,
        Backend::Cpu => 5e7 * rayon::current_num_threads() as f64,
        _ => 1e6,
    };
    let seconds = paths as f64 / per_second;
    if seconds > LONG_SECONDS {
        tracing::warn!(
            "there are {} paths of two edges to take, so this will be a very long run, perhaps {}; --for FILE limits it \
             to the vertices that you list",
            HumanCount(paths),
            HumanDuration(Duration::from_secs_f64(seconds))
        );
    }
}
