//! `warpblas ktruss`.

use std::path::PathBuf;

use warpblas::graph::{TrussRound, ktruss_with, largest_truss_with};

use crate::failure::Result;
use crate::input::graph::{GraphArguments, Prepared};
use crate::output::table;
use crate::progress;
use crate::session::{Phase, Session};

/// Find the largest subgraph in which every edge lies in at least k - 2 triangles
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  warpblas ktruss friends.txt.gz\n  \
                        warpblas ktruss friends.txt.gz -k 5 -o core.tsv")]
pub struct Arguments {
    #[command(flatten)]
    input: GraphArguments,

    /// At least 2 [default: the largest k that leaves an edge]
    #[arg(short, value_parser = at_least_two, allow_negative_numbers = true)]
    k: Option<u64>,

    /// Write the truss's edges. FILE may end in .csv or .mtx, then .gz; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        let output = session.output(self.output.as_deref())?;
        let Prepared { graph, labels, mut summary } = self.input.prepare(session)?;
        let show = |TrussRound { k, edges, .. }| {
            progress::show_text(format!("k = {k}, {edges} edges left"));
        };
        let truss = session.on_engine(Phase::Compute, |engine| match self.k {
            Some(k) => ktruss_with(engine, &graph, k, show),
            None => largest_truss_with(engine, &graph, show),
        })?;
        let table = table::of_edges(None, &labels, truss.edges.iter());
        session.write(output, |out, output| table.write(out, output))?;

        let edges = truss.edges.len();
        summary.field("k", truss.k).key("edges", edges).line("truss edges", edges);
        session.finish(summary)
    }
}

fn at_least_two(text: &str) -> Result<u64, &'static str> {
    text.parse().ok().filter(|&k| k >= 2).ok_or("k must be a whole number, and at least 2")
}
