//! A matrix in host memory, with its value type erased.

use std::sync::Arc;

use warpblas_kernels::algebra::Value;

use super::{Element, Format, Outline, Pattern, Values};
use crate::Result;

/// A pattern and its values. Cloning shares both.
#[derive(Clone, Debug)]
pub(crate) struct HostMatrix {
    pub(crate) pattern: Arc<Pattern>,
    /// One for each of the pattern's positions, or one in all if `iso`.
    pub(crate) values: Values,
    pub(crate) iso: bool,
}

impl HostMatrix {
    pub(crate) fn new(pattern: impl Into<Arc<Pattern>>, values: Values, iso: bool) -> Self {
        let pattern = pattern.into();
        assert_eq!(values.len(), if iso { 1 } else { pattern.positions() });
        Self { pattern, values, iso }
    }

    /// A matrix with a value for each of the pattern's positions.
    pub(crate) fn with_values(pattern: impl Into<Arc<Pattern>>, values: Values) -> Self {
        Self::new(pattern, values, false)
    }

    /// A matrix with one value for all of the pattern's entries.
    pub(crate) fn with_one_value(pattern: impl Into<Arc<Pattern>>, value: Values) -> Self {
        Self::new(pattern, value, true)
    }

    /// `true` at every entry of a pattern.
    pub(crate) fn structure_of(pattern: impl Into<Arc<Pattern>>) -> Self {
        Self::with_one_value(pattern, Values::from_vec(vec![true]))
    }

    /// A matrix with no entries, in a compressed format.
    pub(crate) fn empty(shape: [usize; 2], format: Format, element: Element) -> Result<Self> {
        let pattern = Pattern::from_sorted(shape, format, |_| 0, Vec::new())?;
        Ok(Self::with_values(pattern, Values::from_bytes(element, &[])?))
    }

    /// A full matrix of one column.
    pub(crate) fn column<T: Value>(values: Vec<T>) -> Self {
        Self::with_values(Pattern::full([values.len(), 1]), Values::from_vec(values))
    }

    /// A full matrix of one row.
    pub(crate) fn row<T: Value>(values: Vec<T>) -> Self {
        Self::with_values(Pattern::full([1, values.len()]), Values::from_vec(values))
    }

    /// The stored values, which are known to be of type `T`.
    pub(crate) fn typed<T: Value>(&self) -> &[T] {
        self.values.as_slice().expect("the values are of this type")
    }

    pub(crate) fn outline(&self) -> Outline {
        let pattern @ &Pattern { rows, columns, entries, .. } = &*self.pattern;
        let slots = pattern.slots();
        let positions = pattern.positions();
        let format = pattern.format();
        let element = self.element();
        let is_iso = self.iso;
        Outline { rows, columns, entries, slots, positions, format, element, is_iso }
    }

    pub(crate) fn element(&self) -> Element {
        self.values.element()
    }

    /// The bytes of the value at a position.
    pub(crate) fn value(&self, position: usize) -> &[u8] {
        let size = self.element().size;
        &self.values.bytes()[if self.iso { 0 } else { position * size }..][..size]
    }

    /// A matrix on `pattern` whose value at position `p` is this one's at `source(p)`.
    pub(crate) fn gathered_onto(
        &self,
        pattern: Pattern,
        source: impl Fn(usize) -> usize + Sync,
    ) -> Result<Self> {
        let values = match self.iso {
            true => self.values.clone(),
            false => self.values.gathered(pattern.positions(), source)?,
        };
        Ok(Self::new(pattern, values, self.iso))
    }

    /// The same compressed matrix, which is iso if its entries all have one value.
    pub(crate) fn iso_if_uniform(self) -> Result<Self> {
        let size = self.element().size;
        let bytes = self.values.bytes();
        if bytes.is_empty() || bytes[size..] != bytes[..bytes.len() - size] {
            return Ok(self);
        }
        let value = Values::from_bytes(self.element(), self.value(0))?;
        Ok(Self::with_one_value(self.pattern, value))
    }

    /// A value for every position, even if the matrix is iso.
    pub(crate) fn into_parts(self) -> Result<(Arc<Pattern>, Values)> {
        let values = match self.iso {
            true => self.values.gathered(self.pattern.positions(), |_| 0)?,
            false => self.values,
        };
        Ok((self.pattern, values))
    }
}
