//! An object lives while C's handle or another object refers to it, so objects may be freed in any order.

use std::ffi::{CStr, CString, c_char};
use std::fmt;
use std::ops::Deref;
use std::ptr::{self, NonNull};
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;

use crate::border::{Code, Result, Slot};

/// Its numbers are unlikely ones, so that a stray pointer is seldom taken for an object.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u64)]
pub enum Class {
    Global = u64::from_le_bytes(*b"\0warpGrB"),
    Type,
    UnaryOp,
    BinaryOp,
    IndexUnaryOp,
    Monoid,
    Semiring,
    Descriptor,
    Scalar,
    Vector,
    Matrix,
}

impl fmt::Display for Class {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "GrB_{self:?}")
    }
}

/// What all objects have.
#[repr(C)]
pub struct Header {
    /// A [`Class`], if this is an object at all.
    class: u64,
    /// The name of a predefined object.
    identifier: Option<&'static str>,
    name: Mutex<Option<CString>>,
    message: Mutex<Option<CString>>,
}

impl Header {
    const fn new(class: Class, identifier: Option<&'static str>) -> Self {
        Self { class: class as u64, identifier, name: Mutex::new(None), message: Mutex::new(None) }
    }

    pub fn is_predefined(&self) -> bool {
        self.identifier.is_some()
    }

    /// Whether it is of this class, and a call has made it.
    pub fn is_made(&self, class: Class) -> bool {
        self.class == class as u64 && !self.is_predefined()
    }

    /// Empty until it is given one.
    pub fn name(&self) -> CString {
        match self.identifier {
            Some(identifier) => CString::new(identifier).expect("it is a name in C"),
            None => self.name.lock().clone().unwrap_or_default(),
        }
    }

    pub fn is_named(&self) -> bool {
        self.name.lock().is_some()
    }

    pub fn rename(&self, name: &CStr) {
        *self.name.lock() = Some(name.into());
    }

    /// That of the last call that had it as its output. It lasts until the next.
    pub fn message(&self) -> *const c_char {
        self.message.lock().as_deref().unwrap_or_default().as_ptr()
    }

    pub fn leave_message(&self, message: Option<CString>) {
        *self.message.lock() = message;
    }
}

#[repr(C)]
pub struct Object<T> {
    header: Header,
    body: Body<T>,
}

enum Body<T> {
    Predefined(LazyLock<T>),
    Made(T),
}

impl<T> Object<T> {
    /// For a `static`.
    pub const fn predefined(class: Class, identifier: &'static str, make: fn() -> T) -> Self {
        let body = Body::Predefined(LazyLock::new(make));
        Self { header: Header::new(class, Some(identifier)), body }
    }
}

pub enum Handle<T: 'static> {
    Predefined(&'static Object<T>),
    Made(Arc<Object<T>>),
}

impl<T> Handle<T> {
    /// A new object, whose one reference is C's.
    pub fn make_for_c(class: Class, body: T) -> *const Object<T> {
        Arc::into_raw(Arc::new(Object { header: Header::new(class, None), body: Body::Made(body) }))
    }

    /// # Safety
    /// It must point to a live object, and those of this class must have a body of this type.
    pub unsafe fn from_c(pointer: NonNull<Object<T>>, class: Class, name: &str) -> Result<Self> {
        // SAFETY: every object starts with a header.
        let header = unsafe { pointer.cast::<Header>().as_ref() };
        if header.class != class as u64 {
            return Code::UninitializedObject.because(format!("{name} is not a {class}"));
        }
        // SAFETY: the class shows the body's type. An object is a `static`, or comes from `make_for_c`.
        unsafe {
            if header.is_predefined() {
                return Ok(Self::Predefined(pointer.as_ref()));
            }
            Arc::increment_strong_count(pointer.as_ptr());
            Ok(Self::Made(Arc::from_raw(pointer.as_ptr())))
        }
    }

    /// Gives up C's reference. A predefined object stays, and so does its handle.
    ///
    /// # Safety
    /// The slot must hold null, or else as for [`Self::from_c`].
    pub unsafe fn free(slot: &Slot<*const Object<T>>, class: Class) -> Result {
        // SAFETY: the caller's promise.
        let Some(pointer) = NonNull::new(unsafe { slot.get() }.cast_mut()) else { return Ok(()) };
        // SAFETY: the same.
        if let Self::Made(_) = &unsafe { Self::from_c(pointer, class, "the object")? } {
            // SAFETY: C's reference ends here, as its handle is overwritten.
            unsafe { Arc::decrement_strong_count(pointer.as_ptr()) };
            slot.set(ptr::null())?;
        }
        Ok(())
    }

    /// The handle that C already has.
    pub fn in_c(&self) -> *const Object<T> {
        match self {
            Self::Predefined(object) => *object,
            Self::Made(object) => Arc::as_ptr(object),
        }
    }

    pub fn header(&self) -> &Header {
        &self.object().header
    }

    fn object(&self) -> &Object<T> {
        match self {
            Self::Predefined(object) => object,
            Self::Made(object) => object,
        }
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        match self {
            Self::Predefined(object) => Self::Predefined(object),
            Self::Made(object) => Self::Made(object.clone()),
        }
    }
}

impl<T> Deref for Handle<T> {
    type Target = T;

    fn deref(&self) -> &T {
        match &self.object().body {
            Body::Predefined(body) => body,
            Body::Made(body) => body,
        }
    }
}
