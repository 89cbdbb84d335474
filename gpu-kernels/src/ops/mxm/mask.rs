//! Turns a position of the mask into the pair of rows to multiply.

use super::Operands;
use crate::algebra::Type;
use crate::collective::ek_slice::LaneEntry;
use crate::constants::constant;
use crate::view::Matrix;

/// A lane's entry of the mask.
#[derive(Clone, Copy)]
pub(crate) struct Pair {
    pub position: u32,
    pub i: u32,
    pub j: u32,
    /// If not, `i` and `j` are still rows of A and B, but nothing may be stored.
    pub allowed: bool,
}

impl Operands {
    #[inline(always)]
    pub(crate) fn mask(&self) -> Matrix {
        Matrix::new(self.mask, constant!(FormMask))
    }

    #[inline(always)]
    pub(crate) fn a(&self) -> Matrix {
        Matrix::new(self.a, constant!(FormA))
    }

    #[inline(always)]
    pub(crate) fn b(&self) -> Matrix {
        Matrix::new(self.b, constant!(FormB))
    }

    #[inline(always)]
    pub(crate) fn pair(&self, LaneEntry { position, slot, column, live }: LaneEntry) -> Pair {
        let mask = self.mask();
        let mut allowed = live && mask.holds(position as usize);
        if constant!(MaskByValue) != 0 && allowed {
            let of = Type::from_code(constant!(TypeMask));
            allowed = of.is_nonzero(mask.value(of, position as usize));
        }
        let mut j = column;
        if constant!(Windowed) != 0 {
            let [first, rows] = self.window;
            allowed &= j.wrapping_sub(first) < rows;
            j = if allowed { j - first } else { 0 };
        }
        Pair { position, i: mask.row_in(slot), j, allowed }
    }
}
