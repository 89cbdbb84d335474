//! One run of the command: its engine, the time that each phase takes, and the closing summary.

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{thread, time::Instant};

use indicatif::HumanBytes;
use parking_lot::Mutex;
use serde_json::{Map, Value};
use warpblas::io::{Content, Notice, OutputFile};
use warpblas::{Backend, Engine};

use crate::failure::{Failure, Result};
use crate::options::Options;
use crate::output::{self, Output};
use crate::progress;
use crate::summary::{Summary, counted};

/// From this much text for each thread, the CPU would take about as long as a GPU takes to start.
const LARGE_INPUT_BYTES_PER_THREAD: u64 = 8 << 20;

#[derive(Clone, Copy)]
pub enum Phase {
    Read,
    /// Waiting for a GPU to start, once there is nothing left to read.
    Start,
    Prepare,
    Compute,
    Write,
}

impl Phase {
    const ALL: [Self; 5] = [Self::Read, Self::Start, Self::Prepare, Self::Compute, Self::Write];

    /// Its key in `seconds`, and what its spinner says.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Read => ("read", "reading"),
            Self::Start => ("start", "starting"),
            Self::Prepare => ("prepare", "preparing"),
            Self::Compute => ("compute", "computing"),
            Self::Write => ("write", "writing"),
        }
    }
}

pub struct Session {
    pub options: Options,
    engine: OnceLock<Engine>,
    starts_early: AtomicBool,
    preloads: AtomicBool,
    seconds: Mutex<[f64; Phase::ALL.len()]>,
    stdout_is_taken: AtomicBool,
}

