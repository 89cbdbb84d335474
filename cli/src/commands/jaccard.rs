//! `warpblas jaccard`.

use std::path::PathBuf;

use warpblas::graph::{jaccard, jaccard_of_pairs};

use crate::failure::{Failure, Result};
use crate::histogram::Histogram;
use crate::input::graph::{GraphArguments, Prepared};
use crate::input::is_stdin;
use crate::input::pairs::PairsArguments;
use crate::output::{Content, table, top::Top};
use crate::session::{Phase, Session};
use crate::summary::Summary;

type Score = (usize, usize, f64);

/// Score pairs of vertices by the share of their neighbours that they have in common
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  warpblas jaccard friends.csv --top 10\n  \
                        warpblas jaccard friends.csv --pairs candidates.csv -o scores.csv")]
pub struct Arguments {
    #[command(flatten)]
    input: GraphArguments,

    #[command(flatten)]
    pairs: PairsArguments,

    #[command(flatten)]
    top: Top,

    /// Write the scores. FILE may end in .csv or .mtx, then .gz; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        if is_stdin(&self.input.graph) && self.pairs.pairs.as_deref().is_some_and(is_stdin) {
            return Err(Failure::wrong_call("the graph and --pairs cannot both be standard input"));
        }
        let content = if self.pairs.pairs.is_some() { Content::Table } else { Content::Edges };
        let output = session.output(self.output.as_deref(), content)?;
        let listed = self.input.read(session)?;
        let pairs = self.pairs.read(session, self.input.decoder(), &listed.labels)?;
        let Prepared { graph, labels, mut summary } = listed.prepare(session)?;

        if let Some(pairs) = pairs {
            let scores =
                session.on_engine(Phase::Compute, |it| jaccard_of_pairs(it, &graph, &pairs))?;
            let rows = || pairs.iter().zip(&scores).map(|(&(u, v), &score)| (u, v, score));
            describe(&mut summary, pairs.len(), rows());
            self.top.deliver(
                session,
                output,
                &mut summary,
                table::of_edges(&["jaccard"], &labels, rows()),
            )?;
        } else {
            let scores = session.on_engine(Phase::Compute, |engine| jaccard(engine, &graph))?;
            describe(&mut summary, scores.len(), scores.iter());
            self.top.deliver(
                session,
                output,
                &mut summary,
                table::of_edges(&["jaccard"], &labels, scores.iter()),
            )?;
        }
        session.finish(summary)
    }
}

fn describe(summary: &mut Summary, pairs: usize, scores: impl Iterator<Item = Score>) {
    let histogram = Histogram::new(["jaccard", "pairs"], pairs, scores.map(|score| score.2));
    summary.field("pairs", pairs).block(histogram);
}
