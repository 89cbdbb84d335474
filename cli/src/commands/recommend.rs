//! `warpblas recommend`.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use indicatif::{HumanCount, HumanDuration};
use warpblas::graph::{Score, recommend};
use warpblas::io::Labels;
use warpblas::{Backend, Progress};

use crate::failure::{Failure, Result};
use crate::input::graph::GraphArguments;
use crate::input::meaning::Meaning;
use crate::input::network::Linked;
use crate::input::{STDIN, is_stdin};
use crate::options::one_of;
use crate::output::{Content, table};
use crate::progress;
use crate::session::{Phase, Session};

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
    #[arg(long, default_value_t, value_parser = one_of(Score::ALL))]
    score: Score,

    /// The most suggestions for one vertex
    #[arg(long, value_name = "N", default_value_t = 10)]
    per_vertex: usize,

    /// Only for the ids in this file, one on each line
    #[arg(long = "for", value_name = "FILE")]
    chosen: Option<PathBuf>,

    /// Write the suggestions. FILE may end in .csv, then .gz; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        if is_stdin(&self.input.graph) && self.chosen.as_deref().is_some_and(is_stdin) {
            return Err(Failure::wrong_call("the graph and --for cannot both be standard input"));
        }
        let output = session.output(self.output.as_deref(), Content::Table)?;
        let listed = self.input.read(session)?;
        let chosen = session.on_host(Phase::Read, || self.chosen(&listed.labels))?;
        let Linked { network, labels, mut summary } = listed.link(session, Meaning::PLAIN)?;
        let pairs = session.on_engine(Phase::Compute, |engine| {
            let backend = engine.usage().backend;
            let engine = engine.on_progress(move |progress| {
                warn_if_long(backend, progress);
                progress::show(progress);
            });
            recommend(&engine, &network, self.score, self.per_vertex, chosen.as_deref())
        })?;
        let table = table::of_edges(&["score"], &labels, pairs.iter().copied());
        table.save(session, output)?;
        summary.field("pairs", pairs.len());
        session.finish(summary)
    }

    /// In the order of the file, and each once.
    fn chosen(&self, labels: &Labels) -> Result<Option<Vec<usize>>> {
        let Some(path) = &self.chosen else { return Ok(None) };
        let reader = self.input.decoder();
        let mut vertices = if is_stdin(path) {
            reader.read_list(STDIN, io::stdin(), labels)
        } else {
            reader.open_list(path, labels)
        }?;
        let mut seen = std::collections::HashSet::new();
        vertices.retain(|&vertex| seen.insert(vertex));
        Ok(Some(vertices))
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
