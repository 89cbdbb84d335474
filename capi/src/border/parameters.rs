//! The kinds of parameter that the table's rows are written in. Each knows its type in C, and checks its argument.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::marker::PhantomData;
use std::ptr::NonNull;

use warpblas::algebra::Value as RustValue;

use super::{Code, Given, Items, Result, Slot, Values};
use crate::objects::{self, BuiltIn, Class, Handle, Header, Object};
use crate::{context, methods};

pub trait Parameter {
    /// What C passes.
    type Raw: Copy;
    /// What the row gets.
    type Taken;

    #[cfg_attr(not(test), allow(dead_code, reason = "a test writes the header"))]
    fn c_type() -> String;

    /// # Safety
    /// A pointer must be null, or point to what the standard says for as long as the result lives.
    unsafe fn take(raw: Self::Raw, name: &str) -> Result<Self::Taken>;

    /// The object that holds the call's message, if this is the first parameter and such an object.
    ///
    /// # Safety
    /// As for [`Self::take`].
    unsafe fn output<'a>(_: Self::Raw) -> Option<&'a Header> {
        None
    }
}

#[inline(never)]
fn null<T>(name: &str) -> Result<T> {
    Code::NullPointer.because(format!("{name} is null"))
}

fn non_null<T>(pointer: *const T, name: &str) -> Result<NonNull<T>> {
    NonNull::new(pointer.cast_mut()).map_or_else(|| null(name), Ok)
}

/// Implements [`Parameter`], from its raw and taken types, its type in C, and the code that takes it.
macro_rules! parameter {
    (for [$($generics:tt)*] $kind:ty: $raw:ty => $taken:ty, $c_type:expr, |$it:ident, $name:tt| $take:expr) => {
        impl<$($generics)*> Parameter for $kind {
            type Raw = $raw;
            type Taken = $taken;

            fn c_type() -> String {
                $c_type.into()
            }

            unsafe fn take($it: $raw, $name: &str) -> Result<$taken> {
                $take
            }
        }
    };
    ($($row:tt)*) => { parameter!(for [] $($row)*); };
}

// Numbers.

pub struct Index;
pub struct Size;
pub struct Int;
pub struct Unsigned;
/// A string that the library owns.
pub struct Message;

parameter!(Index: usize => usize, "GrB_Index", |it, _| Ok(it));
parameter!(Size: usize => usize, "size_t", |it, _| Ok(it));
parameter!(Int: c_int => c_int, "int", |it, _| Ok(it));
parameter!(Unsigned: u32 => u32, "unsigned int", |it, _| Ok(it));
parameter!(Message: *const c_char => *const c_char, "const char *", |it, _| Ok(it));
parameter!(i32: i32 => i32, "int32_t", |it, _| Ok(it));
parameter!(i64: i64 => i64, "int64_t", |it, _| Ok(it));

macro_rules! enumerations {
    ($($kind:ty => $c_type:literal,)*) => {$(
        parameter!($kind: c_int => $kind, $c_type, |it, name| match <$kind>::from_repr(it) {
            Some(it) => Ok(it),
            None => Code::InvalidValue.because(format!("{name} is {it}, which is no {}", $c_type)),
        });
    )*};
}

enumerations! {
    context::Mode => "GrB_Mode",
    context::WaitMode => "GrB_WaitMode",
    methods::Format => "GrB_Format",
    objects::Field => "GrB_Field",
    objects::Setting => "GrB_Desc_Value",
}

/// The fields of a descriptor, under their older type.
pub struct DescriptorField;

parameter!(DescriptorField: c_int => objects::Field, "GrB_Desc_Field", |it, name| {
    // SAFETY: it is no pointer.
    unsafe { objects::Field::take(it, name) }
});

// Objects.

macro_rules! classes {
    ($($class:ident => $body:ident,)*) => {$(
        pub struct $class;

        impl ClassName for $class {
            const CLASS: Class = Class::$class;
            type Body = objects::$body;
        }
    )*};
}

pub trait ClassName {
    const CLASS: Class;
    type Body: 'static;
}

