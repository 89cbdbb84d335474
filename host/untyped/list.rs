//! Another library's arrays on the host. They have an item for each entry, so they may be longer than a vector.

use super::{AnyType, Calls, Matrix};
use crate::algebra::{Type, Value};
use crate::ops::exchange::{Parts, Signed, compress_lists};
use crate::primitives::cast::cast_on_cpu;
use crate::storage::{Element, Values};
use crate::{Error, Format, Result};

/// Any number of values on the host.
#[derive(Clone, Debug)]
pub struct List(pub(super) Values);

impl List {
    /// A copy of the values that the bytes hold.
    pub fn from_bytes(of: impl Into<AnyType>, bytes: &[u8]) -> Result<Self> {
        let of = of.into();
        if !bytes.len().is_multiple_of(of.size()) {
            return Err(Error::invalid(format!("{} bytes are not a list of {of}", bytes.len())));
        }
        Values::from_bytes(of.0, bytes).map(Self)
    }

    /// Fails unless the values are of this type.
    pub fn into_vec<T: Value>(self) -> Result<Vec<T>> {
        self.0.element().check("the list", Element::of::<T>())?;
        self.0.into_vec()
    }

    /// Only built-in types convert to one another.
    pub(super) fn cast(self, to: Element) -> Result<Values> {
        let from = self.0.element();
        match (from.scalar, to.scalar) {
            (Some(from), Some(to)) if from != to => cast_on_cpu(&self.0, from, to),
            _ => from.check("a cast", to).map(|()| self.0),
        }
    }
}

impl Calls<'_> {
    /// As [`Self::compressed`], on the host.
    pub fn compressed_lists(
        self,
        shape: [usize; 2],
        [offsets, columns]: [Signed; 2],
        List(values): List,
    ) -> Result<(Matrix, bool)> {
        let plus = Some(super::exchange::plus(values.element())?);
        let compress = || compress_lists(shape, [offsets, columns], values, plus);
        let (array, is_in_order) = self.install(compress)?;
        Ok((self.result(array)?, is_in_order))
    }

    /// As [`Self::compressed_lists`], for values of any type. A repeat is an error, and the matrix is iso if all
    /// its values are the same.
    pub fn import(
        self,
        shape: [usize; 2],
        lists: [&[u64]; 2],
        List(values): List,
    ) -> Result<Matrix> {
        let lists = lists.map(|list| Signed::Wide(bytemuck::cast_slice(list)));
        let (array, _) = self.install(|| compress_lists(shape, lists, values, None))?;
        self.result(array.into_host()?.iso_if_uniform()?.into())
    }

    /// As [`Self::indices`], on the host.
    pub fn index_lists(self, matrix: &Matrix, of: Type) -> Result<[List; 2]> {
        let sparse = self.0.reformat(matrix.array(self.0)?, Format::Sparse)?;
        let [offsets, columns] = self.0.run(&Parts(of), [sparse])?;
        Ok([List(offsets.values()?), List(columns.values()?)])
    }

    /// As [`Self::values`], on the host.
    pub fn value_list(self, matrix: &Matrix) -> Result<List> {
        self.with_a_value_each(matrix)?.values().map(List)
    }
}
