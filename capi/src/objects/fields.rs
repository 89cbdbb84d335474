//! `GrB_get` and `GrB_set`.

use std::ffi::{CStr, CString};

use strum::FromRepr;

use super::{BuiltIn, Combines, Setting};
use super::{Collection, Descriptor, Domain, Handle, IndexOperator, Monoid, Operator, Semiring};
use crate::border::{Code, Failure, Given, Result};
use crate::context;

/// `GrB_Field`.
#[derive(Clone, Copy, Debug, PartialEq, FromRepr)]
#[repr(i32)]
pub enum Field {
    Output = 0,
    Mask,
    First,
    Second,
    Name = 10,
    LibraryMajor,
    LibraryMinor,
    LibraryPatch,
    ApiMajor,
    ApiMinor,
    ApiPatch,
    BlockingMode,
    OrientationHint = 100,
    ElementCode = 102,
    FirstCode,
    SecondCode,
    OutputCode,
    ElementName,
    FirstName,
    SecondName,
    OutputName,
    Size,
}

const ROW_MAJOR: i32 = 0;
const ORIENTATIONS: std::ops::Range<i32> = 0..4;

pub enum Content {
    Number(i32),
    Size(usize),
    Text(CString),
}

/// The fields of a class, but for the name.
pub trait Fields {
    const CAN_BE_RENAMED: bool = false;

    /// What all objects of the class are called, if they have no names of their own.
    const NAME: Option<&CStr> = None;

    fn content(&self, field: Field) -> Result<Content>;

    fn set_number(&self, field: Field, _: i32) -> Result {
        field.refuse()
    }
}

impl Field {
    pub fn refuse<T>(self) -> Result<T> {
        let number = self as i32;
        Code::InvalidValue.because(format!("this object's field {number} does not allow that"))
    }

    /// The code or the name of a domain, whichever this asks for.
    fn of_domain(self, domain: Option<&Handle<Domain>>) -> Result<Content> {
        let domain = domain.ok_or(Failure::NO_VALUE)?;
        Ok(match self {
            Self::ElementCode | Self::FirstCode | Self::SecondCode | Self::OutputCode => {
                Content::Number(domain.code)
            }
            _ => Content::Text(domain.header().name()),
        })
    }

    fn of_operator(
        self,
        [first, second]: [Option<&Handle<Domain>>; 2],
        output: &Handle<Domain>,
    ) -> Result<Content> {
        match self {
            Self::FirstCode | Self::FirstName => self.of_domain(first),
            Self::SecondCode | Self::SecondName => self.of_domain(second),
            Self::OutputCode | Self::OutputName => self.of_domain(Some(output)),
            _ => self.refuse(),
        }
    }

    /// The hint is accepted and not needed: a transpose is kept once it has been used.
    fn take_hint(self, value: i32) -> Result {
        match self {
            Self::OrientationHint if ORIENTATIONS.contains(&value) => Ok(()),
            _ => self.refuse(),
        }
    }
}

impl<T> Handle<T>
where
    Self: Fields,
{
    fn field(&self, field: Field) -> Result<Content> {
        match field {
            Field::Name => {
                Ok(Content::Text(Self::NAME.map_or_else(|| self.header().name(), CString::from)))
            }
            _ => self.content(field),
        }
    }

    pub fn number(&self, field: Field) -> Result<i32> {
        match self.field(field)? {
            Content::Number(number) => Ok(number),
            _ => field.refuse(),
        }
    }

    pub fn text(&self, field: Field) -> Result<CString> {
        match self.field(field)? {
            Content::Text(text) => Ok(text),
            _ => field.refuse(),
        }
    }

    /// A size, or the room that a text needs.
    pub fn size(&self, field: Field) -> Result<usize> {
        match self.field(field)? {
            Content::Size(size) => Ok(size),
            Content::Text(text) => Ok(text.as_bytes_with_nul().len()),
            Content::Number(_) => field.refuse(),
        }
    }

    pub fn field_into(&self, scalar: &Given, field: Field) -> Result {
        match self.field(field)? {
            Content::Number(number) => scalar.set(Some(number.into()), &i32::handle()),
            Content::Size(size) => scalar.set(Some((size as u64).into()), &u64::handle()),
            Content::Text(_) => field.refuse(),
        }
    }

    pub fn set_from(&self, scalar: &Given, field: Field) -> Result {
        self.set_number(field, scalar.cast_to(&i32::handle())?.cast()?)
    }

    pub fn set_text(&self, field: Field, text: &CStr) -> Result {
        let header = self.header();
        if field != Field::Name || header.is_predefined() {
            return field.refuse();
        }
        if header.is_named() && !Self::CAN_BE_RENAMED {
            return Code::AlreadySet.because("a type or an operator is named only once");
        }
        header.rename(text);
        Ok(())
    }
}

