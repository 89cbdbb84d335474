//! `GrB_Type`.

use std::fmt;

use warpblas::algebra::Type;
use warpblas::untyped::AnyType;

use super::Handle;
use crate::border::{Code, Result};

pub struct Domain {
    pub any_type: AnyType,
    /// Its `GrB_Type_Code`.
    pub code: i32,
    /// Such as `int8_t`. A user's type has none.
    pub c_name: Option<&'static str>,
}

/// The Rust type of a predefined domain.
pub trait BuiltIn {
    const TYPE: Type;
    const C_NAME: &str;

    fn handle() -> Handle<Domain>;
}

impl Domain {
    pub fn built_in<T: BuiltIn>(code: i32) -> Self {
        Self { any_type: T::TYPE.into(), code, c_name: Some(T::C_NAME) }
    }

    pub fn of_user(size: usize) -> Result<Self> {
        Ok(Self { any_type: AnyType::described(size)?, code: 0, c_name: None })
    }

    pub fn is_built_in(&self) -> bool {
        self.c_name.is_some()
    }
}

impl Handle<Domain> {
    /// Built-in types convert to one another, and a user's only to itself.
    pub fn check_converts(&self, what: &str, to: &Self) -> Result {
        if self.is_built_in() && to.is_built_in() {
            return Ok(());
        }
        self.check_is(what, to)
    }

    pub fn check_is(&self, what: &str, needed: &Self) -> Result {
        if self.any_type == needed.any_type {
            return Ok(());
        }
        Code::DomainMismatch.because(format!("{what} is of {self}, where {needed} is needed"))
    }
}

impl fmt::Display for Handle<Domain> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.header().name().to_string_lossy() {
            "" => write!(formatter, "a user's type of {} bytes", self.any_type.size()),
            name => formatter.write_str(name),
        }
    }
}
