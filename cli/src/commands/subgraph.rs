//! `warpblas subgraph`.

use std::path::PathBuf;

use warpblas::graph::{self, Listing, Network, Subgraph, Weighing};
use warpblas::io::{Content, LabelledGraph, Labels, LoadedGraph};

use crate::failure::Result;
use crate::input::account::describe_whole;
use crate::input::edge_options::{DirectionArguments, WeightsArguments};
use crate::input::graph::GraphArguments;
use crate::input::loaded::vertex;
use crate::session::{Phase, Session};

/// Cut out some vertices, with the edges among them
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  warpblas subgraph payments.csv --for suspects.txt -o ring.csv\n  \
                        warpblas subgraph friends.csv --around Ann --hops 2 -o near.graphml"
)]
#[command(group = clap::ArgGroup::new("part").args(["chosen", "around"]).required(true))]
pub struct Arguments {
    #[command(flatten)]
    input: GraphArguments,

    #[command(flatten)]
    direction: DirectionArguments,

    #[command(flatten)]
    weights: WeightsArguments,

    /// Take the ids in this file, one on each line
    #[arg(long = "for", value_name = "FILE")]
    chosen: Option<PathBuf>,

    /// Take this vertex and those near it, going both ways along arcs
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    around: Option<String>,

    /// The most edges between --around and a vertex that is taken
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "chosen")]
    hops: usize,

    /// Write the edges. FILE may end in .csv, .csv.gz, .parquet, .graphml or .mtx,
    /// or be - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        self.input.check_beside("--for", self.chosen.as_deref())?;
        let output = session.output(self.output.as_deref(), Content::Edges)?;
        let options = self.direction.options().with_weights(&self.weights);
        let LoadedGraph { edges, weights, labels, report, .. } =
            self.input.read(session, options)?.0;
        // Any weights will do that can be read.
        report.check_weights(Weighing::Lengths).or(report.check_weights(Weighing::Strengths))?;
        let mut listing = Listing::new(edges, report.direction());
        listing.weights = weights;
        let whole = Network::from_listing(listing);
        let part = self.part_of(session, &whole, &labels)?;

        let mut summary = describe_whole(&report, whole.vertices(), whole.edges());
        let vertices = part.network.vertices();
        summary.line("subgraph vertices", vertices).key("vertices", vertices);
        let edges = part.network.edges();
        let label = if report.directed { "subgraph arcs" } else { "subgraph edges" };
        summary.line(label, edges).key("edges", edges);

        session.write(output, |file| {
            let labels = labels.only(&part.vertices)?;
            let listing = part.network.listing()?;
            let graph = LabelledGraph::new(&listing.edges, listing.direction, &labels);
            file.write_graph(
                &listing.weights.as_deref().into_iter().fold(graph, LabelledGraph::weights),
            )
        })?;
        session.finish(summary)
    }

    fn part_of(&self, session: &Session, whole: &Network, labels: &Labels) -> Result<Subgraph> {
        if let Some(id) = &self.around {
            let centre = vertex(labels, "--around", id)?;
            return session.on_engine(Phase::Compute, |engine| {
                graph::around(engine, whole, centre, self.hops)
            });
        }
        let chosen = self.input.read_list(session, self.chosen.as_deref(), labels)?;
        let chosen = chosen.unwrap_or_default();
        session.on_engine(Phase::Compute, |engine| graph::subgraph(engine, whole, &chosen))
    }
}
