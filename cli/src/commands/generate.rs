//! `warpblas generate`.

use std::path::PathBuf;

use warpblas::graph::{Algorithm, EdgeList, Generator, KTruss, Needs, Row, Table};
use warpblas::io::{write_edge_list, write_pattern};

use crate::failure::{Failure, Result};
use crate::input::loaded::{LoadedEdges, LoadedNetwork};
use crate::output::table::Shown;
use crate::output::{Content, Form};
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
        let LoadedNetwork { network, labels, mut summary } =
            LoadedEdges::draw(session, self.spec)?.prepare(session, Needs::Simple)?;
        if let Some(target) = &output {
            // Every edge is in the 2-truss.
            let mut all_edges = KTruss::default();
            all_edges.k = Some(2);
            let found =
                session.on_engine(Phase::Compute, |engine| all_edges.run(engine, &network))?;
            let edges = found.table.expect("a truss has a table");
            if target.form() == Form::Csv {
                Shown::new(&edges, &labels).save(session, output)?;
            } else {
                let list = to_list(network.vertices(), &edges)?;
                session.write(output, |out, output| match output.form() {
                    Form::Market => write_pattern(out, &list),
                    _ => write_edge_list(out, &list),
                })?;
            }
        }
        summary.key("vertices", network.vertices()).key("edges", network.edges());
        session.finish(summary)
    }
}

fn to_list(vertices: usize, edges: &Table) -> Result<EdgeList> {
    let mut list = Vec::new();
    list.try_reserve_exact(edges.len())
        .map_err(|_| Failure::Run(format!("host memory cannot hold {} edges", edges.len())))?;
    list.resize(edges.len(), [0; 2]);
    let ends = list.as_flattened_mut().iter_mut();
    ends.zip(edges.rows().flat_map(Row::vertices)).for_each(|(end, vertex)| *end = vertex as u32);
    Ok(EdgeList::new(vertices, list)?)
}
