//! `warpblas ktruss`.

use std::path::PathBuf;

use warpblas::graph::{ktruss, largest_truss, truss_numbers};

use crate::failure::Result;
use crate::histogram::Histogram;
use crate::input::graph::{GraphArguments, Prepared};
use crate::output::{Content, table, top::Top};
use crate::session::{Phase, Session};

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

    /// Write the edges. FILE may end in .csv or .mtx, then .gz; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        let output = session.output(self.output.as_deref(), Content::Edges)?;
        let Prepared { graph, labels, mut summary } = self.input.prepare(session)?;
        let (k, edges) = if self.per_edge {
            let numbers = session.on_engine(Phase::Compute, |it| truss_numbers(it, &graph))?;
            let listed = || numbers.iter().filter(|edge| edge.2 >= self.k.unwrap_or(0));
            let values = || listed().map(|edge| edge.2);
            summary.block(Histogram::new(["truss", "edges"], values().count(), values()));
            self.top.deliver(
                session,
                output,
                &mut summary,
                table::of_edges(&["truss"], &labels, listed()),
            )?;
            let k = self.k.or_else(|| values().max()).unwrap_or(0);
            (k, values().filter(|&number| number >= k).count())
        } else {
            let truss = session.on_engine(Phase::Compute, |engine| match self.k {
                Some(k) => ktruss(engine, &graph, k),
                None => largest_truss(engine, &graph),
            })?;
            let table = table::of_edges(&[], &labels, truss.edges.iter());
            table.save(session, output)?;
            (truss.k, truss.edges.len())
        };
        summary.field("k", k).key("edges", edges).line("truss edges", edges);
        session.finish(summary)
    }
}

fn at_least_two(text: &str) -> Result<u64, &'static str> {
    text.parse().ok().filter(|&k| k >= 2).ok_or("k must be a whole number, and at least 2")
}
