//! The table of built-in operators.
//!
//! A new row is all that an element-wise operator needs. It is then a type in `warpblas::algebra` and
//! a name in the command and in Python, on every back end. A binary one also serves as a multiply and
//! as an accumulator. A row has, in order:
//!
//! | Part | Meaning |
//! |---|---|
//! | Docs | Those of its type |
//! | Variant, name | In Rust, and elsewhere |
//! | `Binary`, `Unary`, … | What it takes: a `Takes` |
//! | `(Scalar)`, `(Float)`, … | The types on which it is defined: a `Domains` |
//! | `-> Same`, `Bool` or `I64` | The type of its result |
//! | Code | The result's `Bits`, from the type and the arguments' `Bits`; or the `Coordinate` that it gives |
//!
//! The code may use all of `arithmetic.rs`. An argument that is written `_` is never loaded. The product
//! kernels hold a copy of `inline` code at every multiplication, which each compilation pays for, and
//! call the rest. A large function that is not inlined must start with `may_run`.

/// Hands the built-in operators to the macro `$then`, after its own arguments.
#[doc(hidden)]
#[macro_export]
macro_rules! operator_table {
    ([$($then:tt)*] $($argument:tt)*) => {
        $($then)*! {
            $($argument)*

            /// `x × y`, also a monoid. Integers wrap. On `bool` it is and.
            Times "times" Binary(Scalar) -> Same { inline |of, x, y| times(of, x, y) }

            /// `x + y`, also a monoid. Integers wrap. On `bool` it is or.
            Plus "plus" Binary(Scalar) -> Same { inline |of, x, y| plus(of, x, y) }

            /// `x − y`. Integers wrap. On `bool` it is exclusive or.
            Minus "minus" Binary(Scalar) -> Same { inline |of, x, y| minus(of, x, y) }

            /// `x / y`. An integer divided by 0 saturates, and 0 / 0 is 0.
            Div "div" Binary(Scalar) -> Same { inline |of, x, y| div(of, x, y) }

            /// The lesser, skipping NaN; also a monoid.
            Min "min" Binary(Scalar) -> Same { inline |of, x, y| min(of, x, y) }

            /// The greater, skipping NaN; also a monoid.
            Max "max" Binary(Scalar) -> Same { inline |of, x, y| max(of, x, y) }

            /// `x`, which in a product is A's value.
            First "first" Binary(Value) -> Same { inline |_, x, _| x }

            /// `y`, which in a product is B's value.
            Second "second" Binary(Value) -> Same { inline |_, _, y| y }

            /// 1, so that `Plus` counts the terms of a product.
            Pair "pair" Binary(Scalar) -> Same { inline |of, _, _| of.one() }

            /// The monoid that gives one of its terms. As a function of two values it gives `y`.
            Any "any" Binary(Value) -> Same { |_, _, y| y }

            /// `xʸ`. On integers it is exact, but saturates, and a fraction becomes 0.
            /// On floats it is NaN if either argument is, and otherwise has the special cases of C's `pow`.
            Pow "pow" Binary(Scalar) -> Same { |of, x, y| pow(of, x, y) }

            /// Logical or, which gives 0 or 1 on any type; also a monoid on `bool`.
            Lor "lor" Binary(Scalar) -> Same {
                inline |of, x, y| truth(of, of.is_nonzero(x) | of.is_nonzero(y))
            }

            /// Logical and, which gives 0 or 1 on any type; also a monoid on `bool`.
            Land "land" Binary(Scalar) -> Same {
                inline |of, x, y| truth(of, of.is_nonzero(x) & of.is_nonzero(y))
            }

            /// Logical exclusive or, which gives 0 or 1 on any type; also a monoid on `bool`.
            Lxor "lxor" Binary(Scalar) -> Same {
                inline |of, x, y| truth(of, of.is_nonzero(x) ^ of.is_nonzero(y))
            }

            /// Logical equivalence, on `bool`; also a monoid.
            Lxnor "lxnor" Binary(Logical) -> Same { |_, x, y| x ^ y ^ 1 }

            /// Bitwise or, on integers; also a monoid.
            Bor "bor" Binary(Integer) -> Same { inline |_, x, y| x | y }

            /// Bitwise and, on integers; also a monoid.
            Band "band" Binary(Integer) -> Same { inline |_, x, y| x & y }

            /// Bitwise exclusive or, on integers; also a monoid.
            Bxor "bxor" Binary(Integer) -> Same { inline |_, x, y| x ^ y }

            /// Bitwise equivalence, on integers.
            Bxnor "bxnor" Binary(Integer) -> Same { |of, x, y| of.wrap(!(x ^ y)) }

            /// `x == y`, as a `bool`. Values compare as in Rust.
            #[doc(alias = "eq")]
            Equal "eq" Binary(Scalar) -> Bool { |of, x, y| equal(of, x, y) }

            /// `x != y`, as a `bool`. It is the one comparison that a NaN passes.
            #[doc(alias = "ne")]
            NotEqual "ne" Binary(Scalar) -> Bool { |of, x, y| !equal(of, x, y) }

            /// `x < y`, as a `bool`.
            #[doc(alias = "lt")]
            Less "lt" Binary(Scalar) -> Bool { |of, x, y| less(of, x, y) }

            /// `x <= y`, as a `bool`.
            #[doc(alias = "le")]
            AtMost "le" Binary(Scalar) -> Bool { |of, x, y| less(of, x, y) | equal(of, x, y) }

            /// `x > y`, as a `bool`.
            #[doc(alias = "gt")]
            Greater "gt" Binary(Scalar) -> Bool { |of, x, y| less(of, y, x) }

            /// `x >= y`, as a `bool`.
            #[doc(alias = "ge")]
            AtLeast "ge" Binary(Scalar) -> Bool { |of, x, y| less(of, y, x) | equal(of, x, y) }

            /// The multiply that gives `i`, the row of `A(i,k)`, as an `i64`.
            FirstI "firsti" Term(Scalar) -> I64 { Row }

            /// The multiply that gives `k`, the column of `A(i,k)`, as an `i64`.
            FirstJ "firstj" Term(Scalar) -> I64 { Inner }

            /// The multiply that gives `k`, the row of `B(k,j)`, as an `i64`.
            SecondI "secondi" Term(Scalar) -> I64 { Inner }

            /// The multiply that gives `j`, the column of `B(k,j)`, as an `i64`.
            SecondJ "secondj" Term(Scalar) -> I64 { Column }

            /// `x` itself.
            Identity "identity" Unary(Scalar) -> Same { |_, x| x }

            /// `−x`. Integers wrap, and a `bool` stays as it is.
            #[doc(alias = "ainv")]
            Negate "ainv" Unary(Scalar) -> Same { |of, x| negate(of, x) }

            /// `|x|`. The least signed integer stays as it is.
            Abs "abs" Unary(Scalar) -> Same { |of, x| abs(of, x) }

            /// `1 / x`, as `Div` computes it.
            #[doc(alias = "minv")]
            Reciprocal "minv" Unary(Scalar) -> Same { |of, x| div(of, of.one(), x) }

            /// 1 if `x` is zero, and else 0.
            #[doc(alias = "not")]
            Lnot "lnot" Unary(Scalar) -> Same { |of, x| truth(of, !of.is_nonzero(x)) }

            /// The bitwise complement of an integer.
            Bnot "bnot" Unary(Integer) -> Same { |of, x| of.wrap(!x) }

            /// 1, whatever `x` is.
            One "one" Unary(Scalar) -> Same { |of, _| of.one() }

            /// The square root of a float.
            Sqrt "sqrt" Unary(Float) -> Same { |of, x| of_float!(of, |x| GpuFloat::sqrt(x)) }

            /// `eˣ`, of a float.
            Exp "exp" Unary(Float) -> Same { |of, x| of_float!(of, |x| GpuFloat::exp(x)) }

            /// The natural logarithm of a float.
            Log "log" Unary(Float) -> Same { |of, x| of_float!(of, |x| GpuFloat::ln(x)) }

            /// An entry's row, or its index in a vector, as an `i64`.
            RowIndex "rowindex" Entry(Value) -> I64 { Row }

            /// An entry's column, or its index in a vector, as an `i64`.
            ColumnIndex "colindex" Entry(Value) -> I64 { Column }

            /// Where an entry is stored.
            Position "position" Storage(Value) -> I64 { Position }
        }
    };
}
