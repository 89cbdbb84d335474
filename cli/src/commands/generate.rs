//! `warpblas generate`.

use std::path::PathBuf;

use warpblas::graph::{EdgeList, Generator, PerEdge, ktruss};
use warpblas::io::{write_edge_list, write_pattern};

use crate::failure::{Failure, Result};
use crate::input::graph::{Prepared, draw};
use crate::output::{Content, Form, table};
use crate::session::{Phase, Session};

/// Make a synthetic graph
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpblas generate kron:20 --seed 7 -o kron20.mtx")]
pub struct Arguments {
    /// kron:N (skewed), urand:N (uniform) or mesh:N (a grid, N even), each with 2^N vertices
    spec: Generator,

    /// Write each edge once: as Matrix Market if FILE ends in .mtx, else as an edge list
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        let output = session.output(self.output.as_deref(), Content::Edges)?;
        let Prepared { graph, labels, mut summary } = draw(session, self.spec)?.prepare(session)?;
        if let Some(target) = &output {
            // Every edge is in the 2-truss.
            let edges = session.on_engine(Phase::Compute, |it| ktruss(it, &graph, 2))?.edges;
            if target.form() == Form::Csv {
                let table = table::of_edges(&[], &labels, edges.iter());
                table.save(session, output)?;
            } else {
                let list = to_list(graph.vertices(), &edges)?;
                session.write(output, |out, output| match output.form() {
                    Form::Market => write_pattern(out, &list),
                    _ => write_edge_list(out, &list),
                })?;
            }
        }
        summary.key("vertices", graph.vertices()).key("edges", graph.edges());
        session.finish(summary)
    }
}

fn to_list(vertices: usize, edges: &PerEdge<()>) -> Result<EdgeList> {
    let mut list = Vec::new();
    list.try_reserve_exact(edges.len())
        .map_err(|_| Failure::Run(format!("host memory cannot hold {} edges", edges.len())))?;
    list.extend(edges.iter().map(|(u, v, ())| [u as u32, v as u32]));
    Ok(EdgeList::new(vertices, list)?)
}
