//! The calls with their value types known only at run time, for the `warpblas` command and for other
//! languages. It may change in any release.

use warpblas_kernels::algebra::{Bits, BuiltinSemiring, cast};

use super::operand::sealed::{FromArray, ToArray};
use super::{Mask, Select};
use crate::algebra::{MonoidName, RawMonoid, RawSemiring, Scalar, SemiringName, Type, loops::load};
use crate::ops::{reduce::Reduce, reduce_rows::ReduceRows, transpose::Transpose};
use crate::runtime::Input;
use crate::storage::{Array, Values};
use crate::{Engine, Format, Result};

/// A matrix of a built-in type. The result of a call stays with the engine that computed it.
#[derive(Clone)]
pub struct Matrix {
    array: Array,
    owner: Option<Engine>,
}

impl<T: Scalar> From<crate::Matrix<T>> for Matrix {
    fn from(matrix: crate::Matrix<T>) -> Self {
        Self { array: matrix.into_raw().into(), owner: None }
    }
}

impl ToArray for Matrix {
    fn array(&self, engine: &Engine) -> Result<Array> {
        self.owner.iter().try_for_each(|owner| owner.check_is(engine)).map(|()| self.array.clone())
    }
}

impl FromArray for Matrix {
    fn from_array(engine: &Engine, array: Array) -> Result<Self> {
        engine.count(&array).map(|_| Self { array, owner: Some(engine.clone()) })
    }
}

impl Matrix {
    /// The rows, the columns and the entries.
    pub fn sizes(&self) -> [usize; 3] {
        let outline = self.array.outline();
        [outline.rows, outline.columns, outline.entries]
    }

    /// The type of its values.
    pub fn value_type(&self) -> Type {
        self.array.outline().element.scalar.expect("it is made only from built-in types")
    }

    /// A mask of all its entries if `structural`, and else of those that are not zero.
    pub fn as_mask(&self, structural: bool) -> Mask<'_> {
        Mask::of(self, structural)
    }

    /// The same entries on the host, in `format` if one is given.
    pub fn to_host(&self, format: Option<Format>) -> Result<Self> {
        let matrix = self.array.to_host()?;
        Ok(Self {
            array: matrix.to_format(format.unwrap_or(matrix.pattern.format()))?.into(),
            owner: None,
        })
    }

    /// The typed matrix, if its values are `T`.
    pub fn typed<T: Scalar>(&self) -> Result<crate::Matrix<T>> {
        self.array.outline().element.check("the caller", crate::storage::Element::of::<T>())?;
        self.array.to_host().map(crate::Matrix::from_raw)
    }
}

/// A value of a built-in type.
#[derive(Clone, Copy, Debug)]
pub struct Number(Type, Bits);

impl<T: Scalar> From<T> for Number {
    fn from(value: T) -> Self {
        Self(T::SCALAR, value.to_bits())
    }
}

impl Number {
    fn of(value: Values) -> Self {
        Self(value.element().scalar.expect("the operator is built in"), load(value.bytes()))
    }

    /// The value, converted as a semiring converts its operands.
    pub fn cast<T: Scalar>(self) -> T {
        T::from_bits(cast(self.0, T::SCALAR, self.1))
    }
}

/// A built-in monoid on one type.
#[derive(Clone, Copy, Debug)]
pub struct Monoid(RawMonoid);

impl Monoid {
    /// Fails if it is not defined on that type.
    pub fn new(name: MonoidName, of: Type) -> Result<Self> {
        name.on_type(of).map(Self)
    }
}

/// A built-in semiring that casts its operands to one type.
#[derive(Clone, Copy, Debug)]
pub struct Semiring(BuiltinSemiring);

impl Semiring {
    /// Fails if it is not defined on that type.
    pub fn new(name: SemiringName, domain: Type) -> Result<Self> {
        name.on_type(domain).map(Self)
    }
}

/// A matrix, and whether it stands for its transpose.
pub type Operand<'a> = (&'a Matrix, bool);

/// The calls of an engine, each as the typed one of the same name.
#[derive(Clone, Copy, Debug)]
pub struct Calls<'a>(pub &'a Engine);

#[allow(missing_docs)]
impl Calls<'_> {
    fn lower(
        self,
        [a, b]: [Operand; 2],
        Semiring(semiring): Semiring,
    ) -> Result<(Input, Input, RawSemiring)> {
        let input = |(matrix, transposed): Operand| {
            matrix.array(self.0).map(|array| Input { array, transposed })
        };
        let semiring = BuiltinSemiring { a: a.0.value_type(), b: b.0.value_type(), ..semiring };
        Ok((input(a)?, input(b)?, RawSemiring::Builtin(semiring)))
    }

    pub fn mxm(self, mask: Mask, operands: [Operand; 2], semiring: Semiring) -> Result<Matrix> {
        let (a, b, semiring) = self.lower(operands, semiring)?;
        Matrix::from_array(self.0, self.0.product(&self.0.plan(mask, a, b, semiring)?)?)
    }

    pub fn mxm_reduce(
        self,
        mask: Mask,
        operands: [Operand; 2],
        semiring: Semiring,
    ) -> Result<Number> {
        let (a, b, semiring) = self.lower(operands, semiring)?;
        self.0.total(&self.0.plan(mask, a, b, semiring)?).map(Number::of)
    }

    pub fn reduce(self, matrix: &Matrix, Monoid(monoid): Monoid) -> Result<Number> {
        self.0.run(&Reduce(monoid), [matrix.array(self.0)?]).map(Number::of)
    }

    pub fn reduce_rows(self, matrix: &Matrix, Monoid(monoid): Monoid) -> Result<Matrix> {
        self.0.map(&ReduceRows { monoid, each: None, may_be_dense: false }, matrix)
    }

    pub fn select(self, matrix: &Matrix, test: Select<Number>) -> Result<Matrix> {
        self.0.map(&test.lower(|Number(of, bits)| Ok((of, bits)))?, matrix)
    }

    pub fn transpose(self, matrix: &Matrix) -> Result<Matrix> {
        self.0.map(&Transpose, matrix)
    }
}
