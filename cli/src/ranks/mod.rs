//! The command as one of several processes of an MPI job. Only rank 0 prints.

mod triangles;

use warpblas::cluster::{Cluster, SpreadAlgorithm};
use warpblas::graph::{ConnectedComponents, Generator, Per};
use warpblas::io::{Labels, OutputFormat, Report, Weighing};
use warpblas::{Backend, list_devices};

use crate::analysis::Analysis;
use crate::commands::Command;
use crate::failure::{Failure, Result};
use crate::input::account::describe;
use crate::input::is_stdin;
use crate::output::Output;
use crate::output::top::Subject;
use crate::session::{Phase, Session};
use crate::{Call, logging};

/// Runs the call if a launcher started this process, and otherwise gives it back.
pub fn run_if_launched(call: clap::error::Result<Call>) -> clap::error::Result<Call> {
    let Some(cluster) = Cluster::join().unwrap_or_else(|error| Failure::from(error).exit()) else {
        return call;
    };
    let is_root = cluster.rank() == 0;
    let outcome = call.map(|mut call| {
        call.options.ranks = Some(cluster.ranks());
        if cluster.ranks() == 1 { crate::run(call) } else { run(&cluster, call) }
    });
    // The launcher ends all ranks once one has failed, so rank 0 alone does, after the rest are done.
    cluster.leave();
    match outcome {
        Err(wrong_call) if is_root => wrong_call.exit(),
        Ok(Err(failure)) if is_root => failure.exit(),
        _ => std::process::exit(0),
    }
}

fn run(cluster: &Cluster, Call { command, mut options }: Call) -> Result<()> {
    let is_root = cluster.rank() == 0;
    let analysis = match &command {
        Command::Triangles(it) if it.per() != Per::Edge && it.analysis().top.top.is_none() => {
            it.analysis()
        }
        Command::Bfs(it) if it.target.is_some() => {
            return Err(Failure::wrong_call(
                "several ranks cannot find the path to a --target; start this without mpirun",
            ));
        }
        Command::Bfs(it) => it.analysis(),
        Command::Pagerank(it) => it.analysis(),
        Command::Components(it) if !it.strong => it.analysis(),
        _ => {
            return Err(Failure::wrong_call(format!(
                "only `triangles`, `triangles --per-vertex`, `bfs`, `pagerank` and `components` without --strong can \
                 run on {} ranks; start this without mpirun",
                cluster.ranks()
            )));
        }
    };
    options.verbose &= is_root;
    logging::install(options.verbose);
    if options.device.is_empty() && matches!(options.backend, Backend::Auto | Backend::Gpu) {
        // Without a GPU, the engine says why or settles on the CPU.
        options.device = list_devices().into_iter().flatten().map(|gpu| gpu.index).collect();
    }
    let turn = cluster.local_rank().checked_rem(options.device.len());
    options.device = turn.map(|turn| options.device[turn]).into_iter().collect();

    let session = agree(cluster, Session::new(options))?;
    let output = session.output(analysis.output.filter(|_| is_root), analysis.content);
    let output = agree(cluster, output.and_then(refuse_graphml))?;
    agree(cluster, session.start_engine())?;
    let job = Job { cluster, session, analysis };
    match &command {
        Command::Triangles(arguments) => job.triangles(output, arguments.per()),
        Command::Bfs(arguments) => job.run(output, |labels| arguments.settings(labels)),
        Command::Pagerank(arguments) => job.run(output, |labels| arguments.settings(labels)),
        Command::Components(_) => job.run(output, |_| Ok(ConnectedComponents)),
        _ => unreachable!("the others were refused"),
    }
}

fn refuse_graphml(output: Option<Output>) -> Result<Option<Output>> {
    if output.as_ref().is_some_and(|it| it.format() == OutputFormat::GraphMl) {
        return Err(Failure::wrong_call(
            "a .graphml holds the whole graph, and each rank has only a share; name a .parquet or \
             .csv file, or start this without mpirun",
        ));
    }
    Ok(output)
}

/// Fails on all ranks if one has failed. That one keeps its own kind of failure.
fn agree<T>(cluster: &Cluster, outcome: Result<T>) -> Result<T> {
    let agreed = cluster.agree(outcome.as_ref().map_err(Failure::reason)).map(drop);
    outcome.and_then(|value| Ok(agreed.map(|()| value)?))
}

/// One rank's run.
#[derive(Clone, Copy)]
struct Job<'a> {
    cluster: &'a Cluster,
    session: &'a Session,
    analysis: Analysis<'a>,
}

impl Job<'_> {
    fn on_root(&self, report: impl FnOnce() -> Result<()>) -> Result<()> {
        if self.cluster.rank() == 0 { report() } else { Ok(()) }
    }

    fn warn(&self, report: &Report) {
        report
            .warnings
            .iter()
            .filter(|_| self.cluster.rank() == 0)
            .for_each(|warning| tracing::warn!("{warning}"));
    }

    /// `None` if the input is a file.
    fn generator(&self) -> Result<Option<Generator>> {
        let Analysis { input, edges, .. } = self.analysis;
        if is_stdin(&input.graph) {
            return Err(Failure::wrong_call(
                "several ranks cannot share standard input; name a file",
            ));
        }
        agree(self.cluster, input.generator(edges))
    }

    /// As [`Analysis::run`], on a network that is spread over the ranks.
    fn run<A: SpreadAlgorithm + Default>(
        &self,
        output: Option<Output>,
        settings: impl FnOnce(&Labels) -> Result<A>,
    ) -> Result<()> {
        let Self { cluster, session, analysis } = *self;
        let Analysis { input, edges, .. } = analysis;
        // The ids come only with the network, so its weights are merged as for the default settings.
        let needs = A::default().needs();
        let weighing = needs.weighing();
        let generator = self.generator()?;
        let engine = session.engine();
        let network = session.on_host(Phase::Read, || match generator {
            Some(generator) => {
                let repeats = weighing.filter(|_| edges.draws_weights()).map(Weighing::repeats);
                let seed = session.options.seed;
                cluster.generate_network(engine, generator, seed, edges.drawn_direction(), repeats)
            }
            None => {
                // A reader that takes no weights finds nothing to object to, under any weighing.
                let weighing = weighing.unwrap_or(Weighing::Strengths);
                cluster.read_network(engine, &input.reader(edges), &input.graph, weighing)
            }
        })?;
        self.warn(network.report());

        let labels = network.labels();
        let summary =
            describe(network.report(), needs, labels.vertices(), network.edges() as usize);
        let algorithm = settings(labels)?;
        let findings =
            session.on_host(Phase::Compute, || algorithm.run_spread(engine, &network))?;
        let subject = Subject { labels, graph: None };
        self.on_root(|| analysis.show(session, output, subject, summary, &findings))
    }
}
