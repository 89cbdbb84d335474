//! One value of any type.

use warpblas_kernels::algebra::cast;

use super::AnyType;
use crate::algebra::{Scalar, Type, Value, loops::load};
use crate::storage::{Element, Values};
use crate::{Error, Result};

/// One value of any type.
#[derive(Clone, Debug)]
pub struct AnyValue(pub(super) Values);

impl<T: Value> From<T> for AnyValue {
    fn from(value: T) -> Self {
        Self(Values::from_vec(vec![value]))
    }
}

impl AnyValue {
    /// Fails unless the bytes are those of one value.
    pub fn from_bytes(of: impl Into<AnyType>, bytes: &[u8]) -> Result<Self> {
        let of = of.into();
        if bytes.len() != of.size() {
            return Err(Error::invalid(format!("{} bytes are not one {of}", bytes.len())));
        }
        Values::from_bytes(of.0, bytes).map(Self)
    }

    /// The bytes that [`Self::from_bytes`] takes.
    pub fn bytes(&self) -> &[u8] {
        self.0.bytes()
    }

    /// Its type.
    pub fn any_type(&self) -> AnyType {
        AnyType(self.0.element())
    }

    /// Its type, if that is built in.
    pub fn value_type(&self) -> Option<Type> {
        self.0.element().scalar
    }

    /// The value, converted as an operator converts its operands. Fails for a user's type.
    pub fn cast<T: Scalar>(self) -> Result<T> {
        self.converted(Element::of::<T>()).map(|value| Self(value).typed())
    }

    /// As [`Self::cast`], to a type that is known only at run time.
    pub fn cast_to(self, to: AnyType) -> Result<Self> {
        self.converted(to.0).map(Self)
    }

    /// The value, which is known to be a `T`.
    pub(crate) fn typed<T: Value>(&self) -> T {
        self.0.as_slice().expect("the value is of this type")[0]
    }

    /// Only built-in types convert to one another.
    pub(super) fn converted(self, to: Element) -> Result<Values> {
        match (self.value_type(), to.scalar) {
            (Some(from), Some(to)) if from != to => {
                Ok(Values::from_bits(to, cast(from, to, load(self.0.bytes()))))
            }
            _ => self.0.element().check("a cast", to).map(|()| self.0),
        }
    }
}
