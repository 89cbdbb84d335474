//! Why a call failed, as a code and as words.

use std::any::Any;

use warpblas::Error;

pub type Result<T = ()> = std::result::Result<T, Failure>;

/// `GrB_Info`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(i32)]
pub enum Code {
    Success = 0,
    NoValue = 1,
    UninitializedObject = -1,
    NullPointer = -2,
    InvalidValue = -3,
    InvalidIndex = -4,
    DomainMismatch = -5,
    DimensionMismatch = -6,
    OutputNotEmpty = -7,
    AlreadySet = -9,
    Panic = -101,
    OutOfMemory = -102,
    InsufficientSpace = -103,
    InvalidObject = -104,
    IndexOutOfBounds = -105,
    EmptyObject = -106,
}

impl Code {
    pub fn because<T>(self, reason: impl Into<String>) -> Result<T> {
        Err(Failure { code: self, reason: reason.into() })
    }
}

#[derive(Debug)]
pub struct Failure {
    pub code: Code,
    pub reason: String,
}

impl Failure {
    /// It is no error, and ends a call in the same way.
    pub const NO_VALUE: Self = Self { code: Code::NoValue, reason: String::new() };

    pub(super) fn of(panic: &(dyn Any + Send)) -> Self {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        Self { code: Code::Panic, reason: format!("a fault in warpblas: {text}") }
    }

    /// For a call in which a broken rule has another code than `GrB_INVALID_VALUE`.
    pub fn with_invalid_as(error: Error, invalid: Code) -> Self {
        let code = match error {
            Error::Invalid { .. } => invalid,
            Error::TooLarge { .. }
            | Error::OutOfDeviceMemory { .. }
            | Error::MemoryLimitTooSmall { .. } => Code::OutOfMemory,
            _ => Code::Panic,
        };
        Self { code, reason: error.to_string() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::with_invalid_as(error, Code::InvalidValue)
    }
}