classes! {
    Global => Global,
    Type => Domain,
    UnaryOp => Operator,
    BinaryOp => Operator,
    IndexUnaryOp => IndexOperator,
    Monoid => Monoid,
    Semiring => Semiring,
    Descriptor => Descriptor,
    Scalar => Collection,
    Vector => Collection,
    Matrix => Collection,
}

/// A handle as C has it.
pub type Pointer<C> = *const Object<<C as ClassName>::Body>;

impl<C: ClassName> Parameter for C {
    type Raw = Pointer<C>;
    type Taken = Handle<C::Body>;

    fn c_type() -> String {
        C::CLASS.to_string()
    }

    unsafe fn take(raw: Self::Raw, name: &str) -> Result<Self::Taken> {
        context::check()?;
        // SAFETY: the caller's promise, and each class has one type of body.
        unsafe { Handle::from_c(non_null(raw, name)?, C::CLASS, name) }
    }

    unsafe fn output<'a>(raw: Self::Raw) -> Option<&'a Header> {
        // SAFETY: the caller's promise, and every object starts with a header.
        unsafe { raw.cast::<Header>().as_ref() }.filter(|header| header.is_made(C::CLASS))
    }
}

/// An object that comes first, though the call only reads it.
pub struct Read<C>(PhantomData<C>);

parameter!(for [C: ClassName] Read<C>: Pointer<C> => Handle<C::Body>, C::c_type(), |it, name| {
    // SAFETY: the caller's promise.
    unsafe { C::take(it, name) }
});

/// An object or `GrB_NULL`.
pub struct Maybe<C>(PhantomData<C>);

parameter!(for [C: ClassName] Maybe<C>: Pointer<C> => Option<Handle<C::Body>>, C::c_type(), |it, name| {
    // SAFETY: the caller's promise.
    (!it.is_null()).then(|| unsafe { C::take(it, name) }).transpose()
});

/// Where a new object goes.
pub struct New<C: ClassName>(Slot<Pointer<C>>);

parameter!(for [C: ClassName] New<C>: *mut Pointer<C> => Self, Out::<C>::c_type(), |it, name| {
    context::check()?;
    // SAFETY: the caller's promise.
    unsafe { Out::<C>::take(it, name) }.map(New)
});

impl<C: ClassName> New<C> {
    pub fn make(self, body: C::Body) -> Result {
        self.0.set(Handle::make_for_c(C::CLASS, body))
    }
}

// Memory.

/// One variable that the call writes, and may first read.
pub struct Out<P>(PhantomData<P>);

parameter!(for [P: Parameter] Out<P>: *mut P::Raw => Slot<P::Raw>, format!("{} *", P::c_type()), |it, name| {
    // SAFETY: the caller's promise.
    Ok(unsafe { Slot::new(non_null(it, name)?) })
});

/// A handle to free, or null.
pub struct Freed<C>(PhantomData<C>);

parameter!(for [C: ClassName] Freed<C>: *mut Pointer<C> => Option<Slot<Pointer<C>>>, Out::<C>::c_type(), |it, _| {
    // SAFETY: the caller's promise.
    Ok(NonNull::new(it).map(|it| unsafe { Slot::new(it) }))
});

/// An array that the call writes, unless it is null.
pub struct Wanted<T>(PhantomData<T>);

impl<T, Item> Parameter for Wanted<T>
where
    Room<T>: Parameter<Raw = *const Item>,
{
    type Raw = <Room<T> as Parameter>::Raw;
    type Taken = Option<<Room<T> as Parameter>::Taken>;

    fn c_type() -> String {
        Room::<T>::c_type()
    }

    unsafe fn take(raw: Self::Raw, name: &str) -> Result<Self::Taken> {
        // SAFETY: the caller's promise.
        (!raw.is_null()).then(|| unsafe { Room::<T>::take(raw, name) }).transpose()
    }
}

/// An array that the call reads.
pub struct Array<T>(PhantomData<T>);
/// An array that the call writes.
pub struct Room<T>(PhantomData<T>);
/// The items of a `void *`.
pub struct Byte;
/// A string that the call reads.
pub struct Text;

