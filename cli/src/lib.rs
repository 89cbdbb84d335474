//! The `warpblas` command: the way into its subcommands. It is a library only so
//! that the Python package can hold it, and has no stable interface.

#[cfg(unix)]
mod abort;
mod analysis;
mod bench;
mod commands;
mod failure;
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

use clap::{CommandFactory, Parser};

use crate::commands::{Command, EXAMPLES};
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

fn run(Call { command, options }: Call) -> Result<()> {
    logging::install(options.verbose);
    if !cfg!(feature = "mpi") && std::env::var("OMPI_COMM_WORLD_RANK").is_ok_and(|it| it == "1") {
        tracing::warn!("each rank does all the work; to share it, build with `--features mpi`");
    }
    let session = Session::new(options)?;
    command.run(session, Call::command)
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
