//! What the handles point to.

mod collection;
mod descriptor;
mod domain;
mod fields;
mod handle;
mod index_operator;
mod operators;
mod user_function;

pub use collection::{Collection, Kind, check_index, check_shape};
pub use descriptor::{Descriptor, Options, Setting};
pub use domain::{BuiltIn, Domain};
pub use fields::{Field, Fields, Global};
pub use handle::{Class, Handle, Header, Object};
pub use index_operator::{IndexOperator, Key, Rule, Selection};
pub use operators::{Combines, Monoid, Operator, Semiring};
pub use user_function::{BinaryFunction, IndexFunction, UnaryFunction};
