//! What lasts from `GrB_init` to `GrB_finalize`.

use std::{env, io};

use parking_lot::RwLock;
use strum::FromRepr;
use tracing::Level;
use warpblas::{Backend, Engine};

use crate::border::{self, Code, Result};

static CONTEXT: RwLock<Option<Context>> = RwLock::new(None);

/// Either way, a call reports its errors itself.
#[derive(Clone, Copy, PartialEq, FromRepr)]
#[repr(i32)]
pub enum Mode {
    /// A call may return while the GPU is still at work on it.
    NonBlocking,
    Blocking,
}

#[derive(Clone, Copy, FromRepr)]
#[repr(i32)]
pub enum WaitMode {
    Complete,
    Materialize,
}

struct Context {
    engine: Engine,
    mode: Mode,
}

pub fn init(mode: Mode) -> Result {
    let mut context = CONTEXT.write();
    if context.is_some() {
        return Code::InvalidValue.because("GrB_init has already been called");
    }
    start_logging();
    // A program seldom asks for a message before it has any object.
    let engine = chosen_engine().inspect_err(|error| tracing::error!("GrB_init: {error}"))?;
    *context = Some(Context { engine, mode });
    Ok(())
}

pub fn finalize() -> Result {
    check()?;
    CONTEXT.write().take();
    border::forget_last_message();
    Ok(())
}

/// Fails outside a context.
pub fn check() -> Result {
    with_context(|_| ())
}

pub fn engine() -> Result<Engine> {
    with_context(|context| context.engine.clone())
}

pub fn mode() -> Result<Mode> {
    with_context(|context| context.mode)
}

fn with_context<T>(read: impl FnOnce(&Context) -> T) -> Result<T> {
    match &*CONTEXT.read() {
        Some(context) => Ok(read(context)),
        None => Code::Panic.because("GrB_init must be called first"),
    }
}

fn chosen_engine() -> warpblas::Result<Engine> {
    let name = env::var("WARPBLAS_BACKEND").unwrap_or_default();
    Engine::new(if name.is_empty() { Backend::Auto } else { name.parse()? })
}

fn start_logging() {
    let level = match env::var("WARPBLAS_VERBOSE").unwrap_or_default().as_str() {
        "" | "0" => Level::WARN,
        "2" => Level::TRACE,
        _ => Level::DEBUG,
    };
    // It fails only if an earlier context has done this.
    let _ = tracing_subscriber::fmt()
        .with_max_level(level)
        .with_timer(tracing_subscriber::fmt::time::uptime())
        .with_target(false)
        .with_writer(io::stderr)
        // It would panic if it could not write that either.
        .log_internal_errors(false)
        .try_init();
}
