//! What the CPU forms of the operations stand on, as the device forms stand on `device`.

pub(crate) mod bits;
pub(crate) mod interrupt;
pub(crate) mod lists;
pub(crate) mod memory;
pub(crate) mod parallel;
pub(crate) mod process;
pub(crate) mod sort;
mod threads;

pub(crate) use threads::Threads;
pub use threads::threads_worth_starting;

/// Items in one task of a light parallel loop. Shorter inputs stay on the calling thread.
pub(crate) const GRAIN: usize = 1 << 15;
