//! The `--pairs` file, which is read like a graph but has flags of its own.

use std::io;
use std::path::PathBuf;

use warpblas::io::{GraphReader, Labels};

use super::layout::{Layout, two_columns};
use super::source::{STDIN, is_stdin, watch};
use crate::failure::{Failure, Result};
use crate::session::{Phase, Session};

#[derive(clap::Args)]
pub struct PairsArguments {
    /// Score these pairs of ids, listed as in an edge list, and not the edges
    #[arg(long, value_name = "FILE")]
    pub pairs: Option<PathBuf>,

    /// The file of pairs has a header row
    #[arg(long, help_heading = "Reading", requires = "pairs", conflicts_with = "pairs_no_header")]
    pairs_header: bool,

    /// The file of pairs has no header row
    #[arg(long, help_heading = "Reading", requires = "pairs")]
    pairs_no_header: bool,

    /// The two columns that hold ids in the file of pairs
    #[arg(long, help_heading = "Reading", requires = "pairs", value_name = "A,B")]
    #[arg(value_parser = two_columns)]
    pairs_columns: Option<[String; 2]>,
}

impl PairsArguments {
    /// The vertices of each pair, if a file was given.
    pub fn read(
        &self,
        session: &'static Session,
        reader: GraphReader,
        labels: &Labels,
    ) -> Result<Option<Vec<(usize, usize)>>> {
        let Some(path) = &self.pairs else { return Ok(None) };
        let layout = Layout {
            header: self.pairs_header,
            no_header: self.pairs_no_header,
            columns: self.pairs_columns.as_ref(),
        };
        let reader = layout.apply_to(reader).on_progress(watch(session));
        let loaded = session.on_host(Phase::Read, || match is_stdin(path) {
            true => reader.read_pairs(STDIN, io::stdin(), labels),
            false => reader.open_pairs(path, labels),
        });
        let loaded = loaded.map_err(|error| Failure::Run(with_own_flags(&error)))?;
        for warning in &loaded.report.warnings {
            tracing::warn!("{}", with_own_flags(warning));
        }
        Ok(Some(loaded.pairs))
    }
}

/// The reader's advice names the flags for a graph.
fn with_own_flags(message: &impl ToString) -> String {
    ["header", "no-header", "columns"].iter().fold(message.to_string(), |message, flag| {
        message.replace(&format!("--{flag}"), &format!("--pairs-{flag}"))
    })
}
