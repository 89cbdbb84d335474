//! `warpblas report`.

use std::path::PathBuf;

use warpblas::graph::{Algorithm, Communities, report};
use warpblas::io::{Content, Page};

use super::communities::resolution;
use crate::analysis::Analysis;
use crate::failure::Result;
use crate::input::edge_options::{DirectionArguments, WeightsArguments};
use crate::input::graph::GraphArguments;
use crate::input::loaded::LoadedNetwork;
use crate::input::source::is_stdin;
use crate::output::top::Subject;
use crate::session::{Phase, Session};

/// Write one HTML page on a graph: its summary, top vertices, and a map of its communities
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  warpblas report friends.txt.gz -o friends.html\n  \
                        warpblas report payments.csv --weights amount --title March -o march.html")]
pub struct Arguments {
    #[command(flatten)]
    input: GraphArguments,

    #[command(flatten)]
    direction: DirectionArguments,

    #[command(flatten)]
    weights: WeightsArguments,

    /// A higher one makes the communities smaller
    #[arg(long, value_parser = resolution, allow_negative_numbers = true)]
    #[arg(default_value_t = Communities::default().resolution)]
    resolution: f64,

    /// The page's heading [default: the graph's file name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// Write the page. FILE may end in .html, or be - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        let analysis = Analysis::new(&self.input, None);
        let analysis = analysis.with_direction(&self.direction).with_weights(&self.weights);
        let mut settings = Communities::default();
        settings.resolution = self.resolution;
        settings.seed = session.options.seed;

        let output = session.output(Some(&self.output), Content::Page)?;
        let LoadedNetwork { network, labels, summary } =
            self.input.read(session, analysis.edges)?.prepare(session, settings.needs())?;
        let overview =
            session.on_engine(Phase::Compute, |engine| report(engine, &network, &settings))?;
        session.write(output, |file| {
            file.write_page(&Page::new(&overview, &labels, &self.title())?)?;
            Ok(Vec::new())
        })?;
        let subject = Subject { labels: &labels, graph: None };
        analysis.show(session, None, subject, summary, &overview.findings)
    }

    /// The graph's folder is left out, since the page is for others to read.
    fn title(&self) -> String {
        let graph = &self.input.graph;
        let name = graph.file_name().filter(|_| !is_stdin(graph));
        let default = || name.map_or("Graph report".into(), |name| name.display().to_string());
        self.title.clone().unwrap_or_else(default)
    }
}
