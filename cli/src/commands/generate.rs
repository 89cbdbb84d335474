//! `warpblas generate`.

use std::path::PathBuf;

use warpblas::graph::{Algorithm, Direction, EdgeList, Generator, KTruss, Needs, Row, Table};
use warpblas::io::{
    Content, LabelledGraph, LabelledTable, Labels, Notice, OutputFile, OutputFormat,
    write_edge_list, write_pattern,
};
use warpblas::untyped::with_capacity;

use crate::failure::Result;
use crate::input::loaded::{LoadedEdges, LoadedNetwork};
use crate::session::{Phase, Session};

/// Make a synthetic graph
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpblas generate kron:20 --seed 7 -o kron20.mtx")]
pub struct Arguments {
    /// kron:N (skewed), urand:N (uniform) or mesh:N (a grid, N even), each with 2^N vertices
    spec: Generator,

    /// Write each edge once: as .csv, .parquet, .graphml or .mtx, or else as a bare edge list
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        let output = session.output(self.output.as_deref(), Content::Edges)?;
        let LoadedNetwork { network, labels, mut summary } =
            LoadedEdges::draw(session, self.spec)?.prepare(session, Needs::Simple)?;
        if output.is_some() {
            // Every edge is in the 2-truss.
            let mut all_edges = KTruss::default();
            all_edges.k = Some(2);
            let found =
                session.on_engine(Phase::Compute, |engine| all_edges.run(engine, &network))?;
            let edges = found.table.expect("a truss has a table");
            session.write(output, |file| write(file, &edges, &labels))?;
        }
        summary.key("vertices", network.vertices()).key("edges", network.edges());
        session.finish(summary)
    }
}

fn write(file: &OutputFile, edges: &Table, labels: &Labels) -> warpblas::Result<Vec<Notice>> {
    if matches!(file.format(), OutputFormat::Csv | OutputFormat::Parquet) {
        return file.write_table(&LabelledTable::new(edges, labels));
    }
    let list = to_list(labels.vertices(), edges)?;
    match file.format() {
        OutputFormat::GraphMl => {
            return file.write_graph(&LabelledGraph::new(&list, Direction::Undirected, labels));
        }
        OutputFormat::Market => file.write_with(|out| write_pattern(out, &list))?,
        _ => file.write_with(|out| write_edge_list(out, &list))?,
    }
    Ok(Vec::new())
}

fn to_list(vertices: usize, edges: &Table) -> warpblas::Result<EdgeList> {
    let mut list = with_capacity(edges.len())?;
    list.resize(edges.len(), [0; 2]);
    let ends = list.as_flattened_mut().iter_mut();
    ends.zip(edges.rows().flat_map(Row::vertices)).for_each(|(end, vertex)| *end = vertex as u32);
    EdgeList::new(vertices, list)
}
