//! The operations.

use warpblas::untyped::Side;

use super::types::*;
use crate::border::parameters::*;
use crate::objects::Combines;
use crate::operations::{self as ops, Indices, Line, Reducer, Write};

/// The rows of functions that start with an output, a mask of this class and an accumulator, and end with a
/// descriptor. The body gets those as a [`Write`], under the name that follows the classes.
macro_rules! operations {
    ($(
        $name:tt<$output:ident, $mask:ident> $write:ident ($($parameter:ident: $kind:ty),* $(,)?) $body:block
    )*) => {
        functions! {$(
            $name(
                output: $output, mask: Maybe<$mask>, accum: Maybe<BinaryOp>,
                $($parameter: $kind,)*
                desc: Maybe<Descriptor>,
            ) {
                let $write = &Write::new(output, mask, accum, desc);
                $body
            }
        )*}
    };
}

operations! {
    ["GrB_mxm"]<Matrix, Matrix> write(op: Semiring, A: Matrix, B: Matrix) {
        ops::mxm(write, &op, [&A, &B])
    }
    ["GrB_mxv"]<Vector, Vector> write(op: Semiring, A: Matrix, u: Vector) {
        ops::mxv(write, &op, [&A, &u])
    }
    ["GrB_vxm"]<Vector, Vector> write(op: Semiring, u: Vector, A: Matrix) {
        ops::vxm(write, &op, [&u, &A])
    }
    ["GrB_transpose"]<Matrix, Matrix> write(A: Matrix) { ops::transpose(write, &A) }

    ["GrB_Vector_extract"]<Vector, Vector> write(u: Vector, indices: Array<Index>, n: Index) {
        ops::extract(write, &u, [Indices::ONE_ROW, Indices::new(indices, n)?])
    }
    ["GrB_Matrix_extract"]<Matrix, Matrix> write(
        A: Matrix, rows: Array<Index>, nrows: Index, columns: Array<Index>, ncols: Index,
    ) {
        ops::extract(write, &A, [Indices::new(rows, nrows)?, Indices::new(columns, ncols)?])
    }
    ["GrB_Col_extract"]<Vector, Vector> write(A: Matrix, rows: Array<Index>, nrows: Index, j: Index) {
        ops::extract_column(write, &A, Indices::new(rows, nrows)?, j)
    }

    ["GrB_Vector_assign"]<Vector, Vector> write(u: Vector, indices: Array<Index>, n: Index) {
        ops::assign(write, &u, [Indices::ONE_ROW, Indices::new(indices, n)?])
    }
    ["GrB_Matrix_assign"]<Matrix, Matrix> write(
        A: Matrix, rows: Array<Index>, nrows: Index, columns: Array<Index>, ncols: Index,
    ) {
        ops::assign(write, &A, [Indices::new(rows, nrows)?, Indices::new(columns, ncols)?])
    }
    ["GrB_Row_assign"]<Matrix, Vector> write(u: Vector, i: Index, columns: Array<Index>, ncols: Index) {
        ops::assign_line(write, &u, Line::Row(i), Indices::new(columns, ncols)?)
    }
    ["GrB_Col_assign"]<Matrix, Vector> write(u: Vector, rows: Array<Index>, nrows: Index, j: Index) {
        ops::assign_line(write, &u, Line::Column(j), Indices::new(rows, nrows)?)
    }
}

each!(T in built_ins UDT Scalar {
    operations! {
        ["GrB_Vector_assign_" T]<Vector, Vector> write(x: Value<T>, indices: Array<Index>, n: Index) {
            ops::assign_value(write, &x, [Indices::ONE_ROW, Indices::new(indices, n)?])
        }
        ["GrB_Matrix_assign_" T]<Matrix, Matrix> write(
            x: Value<T>, rows: Array<Index>, nrows: Index, columns: Array<Index>, ncols: Index,
        ) {
            ops::assign_value(write, &x, [Indices::new(rows, nrows)?, Indices::new(columns, ncols)?])
        }
    }
});

each!(O in [BinaryOp Monoid Semiring] {
    operations! {
        ["GrB_Matrix_kronecker_" O]<Matrix, Matrix> write(op: O, A: Matrix, B: Matrix) {
            ops::kronecker(write, op.multiplication(), [&A, &B])
        }
    }
});

each!(O in [BinaryOp Monoid] {
    operations! {
        ["GrB_Matrix_reduce_" O]<Vector, Vector> write(op: O, A: Matrix) {
            ops::reduce_rows(write, &Reducer::from(&*op), &A)
        }
    }
});

each!(K in [Vector Matrix] {
    operations! {
        ["GrB_" K "_apply"]<K, K> write(op: UnaryOp, A: K) { ops::apply(write, &op, &A) }
    }

    each!(O in [BinaryOp Monoid Semiring] {
        operations! {
            ["GrB_" K "_eWiseAdd_" O]<K, K> write(op: O, A: K, B: K) {
                ops::ewise_add(write, op.addition(), [&A, &B])
            }
            ["GrB_" K "_eWiseMult_" O]<K, K> write(op: O, A: K, B: K) {
                ops::ewise_mult(write, op.multiplication(), [&A, &B])
            }
        }
    });

    each!(T in built_ins UDT Scalar {
        operations! {
            ["GrB_" K "_apply_BinaryOp1st_" T]<K, K> write(op: BinaryOp, x: Value<T>, A: K) {
                ops::bind(write, &op, &A, &x, Side::First)
            }
            ["GrB_" K "_apply_BinaryOp2nd_" T]<K, K> write(op: BinaryOp, A: K, y: Value<T>) {
                ops::bind(write, &op, &A, &y, Side::Second)
            }
            ["GrB_" K "_apply_IndexOp_" T]<K, K> write(op: IndexUnaryOp, A: K, y: Value<T>) {
                ops::apply_index(write, &op, &A, &y)
            }
            ["GrB_" K "_select_" T]<K, K> write(op: IndexUnaryOp, A: K, y: Value<T>) {
                ops::select(write, &op, &A, &y)
            }
        }
    });

    each!(T in built_ins UDT {
        functions! {
            ["GrB_" K "_reduce_" T](
                result: Place<T>, accum: Maybe<BinaryOp>, op: Monoid, A: K, desc: Maybe<Descriptor>,
            ) {
                ops::reduce_whole(&result, accum.as_deref(), &Reducer::from(&*op), &A)
            }
        }
    });

    each!(O in [BinaryOp Monoid] {
        functions! {
            ["GrB_" K "_reduce_" O "_Scalar"](
                result: Place<Scalar>, accum: Maybe<BinaryOp>, op: O, A: K, desc: Maybe<Descriptor>,
            ) {
                ops::reduce_whole(&result, accum.as_deref(), &Reducer::from(&*op), &A)
            }
        }
    });
});
