//! The command as one of several processes of an MPI job. Only rank 0 prints.

mod triangles;

use warpblas::cluster::{Cluster, SpreadNetwork};
use warpblas::graph::{Direction, Generator};
use warpblas::io::{Report, Weighing};
use warpblas::{Backend, list_devices};

use crate::commands::{bfs, components};
use crate::failure::{Failure, Result};
use crate::input::account::describe;
use crate::input::graph::GraphArguments;
use crate::input::is_stdin;
use crate::input::meaning::Meaning;
use crate::input::network::vertex;
use crate::output::Content;
use crate::session::{Phase, Session};
use crate::summary::Summary;
use crate::{Call, Command, logging};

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
    let output = match &command {
        Command::Triangles(it) if !it.per_edge && it.top.top.is_none() => &it.output,
        Command::Bfs(it) => &it.output,
        Command::Pagerank(it) => &it.output,
        Command::Components(it) => &it.output,
        _ => {
            return Err(Failure::wrong_call(format!(
                "only `triangles`, `triangles --per-vertex`, `bfs`, `pagerank` and `components` can run on {} ranks; \
                 start this without mpirun",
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
    let output =
        agree(cluster, session.output(output.as_deref().filter(|_| is_root), Content::Table))?;
    agree(cluster, session.start_engine())?;
    let job = Job { cluster, session };
    match command {
        Command::Triangles(arguments) => job.triangles(&arguments, output),
        Command::Bfs(arguments) => {
            let (network, summary) = job.link(&arguments.input, arguments.direction.meaning())?;
            let source = vertex(network.labels(), "--source", &arguments.source)?;
            let found =
                session.on_host(Phase::Compute, || network.bfs(session.engine(), source))?;
            job.on_root(|| bfs::report(session, output, network.labels(), summary, &found))
        }
        Command::Pagerank(arguments) => {
            let (network, summary) = job.link(&arguments.input, arguments.meaning())?;
            let settings = arguments.settings(network.labels())?;
            let found = session
                .on_host(Phase::Compute, || network.pagerank(session.engine(), &settings))?;
            job.on_root(|| arguments.report(session, output, network.labels(), summary, &found))
        }
        Command::Components(arguments) => {
            let (network, summary) = job.link(&arguments.input, Meaning::PLAIN)?;
            let found = session.on_host(Phase::Compute, || network.components(session.engine()))?;
            job.on_root(|| components::report(session, output, network.labels(), summary, &found))
        }
        _ => unreachable!("the others were refused"),
    }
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
}

impl<'a> Job<'a> {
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
    fn generator(&self, input: &GraphArguments, meaning: Meaning) -> Result<Option<Generator>> {
        if is_stdin(&input.graph) {
            return Err(Failure::wrong_call(
                "several ranks cannot share standard input; name a file",
            ));
        }
        agree(self.cluster, input.generator(meaning))
    }

    fn link(
        &self,
        input: &GraphArguments,
        meaning: Meaning,
    ) -> Result<(SpreadNetwork<'a>, Summary)> {
        let Self { cluster, session } = *self;
        let generator = self.generator(input, meaning)?;
        let engine = session.engine();
        let network = session.on_host(Phase::Read, || match generator {
            Some(generator) => {
                let direction = match meaning.directed {
                    Some(true) => Direction::Directed,
                    _ => Direction::Undirected,
                };
                let repeats = meaning.of_drawn_weights().map(Weighing::repeats);
                cluster.generate_network(
                    engine,
                    generator,
                    session.options.seed,
                    direction,
                    repeats,
                )
            }
            None => {
                // A reader that takes no weights finds nothing to object to, under any weighing.
                let weighing = meaning.weighing.unwrap_or(Weighing::Strengths);
                cluster.read_network(engine, &input.reader(meaning), &input.graph, weighing)
            }
        })?;
        self.warn(network.report());
        let vertices = network.labels().vertices();
        let summary =
            describe(network.report(), meaning.weighing, vertices, network.edges() as usize);
        Ok((network, summary))
    }
}
