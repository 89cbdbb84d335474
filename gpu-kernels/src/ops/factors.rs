//! What the products that walk their operands share: the operands, their terms, and a mask that is
//! looked up.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;

use crate::algebra::Type;
use crate::constants::constant;
use crate::operators::{Codec, Monoid, Semiring, Sum};
use crate::view::{Matrix, View};

/// What the mask does to a product.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Masking {
    /// There is none.
    Absent = 0,
    /// The product keeps to it.
    Inside = 1,
    /// The product keeps out of it.
    Outside = 2,
}

/// The matrices of `C<M> = A·B`, each by rows.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct Factors {
    /// Of `FormMask`, unless `Masking` is absent.
    pub mask: View,
    /// Of `FormA`.
    pub a: View,
    /// Of `FormB`.
    pub b: View,
    /// The entries of A.
    pub count: u32,
    /// Is added to A's rows for a positional multiply.
    pub first_row: u32,
}

/// Whether the multiply takes B's value first.
#[inline(always)]
pub(crate) fn is_flipped() -> bool {
    constant!(Flipped) != 0
}

/// A value that a semiring's codec moves.
pub(crate) type Factor<C> = <C as Codec>::Value;

impl Factors {
    #[inline(always)]
    pub(crate) fn a(&self) -> Matrix {
        Matrix::new(self.a, constant!(FormA))
    }

    #[inline(always)]
    pub(crate) fn b(&self) -> Matrix {
        Matrix::new(self.b, constant!(FormB))
    }

    #[inline(always)]
    pub(crate) fn is_masked(&self) -> bool {
        constant!(Masking) != Masking::Absent as u32
    }

    #[inline(always)]
    pub(crate) fn allows(&self, place: [u32; 2]) -> bool {
        if !self.is_masked() {
            return true;
        }
        let mask = Matrix::new(self.mask, constant!(FormMask));
        let of = Type::from_code(constant!(TypeMask));
        let is_inside = match mask.find(place) {
            Some(at) => constant!(MaskByValue) == 0 || of.is_nonzero(mask.value(of, at)),
            None => false,
        };
        is_inside == (constant!(Masking) == Masking::Inside as u32)
    }

    /// The term for values in the multiply's order, of `A(i,k)` and `B(k,j)`.
    #[inline(always)]
    pub(crate) fn multiply<S: Semiring>(
        &self,
        (x, y): (Factor<S::A>, Factor<S::B>),
        [i, k, j]: [u32; 3],
    ) -> Sum<S::Monoid> {
        let i = i + self.first_row;
        S::current().multiply(x, y, if is_flipped() { [j, k, i] } else { [i, k, j] })
    }

    /// The term for `A(i,k)` and `B(k,j)` at these positions.
    #[inline(always)]
    pub(crate) fn term<S: Semiring>(
        &self,
        [in_a, in_b]: [usize; 2],
        place: [u32; 3],
    ) -> Sum<S::Monoid> {
        let (a, b) = ((self.a(), in_a), (self.b(), in_b));
        let (first, second) = if is_flipped() { (b, a) } else { (a, b) };
        let (mut x, mut y) = (Zeroable::zeroed(), Zeroable::zeroed());
        if let Some(codec) = S::current().a() {
            x = first.0.value(codec, first.1);
        }
        if let Some(codec) = S::current().b() {
            y = second.0.value(codec, second.1);
        }
        self.multiply::<S>((x, y), place)
    }
}

/// The monoid of this launch's semiring, and the codec of its values.
#[inline(always)]
pub(crate) fn monoid_of<S: Semiring>() -> (S::Monoid, <S::Monoid as Monoid>::Codec) {
    let monoid = S::Monoid::current();
    (monoid, monoid.codec())
}
