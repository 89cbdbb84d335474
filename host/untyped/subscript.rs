//! Names some of the rows, or some of the columns.

use std::ops::{Range, RangeFull};
use std::{fmt, ptr};

use super::{Calls, Mask, Matrix};
use crate::algebra::Type;
use crate::compose::Indices;
use crate::ops::exchange::Unshare;
use crate::ops::extract::Tuning;
use crate::ops::indices::{Integers, NarrowSlice, NarrowVector};
use crate::primitives::indices::List;
use crate::runtime::Input;
use crate::storage::Element;
use crate::{Error, Format, Result};

/// Indices along one side. [`Engine::extract`](crate::Engine::extract) has examples.
///
/// | Given | Means |
/// |---|---|
/// | `..` | All |
/// | A range, such as `2..5` | Those |
/// | A list, such as `&[2, 0]` | Those, in that order |
/// | A reference to a [`Vector`](crate::Vector) of integers, with no gaps | Its values, in their order |
/// | A reference to a vector of `bool`, of the side's size | Where it is `true` |
/// | The [`Mask`] of a vector of the side's size | Where that allows |
///
/// A vector that is on a device is checked and used there, unless the work is left to the CPU.
#[derive(Clone, Debug)]
#[doc(alias = "GrB_ALL")]
pub struct Subscript<'a>(Given<'a>);

#[derive(Clone)]
enum Given<'a> {
    All,
    Range(Range<usize>),
    List(Integers<'a>),
    Vector(&'a Matrix),
    Mask(Mask<'a>),
}

impl fmt::Debug for Given<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => formatter.write_str(".."),
            Self::Range(range) => range.fmt(formatter),
            Self::List(list) => list.fmt(formatter),
            Self::Vector(vector) => write!(formatter, "a vector of size {}", vector.shape()[1]),
            Self::Mask(mask) => mask.fmt(formatter),
        }
    }
}

impl From<RangeFull> for Subscript<'_> {
    fn from(_: RangeFull) -> Self {
        Self(Given::All)
    }
}

impl From<Range<usize>> for Subscript<'_> {
    fn from(range: Range<usize>) -> Self {
        Self(Given::Range(range))
    }
}

impl<'a, L: AsRef<[usize]> + ?Sized> From<&'a L> for Subscript<'a> {
    fn from(list: &'a L) -> Self {
        const { assert!(size_of::<usize>() == size_of::<u64>()) };
        Self(Given::List(Integers::Unsigned(bytemuck::cast_slice(list.as_ref()))))
    }
}

impl<'a> From<&'a Matrix> for Subscript<'a> {
    fn from(vector: &'a Matrix) -> Self {
        match vector.value_type() {
            Some(Type::Bool) => vector.nonzeros().into(),
            _ => Self(Given::Vector(vector)),
        }
    }
}

impl<'a> From<Mask<'a>> for Subscript<'a> {
    fn from(mask: Mask<'a>) -> Self {
        Self(Given::Mask(mask))
    }
}

impl<'a> Subscript<'a> {
    pub(crate) const ALL: Self = Self(Given::All);

    /// A list of signed integers, as NumPy and Arrow have them. A negative one is refused when it is used.
    pub fn signed(list: &'a [i64]) -> Self {
        Self(Given::List(Integers::Signed(list)))
    }

    pub(crate) fn one(index: usize) -> Self {
        (index..index.saturating_add(1)).into()
    }

    /// Whether both are the very same list or vector.
    fn is(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Given::List(ours), Given::List(theirs)) => ptr::eq(ours.words(), theirs.words()),
            (Given::Vector(ours), Given::Vector(theirs)) => ptr::eq(*ours, *theirs),
            _ => false,
        }
    }
}

impl Calls<'_> {
    /// Some rows and columns, if they lie within a matrix.
    pub(super) fn region(
        self,
        of: &Matrix,
        [rows, columns]: &[Subscript; 2],
    ) -> Result<[Indices; 2]> {
        let shape = of.shape();
        let down = self.indices_within(of, rows, shape[0])?;
        if shape[0] == shape[1] && rows.is(columns) {
            return Ok([down.clone(), down]);
        }
        Ok([down, self.indices_within(of, columns, shape[1])?])
    }

    fn indices_within(self, of: &Matrix, subscript: &Subscript, side: usize) -> Result<Indices> {
        match subscript.0 {
            Given::All => Ok(Indices::Range(0..side)),
            Given::Range(ref range) if range.start > range.end => {
                Err(Error::invalid(format!("the range {range:?} runs backwards")))
            }
            Given::Range(ref range) if range.end > side => {
                Err(Error::invalid(format!("the range {range:?} is outside a side of size {side}")))
            }
            Given::Range(ref range) => Ok(Indices::Range(range.clone())),
            Given::List(integers) => self.listed_indices(of, NarrowSlice { integers, side }),
            Given::Vector(vector) => self.vector_indices(vector, side),
            Given::Mask(mask) => {
                let mask = mask.lower(self.0, [1, side])?;
                match mask.array.outline().shape() {
                    [1, size] if size == side => self.0.allowed_indices(&mask),
                    [rows, columns] => Err(Error::invalid(format!(
                        "a mask of indices must be a vector of size {side}, not {rows} × {columns}"
                    ))),
                }
            }
        }
    }

    /// A long list goes straight to where the matrix is.
    fn listed_indices(self, of: &Matrix, narrow: NarrowSlice) -> Result<Indices> {
        let words = narrow.integers.words();
        if let &[index] = words
            && index < narrow.side as u64
        {
            return Ok(Indices::Range(index as usize..index as usize + 1));
        }
        let is_long = words.len() >= Tuning::new(&self.0.overrides).list_upload_from as usize;
        let list = match is_long && of.input(self.0)?.array.copies().device.is_some() {
            true => self.0.run(&narrow, [] as [Input; 0]),
            false => self.0.install(|| narrow.on_host()),
        };
        list.map(Indices::List)
    }

    fn vector_indices(self, vector: &Matrix, side: usize) -> Result<Indices> {
        let list = self.checked_vector(vector, side)?;
        Ok(if list.len() == 0 { Indices::Range(0..0) } else { Indices::List(list) })
    }

    /// The values of a vector of integers, if it has no gaps and they lie within a side.
    pub(super) fn checked_vector(self, vector: &Matrix, side: usize) -> Result<List> {
        let wide = match vector.value_type() {
            Some(Type::U64) => Type::U64,
            Some(of) if !of.is_float() => Type::I64,
            _ => {
                let of = vector.element();
                return Err(Error::invalid(format!("indices must be integers or bool, not {of}")));
            }
        };
        let array = self.vector(vector)?;
        let size = array.outline().columns;
        let missing = size - self.0.count(&array)?;
        if missing > 0 {
            return Err(Error::invalid(format!(
                "a vector of indices must have no gaps, but {missing} of its {size} are masked or \
                 missing; to mean the places of its entries, pass its structure"
            )));
        }
        if size == 0 {
            return NarrowSlice { integers: Integers::Unsigned(&[]), side }.on_host();
        }
        let full = self.0.reformat(array, Format::Full)?;
        let mut wide = self.cast(full.into(), Element::of_type(wide))?.array;
        if wide.outline().is_iso {
            wide = self.0.run(&Unshare, [wide])?;
        }
        self.0.run(&NarrowVector { side }, [wide])
    }
}