/// `GrB_GLOBAL`.
pub struct Global;

impl Fields for Handle<Global> {
    const NAME: Option<&CStr> = Some(c"warpblas");

    fn content(&self, field: Field) -> Result<Content> {
        let part = |text: &str| text.parse().expect("a version is numbers");
        Ok(Content::Number(match field {
            Field::LibraryMajor => part(env!("CARGO_PKG_VERSION_MAJOR")),
            Field::LibraryMinor => part(env!("CARGO_PKG_VERSION_MINOR")),
            Field::LibraryPatch => part(env!("CARGO_PKG_VERSION_PATCH")),
            Field::ApiMajor => 2,
            Field::ApiMinor => 1,
            Field::ApiPatch => 0,
            Field::BlockingMode => context::mode()? as i32,
            Field::OrientationHint => ROW_MAJOR,
            _ => return field.refuse(),
        }))
    }

    fn set_number(&self, field: Field, value: i32) -> Result {
        field.take_hint(value)
    }
}

impl Fields for Handle<Domain> {
    fn content(&self, field: Field) -> Result<Content> {
        match field {
            Field::ElementCode | Field::ElementName => field.of_domain(Some(self)),
            Field::Size => Ok(Content::Size(self.any_type.size())),
            _ => field.refuse(),
        }
    }
}

impl Fields for Handle<Operator> {
    fn content(&self, field: Field) -> Result<Content> {
        field.of_operator([self.operands.first(), self.operands.get(1)], &self.output)
    }
}

impl Fields for Handle<IndexOperator> {
    fn content(&self, field: Field) -> Result<Content> {
        let operand = self.operand.as_ref();
        field.of_operator([operand, operand.and(Some(&self.bound))], &self.output)
    }
}

impl Fields for Handle<Monoid> {
    fn content(&self, field: Field) -> Result<Content> {
        self.operator.content(field)
    }
}

impl Fields for Handle<Semiring> {
    fn content(&self, field: Field) -> Result<Content> {
        field.of_operator([None; 2], &self.addition().output)
    }
}

impl Fields for Handle<Descriptor> {
    const CAN_BE_RENAMED: bool = true;

    fn content(&self, field: Field) -> Result<Content> {
        self.setting(field).map_or_else(|| field.refuse(), |it| Ok(Content::Number(it as i32)))
    }

    fn set_number(&self, field: Field, value: i32) -> Result {
        match Setting::from_repr(value) {
            Some(setting) if !self.header().is_predefined() => self.change(field, setting),
            _ => field.refuse(),
        }
    }
}

impl Fields for Handle<Collection> {
    const CAN_BE_RENAMED: bool = true;

    fn content(&self, field: Field) -> Result<Content> {
        match field {
            Field::ElementCode | Field::ElementName => field.of_domain(Some(&self.domain)),
            Field::OrientationHint => Ok(Content::Number(ROW_MAJOR)),
            _ => field.refuse(),
        }
    }

    fn set_number(&self, field: Field, value: i32) -> Result {
        field.take_hint(value)
    }
}
