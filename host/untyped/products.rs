//! Products and reductions. On halves they multiply and sum in `f32`, and round each result once.

use warpblas_kernels::algebra::BuiltinSemiring;

use super::{AnyValue, Calls, Function, Mask, Matrix, Monoid, Output, Semiring};
use crate::Result;
use crate::algebra::{RawMonoid, RawSemiring, Type};
use crate::compose::{Masked, Order, Product, VectorProduct};
use crate::ops::reduce::Reduce;
use crate::runtime::Input;
use crate::storage::{Array, Element};

/// Operands, and a semiring that takes them as they are.
struct Factors {
    operands: [Input; 2],
    semiring: RawSemiring,
}

/// Whether values of a type may change in a cast to a domain that is a half. A product would only cast them
/// to `f32`.
fn must_be_rounded(of: Type, domain: Type) -> bool {
    domain.is_half() && of != domain && of.size() > 1
}

#[allow(missing_docs)]
impl Calls<'_> {
    /// A built-in semiring casts each value as it reads it. For a user's, the operands are cast first.
    fn factors(self, [a, b]: [&Matrix; 2], Semiring(semiring): Semiring) -> Result<Factors> {
        let [a, b] = [a.input(self.0)?, b.input(self.0)?];
        if let RawSemiring::Builtin(builtin) = semiring {
            return self.built_in_factors([a, b], builtin);
        }
        let [first, second] = semiring.operands();
        Ok(Factors { operands: [self.taken_as(a, first)?, self.taken_as(b, second)?], semiring })
    }

    fn built_in_factors(self, [a, b]: [Input; 2], semiring: BuiltinSemiring) -> Result<Factors> {
        let BuiltinSemiring { multiply, domain, .. } = semiring;
        let factor = |input: Input, is_read: bool| match input.outline().element.scalar {
            Some(of) if is_read && must_be_rounded(of, domain) => {
                self.cast(input, Element::of_type(domain))
            }
            _ => Ok(input),
        };
        let operands = [factor(a, multiply.reads_a())?, factor(b, multiply.reads_b())?];
        let [a, b] = operands.each_ref().map(|it| it.outline().element.scalar);
        let semiring = BuiltinSemiring {
            domain: domain.computed_in(),
            a: a.unwrap_or(semiring.a),
            b: b.unwrap_or(semiring.b),
            ..semiring
        };
        Ok(Factors { operands, semiring: RawSemiring::Builtin(semiring) })
    }

    /// The terms of a reduction. They are not cast if the monoid can do that as it reads them.
    fn terms(self, a: &Matrix, monoid: RawMonoid) -> Result<Input> {
        let input = a.input(self.0)?;
        if monoid.widens(a.element()) { Ok(input) } else { self.cast(input, monoid.element()) }
    }

    /// Sums in the monoid's own type.
    fn rounded(self, sums: Array, monoid: RawMonoid) -> Result<Array> {
        Ok(self.cast(sums.into(), monoid.element())?.array)
    }

    fn plan(self, mask: &Masked, operands: [&Matrix; 2], semiring: Semiring) -> Result<Product> {
        let Factors { operands: [a, b], semiring } = self.factors(operands, semiring)?;
        let mut product = Product::new(mask.clone(), a, b, semiring)?;
        product.keeps_transpose = operands[1].keeps_transpose(self.0);
        Ok(product)
    }

    pub fn mxm(self, output: Output, [a, b]: [&Matrix; 2], semiring: Semiring) -> Result<Matrix> {
        let shape = [a.shape()[0], b.shape()[1]];
        self.write(output, shape, |mask| {
            let sums = self.0.product(&self.plan(mask, [a, b], semiring)?)?;
            self.rounded(sums, semiring.0.monoid())
        })
    }

    pub fn mxm_reduce(
        self,
        mask: Mask,
        [a, b]: [&Matrix; 2],
        semiring: Semiring,
    ) -> Result<AnyValue> {
        let mask = mask.lower(self.0, [a.shape()[0], b.shape()[1]])?;
        let total = AnyValue(self.0.total(&self.plan(&mask, [a, b], semiring)?)?);
        total.converted(semiring.0.monoid().element()).map(AnyValue)
    }

    pub fn mxv(self, output: Output, [a, x]: [&Matrix; 2], semiring: Semiring) -> Result<Matrix> {
        let x = &x.clone().into_vector()?;
        let monoid = semiring.0.monoid();
        let Factors { operands: [matrix, vector], semiring } = self.factors([a, x], semiring)?;
        let product = VectorProduct {
            vector: self.0.oriented(vector)?,
            matrix: matrix.flipped(),
            semiring,
            order: Order::MatrixFirst,
            keeps_transpose: a.keeps_transpose(self.0),
        };
        self.with_vector(output, product, monoid)
    }

    pub fn vxm(self, output: Output, [x, a]: [&Matrix; 2], semiring: Semiring) -> Result<Matrix> {
        let x = &x.clone().into_vector()?;
        let monoid = semiring.0.monoid();
        let Factors { operands: [vector, matrix], semiring } = self.factors([x, a], semiring)?;
        let product = VectorProduct {
            vector: self.0.oriented(vector)?,
            matrix,
            semiring,
            order: Order::VectorFirst,
            keeps_transpose: a.keeps_transpose(self.0),
        };
        self.with_vector(output, product, monoid)
    }

    fn with_vector(
        self,
        output: Output,
        product: VectorProduct,
        monoid: RawMonoid,
    ) -> Result<Matrix> {
        product.check()?;
        let shape = [1, product.matrix.outline().columns];
        let sums = |mask: &Masked| self.rounded(self.0.vector_product(mask, product)?, monoid);
        self.write(output, shape, sums)?.into_vector()
    }

    pub fn kronecker(self, output: Output, [a, b]: [&Matrix; 2], op: Function) -> Result<Matrix> {
        let [first, second] = self.arguments([a.input(self.0)?, b.input(self.0)?], op)?;
        let operands = [self.0.oriented(first)?, self.0.oriented(second)?];
        Ok(self.write_whole(output, self.0.kronecker_product(operands, op.raw)?)?.like(a))
    }

    pub fn reduce(self, a: &Matrix, Monoid(monoid): Monoid) -> Result<AnyValue> {
        let total = self.0.run(&Reduce(monoid.widened()), [self.terms(a, monoid)?.array])?;
        AnyValue(total).converted(monoid.element()).map(AnyValue)
    }

    pub fn reduce_to_vector(
        self,
        output: Output,
        a: &Matrix,
        Monoid(monoid): Monoid,
    ) -> Result<Matrix> {
        let sums = self.0.reduce_each_row(self.terms(a, monoid)?, monoid.widened())?;
        self.write_whole(output, self.rounded(sums, monoid)?)?.into_vector()
    }
}
