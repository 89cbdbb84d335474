//! `warpblas triangles`.

use std::path::PathBuf;

use warpblas::graph::{Per, Triangles};
use warpblas::io::Content;

use crate::analysis::Analysis;
use crate::failure::Result;
use crate::input::graph::GraphArguments;
use crate::output::top::Top;
use crate::session::Session;

/// Count the triangles of a graph: in all, at each vertex or on each edge
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  warpblas triangles friends.txt.gz\n  \
                        warpblas triangles friends.csv --per-vertex -o triangles.csv")]
#[command(group = clap::ArgGroup::new("rows").args(["per_vertex", "per_edge", "top"]).multiple(true))]
pub struct Arguments {
    #[command(flatten)]
    input: GraphArguments,

    /// Count at each vertex too
    #[arg(long, group = "table")]
    per_vertex: bool,

    /// Count on each edge too
    #[arg(long, group = "table")]
    per_edge: bool,

    #[command(flatten)]
    top: Top,

    /// Write the counts. FILE may end in .csv, .csv.gz, .parquet, .graphml or .mtx,
    /// or be - for standard output
    #[arg(short, long, value_name = "FILE", requires = "rows")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        let mut settings = Triangles::default();
        settings.per = self.per();
        if settings.per == Per::Graph {
            session.preload_kernels();
        }
        self.analysis().run(session, |_| Ok(settings))
    }

    pub fn analysis(&self) -> Analysis<'_> {
        Analysis {
            content: if self.per_edge { Content::Edges } else { Content::Vertices },
            top: self.top,
            ..Analysis::new(&self.input, self.output.as_deref())
        }
    }

    pub fn per(&self) -> Per {
        if self.per_edge {
            Per::Edge
        } else if self.per_vertex || self.top.top.is_some() {
            Per::Vertex
        } else {
            Per::Graph
        }
    }
}
