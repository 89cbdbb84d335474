//! The passes of graph networks' layers: on an engine's matrices, or as a guest on another library's memory.

use std::{fmt, slice};

use warpblas_kernels::ops::layers::ROLES;
use warpblas_simt::Global;

use super::{Calls, Matrix};
use crate::ops::exchange::Unshare;
use crate::ops::indices::{Integers, NarrowSlice};
use crate::ops::layers::{self, Arrange, INPUTS, Run, Tuning};
pub use crate::ops::layers::{Pass, Reduce, Role, Sizes, Step};
use crate::primitives::Context;
use crate::primitives::indices::List;
use crate::runtime::Input;
use crate::storage::{Array, Element, check_shape};
use crate::{Error, Format, Result};

/// The edges of a graph, arranged once for the layers of a graph network. Clones share the memory.
///
/// Its sources and its targets are numbered apart, so they need not be the same vertices. A repeated edge is two
/// edges. [`Engine::attention`](crate::Engine::attention) has an example.
#[derive(Clone)]
pub struct Adjacency {
    sizes: Sizes,
    by_target: Matrix,
    by_source: Matrix,
}

impl Adjacency {
    /// How many vertices the edges may come from.
    pub fn sources(&self) -> usize {
        self.sizes.sources
    }

    /// How many they may lead to.
    pub fn targets(&self) -> usize {
        self.sizes.targets
    }

    /// How many edges there are.
    pub fn edges(&self) -> usize {
        self.sizes.edges
    }

    /// What a [`Guest`] takes a copy of, by target and by source, as vectors of `u32`.
    #[doc(hidden)]
    pub fn into_words(self) -> Result<[Matrix; 2]> {
        Ok([self.by_target.into_vector()?, self.by_source.into_vector()?])
    }
}

impl fmt::Debug for Adjacency {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Adjacency").field(&self.sizes).finish()
    }
}

/// Says which end of the edges an index was refused at.
fn at_end(end: &'static str) -> impl Fn(Error) -> Error {
    move |error| match error {
        Error::Invalid { .. } => Error::invalid(format!("among the edges' {end}, {error}")),
        error => error,
    }
}

impl Calls<'_> {
    /// The adjacency of the edges whose sources and targets are in two vectors of integers.
    pub fn adjacency(self, ends: [&Matrix; 2], counts: [usize; 2]) -> Result<Adjacency> {
        self.arranged(counts, |end| self.checked_vector(ends[end], counts[end]))
    }

    pub(crate) fn adjacency_of_lists(
        self,
        ends: [&[usize]; 2],
        counts: [usize; 2],
    ) -> Result<Adjacency> {
        self.arranged(counts, |end| {
            let integers = Integers::Unsigned(bytemuck::cast_slice(ends[end]));
            self.0.install(|| NarrowSlice { integers, side: counts[end] }.on_host())
        })
    }

    /// `checked` gives the sources for 0, and the targets for 1.
    fn arranged(
        self,
        counts: [usize; 2],
        checked: impl Fn(usize) -> Result<List>,
    ) -> Result<Adjacency> {
        check_shape(counts)?;
        let sources = checked(0).map_err(at_end("sources"))?;
        let targets = checked(1).map_err(at_end("targets"))?;
        let sizes = Sizes { sources: counts[0], targets: counts[1], edges: sources.len() };
        let longest = Tuning::new(&self.0.overrides).longest(sizes.edges);
        let arrange = |rows, ends| {
            self.result(self.0.run(&Arrange { rows, ends, longest }, [] as [Input; 0])?)
        };
        Ok(Adjacency {
            sizes,
            by_target: arrange(&targets, &sources)?,
            by_source: arrange(&sources, &targets)?,
        })
    }

    /// Runs a pass on a full matrix for each array that it reads, and gives those that it writes.
    pub fn pass(self, pass: Pass, adjacency: &Adjacency, read: &[&Matrix]) -> Result<Vec<Matrix>> {
        if read.len() != pass.reads().count() {
            return Err(Error::invalid(format!("{:?} takes other arrays", pass.step)));
        }
        let words = if pass.is_by_source() { &adjacency.by_source } else { &adjacency.by_target };
        // SAFETY: an adjacency's words are as `Arrange` gave them, and nothing can write to them.
        let run = unsafe { Run::new(pass, adjacency.sizes, words.shape()[1])? };
        let nothing = Array::empty([0, 0], Element::of::<bool>())?;
        let mut inputs: [Array; INPUTS] = std::array::from_fn(|_| nothing.clone());
        inputs[0] = words.array(self.0)?;
        for (input, matrix) in inputs[1..].iter_mut().zip(read) {
            *input = self.0.reformat(matrix.array(self.0)?, Format::Full)?;
            if input.outline().is_iso {
                *input = self.0.run(&Unshare, [input.clone()])?;
            }
        }
        self.0.run(&run, inputs)?.into_iter().map(|array| self.result(array)).collect()
    }
}

