//! Operators that are described at run time, by a function with its context.
//!
//! A call that computes with one runs on the CPU, whatever the back end. Operators are `Copy` and own
//! nothing, so each borrows its description for `'static`. No matrix refers to it once a call has returned.

use super::types::LARGEST;
use super::{AnyType, AnyValue, Calls, Function, Matrix};
use crate::Result;
use crate::algebra::Type;
use crate::cpu::memory;
use crate::storage::{Element, HostMatrix, Values};

type OnArrays = Box<dyn Fn(&[u8], &[u8], &mut [u8]) + Send + Sync>;
type OnPlaces<'a> = dyn Fn(&[u8], [usize; 2], &mut [u8]) + Sync + 'a;
type OnSums = Box<dyn Fn(&mut [u8], &[u8]) -> bool + Send + Sync>;

/// What [`Function::described`](super::Function::described) computes.
///
/// Its code gets the bytes of one value for each argument, with no alignment, and fills those of the
/// result. Many threads may call it at once.
pub struct FunctionDescription {
    pub(super) operands: [Element; 2],
    pub(super) output: Element,
    pub(super) each: OnArrays,
}

impl FunctionDescription {
    /// A function of one value.
    pub fn unary(
        operand: AnyType,
        output: AnyType,
        code: impl Fn(&[u8], &mut [u8]) + Send + Sync + 'static,
    ) -> Self {
        Self::binary([operand; 2], output, move |x, _, result| code(x, result))
    }

    /// A function of two values.
    pub fn binary(
        [first, second]: [AnyType; 2],
        output: AnyType,
        code: impl Fn(&[u8], &[u8], &mut [u8]) + Send + Sync + 'static,
    ) -> Self {
        let each = move |xs: &[u8], ys: &[u8], results: &mut [u8]| {
            let pairs = xs.chunks_exact(first.size()).zip(ys.chunks_exact(second.size()));
            for ((x, y), result) in pairs.zip(results.chunks_exact_mut(output.size())) {
                code(x, y, result);
                settle(output, result);
            }
        };
        Self { operands: [first.0, second.0], output: output.0, each: Box::new(each) }
    }
}

/// What [`Monoid::described`](super::Monoid::described) computes.
pub struct MonoidDescription {
    pub(super) element: Element,
    pub(super) identity: Box<dyn Fn() -> Vec<u8> + Send + Sync>,
    pub(super) fold: OnSums,
}

impl MonoidDescription {
    /// The monoid on the type of `identity`. Its code is called as a [`FunctionDescription`]'s is, and
    /// must be associative and commutative.
    pub fn new(
        identity: AnyValue,
        code: impl Fn(&[u8], &[u8], &mut [u8]) + Send + Sync + 'static,
    ) -> Self {
        let of = identity.any_type();
        let fold = move |sum: &mut [u8], terms: &[u8]| {
            let result = &mut [0; LARGEST][..of.size()];
            for term in terms.chunks_exact(of.size()) {
                code(sum, term, result);
                settle(of, result);
                sum.copy_from_slice(result);
            }
            false
        };
        let identity = move || identity.bytes().to_vec();
        Self { element: of.0, identity: Box::new(identity), fold: Box::new(fold) }
    }

    /// The same, with a function for its code. Fails unless that takes two values of the type, and gives one.
    pub fn of(function: Function, identity: AnyValue) -> Result<Self> {
        function.check_merges(identity.0.element())?;
        Ok(Self::new(identity, move |x, y, result| function.raw.apply_each(x, y, result)))
    }
}

impl Calls<'_> {
    /// A function of each entry's value and of its row and column, which runs on the CPU. A vector's index is its
    /// row. The values are first cast to `operand`, and the code is called as a [`FunctionDescription`]'s is.
    pub fn apply_with_places(
        self,
        a: &Matrix,
        [operand, output]: [AnyType; 2],
        code: &OnPlaces,
    ) -> Result<Matrix> {
        let entries = self.cast_on_host(a, operand)?;
        let pattern = &entries.pattern;
        memory::check_room::<u8>(pattern.positions().saturating_mul(output.size()))?;
        let tasks = pattern.tasks().into_iter().map(|task| (task.len(), task));
        let values = Values::filled_by_tasks(output.0, tasks, |task, results| {
            for (row, column, at) in pattern.walk(task.clone()) {
                let place = if a.is_vector() { [column, row] } else { [row, column] };
                let result = &mut results[(at - task.start) * output.size()..][..output.size()];
                code(entries.value(at), place, result);
            }
            Ok(())
        })?;
        Ok(self.result(HostMatrix::with_values(entries.pattern, values).into())?.like(a))
    }
}

/// Makes a `bool` 0 or 1, as the built-in operators expect.
fn settle(of: AnyType, value: &mut [u8]) {
    if of.0.scalar == Some(Type::Bool) {
        value[0] = u8::from(value[0] != 0);
    }
}
