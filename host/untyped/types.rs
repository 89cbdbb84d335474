//! A value type as data.

use std::fmt;

use crate::algebra::Type;
use crate::storage::Element;
use crate::{Error, Result};

/// The most bytes in a value, as for a `UserValue`.
pub(super) const LARGEST: usize = 256;

/// A built-in type, or one that is known only by its size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AnyType(pub(super) Element);

impl From<Type> for AnyType {
    fn from(of: Type) -> Self {
        Self(Element::of_type(of))
    }
}

impl AnyType {
    /// A new type of 1 to 256 bytes. It differs from every other, and no cast leads to it or from it.
    /// A device can hold and move its values.
    pub fn described(size: usize) -> Result<Self> {
        if !(1..=LARGEST).contains(&size) {
            return Err(Error::invalid(format!("a value has 1 to {LARGEST} bytes, not {size}")));
        }
        Ok(Self(Element::described(size)))
    }

    /// The built-in type that it is, if any.
    pub fn built_in(self) -> Option<Type> {
        self.0.scalar
    }

    /// The bytes that one value takes.
    pub fn size(self) -> usize {
        self.0.size
    }
}

impl fmt::Display for AnyType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
