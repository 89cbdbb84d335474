//! The one error type of the library.

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Its `Display` says what was wrong, where, and what to do.
///
/// ```
/// use warpblas::{Error, graph::EdgeList};
/// assert!(matches!(EdgeList::new(2, vec![[0, 2]]), Err(Error::Invalid { .. })));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument breaks a rule: an index out of range, mismatched shapes, an unknown name.
    #[error("{reason}")]
    #[non_exhaustive]
    Invalid {
        /// The rule, and the value that breaks it.
        reason: String,
    },

    /// The input is past a stated limit, or past what host memory can hold.
    #[error("{reason}")]
    #[non_exhaustive]
    TooLarge {
        /// The size, and the limit that it passes.
        reason: String,
    },

    /// A file's content is malformed or ambiguous.
    #[error("{file}{}: {reason}", line.map(|line| format!(":{line}")).unwrap_or_default())]
    #[non_exhaustive]
    Parse {
        /// The file's name.
        file: String,
        /// The line, from 1, if the fault lies in one.
        line: Option<u64>,
        /// The cause.
        reason: String,
    },

    /// The system could not read or write a file.
    #[error("{file}: {cause}")]
    #[non_exhaustive]
    Io {
        /// The file's name.
        file: String,
        /// What the system reported.
        cause: std::io::Error,
    },

    /// A shortest path was asked for where one can be shortened for ever.
    #[error(
        "the source reaches a negative cycle, so there are no shortest paths; a negative loop is one, \
         and so is a negative edge that leads both ways"
    )]
    NegativeCycle,

    /// The walks that [`katz`](crate::graph::katz()) counts multiply faster than its `alpha` discounts them, for
    /// ever or at least until its rounds are up.
    #[error(
        "Katz centrality diverges on this graph, or still grows after the last round; alpha={alpha} converges"
    )]
    #[non_exhaustive]
    Diverges {
        /// A value that converges.
        alpha: f64,
    },

    /// The language that called the library asked it to stop, as Python does on Ctrl-C.
    #[error("the call was interrupted")]
    Interrupted,

    /// A GPU was asked for in a build without the `cuda` feature.
    #[error("this build has no GPU support; build it with `--features cuda`")]
    BuiltWithoutCuda,

    /// The NVIDIA driver does not start.
    #[error("the NVIDIA driver is unusable: {reason} (CUDA error {code}); check `nvidia-smi`")]
    #[non_exhaustive]
    DriverUnusable {
        /// The driver's `CUresult`.
        code: i32,
        /// What the code means.
        reason: String,
    },

    /// The driver works, but sees no GPU.
    #[error("the NVIDIA driver sees no GPU; check `nvidia-smi` and CUDA_VISIBLE_DEVICES")]
    NoDevice,

    /// No GPU has the index that was asked for.
    #[error("there is no GPU {index}: the driver sees {count}, numbered from 0")]
    #[non_exhaustive]
    NoSuchDevice {
        /// The index that was asked for.
        index: usize,
        /// How many GPUs there are.
        count: usize,
    },

    /// The GPU is older than the kernels allow.
    #[error(
        "GPU {}, {}, has compute capability {}.{}, and the kernels need 7.5 or later",
        device.index, device.name, device.compute_capability.0, device.compute_capability.1
    )]
    #[non_exhaustive]
    DeviceTooOld {
        /// The GPU.
        device: crate::DeviceInfo,
    },

    /// The card, or the memory limit, has no room.
    #[error("out of device memory: {needed} bytes are needed, and {available} are available")]
    #[non_exhaustive]
    OutOfDeviceMemory {
        /// The bytes that were asked for.
        needed: u64,
        /// The bytes left, under both the limit and the card's free memory.
        available: u64,
    },

    /// The memory limit cannot hold even the smallest tiles of an operation.
    #[error("the memory limit of {limit} bytes is too small; the least that would do is {least}")]
    #[non_exhaustive]
    MemoryLimitTooSmall {
        /// The limit, in bytes.
        limit: u64,
        /// The least limit under which this operation runs.
        least: u64,
    },

    /// A call to the driver failed. The device can still be used.
    #[error("{call} failed: {reason} (CUDA error {code})")]
    #[non_exhaustive]
    Driver {
        /// The driver's function.
        call: &'static str,
        /// The driver's `CUresult`.
        code: i32,
        /// What the code means.
        reason: String,
    },

    /// The driver could not compile a kernel.
    #[error("the driver cannot compile kernel {kernel} (CUDA error {code}): {log}")]
    #[non_exhaustive]
    Compile {
        /// The entry point's name.
        kernel: String,
        /// The driver's `CUresult`.
        code: i32,
        /// What the compiler reported.
        log: String,
    },

    /// The GPU faulted. What was on it is gone, and every later call on it gives this error.
    #[error("the GPU's context is lost: {reason} (CUDA error {code}); restart the process")]
    #[non_exhaustive]
    ContextLost {
        /// The driver's `CUresult`.
        code: i32,
        /// What the code means.
        reason: String,
    },

    /// The process was forked from one that had started a GPU, which the driver does not allow.
    #[error(
        "a GPU that was started before a fork cannot be used after it; use the CPU, start the GPU \
         after forking, or spawn a new process"
    )]
    Forked,

    /// A process of an MPI job failed, so the collective call failed on all of them.
    #[error("{reason} (on rank {rank})")]
    #[non_exhaustive]
    OnRank {
        /// The process that failed.
        rank: usize,
        /// What its error said.
        reason: String,
    },

    /// The emulator caught a kernel, or a copy, doing what is undefined on a GPU.
    #[error("the emulator found a fault: {fault}")]
    #[non_exhaustive]
    EmulatorFault {
        /// What happened, and where.
        fault: warpblas_simt::emulator::Fault,
    },
}

impl Error {
    pub(crate) fn invalid(reason: impl Into<String>) -> Self {
        Self::Invalid { reason: reason.into() }
    }

    pub(crate) fn too_large(reason: impl Into<String>) -> Self {
        Self::TooLarge { reason: reason.into() }
    }

    /// Whether a device is at fault, so that the CPU might still do the work.
    pub(crate) fn is_of_device(&self) -> bool {
        matches!(
            self,
            Self::OutOfDeviceMemory { .. }
                | Self::MemoryLimitTooSmall { .. }
                | Self::Driver { .. }
                | Self::Compile { .. }
                | Self::ContextLost { .. }
        )
    }
}

/// The choice that displays as `name`, or an error that lists them all.
pub(crate) fn parse_choice<T: Copy + std::fmt::Display>(
    what: &str,
    name: &str,
    choices: &[T],
) -> Result<T> {
    choices.iter().copied().find(|choice| choice.to_string() == name).ok_or_else(|| {
        let names: Vec<String> = choices.iter().map(T::to_string).collect();
        Error::invalid(format!("`{name}` is not a {what}; choose one of {}", names.join(", ")))
    })
}
