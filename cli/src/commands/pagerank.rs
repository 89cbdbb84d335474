//! `warpblas pagerank`.

use std::path::PathBuf;

use warpblas::graph::{PageRank, Ranks, pagerank};
use warpblas::io::{Labels, Weighing};

use crate::failure::Result;
use crate::input::graph::GraphArguments;
use crate::input::meaning::{DirectionArguments, Meaning, WeightsArguments};
use crate::input::network::{Linked, vertex};
use crate::output::top::Top;
use crate::output::{Content, Output, table};
use crate::session::{Phase, Session};
use crate::summary::Summary;

/// Rank the vertices by how often a random walk is at each
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  warpblas pagerank links.txt.gz --directed --top 10\n  \
                        warpblas pagerank friends.csv --restart Ann -o near-ann.csv")]
pub struct Arguments {
    #[command(flatten)]
    pub input: GraphArguments,

    #[command(flatten)]
    direction: DirectionArguments,

    #[command(flatten)]
    weights: WeightsArguments,

    /// The chance that the walk follows an edge, and does not restart
    #[arg(long, default_value_t = PageRank::default().damping, value_parser = chance, allow_negative_numbers = true)]
    damping: f64,

    /// Stop once the ranks' changes in a round add up to less than this
    #[arg(long, default_value = "1e-9", value_parser = not_negative, allow_negative_numbers = true)]
    tolerance: f64,

    /// Run exactly N rounds [default: until the ranks converge, and at most 1000]
    #[arg(long, value_name = "N")]
    rounds: Option<u64>,

    /// Restart at this vertex; repeat the flag for several [default: at any]
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    restart: Vec<String>,

    #[command(flatten)]
    top: Top,

    /// Write the ranks. FILE may end in .csv, then .gz; - is standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        let output = session.output(self.output.as_deref(), Content::Table)?;
        let listed = self.input.read_as(session, self.meaning())?;
        let settings = self.settings(&listed.labels)?;
        let Linked { network, labels, summary } = listed.link(session, self.meaning())?;
        let ranks =
            session.on_engine(Phase::Compute, |engine| pagerank(engine, &network, &settings))?;
        self.report(session, output, &labels, summary, &ranks)
    }

    pub fn meaning(&self) -> Meaning<'_> {
        self.direction.with(&self.weights, Weighing::Strengths)
    }

    pub fn settings(&self, labels: &Labels) -> Result<PageRank> {
        let mut settings = PageRank::default();
        (settings.damping, settings.tolerance, settings.rounds) =
            (self.damping, self.tolerance, self.rounds);
        settings.restart =
            self.restart.iter().map(|id| vertex(labels, "--restart", id)).collect::<Result<_>>()?;
        Ok(settings)
    }

    pub fn report(
        &self,
        session: &Session,
        output: Option<Output>,
        labels: &Labels,
        mut summary: Summary,
        ranks: &Ranks<f64>,
    ) -> Result<()> {
        if !ranks.converged && self.rounds.is_none() {
            tracing::warn!(
                "the ranks did not converge in {} rounds; lower --damping, raise --tolerance, or give --rounds",
                ranks.rounds
            );
        }
        let values = session.on_host(Phase::Compute, || ranks.values())?;
        summary.field("rounds", ranks.rounds).field("converged", ranks.converged);
        let table = table::of_vertices(&["pagerank"], labels, self.top.candidates(&values));
        self.top.deliver(session, output, &mut summary, table)?;
        session.finish(summary)
    }
}

fn chance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|it| (0.0..=1.0).contains(it)).ok_or("write a number from 0 to 1")
}

fn not_negative(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&it| it >= 0.0).ok_or("write a number that is 0 or more")
}
