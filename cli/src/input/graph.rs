//! The GRAPH argument: a file, standard input or a generator, and the flags that say how to read it.

use std::io;
use std::path::{Path, PathBuf};

use warpblas::graph::{Direction, Generator};
use warpblas::io::{Encoding, GraphReader, IdKind, Labels};

use super::edge_options::{EdgeOptions, Weights};
use super::layout::{Layout, two_columns};
use super::loaded::LoadedEdges;
use super::source::{STDIN, is_stdin, watch};
use crate::failure::{Failure, Result};
use crate::options::one_of;
use crate::session::{Phase, Session};

#[derive(clap::Args)]
pub struct GraphArguments {
    /// An edge list, Matrix Market, DIMACS or GraphML file, gzipped or not; a Parquet file or
    /// folder; - for standard input; or kron:N, urand:N or mesh:N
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

impl GraphArguments {
    pub fn read(&self, session: &'static Session, options: EdgeOptions) -> Result<LoadedEdges> {
        if let Some(generator) = self.generator(options)? {
            let LoadedEdges(mut drawn) = LoadedEdges::draw(session, generator)?;
            drawn.report.directed = options.drawn_direction() == Direction::Directed;
            if options.draws_weights() {
                drawn = session.on_host(Phase::Read, || drawn.with_drawn_weights())?;
            }
            return Ok(LoadedEdges(drawn));
        }
        let reader = self.reader(options).on_progress(watch(session));
        let loaded = session.on_host(Phase::Read, || match is_stdin(&self.graph) {
            true => reader.read(STDIN, io::stdin()),
            false => reader.open(&self.graph),
        })?;
        loaded.report.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
        Ok(LoadedEdges(loaded))
    }

    /// The vertices whose ids are in a file, one on each line, if one is named.
    pub fn read_list(
        &self,
        session: &Session,
        path: Option<&Path>,
        labels: &Labels,
    ) -> Result<Option<Vec<usize>>> {
        let Some(path) = path else { return Ok(None) };
        let reader = self.decoder();
        Ok(Some(session.on_host(Phase::Read, || match is_stdin(path) {
            true => reader.read_list(STDIN, io::stdin(), labels),
            false => reader.open_list(path, labels),
        })?))
    }

    /// Fails if the graph and the file that a flag names are both standard input.
    pub fn check_beside(&self, flag: &str, other: Option<&Path>) -> Result<()> {
        if is_stdin(&self.graph) && other.is_some_and(is_stdin) {
            let reason = format!("the graph and {flag} cannot both be standard input");
            return Err(Failure::wrong_call(reason));
        }
        Ok(())
    }

    /// A reader for any input file of this run.
    pub fn decoder(&self) -> GraphReader {
        self.encoding.into_iter().fold(GraphReader::new(), GraphReader::encoding)
    }

    pub fn reader(&self, options: EdgeOptions) -> GraphReader {
        let reader = self.ids.into_iter().fold(self.decoder(), GraphReader::ids);
        let Self { header, no_header, ref columns, .. } = *self;
        let layout = Layout { header, no_header, columns: columns.as_ref() };
        options.apply_to(layout.apply_to(reader).bipartite(self.bipartite))
    }

    pub fn generator(&self, options: EdgeOptions) -> Result<Option<Generator>> {
        let text = self.graph.to_string_lossy();
        let is_meant = text.split_once(':').is_some_and(|(family, _)| {
            format!("{family}:0").parse::<Generator>().is_ok() && !self.graph.exists()
        });
        match text.parse() {
            Err(error) if is_meant => Err(Failure::wrong_call(error)),
            Ok(_) if matches!(options.weights, Weights::Column(column) if column != "value") => {
                Err(Failure::wrong_call(
                    "a generator has no columns; `--weights value` gives it weights",
                ))
            }
            parsed => Ok(parsed.ok()),
        }
    }
}
