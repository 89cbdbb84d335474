//! The caller's memory. C gives an array's length in another argument, so making its slice is unsafe.

use std::ptr::NonNull;
use std::slice;

use warpblas::untyped::{AnyType, AnyValue, List};

use super::{Code, Result};
use crate::objects::{Collection, Domain, Handle};

/// One variable of the caller's.
pub struct Slot<T>(NonNull<T>);

impl<T: Copy> Slot<T> {
    /// # Safety
    /// The pointer must be valid for writes while this lives.
    pub(super) unsafe fn new(pointer: NonNull<T>) -> Self {
        Self(pointer)
    }

    pub fn set(&self, value: T) -> Result {
        // SAFETY: the promise of `new`.
        unsafe { self.0.write(value) };
        Ok(())
    }

    /// # Safety
    /// The caller must have given it a value.
    pub unsafe fn get(&self) -> T {
        // SAFETY: the promises of `new` and of this.
        unsafe { self.0.read() }
    }
}

/// The start of an array.
#[derive(Clone, Copy)]
pub struct Items<T>(pub(super) NonNull<T>);

impl<T> Items<T> {
    pub fn starts_at(self, item: &T) -> bool {
        self.0 == NonNull::from(item)
    }

    /// # Safety
    /// It must have so many items, which nothing changes while the slice lives.
    pub unsafe fn first<'a>(self, count: usize) -> Result<&'a [T]> {
        check_length::<T>(count)?;
        // SAFETY: the caller's promise.
        Ok(unsafe { slice::from_raw_parts(self.0.as_ptr(), count) })
    }

    /// # Safety
    /// It must have room for so many items, which nothing else uses while the slice lives.
    pub unsafe fn room<'a>(self, count: usize) -> Result<&'a mut [T]> {
        check_length::<T>(count)?;
        // SAFETY: the caller's promise.
        Ok(unsafe { slice::from_raw_parts_mut(self.0.as_ptr(), count) })
    }
}

fn check_length<T>(count: usize) -> Result {
    if count > isize::MAX as usize / size_of::<T>() {
        return Code::InvalidValue.because(format!("no array has {count} items"));
    }
    Ok(())
}

/// The start of an array of values.
#[derive(Clone)]
pub struct Values {
    pub(super) bytes: Items<u8>,
    /// `None` for a user's type, which is whichever the call needs.
    pub(super) of: Option<Handle<Domain>>,
}

impl Values {
    /// Their type, if it converts to and from this one.
    pub fn type_for(&self, needed: &Handle<Domain>) -> Result<AnyType> {
        match &self.of {
            Some(of) => of.check_converts("the value", needed).map(|()| of.any_type),
            None if needed.is_built_in() => Code::DomainMismatch
                .because(format!("a value of a user's type cannot be cast to {needed}")),
            None => Ok(needed.any_type),
        }
    }

    /// # Safety
    /// As for [`Items::first`].
    pub unsafe fn list(&self, count: usize, needed: &Handle<Domain>) -> Result<List> {
        let of = self.type_for(needed)?;
        // SAFETY: the caller's promise.
        Ok(List::from_bytes(of, unsafe { self.bytes.first(count.saturating_mul(of.size()))? })?)
    }

    /// # Safety
    /// As for [`Items::room`].
    pub unsafe fn room<'a>(&self, count: usize, of: AnyType) -> Result<&'a mut [u8]> {
        // SAFETY: the caller's promise.
        unsafe { self.bytes.room(count.saturating_mul(of.size())) }
    }
}

/// One value that a call is given, or a place for one that it gives.
pub enum Given {
    BuiltIn(AnyValue, Handle<Domain>),
    /// There is one value, of the type that the call needs if it is a user's.
    At(Values),
    Scalar(Handle<Collection>),
}

impl Given {
    /// Fails unless its type converts to and from this one, and gives it.
    pub fn type_for(&self, needed: &Handle<Domain>) -> Result<AnyType> {
        let of = match self {
            Self::BuiltIn(_, of) => of,
            Self::At(values) => return values.type_for(needed),
            Self::Scalar(scalar) => &scalar.domain,
        };
        of.check_converts("the value", needed).map(|()| of.any_type)
    }

    /// Its domain, for a call that needs one to which it converts.
    pub fn domain_for(&self, needed: &Handle<Domain>) -> Result<Handle<Domain>> {
        self.type_for(needed)?;
        let own = match self {
            Self::BuiltIn(_, of) => Some(of),
            Self::At(values) => values.of.as_ref(),
            Self::Scalar(scalar) => Some(&scalar.domain),
        };
        Ok(own.unwrap_or(needed).clone())
    }

    /// The value in its own type, or `None` for an empty scalar.
    pub fn get(&self, needed: &Handle<Domain>) -> Result<Option<AnyValue>> {
        let of = self.type_for(needed)?;
        Ok(match self {
            Self::BuiltIn(value, _) => Some(value.clone()),
            // SAFETY: the variant's rule.
            Self::At(at) => Some(AnyValue::from_bytes(of, unsafe { at.bytes.first(of.size())? })?),
            Self::Scalar(scalar) => scalar.read().get([0, 0])?,
        })
    }

    /// The value in the type that is needed. An empty scalar is an error.
    pub fn cast_to(&self, needed: &Handle<Domain>) -> Result<AnyValue> {
        match self.get(needed)? {
            Some(value) => Ok(value.cast_to(needed.any_type)?),
            None => Code::EmptyObject.because("the scalar has no value"),
        }
    }

    /// Writes a value of this domain. For want of one, a scalar is emptied and a variable stays as it is.
    pub fn set(&self, value: Option<AnyValue>, domain: &Handle<Domain>) -> Result {
        let of = self.type_for(domain)?;
        match (self, value) {
            (Self::Scalar(scalar), value) => scalar.set([0, 0], value),
            (Self::At(at), Some(value)) => {
                // SAFETY: the variant's rule.
                unsafe { at.room(1, of)? }.copy_from_slice(value.cast_to(of)?.bytes());
                Ok(())
            }
            _ => Err(super::Failure::NO_VALUE),
        }
    }
}
