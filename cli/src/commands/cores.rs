//! `warpblas cores`.

use std::path::PathBuf;

use warpblas::graph::core_numbers;

use crate::failure::Result;
use crate::histogram::Histogram;
use crate::input::graph::GraphArguments;
use crate::input::meaning::Meaning;
use crate::input::network::Linked;
use crate::output::top::Top;
use crate::output::{Content, table};
use crate::session::{Phase, Session};

/// Give each vertex the highest k for which it lies in a subgraph whose degrees are all at least k
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpblas cores friends.csv -o cores.csv")]
pub struct Arguments {
    #[command(flatten)]
    input: GraphArguments,

    #[command(flatten)]
    top: Top,

    /// Write the core numbers. FILE may end in .csv, then .gz; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        let output = session.output(self.output.as_deref(), Content::Table)?;
        let Linked { network, labels, mut summary } = self.input.link(session, Meaning::PLAIN)?;
        let cores = session.on_engine(Phase::Compute, |engine| core_numbers(engine, &network))?;
        let values = || cores.stored().map(|(_, core)| core);
        let k = values().max().unwrap_or(0);
        let inside = if k == 0 { cores.len() } else { values().filter(|&core| core == k).count() };
        summary.field("k", k).key("vertices", inside).line("core vertices", inside);
        summary.block(Histogram::new(["core", "vertices"], cores.len(), values()));
        let table = table::of_vertices(&["core"], &labels, self.top.candidates(&cores));
        self.top.deliver(session, output, &mut summary, table)?;
        session.finish(summary)
    }
}
