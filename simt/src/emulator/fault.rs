//! What the emulator reports when a kernel or a transfer does something wrong.

use std::fmt;
use std::panic::Location;

use crate::warp::WARP_SIZE;

/// A line of a kernel's source.
pub(super) type Site = &'static Location<'static>;

/// The kinds of mistake that the emulator finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// Threads that must make one call together made different ones, or a lane of the mask exited.
    Divergence,
    /// Threads wait for each other.
    Deadlock,
    /// An access lies outside its allocation.
    OutOfBounds,
    /// An address is not a multiple of the access's width.
    Misaligned,
    /// An allocation was used after it was freed.
    UseAfterFree,
    /// Memory was read before anything wrote it.
    Unwritten,
    /// Two accesses conflict and no barrier orders them, or a launch wrote what it `read`s.
    Race,
    /// The kernel panicked.
    Panic,
    /// No GPU accepts this launch.
    InvalidLaunch,
    /// The host has too little memory for the emulator's stacks or records.
    OutOfMemory,
    /// A buffer was read, written or freed on one stream before the host had waited for its work on another.
    StreamOrder,
}

/// The thread that faulted, and its place in the source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The kernel's name.
    pub kernel: &'static str,
    /// The block's index in the grid.
    pub block: u32,
    /// The thread's index in the block.
    pub thread: u32,
    /// The thread's index in its warp.
    pub lane: u32,
    /// The source file.
    pub file: String,
    /// The source line.
    pub line: u32,
}

impl Place {
    pub(super) fn new(kernel: &'static str, block: u32, thread: u32, at: &Location<'_>) -> Self {
        let file = at.file().to_owned();
        let line = at.line();
        Self { kernel, block, thread, lane: thread % WARP_SIZE, file, line }
    }
}

/// A mistake that the emulator found.
///
/// ```
/// use warpblas_simt::emulator::{FaultKind, Memory};
///
/// let fault = Memory::new().write(0, &[1]).unwrap_err();
/// assert_eq!(fault.kind(), FaultKind::OutOfBounds);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(Box<Details>);

// Boxed, so that the result of an access fits in a register.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: FaultKind,
    message: String,
    place: Option<Place>,
}

impl Fault {
    #[cold]
    pub(super) fn new(kind: FaultKind, message: fmt::Arguments<'_>) -> Self {
        Self(Box::new(Details { kind, message: message.to_string(), place: None }))
    }

    pub(super) fn at(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    /// What kind of mistake it is.
    pub fn kind(&self) -> FaultKind {
        self.0.kind
    }

    /// Where it happened, if it was in a kernel.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Place { kernel, block, thread, lane, file, line }) = self.place() {
            write!(
                f,
                "{file}:{line}: kernel {kernel}, block {block}, thread {thread} (lane {lane}): "
            )?;
        }
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Fault {}

/// `fault!(Kind, "format", ..)` makes a [`Fault`].
macro_rules! fault {
    ($kind:ident, $($message:tt)*) => {
        $crate::emulator::Fault::new($crate::emulator::FaultKind::$kind, format_args!($($message)*))
    };
}
pub(super) use fault;
