//! The GRAPH argument: a file, standard input or a generator, and the flags that say how to read it.

use std::io;
use std::path::PathBuf;

use rayon::prelude::*;
use warpblas::graph::{EdgeList, Generator, Graph};
use warpblas::io::{Encoding, GraphReader, IdKind, Labels, Report, WeightColumn};

use super::account::describe;
use super::meaning::{Meaning, Weights};
use super::{STDIN, is_stdin, watch};
use crate::failure::{Failure, Result};
use crate::options::one_of;
use crate::session::{Phase, Session};
use crate::summary::Summary;

/// About how long a generated graph would be as text, for each vertex.
const TEXT_BYTES_PER_VERTEX: f64 = 200.0;

#[derive(clap::Args)]
pub struct GraphArguments {
    /// An edge list, Matrix Market or DIMACS file, gzipped or not; - for standard input; or
    /// kron:N, urand:N or mesh:N
    pub graph: PathBuf,

    /// The edge list has a header row
    #[arg(long, help_heading = "Reading", conflicts_with = "no_header")]
    header: bool,

    /// The edge list has no header row
    #[arg(long, help_heading = "Reading")]
    no_header: bool,

    /// The two columns that hold ids, by name or by position from 1
    #[arg(long, help_heading = "Reading", value_name = "A,B", value_parser = two_columns)]
    columns: Option<[String; 2]>,

    /// The same id in the two columns, or as a matrix's row and column, is two different vertices
    #[arg(long, help_heading = "Reading")]
    bipartite: bool,

    /// Compare ids as they are spelled, or by value [default: by value if all are whole numbers]
    #[arg(long, help_heading = "Reading", value_name = "KIND", value_parser = one_of(IdKind::ALL))]
    ids: Option<IdKind>,

    /// The encoding of input that has no byte-order mark, such as windows-1252 [default: utf-8]
    #[arg(long, help_heading = "Reading", value_name = "NAME")]
    encoding: Option<Encoding>,
}

/// A graph as it was read or drawn.
pub struct Listed {
    pub(super) edges: EdgeList,
    pub(super) weights: Option<Vec<f64>>,
    pub labels: Labels,
    pub(super) report: Report,
}

/// A graph that is ready for any measure.
pub struct Prepared {
    pub graph: Graph,
    pub labels: Labels,
    /// Its size, and what was skipped, dropped and merged on the way.
    pub summary: Summary,
}

impl GraphArguments {
    pub fn prepare(&self, session: &'static Session) -> Result<Prepared> {
        self.read(session)?.prepare(session)
    }

    pub fn read(&self, session: &'static Session) -> Result<Listed> {
        self.read_as(session, Meaning::PLAIN)
    }

    pub fn read_as(&self, session: &'static Session, meaning: Meaning) -> Result<Listed> {
        if let Some(generator) = self.generator(meaning)? {
            let mut drawn = draw(session, generator)?;
            drawn.report.directed = meaning.directed == Some(true);
            if meaning.of_drawn_weights().is_some() {
                let weights = session.on_host(Phase::Read, || drawn.edges.drawn_weights())?;
                drawn.report.weights = Some(WeightColumn::of_values(weights.first().copied()));
                drawn.weights = Some(weights);
            }
            return Ok(drawn);
        }
        let reader = self.reader(meaning).on_progress(watch(session));
        let loaded = session.on_host(Phase::Read, || match is_stdin(&self.graph) {
            true => reader.read(STDIN, io::stdin()),
            false => reader.open(&self.graph),
        })?;
        loaded.report.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
        Ok(Listed {
            edges: loaded.edges,
            weights: loaded.weights,
            labels: loaded.labels,
            report: loaded.report,
        })
    }

    /// A reader for any input file of this run.
    pub fn decoder(&self) -> GraphReader {
        self.encoding.into_iter().fold(GraphReader::new(), GraphReader::encoding)
    }

    pub fn reader(&self, meaning: Meaning) -> GraphReader {
        let reader = self.ids.into_iter().fold(self.decoder(), GraphReader::ids);
        let reader = with_layout(reader, [self.header, self.no_header], self.columns.as_ref());
        meaning.apply_to(reader.bipartite(self.bipartite))
    }

    pub fn generator(&self, meaning: Meaning) -> Result<Option<Generator>> {
        let text = self.graph.to_string_lossy();
        let is_meant = text.split_once(':').is_some_and(|(family, _)| {
            format!("{family}:0").parse::<Generator>().is_ok() && !self.graph.exists()
        });
        match text.parse() {
            Err(error) if is_meant => Err(Failure::wrong_call(error)),
            Ok(_) if matches!(meaning.weights, Weights::Column(column) if column != "value") => {
                Err(Failure::wrong_call(
                    "a generator has no columns; `--weights value` gives it weights",
                ))
            }
            parsed => Ok(parsed.ok()),
        }
    }
}

/// Applies `--header`, `--no-header` and `--columns`, or their like.
pub fn with_layout(
    mut reader: GraphReader,
    [header, no_header]: [bool; 2],
    columns: Option<&[String; 2]>,
) -> GraphReader {
    if header || no_header {
        reader = reader.header(header);
    }
    match columns {
        Some([source, target]) => reader.columns(source, target),
        None => reader,
    }
}

pub fn two_columns(text: &str) -> Result<[String; 2], &'static str> {
    match text.split(',').map(str::trim).collect::<Vec<_>>()[..] {
        [a, b] if a != b && !a.is_empty() && !b.is_empty() => Ok([a, b].map(str::to_owned)),
        _ => Err("name two different columns, such as 2,3 or buyer,seller"),
    }
}

pub fn draw(session: &'static Session, generator: Generator) -> Result<Listed> {
    let scale = match generator {
        Generator::Kron(scale) | Generator::Urand(scale) => scale,
        // A mesh has a fifth of the edges.
        Generator::Mesh(scale) => scale.saturating_sub(2),
        _ => 0,
    };
    session.expect_input((f64::from(scale).exp2() * TEXT_BYTES_PER_VERTEX) as u64);
    let edges = session.on_host(Phase::Read, || generator.edges(session.options.seed))?;
    let mut report = Report::default();
    report.rows = edges.edges().len() as u64;
    report.loops = edges.edges().par_iter().filter(|[u, v]| u == v).count() as u64;
    Ok(Listed { labels: Labels::consecutive(edges.vertices()), edges, weights: None, report })
}

impl Listed {
    pub fn prepare(self, session: &Session) -> Result<Prepared> {
        let Self { edges, labels, report, .. } = self;
        let graph = session.on_engine(Phase::Prepare, |engine| Graph::new(engine, &edges))?;
        // Unmapping a large list takes longer than counting its triangles on a GPU.
        rayon::spawn(move || drop(edges));
        let summary = describe(&report, None, graph.vertices(), graph.edges());
        Ok(Prepared { graph, labels, summary })
    }
}
