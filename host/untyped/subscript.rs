//! Names some of the rows, or some of the columns.

use std::ops::{Range, RangeFull};
use std::sync::Arc;

use crate::compose::Indices;
use crate::cpu::memory;
use crate::{Error, Result};

/// Indices along one side: `..` for all, a range such as `2..5`, or a list such as `&[2, 0]`.
/// [`Engine::extract`](crate::Engine::extract) has an example.
#[derive(Clone, Debug)]
#[doc(alias = "GrB_ALL")]
pub struct Subscript<'a>(Given<'a>);

#[derive(Clone, Debug)]
enum Given<'a> {
    All,
    Range(Range<usize>),
    List(&'a [usize]),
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
        Self(Given::List(list.as_ref()))
    }
}

impl Subscript<'_> {
    pub(crate) const ALL: Self = Self(Given::All);

    pub(crate) fn one(index: usize) -> Self {
        (index..index.saturating_add(1)).into()
    }

    pub(super) fn is_all(&self) -> bool {
        matches!(self.0, Given::All)
    }

    /// The indices, if they lie within a side of this size.
    pub(super) fn lower(&self, side: usize) -> Result<Indices> {
        let outside =
            |what: String| Err(Error::invalid(format!("{what} is outside a side of size {side}")));
        match self.0 {
            Given::All => Ok(Indices::Range(0..side)),
            Given::Range(ref range) if range.start > range.end => {
                Err(Error::invalid(format!("the range {range:?} runs backwards")))
            }
            Given::Range(ref range) if range.end > side => outside(format!("the range {range:?}")),
            Given::Range(ref range) => Ok(Indices::Range(range.clone())),
            Given::List(list) => {
                // Another language's thread may be writing to the list, so only the copy is trusted.
                // No side reaches past `u32::MAX`, so that index is always outside.
                let narrowed = |at: usize| u32::try_from(list[at]).unwrap_or(u32::MAX);
                let copy = memory::tabulated(list.len(), narrowed)?;
                match copy.iter().position(|&index| index as usize >= side) {
                    Some(at) => outside(format!("index {}", list[at].max(copy[at] as usize))),
                    None => Ok(Indices::List(Arc::new(copy))),
                }
            }
        }
    }
}
