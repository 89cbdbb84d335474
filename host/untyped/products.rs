//! Products and reductions.

use warpblas_kernels::algebra::BuiltinSemiring;

use super::{AnyValue, Calls, Function, Mask, Matrix, Monoid, Output, Semiring};
use crate::Result;
use crate::algebra::RawSemiring;
use crate::compose::{Masked, Order, Product, VectorProduct};
use crate::ops::reduce::Reduce;
use crate::runtime::Input;

/// Operands, and a semiring that takes them as they are.
struct Factors {
    operands: [Input; 2],
    semiring: RawSemiring,
}

#[allow(missing_docs)]
impl Calls<'_> {
    /// A built-in semiring casts each value as it reads it. For a user's, the operands are cast first.
    fn factors(self, [a, b]: [&Matrix; 2], Semiring(semiring): Semiring) -> Result<Factors> {
        let operands = [a.input(self.0)?, b.input(self.0)?];
        if let RawSemiring::Builtin(builtin) = semiring {
            let a = a.value_type().unwrap_or(builtin.a);
            let b = b.value_type().unwrap_or(builtin.b);
            let semiring = RawSemiring::Builtin(BuiltinSemiring { a, b, ..builtin });
            return Ok(Factors { operands, semiring });
        }
        let [a, b] = operands;
        let [first, second] = semiring.operands();
        Ok(Factors { operands: [self.taken_as(a, first)?, self.taken_as(b, second)?], semiring })
    }

    fn plan(self, mask: &Masked, operands: [&Matrix; 2], semiring: Semiring) -> Result<Product> {
        let Factors { operands: [a, b], semiring } = self.factors(operands, semiring)?;
        Product::new(mask.clone(), a, b, semiring)
    }

    pub fn mxm(self, output: Output, [a, b]: [&Matrix; 2], semiring: Semiring) -> Result<Matrix> {
        let shape = [a.shape()[0], b.shape()[1]];
        self.write(output, shape, |mask| self.0.product(&self.plan(mask, [a, b], semiring)?))
    }

    pub fn mxm_reduce(
        self,
        mask: Mask,
        [a, b]: [&Matrix; 2],
        semiring: Semiring,
    ) -> Result<AnyValue> {
        let mask = mask.lower(self.0, [a.shape()[0], b.shape()[1]])?;
        self.0.total(&self.plan(&mask, [a, b], semiring)?).map(AnyValue)
    }

    pub fn mxv(self, output: Output, [a, x]: [&Matrix; 2], semiring: Semiring) -> Result<Matrix> {
        let x = &x.clone().into_vector()?;
        let Factors { operands: [matrix, vector], semiring } = self.factors([a, x], semiring)?;
        let product = VectorProduct {
            vector: self.0.oriented(vector)?,
            matrix: matrix.flipped(),
            semiring,
            order: Order::MatrixFirst,
            keeps_transpose: a.keeps_transpose(self.0),
        };
        self.with_vector(output, product)
    }

    pub fn vxm(self, output: Output, [x, a]: [&Matrix; 2], semiring: Semiring) -> Result<Matrix> {
        let x = &x.clone().into_vector()?;
        let Factors { operands: [vector, matrix], semiring } = self.factors([x, a], semiring)?;
        let product = VectorProduct {
            vector: self.0.oriented(vector)?,
            matrix,
            semiring,
            order: Order::VectorFirst,
            keeps_transpose: a.keeps_transpose(self.0),
        };
        self.with_vector(output, product)
    }

    fn with_vector(self, output: Output, product: VectorProduct) -> Result<Matrix> {
        product.check()?;
        let shape = [1, product.matrix.outline().columns];
        self.write(output, shape, |mask| self.0.vector_product(mask, product))?.into_vector()
    }

    pub fn kronecker(self, output: Output, [a, b]: [&Matrix; 2], op: Function) -> Result<Matrix> {
        let [first, second] = self.arguments([a.input(self.0)?, b.input(self.0)?], op)?;
        let operands = [self.0.oriented(first)?, self.0.oriented(second)?];
        Ok(self.write_whole(output, self.0.kronecker_product(operands, op.raw)?)?.like(a))
    }

    pub fn reduce(self, a: &Matrix, Monoid(monoid): Monoid) -> Result<AnyValue> {
        let terms = self.cast(a.input(self.0)?, monoid.element())?;
        self.0.run(&Reduce(monoid), [terms.array]).map(AnyValue)
    }

    pub fn reduce_to_vector(self, output: Output, a: &Matrix, monoid: Monoid) -> Result<Matrix> {
        let terms = self.cast(a.input(self.0)?, monoid.0.element())?;
        self.write_whole(output, self.0.reduce_each_row(terms, monoid.0)?)?.into_vector()
    }
}
