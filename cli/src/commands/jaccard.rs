//! `warpblas jaccard`.

use std::path::PathBuf;

use serde_json::{Value, json};
use warpblas::graph::{jaccard, jaccard_of_pairs, top};
use warpblas::io::Labels;

use crate::failure::{Failure, Result};
use crate::histogram::Histogram;
use crate::input::graph::{GraphArguments, Prepared};
use crate::input::is_stdin;
use crate::input::pairs::PairsArguments;
use crate::output::{Output, table};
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

    /// Keep only the N highest scores, best first. Without -o, the summary lists them
    #[arg(long, value_name = "N")]
    top: Option<usize>,

    /// Write the scores. FILE may end in .csv or .mtx, then .gz; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        if is_stdin(&self.input.graph) && self.pairs.pairs.as_deref().is_some_and(is_stdin) {
            return Err(Failure::wrong_call("the graph and --pairs cannot both be standard input"));
        }
        let output = session.output(self.output.as_deref())?;
        let listed = self.input.read(session)?;
        let pairs = self.pairs.read(session, &listed.labels)?;
        let Prepared { graph, labels, mut summary } = listed.prepare(session)?;

        if let Some(pairs) = pairs {
            let scores =
                session.on_engine(Phase::Compute, |it| jaccard_of_pairs(it, &graph, &pairs))?;
            let rows = || pairs.iter().zip(&scores).map(|(&(u, v), &score)| (u, v, score));
            describe(&mut summary, pairs.len(), rows());
            self.deliver(session, output, &labels, &mut summary, rows())?;
        } else {
            let scores = session.on_engine(Phase::Compute, |engine| jaccard(engine, &graph))?;
            describe(&mut summary, scores.len(), scores.iter());
            self.deliver(session, output, &labels, &mut summary, scores.iter())?;
        }
        session.finish(summary)
    }

    /// Sends all scores or the top ones to the output, or else the top ones to the summary.
    fn deliver(
        &self,
        session: &Session,
        output: Option<Output>,
        labels: &Labels,
        summary: &mut Summary,
        scores: impl Iterator<Item = Score>,
    ) -> Result<()> {
        let listed = self.pairs.pairs.is_some();
        let Some(count) = self.top else {
            let table = table::of_edges(Some("jaccard"), labels, scores).of_listed_pairs(listed);
            return session.write(output, |out, output| table.write(out, output));
        };
        let best = session.on_host(Phase::Compute, || top(scores, count));
        let table =
            table::of_edges(Some("jaccard"), labels, best.iter().copied()).of_listed_pairs(listed);
        if output.is_some() {
            return session.write(output, |out, output| table.write(out, output));
        }
        let id = |vertex| labels.get(vertex).map(|label| label.to_string());
        let object =
            |&(u, v, score): &Score| json!({"source": id(u), "target": id(v), "jaccard": score});
        summary.key("top", best.iter().map(object).collect::<Value>()).block(table.into_text());
        Ok(())
    }
}

fn describe(summary: &mut Summary, pairs: usize, scores: impl Iterator<Item = Score>) {
    let histogram = Histogram::new(["jaccard", "pairs"], pairs, scores.map(|score| score.2));
    summary.field("pairs", pairs).block(histogram);
}
