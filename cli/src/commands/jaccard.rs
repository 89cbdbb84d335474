//! `warpblas jaccard`.

use std::path::PathBuf;

use warpblas::graph::Jaccard;
use warpblas::io::Content;

use crate::analysis::Analysis;
use crate::failure::Result;
use crate::input::graph::GraphArguments;
use crate::input::pairs::PairsArguments;
use crate::output::top::Top;
use crate::session::Session;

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

    /// Write the scores. FILE may end in .csv, .csv.gz, .parquet, .graphml or .mtx,
    /// or be - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        self.input.check_beside("--pairs", self.pairs.pairs.as_deref())?;
        let analysis = Analysis {
            content: if self.pairs.pairs.is_some() { Content::Pairs } else { Content::Edges },
            top: self.top,
            ..Analysis::new(&self.input, self.output.as_deref())
        };
        analysis.run(session, |labels| {
            let mut settings = Jaccard::default();
            settings.pairs = self.pairs.read(session, self.input.decoder(), labels)?;
            Ok(settings)
        })
    }
}
