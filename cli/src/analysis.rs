//! What every graph command does: read the graph, run an algorithm, and show its findings.

use std::path::Path;

use warpblas::graph::{Algorithm, Findings, Unconverged};
use warpblas::io::Labels;
use warpblas::{Backend, Progress};

use crate::failure::Result;
use crate::input::edge_options::EdgeOptions;
use crate::input::graph::GraphArguments;
use crate::input::loaded::LoadedNetwork;
use crate::output::table::Shown;
use crate::output::top::Top;
use crate::output::{Content, Output};
use crate::progress;
use crate::session::{Phase, Session};
use crate::summary::Summary;

/// All that a graph command's flags say, but for the algorithm's settings.
#[derive(Clone, Copy)]
pub struct Analysis<'a> {
    pub input: &'a GraphArguments,
    pub edges: EdgeOptions<'a>,
    pub output: Option<&'a Path>,
    pub content: Content,
    pub top: Top,
    /// The flags to try if an iteration does not converge.
    pub advice: Option<&'a str>,
    /// Hears of the algorithm's progress, as the bar does.
    pub watch: fn(Backend, Progress),
}

impl<'a> Analysis<'a> {
    /// One that takes no notice of direction or weights, and writes a whole table.
    pub fn new(input: &'a GraphArguments, output: Option<&'a Path>) -> Self {
        Self {
            input,
            edges: EdgeOptions::PLAIN,
            output,
            content: Content::Table,
            top: Top::ALL,
            advice: None,
            watch: |_, _| {},
        }
    }

    /// `settings` gets the graph's ids, before the time to prepare it is spent.
    pub fn run<A: Algorithm>(
        self,
        session: &'static Session,
        settings: impl FnOnce(&Labels) -> Result<A>,
    ) -> Result<()> {
        let output = session.output(self.output, self.content)?;
        let edges = self.input.read(session, self.edges)?;
        let algorithm = settings(edges.labels())?;
        let LoadedNetwork { network, labels, summary } =
            edges.prepare(session, algorithm.needs())?;
        let watch = self.watch;
        let findings = session.on_engine(Phase::Compute, |engine| {
            let backend = engine.usage().backend;
            let engine = engine.on_progress(move |progress| {
                watch(backend, progress);
                progress::show(progress);
            });
            algorithm.run(&engine, &network)
        })?;
        self.show(session, output, &labels, summary, &findings)
    }

    /// Adds the findings to the account of the input, writes any table, and prints the summary.
    pub fn show(
        self,
        session: &Session,
        output: Option<Output>,
        labels: &Labels,
        mut summary: Summary,
        findings: &Findings,
    ) -> Result<()> {
        if let Some(Unconverged { what, rounds, .. }) = findings.unconverged {
            let advice = self.advice.map(|flags| format!("; {flags}")).unwrap_or_default();
            tracing::warn!("{what} did not converge in {rounds} rounds{advice}");
        }
        for fact in &findings.summary {
            summary.fact(fact);
        }
        if let Some(histogram) = findings.histogram() {
            summary.block(histogram);
        }
        if let Some(table) = &findings.table {
            self.top.deliver(session, output, &mut summary, Shown::new(table, labels))?;
        }
        session.finish(summary)
    }
}
