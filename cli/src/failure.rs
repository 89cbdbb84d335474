//! The ways in which a command ends early, and the exit status of each.

use std::{fmt::Display, io};

use crate::progress;

pub type Result<T, E = Failure> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Failure {
    /// Bad input or a failed run.
    Run(String),
    /// The arguments are at fault.
    WrongCall(String),
    /// The reader of our output has had enough, which is no fault.
    ClosedPipe,
}

impl Failure {
    pub fn wrong_call(reason: impl Display) -> Self {
        Self::WrongCall(reason.to_string())
    }

    /// For an operator that is not defined on the values' type.
    pub fn wrong_type(error: warpblas::Error) -> Self {
        Self::WrongCall(format!("{error}; --type chooses the type"))
    }

    pub fn cannot_write(name: impl Display, cause: &io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Run(format!("cannot write {name}: {cause}")),
        }
    }

    #[cfg(feature = "mpi")]
    pub fn reason(&self) -> &str {
        match self {
            Self::Run(reason) | Self::WrongCall(reason) => reason,
            Self::ClosedPipe => "the output was closed",
        }
    }

    /// Says why, and ends the process. Any thread may call it.
    pub fn exit(self) -> ! {
        let (status, reason) = match self {
            Self::ClosedPipe => (0, None),
            Self::Run(reason) => (1, Some(reason)),
            Self::WrongCall(reason) => (2, Some(reason)),
        };
        progress::clear();
        if let Some(reason) = reason {
            progress::print_above(format!("error: {reason}\n").as_bytes());
        }
        // The driver's exit handlers must not run while another thread is starting it.
        signal_hook::low_level::exit(status)
    }
}

impl From<warpblas::Error> for Failure {
    fn from(error: warpblas::Error) -> Self {
        Self::Run(match error {
            warpblas::Error::Diverges { alpha, .. } => {
                format!(
                    "Katz centrality diverges on this graph, or still grows after the last round; \
                     --alpha {alpha} converges"
                )
            }
            _ => error.to_string(),
        })
    }
}
