//! What all operations share: the output, the mask, the accumulator and the descriptor.

use std::ops::Deref;

use parking_lot::RwLockReadGuard;
use warpblas::untyped::{Calls, Destination, Mask, Matrix, Output, Side};

use crate::border::{Code, Result};
use crate::context::{self, Mode};
use crate::objects::{BuiltIn, Collection, Descriptor, Domain, Handle, Kind, Operator, Options};

pub struct Write {
    pub(super) output: Handle<Collection>,
    mask: Option<Handle<Collection>>,
    accumulator: Option<Handle<Operator>>,
    options: Options,
}

/// An input, as the descriptor has it.
#[derive(Clone, Copy)]
pub(super) struct Operand<'a> {
    collection: &'a Collection,
    is_transposed: bool,
}

pub(super) enum View<'a> {
    Stored(RwLockReadGuard<'a, Matrix>),
    Transposed(Matrix),
}

impl Deref for View<'_> {
    type Target = Matrix;

    fn deref(&self) -> &Matrix {
        match self {
            Self::Stored(matrix) => matrix,
            Self::Transposed(matrix) => matrix,
        }
    }
}

impl<'a> Operand<'a> {
    pub(super) fn domain(self) -> &'a Handle<Domain> {
        &self.collection.domain
    }

    pub(super) fn shape(self) -> [usize; 2] {
        let [rows, columns] = self.collection.shape();
        if self.is_transposed { [columns, rows] } else { [rows, columns] }
    }

    pub(super) fn flipped(self) -> Self {
        Self { is_transposed: !self.is_transposed, ..self }
    }

    pub(super) fn read(self) -> View<'a> {
        let stored = self.collection.read();
        match self.is_transposed {
            true => View::Transposed(stored.clone().transposed()),
            false => View::Stored(stored),
        }
    }
}

pub(super) fn check_fits(what: &str, shape: [usize; 2], needed: [usize; 2]) -> Result {
    let reason = match (shape, needed) {
        _ if shape == needed => return Ok(()),
        ([1, size], [1, needed]) => format!("{what} has size {size}, where {needed} is needed"),
        ([a, b], [c, d]) => format!("{what} is {a} x {b}, where {c} x {d} is needed"),
    };
    Code::DimensionMismatch.because(reason)
}

/// Fails unless a result can be written into an output, through the accumulator if there is one.
pub(super) fn check_accumulates(
    output: &Handle<Domain>,
    accumulator: Option<&Operator>,
    result: &Handle<Domain>,
) -> Result {
    if let Some(accumulator) = accumulator {
        accumulator.check_takes(&[output, result])?;
        accumulator.output.check_converts("the accumulator's result", output)?;
    }
    result.check_converts("the result", output)
}

impl Write {
    pub fn new(
        output: Handle<Collection>,
        mask: Option<Handle<Collection>>,
        accumulator: Option<Handle<Operator>>,
        descriptor: Option<Handle<Descriptor>>,
    ) -> Self {
        let options = descriptor.map(|it| it.options()).unwrap_or_default();
        Self { output, mask, accumulator, options }
    }

    pub(super) fn is_masked(&self) -> bool {
        self.mask.is_some()
    }

    /// Only a matrix is transposed.
    pub(super) fn operand<'a>(&self, collection: &'a Collection, side: Side) -> Operand<'a> {
        let is_asked = self.options.transposes[side as usize];
        Operand { collection, is_transposed: is_asked && collection.kind == Kind::Matrix }
    }

    /// The domain that a value of a user's type must have, to be written.
    pub(super) fn incoming_domain(&self) -> &Handle<Domain> {
        self.accumulator.as_ref().map_or(&self.output.domain, |it| &it.operands[1])
    }

    /// Has `compute` find what the output becomes, from a result of this domain and shape.
    pub(super) fn result(
        &self,
        (domain, shape): (&Handle<Domain>, [usize; 2]),
        compute: impl FnOnce(Calls, Output) -> Result<Matrix>,
    ) -> Result {
        self.check(domain, shape)?;
        check_fits("the output", self.output.shape(), shape)?;
        self.run(compute)
    }

    /// Fails unless a result of this domain can be written, under a mask of this shape.
    pub(super) fn check(&self, domain: &Handle<Domain>, masked_shape: [usize; 2]) -> Result {
        check_accumulates(&self.output.domain, self.accumulator.as_deref(), domain)?;
        let Some(mask) = &self.mask else { return Ok(()) };
        if !self.options.is_structural {
            mask.domain.check_converts("the mask", &bool::handle())?;
        }
        check_fits("the mask", mask.shape(), masked_shape)
    }

    /// The output stays as it was if that fails.
    pub(super) fn run(&self, compute: impl FnOnce(Calls, Output) -> Result<Matrix>) -> Result {
        let written = self.computed(compute)?;
        self.output.replace(written)?;
        if context::mode()? == Mode::Blocking {
            self.output.read().finish()?;
        }
        Ok(())
    }

    fn computed(&self, compute: impl FnOnce(Calls, Output) -> Result<Matrix>) -> Result<Matrix> {
        let Options { replaces, is_complement, is_structural, .. } = self.options;
        let masking = self.mask.as_ref().map(|mask| mask.read());
        let mask = match &masking {
            Some(matrix) if is_structural => matrix.structure(),
            Some(matrix) => matrix.nonzeros(),
            None => Mask::NONE,
        };
        let mask = if is_complement { !mask } else { mask };
        let accumulator = self.accumulator.as_ref().map(|it| it.function);
        let destination = Destination { matrix: &self.output.read(), accumulator, replaces };
        compute(Calls(&context::engine()?), Output { mask, destination: Some(destination) })
    }
}
