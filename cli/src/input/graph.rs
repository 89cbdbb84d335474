//! The GRAPH argument: a file, standard input or a generator, and the flags that say how to read it.

use std::io;
use std::path::PathBuf;

use rayon::prelude::*;
use warpblas::graph::{Direction, EdgeList, Generator, Graph};
use warpblas::io::{GraphReader, IdColumns, Labels, Report};

use super::network::Meaning;
use super::{STDIN, is_stdin, watch};
use crate::failure::{Failure, Result};
use crate::session::{Phase, Session};
use crate::summary::{Summary, counted};

/// About how long a generated graph would be as text, for each vertex.
const TEXT_BYTES_PER_VERTEX: f64 = 200.0;

/// The most that the summary shows of an id or a column's name.
const SHOWN_CHARACTERS: usize = 40;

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
            let drawn = draw(session, generator)?;
            let weights = session.on_host(Phase::Read, || {
                meaning.weights.map(|_| drawn.edges.drawn_weights()).transpose()
            })?;
            return Ok(Listed { weights, ..drawn });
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

    pub fn reader(&self, meaning: Meaning) -> GraphReader {
        let reader =
            reader([self.header, self.no_header], self.columns.as_ref()).bipartite(self.bipartite);
        let reader = reader.directed(meaning.direction == Direction::Directed);
        meaning.weights.into_iter().fold(reader, |reader, (column, _)| reader.weights(column))
    }

    pub fn generator(&self, meaning: Meaning) -> Result<Option<Generator>> {
        let text = self.graph.to_string_lossy();
        let is_meant = text.split_once(':').is_some_and(|(family, _)| {
            format!("{family}:0").parse::<Generator>().is_ok() && !self.graph.exists()
        });
        match text.parse() {
            Err(error) if is_meant => Err(Failure::wrong_call(error)),
            Ok(_) if meaning.weights.is_some_and(|(column, _)| column != "value") => {
                Err(Failure::wrong_call(
                    "a generator has no columns; `--weights value` gives it weights",
                ))
            }
            parsed => Ok(parsed.ok()),
        }
    }
}

/// A reader that follows `--header`, `--no-header` and `--columns`, or their like.
pub fn reader([header, no_header]: [bool; 2], columns: Option<&[String; 2]>) -> GraphReader {
    let mut reader = GraphReader::new();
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
        let summary = describe(&report, graph.vertices(), graph.edges());
        Ok(Prepared { graph, labels, summary })
    }
}

/// Accounts for every line of the input.
pub fn describe(report: &Report, vertices: usize, edges: usize) -> Summary {
    describe_as(report, vertices, edges, ["edges", "repeated or reversed edge", ""])
}

/// [`describe`], with the words for the edges, for a repeated one, and for what became of that.
pub(super) fn describe_as(
    report: &Report,
    vertices: usize,
    edges: usize,
    [noun, repeat, outcome]: [&str; 3],
) -> Summary {
    let skipped = [
        (report.header_lines, "header line"),
        (report.comment_lines, "comment line"),
        (report.blank_lines, "blank line"),
        (report.ignored_columns as u64, "other column"),
    ];
    let skipped: Vec<String> =
        skipped.into_iter().filter(|it| it.0 > 0).map(|(count, it)| counted(count, it)).collect();
    let merged = report.rows + report.mirrored - report.loops - edges as u64;

    let mut summary = Summary::default();
    summary.line("input", counted(report.rows, "row"));
    if let Some(IdColumns { positions: [a, b], names, first_edge, .. }) = &report.id_columns {
        let names = names.as_ref().map(|names| format!(" ({})", quoted(names)));
        summary.line("id columns", format!("{a} and {b}{}", names.unwrap_or_default()));
        summary.line("first edge", quoted(first_edge));
    }
    if !skipped.is_empty() {
        summary.line("skipped", skipped.join(", "));
    }
    if report.ignored_weights {
        summary.line(
            "ignored",
            "the weights, which only shortest-paths and pagerank take, with --weights",
        );
    }
    if report.mirrored > 0 {
        summary.line("added", counted(report.mirrored, "mirror image"));
    }
    if report.loops > 0 {
        summary.line("dropped", counted(report.loops, "loop"));
    }
    if merged > 0 {
        summary.line("merged", counted(merged, repeat) + outcome);
    }
    summary.line("vertices", vertices).line(noun, edges);
    summary
}

/// Two fields of the input, with any control characters escaped, and cut short if they are long.
fn quoted(fields: &[String; 2]) -> String {
    let shown = |field: &String| match field.char_indices().nth(SHOWN_CHARACTERS) {
        Some((end, _)) => format!("{:?}…", &field[..end]),
        None => format!("{field:?}"),
    };
    fields.each_ref().map(shown).join(" and ")
}
