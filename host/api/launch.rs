//! Runs kernels of your own on an engine's data, on a GPU or the emulator.
//!
//! A [`Launcher`] gives views of matrices and vectors, and room for results. You put those in your kernel's
//! arguments, and run it. `warpblas_kernels::kit` has the building blocks, and `examples/user-kernel` a whole
//! crate, with the PTX that a GPU needs.
//!
//! ```
//! use bytemuck::{Pod, Zeroable};
//! use warpblas::{Backend, Engine, Matrix, launch::Shape};
//! use warpblas_kernels::kit::Sparse;
//! use warpblas_simt::{Global, Kernel, thread};
//!
//! #[derive(Clone, Copy, Pod, Zeroable)]
//! #[repr(C)]
//! struct Lengths {
//!     matrix: Sparse<f32>,
//!     lengths: Global<u32>,
//! }
//!
//! impl Kernel for Lengths {
//!     const NAME: &str = "lengths";
//!     type Args = Self;
//!
//!     #[inline(always)]
//!     fn run(args: &Self) {
//!         let row = thread::index_1d();
//!         if row < args.matrix.rows() as usize {
//!             args.lengths.store(row, args.matrix.row(row as u32).len());
//!         }
//!     }
//! }
//!
//! let engine = Engine::new(Backend::Emulator)?;
//! let matrix = engine.upload(&Matrix::from_triplets(2, 3, [(1, 0, 0.5), (1, 2, 0.5)])?)?;
//! let mut launcher = engine.launcher()?;
//! let lengths = launcher.new_vector(2)?;
//! let args = Lengths { matrix: launcher.sparse(&matrix)?, lengths: lengths.values() };
//! // SAFETY: the kernel reads the matrix, and stores one value for each of its rows.
//! unsafe { launcher.run::<Lengths>("", Shape::new(1, 32), &args)? };
//! assert_eq!(lengths.finish()?.to_dense(0)?, [0, 2]);
//! # Ok::<(), warpblas::Error>(())
//! ```

use std::sync::Arc;
use std::{fmt, marker::PhantomData};

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_kernels::kit::{Dense, Sparse};
use warpblas_kernels::view::MAX_POSITIONS;
use warpblas_simt::{Entry, Global, Kernel, spec};

use super::operand::ValueOf;
use super::{Operand, Resident, Stored, Vector};
use crate::algebra::Value;
use crate::device::{self, Buffer, Ptx};
use crate::ops::exchange::Unshare;
use crate::primitives::Context;
use crate::runtime::Input;
use crate::storage::{DeviceMatrix, DevicePattern, Element, Uploads, check_shape};
use crate::{Engine, Error, Format, Result};

/// The size of a launch, in one dimension. The [module](self) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shape {
    /// The number of blocks. With none, nothing runs.
    pub grid: u32,
    /// The number of threads in a block, from 1 to 1024.
    pub block: u32,
    /// The shared memory of each block.
    pub shared_bytes: u32,
    /// The values of [`spec::constant`]. The kernel is compiled, and cached, for each set of those it uses.
    pub constants: spec::Table,
}

impl Shape {
    /// With no shared memory, and zero for every constant.
    pub const fn new(grid: u32, block: u32) -> Self {
        Self { grid, block, shared_bytes: 0, constants: [0; spec::COUNT] }
    }
}

/// Prepares and runs kernels on an engine's first device. All memory that it points to stays alive until it
/// is dropped, which need not wait for the kernels. The [module](self) has an example.
///
/// Nothing is tiled. Each method fails if the device has no room, or
/// the device fails.
pub struct Launcher {
    engine: Engine,
    cx: Context,
    matrices: Vec<DeviceMatrix>,
    scratch: Vec<Buffer<u8>>,
}

/// A matrix or a vector whose values start as zero bytes, for kernels to write. The [module](self) has an
/// example.
#[must_use]
pub struct Output<M> {
    engine: Engine,
    matrix: DeviceMatrix,
    kind: PhantomData<M>,
}

impl<M: Stored> Output<M> {
    /// Where a kernel writes the values, by row and then by column. They are 16-byte aligned.
    pub fn values(&self) -> Global<M::Value> {
        self.matrix.values.pointer().cast()
    }

    /// The result of the kernels that have been run. It does not wait for them.
    ///
    /// # Errors
    /// If the device fails.
    pub fn finish(self) -> Result<M> {
        M::from_array(&self.engine, self.matrix.into())
    }
}

impl Engine {
    /// Starts the engine's first device if need be, for kernels of your own.
    ///
    /// # Errors
    /// If the engine has neither a GPU nor the emulator.
    pub fn launcher(&self) -> Result<Launcher> {
        let cx = self.contexts()?.into_iter().next().ok_or_else(|| {
            Error::invalid(
                "your own kernel needs a GPU or `Backend::Emulator`, and this engine has neither",
            )
        })?;
        let (matrices, scratch) = Default::default();
        Ok(Launcher { engine: self.keeping_to_device(), cx, matrices, scratch })
    }
}

/// A kernel's arguments, which being plain data can be copied to a device.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Plain<A>(A);