parameter!(Array<Index>: *const u64 => Items<u64>, "const GrB_Index *", |it, name| items(it, name));
parameter!(Room<Index>: *const u64 => Items<u64>, "GrB_Index *", |it, name| items(it, name));
parameter!(Array<Byte>: *const u8 => Items<u8>, "const void *", |it, name| items(it, name));
parameter!(Room<Byte>: *const u8 => Items<u8>, "void *", |it, name| items(it, name));
parameter!(Room<Text>: *const u8 => Items<u8>, "char *", |it, name| items(it, name));
parameter!(Text: *const c_char => &'static CStr, "const char *", |it, name| {
    // SAFETY: the caller's promise.
    Ok(unsafe { CStr::from_ptr(non_null(it, name)?.as_ptr()) })
});

fn items<T>(pointer: *const T, name: &str) -> Result<Items<T>> {
    non_null(pointer, name).map(Items)
}

// Values, which are of a built-in type or a user's.

/// Any type of a user's.
pub struct Udt;

pub trait Suffix {
    const C_TYPE: &str;

    fn domain() -> Option<Handle<objects::Domain>>;
}

impl<T: BuiltIn> Suffix for T {
    const C_TYPE: &str = T::C_NAME;

    fn domain() -> Option<Handle<objects::Domain>> {
        Some(T::handle())
    }
}

impl Suffix for Udt {
    const C_TYPE: &str = "void";

    fn domain() -> Option<Handle<objects::Domain>> {
        None
    }
}

fn values<T: Suffix>(pointer: *const c_void, name: &str) -> Result<Values> {
    Ok(Values { bytes: items(pointer.cast(), name)?, of: T::domain() })
}

parameter!(for [T: Suffix] Array<T>: *const c_void => Values, format!("const {} *", T::C_TYPE), |it, name| {
    values::<T>(it, name)
});
parameter!(for [T: Suffix] Room<T>: *const c_void => Values, format!("{} *", T::C_TYPE), |it, name| {
    values::<T>(it, name)
});

/// One value that the call reads, which may be in a scalar.
pub struct Value<T>(PhantomData<T>);

parameter!(for [T: BuiltIn + RustValue] Value<T>: T => Given, T::C_NAME, |it, _| {
    Ok(Given::BuiltIn(it.into(), T::handle()))
});
parameter!(Value<Udt>: *const c_void => Given, "const void *", |it, name| {
    values::<Udt>(it, name).map(Given::At)
});

/// A place for one value, which may be a scalar.
pub struct Place<T>(PhantomData<T>);

parameter!(for [T: Suffix] Place<T>: *const c_void => Given, Room::<T>::c_type(), |it, name| {
    values::<T>(it, name).map(Given::At)
});

parameter!(Value<Scalar>: Pointer<Scalar> => Given, Scalar::c_type(), |it, name| {
    // SAFETY: the caller's promise.
    unsafe { Scalar::take(it, name) }.map(Given::Scalar)
});

impl Parameter for Place<Scalar> {
    type Raw = Pointer<Scalar>;
    type Taken = Given;

    fn c_type() -> String {
        Scalar::c_type()
    }

    unsafe fn take(raw: Self::Raw, name: &str) -> Result<Given> {
        // SAFETY: the caller's promise.
        unsafe { Value::<Scalar>::take(raw, name) }
    }

    unsafe fn output<'a>(raw: Self::Raw) -> Option<&'a Header> {
        // SAFETY: the caller's promise.
        unsafe { Scalar::output(raw) }
    }
}

// Users' functions.

macro_rules! functions {
    ($($kind:ty => $c_type:literal,)*) => {$(
        parameter!($kind: Option<$kind> => $kind, $c_type, |it, name| it.map_or_else(|| null(name), Ok));
    )*};
}

functions! {
    objects::UnaryFunction => "warpblas_unary_function",
    objects::BinaryFunction => "warpblas_binary_function",
    objects::IndexFunction => "warpblas_index_unary_function",
}
