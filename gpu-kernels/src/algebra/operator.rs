//! The enum of built-in operators, and their code, made from the rows of `operator_table.rs`.

use warpblas_simt::GpuFloat;

use super::arithmetic::*;
use super::table::{named_codes, row_has};
use super::types::{Domains, Output};
use super::{Bits, Type};

/// What an operator takes, which says where it serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// Two values: a multiply, an accumulator or an element-wise function.
    Binary,
    /// One value, for `apply`.
    Unary,
    /// The place of a product's term: a multiply.
    Term,
    /// The place of an entry, for `apply`.
    Entry,
    /// The layout of an array. Only the library uses it.
    Storage,
}

/// A number that says where an entry or a term is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coordinate {
    /// The row of the result.
    Row,
    /// The `k` that joins `A(i,k)` to `B(k,j)`.
    Inner,
    /// The column of the result.
    Column,
    /// The index into the array of values.
    Position,
}

impl Coordinate {
    /// This coordinate of an entry, which has no inner one.
    pub fn of_entry(self, row: usize, column: usize, position: usize) -> usize {
        match self {
            Self::Row => row,
            Self::Column => column,
            Self::Position => position,
            Self::Inner => unreachable!("only a multiply gives it"),
        }
    }
}

struct TableRow {
    takes: Takes,
    domains: Domains,
    output: Output,
    code: Code,
}

/// What the form of a row's code tells.
struct Code {
    is_inline: bool,
    reads: [bool; 2],
    gives: Option<Coordinate>,
}

/// The [`Code`] of a row.
macro_rules! describe {
    (inline $($code:tt)*) => {
        Code { is_inline: true, ..describe!($($code)*) }
    };
    (|$of:tt, $x:tt| $result:expr) => {
        describe!(|$of, $x, _| $result)
    };
    (|$of:tt, $x:tt, $y:tt| $result:expr) => {
        Code { is_inline: false, reads: [is_named!($x), is_named!($y)], gives: None }
    };
    ($coordinate:ident) => {
        Code { is_inline: false, reads: [false; 2], gives: Some(Coordinate::$coordinate) }
    };
}

macro_rules! is_named {
    (_) => {
        false
    };
    ($name:ident) => {
        true
    };
}

/// Runs a row's code. That of a coordinate gives 0.
macro_rules! run {
    ($arguments:tt inline $($code:tt)*) => {
        run!($arguments $($code)*)
    };
    (($type:ident, $a:ident, $b:ident) |$of:tt, $x:tt $(, $y:tt)?| $result:expr) => {{
        let $of = $type;
        let $x = $a;
        $(let $y = $b;)?
        Bits::from($result)
    }};
    ($arguments:tt $coordinate:ident) => {
        0
    };
}

macro_rules! define_operators {
    ($($(#[$doc:meta])* $op:ident $name:literal $takes:ident($domains:ident) -> $output:ident { $($code:tt)* })*) => {
        named_codes! {
            /// A built-in operator.
            Operator { $(#[doc = $name] $op $name,)* }
        }

        const ROWS: &[TableRow] = &[$(TableRow {
            takes: Takes::$takes,
            domains: Domains::$domains,
            output: Output::$output,
            code: describe!($($code)*),
        }),*];

        impl Operator {
            /// The result for arguments of type `of`. A unary operator passes over `y`.
            #[inline(always)]
            pub fn apply(self, of: Type, x: Bits, y: Bits) -> Bits {
                match self {
                    $(Self::$op => run!((of, x, y) $($code)*),)*
                }
            }

            /// [`Self::apply`] for the operator whose code is `OP`. No other's is compiled.
            #[inline(always)]
            pub fn apply_known<const OP: u32>(of: Type, x: Bits, y: Bits) -> Bits {
                $(if const { OP == Self::$op as u32 } {
                    return run!((of, x, y) $($code)*);
                })*
                unreachable!("no operator has this code")
            }

            /// [`Self::apply`] if the row is `inline`, and else `call`. No other row's code is compiled.
            #[inline(always)]
            pub fn apply_inline_or(self, of: Type, x: Bits, y: Bits, call: fn(Bits, Bits) -> Bits) -> Bits {
                match self {
                    $(Self::$op if const { Self::$op.is_inline() } => run!((of, x, y) $($code)*),)*
                    _ => call(x, y),
                }
            }
        }
    };
}
crate::operator_table!([define_operators]);

impl Operator {
    /// What it takes.
    pub const fn takes(self) -> Takes {
        ROWS[self as usize].takes
    }

    /// Whether it is defined on a type.
    pub const fn accepts(self, of: Type) -> bool {
        ROWS[self as usize].domains.contain(of)
    }

    /// Which coordinate it gives, if it is not a function of values.
    pub const fn coordinate(self) -> Option<Coordinate> {
        ROWS[self as usize].code.gives
    }

    /// Whether its result is the same for all arguments.
    pub const fn is_constant(self) -> bool {
        !self.reads_a() && !self.reads_b() && !self.is_positional()
    }

    const fn is_inline(self) -> bool {
        let TableRow { code, output, .. } = &ROWS[self as usize];
        assert!(!code.is_inline || matches!(output, Output::Same), "an inline term is never cast");
        code.is_inline
    }

    /// The type of its result, for arguments of type `of`.
    #[inline(always)]
    pub const fn output(self, of: Type) -> Type {
        if self.is_comparison() {
            Type::Bool
        } else if row_has!(ROWS[self], |row| matches!(row.output, Output::I64)) {
            Type::I64
        } else {
            of
        }
    }

    /// Whether its result is a `bool`, whatever the arguments.
    #[inline(always)]
    pub const fn is_comparison(self) -> bool {
        row_has!(ROWS[self], |row| matches!(row.output, Output::Bool))
    }

    /// Whether it gives a coordinate, whatever the values.
    #[inline(always)]
    pub const fn is_positional(self) -> bool {
        row_has!(ROWS[self], |row| row.code.gives.is_some())
    }

    /// Whether it gives this coordinate. Kernels ask this, as [`Self::coordinate`] would not fold.
    #[inline(always)]
    pub const fn gives(self, coordinate: Coordinate) -> bool {
        use Coordinate::*;
        match coordinate {
            Row => row_has!(ROWS[self], |row| matches!(row.code.gives, Some(Row))),
            Inner => row_has!(ROWS[self], |row| matches!(row.code.gives, Some(Inner))),
            Column => row_has!(ROWS[self], |row| matches!(row.code.gives, Some(Column))),
            Position => row_has!(ROWS[self], |row| matches!(row.code.gives, Some(Position))),
        }
    }

    /// Whether the result depends on `x`, which in a product is A's value.
    #[inline(always)]
    pub const fn reads_a(self) -> bool {
        row_has!(ROWS[self], |row| row.code.reads[0])
    }

    /// Whether the result depends on `y`, which in a product is B's value.
    #[inline(always)]
    pub const fn reads_b(self) -> bool {
        row_has!(ROWS[self], |row| row.code.reads[1])
    }

    /// The term of a positional multiply, for `A(i,k)` and `B(k,j)`.
    #[inline(always)]
    pub const fn position(self, i: u64, k: u64, j: u64) -> Bits {
        if self.gives(Coordinate::Row) {
            i
        } else if self.gives(Coordinate::Column) {
            j
        } else {
            k
        }
    }
}
