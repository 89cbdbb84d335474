//! `warpblas components`.

use std::path::PathBuf;

use warpblas::graph::{Components, components};
use warpblas::io::Labels;

use crate::failure::Result;
use crate::histogram::Histogram;
use crate::input::graph::GraphArguments;
use crate::input::meaning::Meaning;
use crate::input::network::Linked;
use crate::output::{Content, Output, table};
use crate::session::{Phase, Session};
use crate::summary::Summary;

/// Find the sets of vertices that edges join, and number them from the largest
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpblas components friends.csv -o components.csv")]
pub struct Arguments {
    #[command(flatten)]
    pub input: GraphArguments,

    /// Write each vertex's component. FILE may end in .csv, then .gz; - is standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        let output = session.output(self.output.as_deref(), Content::Table)?;
        let Linked { network, labels, summary } = self.input.link(session, Meaning::PLAIN)?;
        let found = session.on_engine(Phase::Compute, |engine| components(engine, &network))?;
        report(session, output, &labels, summary, &found)
    }
}

pub fn report(
    session: &Session,
    output: Option<Output>,
    labels: &Labels,
    mut summary: Summary,
    found: &Components,
) -> Result<()> {
    let found = session.on_host(Phase::Compute, || found.numbered())?;
    let table = table::of_vertices(&["component"], labels, found.numbers.iter());
    table.save(session, output)?;
    let sizes = found
        .sizes
        .iter()
        .map(|&size| (size as u64, 1))
        .chain([(1, found.count - found.sizes.len())]);
    summary
        .field("components", found.count)
        .field("largest", found.largest())
        .block(Histogram::of_counts(["vertices", "components"], found.count, sizes));
    session.finish(summary)
}
