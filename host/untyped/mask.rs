//! The positions that a result may have.

use std::fmt;

use super::Matrix;
use crate::algebra::loops::load;
use crate::compose::Masked;
use crate::{Engine, Result};

/// The positions at which a result is computed. `!mask` allows the others.
///
/// ```
/// use warpblas::{Engine, Mask, Matrix, algebra::PlusTimes};
///
/// let engine = Engine::auto()?;
/// let a = Matrix::iso_full(2, 2, 1)?;
/// let mask = Matrix::from_triplets(2, 2, [(0, 0, 0), (1, 1, 7)])?;
/// assert_eq!(engine.mxm(mask.structure(), &a, &a, PlusTimes)?.entries(), 2);
/// assert_eq!(engine.mxm(mask.nonzeros(), &a, &a, PlusTimes)?.entries(), 1);
/// assert_eq!(engine.mxm(!mask.nonzeros(), &a, &a, PlusTimes)?.entries(), 3);
/// assert_eq!(engine.mxm(Mask::NONE, &a, &a, PlusTimes)?.entries(), 4);
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Mask<'a> {
    matrix: Option<&'a Matrix>,
    structural: bool,
    is_complement: bool,
}

impl<'a> Mask<'a> {
    /// Allows every position, whatever the result's shape.
    #[doc(alias = "GrB_NULL")]
    pub const NONE: Self = Self { matrix: None, structural: true, is_complement: false };

    /// Whether it is [`Self::NONE`].
    pub(super) fn is_absent(self) -> bool {
        self.matrix.is_none() && !self.is_complement
    }

    /// The mask for a result of this shape, which it need not have.
    pub(super) fn lower(self, engine: &Engine, shape: [usize; 2]) -> Result<Masked> {
        let Self { matrix, structural, is_complement } = self;
        Ok(match matrix {
            Some(matrix) => {
                let array = matrix.array(engine)?;
                let iso = array.iso().zip(matrix.value_type());
                let has_no_zero = iso.is_some_and(|(value, of)| of.is_nonzero(load(value.bytes())));
                let by_value = !structural && !has_no_zero;
                Masked { array, by_value, is_complement, is_given: true }
            }
            None => Masked { is_complement, is_given: is_complement, ..Masked::none(shape) },
        })
    }
}

impl Matrix {
    /// A mask that allows every entry, whatever its value.
    pub fn structure(&self) -> Mask<'_> {
        Mask { matrix: Some(self), ..Mask::NONE }
    }

    /// A mask that allows the entries that are not zero.
    pub fn nonzeros(&self) -> Mask<'_> {
        Mask { structural: false, ..self.structure() }
    }
}

impl std::ops::Not for Mask<'_> {
    type Output = Self;

    /// The complement.
    fn not(self) -> Self {
        Self { is_complement: !self.is_complement, ..self }
    }
}

impl fmt::Debug for Mask<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Mask");
        fields
            .field("structural", &self.structural)
            .field("is_complement", &self.is_complement)
            .finish_non_exhaustive()
    }
}
