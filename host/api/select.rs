//! Keeping some of a matrix's entries.

use warpblas_kernels::algebra::{Bits, Type};
use warpblas_kernels::ops::select::Rule;

use super::Stored;
use crate::algebra::{Value, loops::load};
use crate::ops::select::Filter;
use crate::{Engine, Error, Result};

/// The entries that [`Engine::select`] keeps.
///
/// Values compare as in Rust, so a NaN passes only `NotEqual`. A user's own value type has no order,
/// and can be selected only by position.
///
/// ```
/// use warpblas::{Engine, Matrix, Select};
///
/// let matrix = Matrix::from_dense(1, 3, vec![0.5, f32::NAN, 2.0])?;
/// assert_eq!(Engine::auto()?.select(&matrix, Select::AtLeast(1.0))?.entries(), 1);
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Select<T> {
    /// Those strictly below the diagonal.
    Lower,
    /// Those strictly above the diagonal.
    Upper,
    /// Those that are not on the diagonal.
    OffDiagonal,
    /// On the diagonal.
    Diagonal,
    /// Those `==` this.
    Equal(T),
    /// Those `!=` this.
    NotEqual(T),
    /// Those `<` this.
    Less(T),
    /// Those `<=` this.
    AtMost(T),
    /// Those `>` this.
    Greater(T),
    /// Those `>=` this.
    AtLeast(T),
}

impl<T> Select<T> {
    /// `erase` gives the type and the bits of a bound.
    pub(super) fn lower(self, erase: impl FnOnce(T) -> Result<(Type, Bits)>) -> Result<Filter> {
        let (outcomes, bound) = match self {
            Self::Lower => (Rule::LESS, None),
            Self::Upper => (Rule::GREATER, None),
            Self::OffDiagonal => (!Rule::EQUAL, None),
            Self::Diagonal => (Rule::EQUAL, None),
            Self::Equal(bound) => (Rule::EQUAL, Some(bound)),
            Self::NotEqual(bound) => (!Rule::EQUAL, Some(bound)),
            Self::Less(bound) => (Rule::LESS, Some(bound)),
            Self::AtMost(bound) => (Rule::LESS | Rule::EQUAL, Some(bound)),
            Self::Greater(bound) => (Rule::GREATER, Some(bound)),
            Self::AtLeast(bound) => (Rule::GREATER | Rule::EQUAL, Some(bound)),
        };
        let (of, bound) = bound.map(erase).transpose()?.unzip();
        Ok(Filter { rule: Rule { bound: bound.unwrap_or(0), outcomes }, of })
    }
}

fn erase<T: Value>(bound: T) -> Result<(Type, Bits)> {
    let of = T::TYPE.ok_or_else(|| {
        Error::invalid(format!(
            "cannot select by value: `{}` is not a built-in type, so it has no order",
            std::any::type_name::<T>()
        ))
    })?;
    Ok((of, load(bytemuck::bytes_of(&bound))))
}

impl Engine {
    /// The entries of a matrix that pass a test, as a sparse or hypersparse matrix of its shape.
    ///
    /// ```
    /// use warpblas::{Engine, Matrix, Select};
    ///
    /// let matrix = Matrix::from_dense(2, 2, vec![1, 2, 3, 4])?;
    /// let lower = Engine::auto()?.select(&matrix, Select::Lower)?;
    /// assert_eq!(lower.iter().collect::<Vec<_>>(), [(1, 0, 3)]);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If values of a user's type would be compared, the matrix belongs to another engine, or the
    /// device fails.
    pub fn select<M: Stored>(&self, matrix: &M, test: Select<M::Value>) -> Result<M> {
        self.map(&test.lower(erase)?, matrix)
    }
}
