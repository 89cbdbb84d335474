//! The command as one of several processes of an MPI job. Only rank 0 prints.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::iter::repeat_n;

use warpblas::cluster::{Cluster, SpreadGraph, VertexTriangles};
use warpblas::{Backend, list_devices};

use crate::commands::triangles::{self, add_totals};
use crate::failure::{Failure, Result};
use crate::histogram::Histogram;
use crate::input::graph::{GraphArguments, describe};
use crate::input::is_stdin;
use crate::output::Output;
use crate::output::ids::IdWriter;
use crate::output::rows::Cell;
use crate::session::{Phase, Session};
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
    let Command::Triangles(triangles::Arguments { input, per_vertex, per_edge: false, output }) =
        command
    else {
        return Err(Failure::wrong_call(format!(
            "only `triangles` and `triangles --per-vertex` can run on {} ranks; start this without \
             mpirun",
            cluster.ranks()
        )));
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
    let output = agree(cluster, session.output(output.as_deref().filter(|_| is_root)))?;
    agree(cluster, session.start_engine())?;
    let graph = session.on_host(Phase::Read, || read(cluster, &input, session))?;
    if is_root {
        graph.report().warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    }

    let (engine, vertices, edges) = (session.engine(), graph.vertices(), graph.edges() as usize);
    let mut summary = describe(graph.report(), vertices, edges);
    let triangles = if per_vertex {
        let counts = session.on_host(Phase::Compute, || graph.triangles_by_vertex(engine))?;
        let mut frequencies = None;
        let written = session.write(output, |out, output| {
            let mut table = Rows::new(out, output);
            let gathered = frequencies.insert(gather(&counts, Some(&mut table)));
            // A table that lacks some vertices must not replace the file.
            gathered.as_ref().map_err(|_| io::ErrorKind::Interrupted)?;
            table.finish(output)
        });
        // The other ranks send their vertices whether or not rank 0 got as far as writing them.
        let frequencies = frequencies.unwrap_or_else(|| gather(&counts, None))?;
        written?;
        let values = frequencies.into_iter().flat_map(|(count, times)| repeat_n(count, times));
        summary.block(Histogram::new(["triangles", "vertices"], vertices, values));
        counts.total()
    } else {
        session.on_host(Phase::Compute, || graph.count_triangles(engine))?
    };
    add_totals(&mut summary, vertices, edges, triangles);
    if is_root { session.finish(summary) } else { Ok(()) }
}

/// Fails on all ranks if one has failed. That one keeps its own kind of failure.
fn agree<T>(cluster: &Cluster, outcome: Result<T>) -> Result<T> {
    let agreed = cluster.agree(outcome.as_ref().map_err(Failure::reason)).map(drop);
    outcome.and_then(|value| Ok(agreed.map(|()| value)?))
}

fn read<'a>(
    cluster: &'a Cluster,
    input: &GraphArguments,
    session: &Session,
) -> Result<SpreadGraph<'a>> {
    if is_stdin(&input.graph) {
        return Err(Failure::wrong_call("several ranks cannot share standard input; name a file"));
    }
    Ok(match agree(cluster, input.generator())? {
        Some(generator) => cluster.generate(generator, session.options.seed)?,
        None => cluster.open(&input.reader(), &input.graph)?,
    })
}

/// Brings the vertices to rank 0's table, and gives how many have each number of triangles.
fn gather(counts: &VertexTriangles, mut table: Option<&mut Rows>) -> Result<BTreeMap<u64, usize>> {
    let mut frequencies = BTreeMap::new();
    counts.for_each(|label, count| {
        if count > 0 {
            *frequencies.entry(count).or_default() += 1;
        }
        if let Some(table) = &mut table {
            table.ids.append(label, true, &mut table.line);
            count.append(table.ids.separator, &mut table.line);
            table.end_line();
        }
    })?;
    Ok(frequencies)
}

/// A table that is written as its rows arrive. After a failure it drops them.
struct Rows<'a> {
    out: BufWriter<&'a mut dyn Write>,
    ids: IdWriter,
    line: Vec<u8>,
    written: io::Result<()>,
}

impl<'a> Rows<'a> {
    fn new(out: &'a mut dyn Write, output: &Output) -> Self {
        let ids = IdWriter::new(output);
        let line = [&b"vertex"[..], b"triangles"].join(&ids.separator);
        let mut rows = Self { out: BufWriter::new(out), ids, line, written: Ok(()) };
        rows.end_line();
        rows
    }

    fn end_line(&mut self) {
        self.line.push(b'\n');
        if self.written.is_ok() {
            self.written = self.out.write_all(&self.line);
        }
        self.line.clear();
    }

    fn finish(mut self, output: &Output) -> io::Result<()> {
        self.written.and_then(|()| self.out.flush()).map(|()| self.ids.warn(output))
    }
}
