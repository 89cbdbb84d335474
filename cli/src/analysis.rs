//! What every graph command does: read the graph, run an algorithm, and show its findings.

use std::path::Path;

use indicatif::HumanDuration;
use warpblas::graph::{Algorithm, Findings, Unconverged};
use warpblas::io::{Content, Labels, OutputFormat};
use warpblas::{Backend, Progress};

use crate::failure::Result;
use crate::input::edge_options::{DirectionArguments, EdgeOptions, Weights, WeightsArguments};
use crate::input::graph::GraphArguments;
use crate::input::loaded::LoadedNetwork;
use crate::output::Output;
use crate::output::graph::KeptGraph;
use crate::output::path::describe_path;
use crate::output::top::{Subject, Top};
use crate::progress;
use crate::session::{Phase, Session};
use crate::summary::Summary;

/// All that a graph command's flags say, but for the algorithm's settings.
#[derive(Clone, Copy)]
pub struct Analysis<'a> {
    pub input: &'a GraphArguments,
    /// What the measure takes of the input.
    pub edges: EdgeOptions<'a>,
    /// What an output that holds the graph takes: all that the input declares, unless a flag overrules it.
    pub whole: EdgeOptions<'a>,
    pub output: Option<&'a Path>,
    pub content: Content,
    pub top: Top,
    /// A JSON key and its value, if a flag chooses among algorithms.
    pub choice: Option<(&'a str, &'a str)>,
    /// The flags to try if an iteration does not converge.
    pub advice: Option<&'a str>,
    /// The flags to try if the algorithm foresees a very long run.
    pub shortcuts: Option<&'a str>,
    /// Hears of the algorithm's progress, as the bar does.
    pub watch: fn(Backend, Progress),
}

impl<'a> Analysis<'a> {
    /// One that takes no notice of direction or weights, and writes a whole table of vertices.
    pub fn new(input: &'a GraphArguments, output: Option<&'a Path>) -> Self {
        Self {
            input,
            edges: EdgeOptions::PLAIN,
            whole: EdgeOptions { direction: None, weights: Weights::Declared },
            output,
            content: Content::Vertices,
            top: Top::ALL,
            choice: None,
            advice: None,
            shortcuts: None,
            watch: |_, _| {},
        }
    }

    /// One that follows direction.
    pub fn with_direction(self, flags: &DirectionArguments) -> Self {
        let direction = flags.options().direction;
        Self {
            edges: EdgeOptions { direction, ..self.edges },
            whole: EdgeOptions { direction, ..self.whole },
            ..self
        }
    }

    /// One that takes weights.
    pub fn with_weights(self, flags: &'a WeightsArguments) -> Self {
        Self {
            edges: self.edges.with_weights(flags),
            whole: self.whole.with_weights(flags),
            ..self
        }
    }

    /// `settings` gets the graph's ids, before the time to prepare it is spent.
    pub fn run<A: Algorithm>(
        self,
        session: &'static Session,
        settings: impl FnOnce(&Labels) -> Result<A>,
    ) -> Result<()> {
        let output = session.output(self.output, self.content)?;
        let holds_graph = output.as_ref().is_some_and(|it| it.format() == OutputFormat::GraphMl);
        let mut edges =
            self.input.read(session, if holds_graph { self.whole } else { self.edges })?;
        let graph =
            holds_graph.then(|| KeptGraph::split_from(&mut edges.0, self.edges)).transpose()?;
        let algorithm = settings(edges.labels())?;
        let LoadedNetwork { network, labels, summary } =
            edges.prepare(session, algorithm.needs())?;
        let watch = self.watch;
        let findings = session.on_engine(Phase::Compute, |engine| {
            if let Some(flags) = self.shortcuts
                && let Some(time) = algorithm.long_run(engine, &network)?
            {
                tracing::warn!(
                    "this may be a very long run, perhaps {}; {flags}",
                    HumanDuration(time)
                );
            }
            let backend = engine.usage().backend;
            let engine = engine.on_progress(move |progress| {
                watch(backend, progress);
                progress::show(progress);
            });
            algorithm.run(&engine, &network)
        })?;
        let subject = Subject { labels: &labels, graph: graph.as_ref() };
        self.show(session, output, subject, summary, &findings)
    }

    /// Adds the findings to the account of the input, writes any table, and prints the summary.
    pub fn show(
        self,
        session: &Session,
        output: Option<Output>,
        subject: Subject,
        mut summary: Summary,
        findings: &Findings,
    ) -> Result<()> {
        if let Some(Unconverged { what, rounds, .. }) = findings.unconverged {
            let advice = self.advice.map(|flags| format!("; {flags}")).unwrap_or_default();
            tracing::warn!("{what} did not converge in {rounds} rounds{advice}");
        }
        if let Some((key, chosen)) = self.choice {
            summary.field(key, chosen);
        }
        for fact in &findings.summary {
            summary.fact(fact);
        }
        if let Some(histogram) = findings.histogram() {
            summary.block(histogram);
        }
        if let Some(table) = &findings.table {
            if table.is_path() {
                describe_path(&mut summary, table, subject.labels);
            }
            self.top.deliver(session, output, &mut summary, table, subject)?;
        }
        session.finish(summary)
    }
}
