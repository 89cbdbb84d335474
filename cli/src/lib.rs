//! The `warpblas` command: its list of subcommands, and the way into each. It is a library only so
//! that the Python package can hold it, and has no stable interface.

#[cfg(unix)]
mod abort;
mod bench;
mod commands;
mod failure;
mod histogram;
mod input;
mod logging;
mod options;
mod output;
mod progress;
#[cfg(feature = "mpi")]
mod ranks;
mod session;
mod summary;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::OnceLock;

use clap::{CommandFactory, Parser, Subcommand};

use crate::commands::{
    bfs, clustering, completions, components, cores, devices, generate, jaccard, ktruss, mxm,
    pagerank, recommend, reduce, shortest_paths, stats, triangles,
};
use crate::failure::Result;
use crate::options::Options;
#[doc(hidden)]
pub use crate::options::size;
use crate::session::Session;

/// Graph analysis and sparse matrix products, on an NVIDIA GPU or the CPU
#[derive(Parser)]
#[command(name = "warpblas", version, max_term_width = 100, after_help = EXAMPLES)]
struct Call {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: Options,
}

const EXAMPLES: &str = "\
Examples:
  warpblas stats friends.txt.gz --top 5
  warpblas bfs friends.csv --source Ann
  warpblas shortest-paths roads.csv --weights km --source Oslo -o km.csv
  warpblas pagerank links.txt.gz --directed --top 10
  warpblas components friends.csv -o components.csv
  warpblas cores friends.csv --top 10
  warpblas recommend friends.csv -o suggestions.csv
  warpblas triangles friends.txt.gz
  warpblas clustering friends.csv -o clustering.csv
  warpblas ktruss kron:16 -k 5
  warpblas jaccard friends.csv --top 10
  warpblas mxm --mask m.mtx a.mtx b.mtx -o c.mtx
  warpblas reduce c.mtx --monoid max
  warpblas generate kron:20 -o kron20.txt
  warpblas devices
  warpblas bench count/kron:18
  warpblas completions bash";

#[derive(Subcommand)]
enum Command {
    Stats(stats::Arguments),
    Bfs(bfs::Arguments),
    ShortestPaths(shortest_paths::Arguments),
    Pagerank(pagerank::Arguments),
    Components(components::Arguments),
    Cores(cores::Arguments),
    Recommend(recommend::Arguments),
    Triangles(triangles::Arguments),
    Clustering(clustering::Arguments),
    Ktruss(ktruss::Arguments),
    Jaccard(jaccard::Arguments),
    Mxm(mxm::Arguments),
    Reduce(reduce::Arguments),
    Generate(generate::Arguments),
    Devices(devices::Arguments),
    Bench(bench::Arguments),
    Completions(completions::Arguments),
}

fn run(Call { command, options }: Call) -> Result<()> {
    logging::install(options.verbose);
    if !cfg!(feature = "mpi") && std::env::var("OMPI_COMM_WORLD_RANK").is_ok_and(|it| it == "1") {
        tracing::warn!("each rank does all the work; to share it, build with `--features mpi`");
    }
    let session = Session::new(options)?;
    match command {
        Command::Stats(arguments) => arguments.run(session),
        Command::Bfs(arguments) => arguments.run(session),
        Command::ShortestPaths(arguments) => arguments.run(session),
        Command::Pagerank(arguments) => arguments.run(session),
        Command::Components(arguments) => arguments.run(session),
        Command::Cores(arguments) => arguments.run(session),
        Command::Recommend(arguments) => arguments.run(session),
        Command::Triangles(arguments) => arguments.run(session),
        Command::Clustering(arguments) => arguments.run(session),
        Command::Ktruss(arguments) => arguments.run(session),
        Command::Jaccard(arguments) => arguments.run(session),
        Command::Mxm(arguments) => arguments.run(session),
        Command::Reduce(arguments) => arguments.run(session),
        Command::Generate(arguments) => arguments.run(session),
        Command::Devices(arguments) => arguments.run(session),
        Command::Bench(arguments) => arguments.run(session),
        Command::Completions(arguments) => arguments.run(Call::command()),
    }
}

/// The file that starts this command again.
static PROGRAM: OnceLock<PathBuf> = OnceLock::new();

/// Runs the command once. `program` is the file that was started, and is the first of the `arguments`
/// in some spelling. On a failure, it ends the process.
#[doc(hidden)]
pub fn main(program: PathBuf, arguments: impl IntoIterator<Item = OsString>) {
    PROGRAM.get_or_init(|| program);
    #[cfg(unix)]
    abort::install().expect("this signal may have a handler");
    let call = Call::try_parse_from(arguments);
    #[cfg(feature = "mpi")]
    let call = ranks::run_if_launched(call);
    if let Err(failure) = run(call.unwrap_or_else(|wrong_call| wrong_call.exit())) {
        failure.exit();
    }
}