// SAFETY: plain data holds no reference to the host's memory.
unsafe impl<A: Pod> DeviceCopy for Plain<A> {}

#[allow(clippy::missing_errors_doc, reason = "the type gives them")]
impl Launcher {
    fn fetch(&mut self, matrix: impl Operand, format: Format) -> Result<DeviceMatrix> {
        let engine = &self.engine;
        let mut array = engine.reformat(engine.oriented(matrix.input(engine)?)?, format)?;
        if format == Format::Full && array.outline().is_iso {
            array = engine.run(&Unshare, [array])?;
        }
        if format == Format::Sparse && array.outline().entries > MAX_POSITIONS {
            let reason = format!("a sparse matrix on a device has at most {MAX_POSITIONS} entries");
            return Err(Error::too_large(reason));
        }
        let input = Input::from(array);
        let cx = &self.cx;
        let matrix = engine.install(|| input.on_device(cx, &mut Uploads::default(), true))?;
        self.matrices.push(matrix.clone());
        Ok(matrix)
    }

    /// A view of a matrix or a vector in compressed rows. One that is on the host, or in another format,
    /// is copied.
    pub fn sparse<A: Operand>(&mut self, matrix: A) -> Result<Sparse<ValueOf<A>>> {
        let it = self.fetch(matrix, Format::Sparse)?;
        Ok(Sparse::over(it.view(), it.pattern.entries as u32, it.iso.is_some()))
    }

    /// A view of a matrix or a vector that has an entry at every place. [`Engine::to_full`] fills gaps.
    pub fn dense<A: Operand>(&mut self, matrix: A) -> Result<Dense<ValueOf<A>>> {
        self.fetch(matrix, Format::Full).map(|it| Dense::over(it.view()))
    }

    /// An array of zero bytes that kernels may read and write. It is 16-byte aligned.
    pub fn scratch<T: Pod>(&mut self, len: usize) -> Result<Global<T>> {
        let buffer = self.cx.device.zeroed::<u8>(len.saturating_mul(size_of::<T>()))?;
        let pointer = buffer.pointer().cast();
        self.scratch.push(buffer);
        Ok(pointer)
    }

    fn output<M: Stored>(&mut self, pattern: Arc<DevicePattern>) -> Result<Output<M>> {
        let element = Element::of::<M::Value>();
        let values = self.cx.device.zeroed(pattern.positions().saturating_mul(element.size))?;
        let matrix = DeviceMatrix::new(pattern, element, values);
        self.matrices.push(matrix.clone());
        let engine = Engine { keeps_to_device: false, ..self.engine.clone() };
        Ok(Output { engine, matrix, kind: PhantomData })
    }

    fn full<M: Stored>(&mut self, shape: [usize; 2]) -> Result<Output<M>> {
        check_shape(shape).and_then(|()| self.output(DevicePattern::dense(shape, None).into()))
    }

    /// A new full matrix.
    pub fn new_matrix<T: Value + Pod>(
        &mut self,
        rows: usize,
        columns: usize,
    ) -> Result<Output<Resident<T>>> {
        self.full([rows, columns])
    }

    /// A new full vector.
    pub fn new_vector<T: Value + Pod>(&mut self, size: usize) -> Result<Output<Vector<T>>> {
        self.full([1, size])
    }

    /// New values on a matrix's pattern, at the positions that its [`Self::sparse`] view has.
    pub fn new_values<T: Value + Pod>(
        &mut self,
        like: impl Operand,
    ) -> Result<Output<Resident<T>>> {
        self.fetch(like, Format::Sparse).and_then(|it| self.output(it.pattern))
    }

    /// Queues a kernel after the engine's earlier work. On a GPU it is compiled through the JIT's cache. The
    /// emulator ignores `ptx`, and reports a broken contract as an error, where it can.
    ///
    /// # Safety
    /// - `ptx` must be what `warpblas-ptx-builder` built from the crate with this very `K` in an `entry!`.
    /// - The kernel may read only its shared memory and what this launcher gave, within bounds. Of those it may
    ///   write only shared memory, scratch arrays, and outputs that are not yet finished.
    /// - It must have no data race, and no barrier, shuffle or vote that only some of its threads reach.
    pub unsafe fn run<K: Kernel>(
        &self,
        ptx: &'static str,
        shape: Shape,
        args: &K::Args,
    ) -> Result<()> {
        let entry = Entry { name: K::NAME, run: |args: &Plain<K::Args>| K::run(&args.0) };
        let Shape { grid, block, shared_bytes, constants } = shape;
        let shape = device::Shape { grid, block, shared_bytes, blocks_per_sm: 0 };
        // SAFETY: the caller's promise, and `Plain` has the layout of what it holds.
        unsafe {
            self.cx.device.launch(entry, Ptx::User(ptx, None), &constants, shape, &Plain(*args))
        }
    }
}

impl fmt::Debug for Launcher {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Launcher").field(&self.cx.device).finish()
    }
}

impl<M> fmt::Debug for Output<M> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Output").field(&self.matrix.pattern.shape()).finish()
    }
}
