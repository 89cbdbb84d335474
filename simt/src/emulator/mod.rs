//! Runs kernels on the CPU, and checks them.
//!
//! Blocks run one at a time on the calling thread, in a seeded order. Each GPU thread is a fiber
//! that pauses at barriers, shuffles and votes, so `println!` and a debugger work in a kernel.
//! A thread that spins until another one acts never pauses, and so never ends.
//!
//! The first mistake ends the launch with a [`Fault`]; [`FaultKind`] lists them. Races are found
//! from the barriers that lie between two accesses, not from the order in which they happened to run.

mod block;
mod collective;
mod fault;
mod fiber;
mod memory;
mod order;
mod region;
mod stacks;
mod streams;
pub(crate) mod target;

use std::rc::Rc;
use std::sync::LazyLock;

use bytemuck::Pod;

pub use fault::{Fault, FaultKind, Place};
pub use memory::Memory;
#[doc(hidden)]
pub use streams::on_second_stream;

use crate::{Entry, spec};

const MAX_BLOCK: u32 = 1024;

/// The shape and settings of a launch.
///
/// ```
/// use warpblas_simt::emulator::Launch;
///
/// let mut launch = Launch::new(4, 256);
/// launch.shared_bytes = 1024;
/// assert_eq!(launch.grid * launch.block, 1024);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Launch {
    /// The number of blocks.
    pub grid: u32,
    /// The number of threads in a block, from 1 to 1024.
    pub block: u32,
    /// The grid's `y` and `z` sides, of which `grid` is then the `x` side.
    pub grid_yz: [u32; 2],
    /// The same for a block, which has at most 1024 threads in all.
    pub block_yz: [u32; 2],
    /// The shared memory of each block.
    pub shared_bytes: u32,
    /// The specialisation constants.
    pub spec: spec::Table,
    /// Fixes the order in which blocks, warps and lanes run.
    pub seed: u64,
}

impl Launch {
    /// A launch with no shared memory, and zero for the seed and every constant.
    pub const fn new(grid: u32, block: u32) -> Self {
        let grid_yz = [1; 2];
        let block_yz = [1; 2];
        Self { grid, block, grid_yz, block_yz, shared_bytes: 0, spec: [0; spec::COUNT], seed: 0 }
    }

    /// Those of the grid, and of a block.
    fn sides(&self) -> [[u32; 3]; 2] {
        [(self.grid, self.grid_yz), (self.block, self.block_yz)].map(|(x, [y, z])| [x, y, z])
    }
}

/// Runs a kernel to its end, or to its first fault. The [crate's example](crate) shows a call.
///
/// Other users of `memory` wait meanwhile. To learn the line of a kernel's panic, the first launch
/// adds a panic hook, which calls the earlier one.
pub fn launch<A: Pod>(
    memory: &Memory,
    kernel: Entry<A>,
    launch: &Launch,
    args: &A,
) -> Result<(), Fault> {
    let args = *args;
    let body = Rc::new(move || (kernel.run)(&args));
    block::run_grid(memory, kernel.name, launch, body)
}

/// Runs a closure as each thread of a launch, for a [`#[kernel]`](macro@crate::kernel) that takes the host's slices
/// and pointers. Barriers, shuffles and panics are checked. Accesses through raw pointers and to shared statics
/// cannot be. Such launches take turns, as they share those statics.
///
/// ```
/// use warpblas_simt::emulator::{Launch, run};
/// use warpblas_simt::prelude::*;
///
/// #[kernel]
/// pub unsafe fn double(from: &[f32], to: *mut f32) {
///     let at = thread::index_1d();
///     if at < from.len() {
///         unsafe { *to.add(at) = 2.0 * from[at] };
///     }
/// }
///
/// let mut doubled = [0.0; 2];
/// let to = doubled.as_mut_ptr();
/// run("double", &Launch::new(1, 32), || unsafe { double(&[1.5, 4.0], to) })?;
/// assert_eq!(doubled, [3.0, 8.0]);
/// # Ok::<(), warpblas_simt::emulator::Fault>(())
/// ```
pub fn run(name: &'static str, launch: &Launch, thread: impl Fn()) -> Result<(), Fault> {
    static MEMORY: LazyLock<Memory> = LazyLock::new(Memory::new);
    let body: Rc<dyn Fn() + '_> = Rc::new(thread);
    // SAFETY: only the lifetime changes, and `run_grid` drops every fiber before it returns.
    let body = unsafe { std::mem::transmute::<Rc<dyn Fn() + '_>, fiber::Body>(body) };
    block::run_grid(&MEMORY, name, launch, body)
}
