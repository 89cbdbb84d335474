//! The passes of a graph network's layers, over an adjacency that has been arranged once.
//!
//! A [`Pass`] says which arrays it reads and writes, by their [`Role`]. It runs on an engine's arrays as any
//! operation does, or on a caller's memory and stream, as `untyped::layers` has it.

mod arrange;
pub(crate) mod cpu;
pub(crate) mod device;
mod pass;
mod tuning;

pub(crate) use arrange::{Arrange, Layout};
pub use pass::{Pass, Reduce, Scoring, Sizes, Step};
pub(crate) use tuning::Tuning;
use warpblas_kernels::ops::layers::ROLES;
pub use warpblas_kernels::ops::layers::Role;

use crate::ops::prelude::*;
use crate::storage::DevicePattern;

/// The inputs of [`Run`]: the arranged rows, and the most arrays that a pass reads.
pub(crate) const INPUTS: usize = 8;

/// Takes the words of a [`Layout`], then a full matrix for each array that the pass reads, and then any matrices.
/// Gives one for each array that it writes.
pub(crate) struct Run {
    pass: Pass,
    sizes: Sizes,
    layout: Layout,
}

impl Run {
    /// # Safety
    /// The first input must be what [`Arrange`] gave for the side that the pass walks, of a graph of these sizes.
    pub(crate) unsafe fn new(pass: Pass, sizes: Sizes, words: usize) -> Result<Self> {
        pass.check()?;
        Ok(Self { pass, sizes, layout: pass.layout(sizes, words)? })
    }

    fn output(&self, role: Role) -> ([usize; 2], Element) {
        (self.pass.shape(role, self.sizes), Element::of_type(self.pass.type_of(role)))
    }
}

impl Op<INPUTS> for Run {
    type Out = Vec<Array>;
    const NAME: &str = "layer";

    fn check(&self, inputs: &[Outline; INPUTS]) -> Result<Cost> {
        for (role, given) in self.pass.reads().zip(&inputs[1..]) {
            let (shape @ [rows, columns], element) = self.output(role);
            let name = format!("{role:?}").to_lowercase();
            if given.shape() != shape {
                return Err(Error::invalid(format!(
                    "the {name} must be {rows} × {columns}, not {} × {}",
                    given.rows, given.columns
                )));
            }
            assert!(given.positions == 0 || (given.format == Format::Full && !given.is_iso));
            given.element.check(&format!("the layer, for its {name},"), element)?;
        }
        let per_edge = self.pass.heads * (self.pass.key_width + self.pass.width);
        Ok(Cost::in_loop(STEPS_TO_VISIT * per_edge as f64, self.sizes.edges))
    }

    /// Positions are not counted in 32 bits here.
    fn scratch(&self, _: &Context, _: &[Outline; INPUTS]) -> Option<u64> {
        let written = self.pass.writes().iter().map(|&role| self.pass.bytes(role, self.sizes));
        Some(written.fold(device::scratch_bytes(&self.pass, self.layout), usize::saturating_add)
            as u64)
    }

    fn on_device(&self, cx: &Context, inputs: [DeviceMatrix; INPUTS]) -> Result<Vec<Array>> {
        let mut arrays = [Global::NULL; ROLES];
        for (role, input) in self.pass.reads().zip(&inputs[1..]) {
            arrays[role as usize] = input.values.pointer();
        }
        let mut outputs = Vec::new();
        for &role in self.pass.writes() {
            let (shape, element) = self.output(role);
            let values = cx.device.allocate(self.pass.bytes(role, self.sizes))?;
            arrays[role as usize] = values.pointer();
            outputs
                .push(DeviceMatrix::new(DevicePattern::dense(shape, None), element, values).into());
        }
        let scratch = cx.device.allocate(device::scratch_bytes(&self.pass, self.layout))?;
        let words = inputs[0].values.pointer().cast();
        // SAFETY: `new` vouches for the words, `check` for the inputs, and the rest have just been made.
        unsafe { device::launch(cx, &self.pass, self.layout, words, arrays, scratch.pointer())? };
        Ok(outputs)
    }

    fn on_cpu(&self, inputs: [HostMatrix; INPUTS]) -> Result<Vec<Array>> {
        let read: Vec<_> = inputs[1..].iter().map(|input| input.values.bytes()).collect();
        let mut rooms = Vec::new();
        for &role in self.pass.writes() {
            let bytes = self.pass.bytes(role, self.sizes);
            rooms.push((memory::zeroed::<u64>(bytes.div_ceil(8))?, bytes));
        }
        let written =
            rooms.iter_mut().map(|(room, bytes)| &mut bytemuck::cast_slice_mut(room)[..*bytes]);
        cpu::run(&self.pass, self.layout, inputs[0].typed(), &read, written.collect())?;
        let output = |(&role, (room, bytes)): (&Role, (Vec<u64>, usize))| {
            let (shape, element) = self.output(role);
            let values = Values::from_bytes(element, &bytemuck::cast_slice(&room)[..bytes])?;
            Ok(HostMatrix::with_values(Pattern::full(shape), values).into())
        };
        self.pass.writes().iter().zip(rooms).map(output).collect()
    }
}
