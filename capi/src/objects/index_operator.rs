//! `GrB_IndexUnaryOp`: a function of an entry's value, of its place, and of a bound that the call gives.

use warpblas::untyped::{AnyValue, Function, Select};

use super::user_function::on_copies;
use super::{BuiltIn, Domain, Handle, IndexFunction, Operator};

pub struct IndexOperator {
    /// `None` if it does not read the value.
    pub operand: Option<Handle<Domain>>,
    pub bound: Handle<Domain>,
    pub output: Handle<Domain>,
    pub rule: Rule,
}

type OnEntries = dyn Fn(&[u8], [usize; 2], &[u8], &mut [u8]) + Send + Sync;

#[allow(clippy::large_enum_variant, reason = "a predefined operator lies in a static, with no box")]
pub enum Rule {
    /// A function of one key of the entry and of the bound.
    BuiltIn { key: Key, function: Function, selection: Selection },
    /// Takes the value, the place and the bound, and fills the result.
    Users(Box<OnEntries>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    Value,
    Row,
    Column,
    /// The column less the row.
    Diagonal,
}

/// The same test as one step, from the bound.
#[derive(Clone, Copy)]
pub enum Selection {
    None,
    ByPlace(fn(i64) -> Select<AnyValue>),
    ByValue(fn(AnyValue) -> Select<AnyValue>),
}

impl IndexOperator {
    /// The key plus the bound.
    pub fn shifted<T: BuiltIn>(key: Key) -> Self {
        Self::built_in::<T>(key, "plus", Selection::None)
    }

    pub fn of_place(key: Key, comparison: &str, select: fn(i64) -> Select<AnyValue>) -> Self {
        Self::built_in::<i64>(key, comparison, Selection::ByPlace(select))
    }

    pub fn of_value<T: BuiltIn>(
        comparison: &str,
        select: fn(AnyValue) -> Select<AnyValue>,
    ) -> Self {
        Self::built_in::<T>(Key::Value, comparison, Selection::ByValue(select))
    }

    fn built_in<T: BuiltIn>(key: Key, name: &str, selection: Selection) -> Self {
        let Operator { function, output, .. } = Operator::binary::<T>(name);
        let rule = Rule::BuiltIn { key, function, selection };
        Self { operand: (key == Key::Value).then(T::handle), bound: T::handle(), output, rule }
    }

    /// # Safety
    /// As for [`Operator::users_unary`].
    pub unsafe fn users(code: IndexFunction, [output, x, bound]: [Handle<Domain>; 3]) -> Self {
        let call = move |x: &[u8], [row, column]: [usize; 2], y: &[u8], z: &mut [u8]| {
            // SAFETY: the caller's promise.
            on_copies(z, [x, y], |z, [x, y]| unsafe { code(z, x, row, column, y) });
        };
        Self { operand: Some(x), bound, output, rule: Rule::Users(Box::new(call)) }
    }
}
