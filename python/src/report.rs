//! A graph's report, as a page.

use std::path::PathBuf;

use pyo3::prelude::*;
use warpblas::graph::{self, Communities};
use warpblas::io::{Content, OutputFile, Page};

use crate::engine::Engine;
use crate::findings::Findings;
use crate::graph::Network;
use crate::guest::run;
use crate::writing::Ids;

/// Gives the page and its summary, and writes the page if there is a path.
#[pyfunction]
#[pyo3(signature = (network, engine, ids, *, path, title, resolution, seed))]
#[allow(clippy::too_many_arguments, reason = "Python names them")]
pub fn report(
    py: Python,
    network: &Network,
    engine: Option<&Engine>,
    ids: Ids,
    path: Option<PathBuf>,
    title: &str,
    resolution: f64,
    seed: u64,
) -> PyResult<(String, Findings)> {
    let engine = network.engine(engine);
    let ids = ids.view()?;
    let mut settings = Communities::default();
    settings.resolution = resolution;
    settings.seed = seed;
    run(py, engine, |_| {
        let file = path.map(|path| OutputFile::new(path, Content::Page)).transpose()?;
        let overview = graph::report(engine, &network.0, &settings)?;
        let page = Page::new(&overview, ids, title)?;
        file.map(|file| file.write_page(&page)).transpose()?;
        Ok((page.html().to_owned(), overview.findings.into()))
    })
}
