//! `warpblas triangles`.

use std::path::PathBuf;

use warpblas::graph::{count_triangles, triangles_by_edge, triangles_by_vertex};

use crate::failure::Result;
use crate::histogram::Histogram;
use crate::input::graph::{GraphArguments, Prepared};
use crate::output::{Content, table, top::Top};
use crate::session::{Phase, Session};
use crate::summary::Summary;

/// Count the triangles of a graph: in all, at each vertex or on each edge
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  warpblas triangles friends.txt.gz\n  \
                        warpblas triangles friends.csv --per-vertex -o triangles.csv")]
#[command(group = clap::ArgGroup::new("rows").args(["per_vertex", "per_edge", "top"]).multiple(true))]
pub struct Arguments {
    #[command(flatten)]
    pub input: GraphArguments,

    /// Count at each vertex too
    #[arg(long, group = "table")]
    pub per_vertex: bool,

    /// Count on each edge too
    #[arg(long, group = "table")]
    pub per_edge: bool,

    #[command(flatten)]
    pub top: Top,

    /// Write the counts. FILE may end in .csv or .mtx, then .gz; - is standard output
    #[arg(short, long, value_name = "FILE", requires = "rows")]
    pub output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        let content = if self.per_edge { Content::Edges } else { Content::Table };
        let output = session.output(self.output.as_deref(), content)?;
        let per_vertex = self.per_vertex || (self.top.top.is_some() && !self.per_edge);
        if !per_vertex && !self.per_edge {
            session.preload_kernels();
        }
        let Prepared { graph, labels, mut summary } = self.input.prepare(session)?;

        // Each triangle has three vertices and three edges.
        let triangles = if per_vertex {
            let counts = session.on_engine(Phase::Compute, |it| triangles_by_vertex(it, &graph))?;
            let values = || counts.stored().map(|(_, count)| count);
            summary.block(Histogram::new(["triangles", "vertices"], counts.len(), values()));
            let table = table::of_vertices(&["triangles"], &labels, self.top.candidates(&counts));
            self.top.deliver(session, output, &mut summary, table)?;
            values().sum::<u64>() / 3
        } else if self.per_edge {
            let counts = session.on_engine(Phase::Compute, |it| triangles_by_edge(it, &graph))?;
            let values = || counts.iter().map(|(_, _, count)| count);
            summary.block(Histogram::new(["triangles", "edges"], counts.len(), values()));
            let table = table::of_edges(&["triangles"], &labels, counts.iter());
            self.top.deliver(session, output, &mut summary, table)?;
            values().sum::<u64>() / 3
        } else {
            session.on_engine(Phase::Compute, |engine| count_triangles(engine, &graph))?
        };
        add_totals(&mut summary, graph.vertices(), graph.edges(), triangles);
        session.finish(summary)
    }
}

pub fn add_totals(summary: &mut Summary, vertices: usize, edges: usize, triangles: u64) {
    summary.key("vertices", vertices).key("edges", edges).field("triangles", triangles);
}
