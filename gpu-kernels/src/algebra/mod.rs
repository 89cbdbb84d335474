//! Value types and operators, written once for the GPU, the emulator and the CPU.

// A built-in value travels as `Bits`, and each operator takes its `Type` as an argument. Where that
// argument is a constant, for LLVM or for the driver's compiler, the operator folds to the one or
// two instructions that it names. So one copy of a kernel serves every type and semiring.

mod arithmetic;
mod casts;
mod function;
mod monoid;
mod operator;
mod operator_table;
mod semiring;
mod table;
mod types;
mod user;
mod value;

pub(crate) use casts::{cast_operand, widen};
pub use half::{bf16, f16};
pub use types::Type;
pub use user::{UserBinary, UserMonoid, UserSemiring, UserUnary};
pub use value::{Scalar, UserValue, Value};

#[doc(hidden)]
pub use {
    casts::cast,
    function::BuiltinFunction,
    monoid::{BuiltinMonoid, MonoidOp},
    operator::{Coordinate, Operator, Takes},
    semiring::BuiltinSemiring,
    types::Bits,
};