impl Session {
    /// The session is never dropped: the system takes a GPU back faster than we could release it.
    pub fn new(options: Options) -> Result<&'static Self> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(warpblas::threads_worth_starting(options.threads.map_or(0, usize::from)))
            .build_global()
            .map_err(|cause| {
                Failure::Run(format!("cannot start threads: {cause}; lower --threads"))
            })?;
        let session = Self {
            options,
            engine: OnceLock::new(),
            starts_early: AtomicBool::new(false),
            preloads: AtomicBool::new(false),
            seconds: Mutex::default(),
            stdout_is_taken: AtomicBool::new(false),
        };
        Ok(Box::leak(Box::new(session)))
    }

    /// The engine, once it has started. If it cannot, the process ends at once, even in mid-read.
    pub fn engine(&self) -> &Engine {
        self.engine.get_or_init(|| self.build().unwrap_or_else(|error| Failure::from(error).exit()))
    }

    /// Starts the engine now, and leaves a failure to the caller.
    #[cfg(feature = "mpi")]
    pub fn start_engine(&self) -> Result<()> {
        let engine = self.build()?;
        Ok(self.engine.get_or_init(|| engine).start()?)
    }

    fn build(&self) -> warpblas::Result<Engine> {
        let Options { backend, ref device, memory_limit, .. } = self.options;
        let early = self.starts_early.load(Relaxed);
        let builder = Engine::builder().backend(backend).devices(device.iter().copied());
        let builder = memory_limit.into_iter().fold(builder, |it, bytes| it.memory_limit(bytes));
        let engine = builder
            .preload(early && self.preloads.load(Relaxed))
            .build()?
            .on_progress(progress::show);
        // Without `cuda` a start costs nothing, and tells the owner of a GPU how to use it.
        if early || !cfg!(feature = "cuda") {
            engine.start()?;
        }
        Ok(engine)
    }

    /// Has an early start compile the kernels that count triangles too.
    pub fn preload_kernels(&self) {
        self.preloads.store(true, Relaxed);
    }

    /// Starts the GPU on another thread, if it was demanded or an input of this size will want it.
    pub fn expect_input(&'static self, bytes: u64) {
        let wanted = match self.options.backend {
            Backend::Auto => {
                bytes >= LARGE_INPUT_BYTES_PER_THREAD * rayon::current_num_threads() as u64
            }
            demanded => demanded == Backend::Gpu,
        };
        if wanted && !self.starts_early.swap(true, Relaxed) {
            tracing::debug!("starting the GPU while the input is read");
            // With no thread to spare, the first use starts it.
            let _ = thread::Builder::new().spawn(|| self.engine());
        }
    }

    /// Checks the path given to `-o`, before any long work.
    pub fn output(&self, path: Option<&Path>, content: Content) -> Result<Option<Output>> {
        let output = path.map(|path| Output::new(path, content)).transpose()?;
        if output.as_ref().is_some_and(Output::is_stdout) {
            if self.options.json {
                return Err(Failure::wrong_call(
                    "-o and --json cannot both write to standard output; give -o a file",
                ));
            }
            self.stdout_is_taken.store(true, Relaxed);
        }
        Ok(output.map(|output| output.with_raw_ids(self.options.raw_ids)))
    }

    /// Runs a step on the host, and adds its time to `phase`.
    pub fn on_host<R>(&self, phase: Phase, step: impl FnOnce() -> R) -> R {
        let (key, activity) = phase.names();
        let start = Instant::now();
        let result = progress::during(activity, step);
        tracing::debug!("{key} took {:.3?}", start.elapsed());
        self.seconds.lock()[phase as usize] += start.elapsed().as_secs_f64();
        result
    }

    /// Runs calls on the engine, and adds to `phase` the time until the device has finished them.
    pub fn on_engine<R>(
        &self,
        phase: Phase,
        calls: impl FnOnce(&Engine) -> warpblas::Result<R>,
    ) -> Result<R> {
        let engine = match self.engine.get() {
            None if self.starts_early.load(Relaxed) => self.on_host(Phase::Start, || self.engine()),
            _ => self.engine(),
        };
        let calls = || calls(engine);
        let (result, measured) = self.on_host(phase, || match self.options.verbose {
            true => engine.profile(calls),
            false => engine.time(calls),
        })?;
        let mut kernels = measured.kernels;
        kernels.sort();
        for launches in kernels.chunk_by(|a, b| a.0 == b.0) {
            let time: std::time::Duration = launches.iter().map(|launch| launch.1).sum();
            tracing::debug!(launches = launches.len(), "kernel {} took {time:.3?}", launches[0].0);
        }
        Ok(result)
    }

    /// Fills the output, if one was asked for.
    pub fn write(
        &self,
        output: Option<Output>,
        fill: impl FnOnce(&OutputFile) -> warpblas::Result<Vec<Notice>>,
    ) -> Result<()> {
        let Some(output) = output else { return Ok(()) };
        self.on_host(Phase::Write, || output.write(fill))
    }

    /// Prints the summary, with the back end, the times and the device memory added.
    pub fn finish(&self, summary: Summary) -> Result<()> {
        self.finish_with_peak(summary, None)
    }

    /// As [`Self::finish`], after the engine's counts were reset, with the `peak` from before.
    pub fn finish_with_peak(&self, mut summary: Summary, peak: Option<u64>) -> Result<()> {
        let usage = self.engine().usage();
        let names: Vec<&str> = usage.devices.iter().map(|device| device.name.as_str()).collect();
        let place = match usage.backend {
            Backend::Cpu => format!("cpu, {}", counted(rayon::current_num_threads(), "thread")),
            Backend::Gpu => format!("gpu, {}", names.join(" and ")),
            other => other.to_string(),
        };
        summary.key("backend", usage.backend.to_string()).line("back end", place);

        let times = Phase::ALL.into_iter().zip(*self.seconds.lock());
        let mut keys = Map::new();
        let mut texts = Vec::new();
        for (phase, seconds) in times {
            if seconds > 0.0 || !matches!(phase, Phase::Start | Phase::Write) {
                keys.insert(phase.names().0.to_owned(), Value::from(seconds));
                texts.push(format!("{} {seconds:.3}", phase.names().0));
            }
        }
        summary.key("seconds", keys).line("seconds", texts.join(", "));

        if usage.backend != Backend::Cpu {
            let peak = usage.peak_device_bytes.max(peak.unwrap_or(0));
            summary.key("peak_device_bytes", peak).line("device memory", HumanBytes(peak));
            if !usage.cpu_steps.is_empty() {
                summary
                    .key("cpu_steps", &usage.cpu_steps[..])
                    .line("on the cpu", usage.cpu_steps.join(", "));
            }
        }
        if usage.tiles > 0 {
            summary.field("tiles", usage.tiles);
        }
        if let Some(ranks) = self.options.ranks {
            summary.field("ranks", ranks);
        }
        self.print(summary)
    }

    /// Prints the summary as it is. It makes way for a table on standard output.
    pub fn print(&self, summary: Summary) -> Result<()> {
        let text = if self.options.json { summary.into_json() } else { summary.into_readable() };
        if self.stdout_is_taken.load(Relaxed) {
            progress::print_above(text.as_bytes());
            return Ok(());
        }
        output::print(text.as_bytes())
    }
}