/// The address of some memory, and its size in bytes.
pub type Memory = (u64, usize);

/// Whether a [`Guest`] can take it as an array.
pub fn is_usable(&(address, bytes): &Memory) -> bool {
    bytes == 0 || (address != 0 && address.is_multiple_of(16))
}

/// What a pass reads, and then what it writes.
fn roles(pass: &Pass) -> impl Iterator<Item = Role> {
    pass.reads().chain(pass.writes().iter().copied())
}

/// A pass on memory that another library has allocated. It takes none of its own on a device, and never waits.
pub struct Guest<'a> {
    pass: &'a Pass,
    layout: layers::Layout,
    words: Memory,
    arrays: &'a [Memory],
}

impl<'a> Guest<'a> {
    /// Checks the sizes and the alignment of the arrays that it reads, and then of those that it writes.
    ///
    /// `words` is a copy of the side that the pass walks, from [`Adjacency::into_words`].
    pub fn new(pass: &'a Pass, sizes: Sizes, words: Memory, arrays: &'a [Memory]) -> Result<Self> {
        pass.check()?;
        let needed = roles(pass).map(|role| pass.bytes(role, sizes));
        if !needed.eq(arrays.iter().map(|&(_, bytes)| bytes)) {
            return Err(Error::invalid("the arrays do not have the sizes that the layer takes"));
        }
        if !arrays.iter().chain([&words]).all(is_usable) {
            return Err(Error::invalid(
                "the arrays of a layer must be in memory, aligned to 16 bytes",
            ));
        }
        let layout = pass.layout(sizes, words.1 / size_of::<u32>())?;
        Ok(Self { pass, layout, words, arrays })
    }

    /// The room that [`Self::on_stream`] needs beside the arrays.
    pub fn scratch_bytes(&self) -> usize {
        layers::device::scratch_bytes(self.pass, self.layout)
    }

    /// Queues it on a stream of the engine's first device.
    ///
    /// # Safety
    /// The stream must be the driver's handle of a live one on that device. All the memory must be there too, and
    /// stay until the stream has run this. The words must be unchanged, and what is written must overlap nothing.
    pub unsafe fn on_stream(&self, calls: Calls, stream: usize, scratch: Memory) -> Result<()> {
        if scratch.1 < self.scratch_bytes() || !is_usable(&scratch) {
            return Err(Error::invalid("the layer has too little room to work in"));
        }
        let mut arrays = [Global::NULL; ROLES];
        for (role, &(address, _)) in roles(self.pass).zip(self.arrays) {
            arrays[role as usize] = Global::from_address(address);
        }
        let own = calls.context()?;
        let words = Global::from_address(self.words.0);
        // SAFETY: the caller's promise, and the sizes and the alignment have been checked.
        unsafe {
            let cx = Context { device: own.device.as_guest(stream), ..own };
            let scratch = Global::from_address(scratch.0);
            layers::device::launch(&cx, self.pass, self.layout, words, arrays, scratch)
        }
    }

    /// Runs it on the engine's threads.
    ///
    /// # Safety
    /// All the memory must be the host's. Nothing else may write to it meanwhile, or read what this writes, which
    /// must overlap nothing.
    pub unsafe fn on_host(&self, calls: Calls) -> Result<()> {
        // An empty array may have a null address, which a slice must not.
        let start =
            |(address, bytes): Memory| if bytes == 0 { 16 } else { address as usize } as *mut u8;
        // SAFETY: the caller's promise.
        let shared = |&memory: &Memory| unsafe { slice::from_raw_parts(start(memory), memory.1) };
        // SAFETY: the caller's promise.
        let own = |&memory: &Memory| unsafe { slice::from_raw_parts_mut(start(memory), memory.1) };
        let (read, written) = self.arrays.split_at(self.pass.reads().count());
        let read: Vec<_> = read.iter().map(shared).collect();
        let written = written.iter().map(own).collect();
        let words = bytemuck::try_cast_slice(shared(&self.words))
            .map_err(|_| Error::invalid("an adjacency is made of 32-bit words"))?;
        calls.install(|| layers::cpu::run(self.pass, self.layout, words, &read, written))
    }
}
