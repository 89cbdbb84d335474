//! `warpblas stats`.

use std::path::PathBuf;

use serde_json::Value;
use warpblas::graph::{Network, clustering, components, core_numbers};

use crate::failure::Result;
use crate::histogram::Histogram;
use crate::input::graph::{GraphArguments, Prepared};
use crate::output::rows::Cell;
use crate::output::top::Top;
use crate::output::{Content, table};
use crate::session::{Phase, Session};

/// Give the first report on a graph: degrees, components, triangles, clustering and cores
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  warpblas stats friends.txt.gz --top 5\n  warpblas stats friends.csv -o vertices.csv"
)]
pub struct Arguments {
    #[command(flatten)]
    input: GraphArguments,

    #[command(flatten)]
    top: Top,

    /// Write a row for each vertex. FILE may end in .csv, then .gz; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

const COLUMNS: &[&str] = &["degree", "component", "core", "triangles", "clustering"];

/// A vertex's [`COLUMNS`].
#[derive(Clone, Copy)]
struct Measures([u64; 4], f64);

impl Cell for Measures {
    const FIELD: &str = f64::FIELD;

    fn append(self, separator: u8, text: &mut Vec<u8>) {
        self.0.iter().for_each(|count| count.append(separator, text));
        self.1.append(separator, text);
    }

    fn merit(self) -> f64 {
        self.0[0].merit()
    }

    fn values(self) -> Vec<Value> {
        self.0.into_iter().map(Value::from).chain([self.1.into()]).collect()
    }
}

/// The clustering is the triangles' share of the pairs of neighbours, so rounding gives them back.
fn triangles(degree: u64, clustering: f64) -> u64 {
    (clustering * (degree * degree.saturating_sub(1) / 2) as f64).round() as u64
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        let output = session.output(self.output.as_deref(), Content::Table)?;
        let Prepared { graph, labels, mut summary } = self.input.prepare(session)?;
        let (degrees, clustering) = session.on_engine(Phase::Compute, |engine| {
            Ok((graph.degrees()?, clustering(engine, &graph)?))
        })?;
        let network =
            session.on_engine(Phase::Prepare, |engine| Network::from_graph(engine, &graph))?;
        let (parts, cores) = session.on_engine(Phase::Compute, |engine| {
            Ok((components(engine, &network)?.numbered()?, core_numbers(engine, &network)?))
        })?;

        let vertices = graph.vertices();
        let edges = graph.edges();
        let pairs = (vertices as f64 * (vertices as f64 - 1.0) / 2.0).max(1.0);
        let corners = degrees
            .stored()
            .zip(clustering.local.stored())
            .map(|(degree, share)| triangles(degree.1, share.1));
        let lengths = || degrees.stored().map(|(_, degree)| degree);
        summary
            .key("vertices", vertices)
            .key("edges", edges)
            .field("density", edges as f64 / pairs)
            .field("max_degree", lengths().max().unwrap_or(0))
            .field("components", parts.count)
            .field("largest_component", parts.largest())
            .field("triangles", corners.sum::<u64>() / 3)
            .field("average_clustering", clustering.average)
            .field("transitivity", clustering.transitivity)
            .field("max_core", cores.stored().map(|(_, core)| core).max().unwrap_or(0))
            .block(Histogram::new(["degree", "vertices"], vertices, lengths()));

        let row = |(vertex, degree)| {
            let [part, core] = [&parts.numbers, &cores].map(|it| it.get(vertex).unwrap_or(0));
            let share = clustering.local.get(vertex).unwrap_or(0.0);
            (vertex, Measures([degree, part, core, triangles(degree, share)], share))
        };
        let table = table::of_vertices(COLUMNS, &labels, self.top.candidates(&degrees).map(row));
        self.top.deliver(session, output, &mut summary, table)?;
        session.finish(summary)
    }
}
