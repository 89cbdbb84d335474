//! The only code compiled for each type: loops that cast, multiply or fold packed arrays.

use warpblas_kernels::algebra::{
    Bits, BuiltinFunction, BuiltinMonoid, FunctionOp, MonoidOp, MultiplyOp, cast,
};

use super::raw::{AddEach, MultiplyEach, RawMonoid};
use super::{Scalar, Type};
use crate::storage::with_scalar;

/// Casts an array, element by element.
pub(crate) type CastEach = fn(from: &[u8], to: &mut [u8]);

/// Adds the dot product of two arrays to one sum.
pub(crate) type DenseDot = fn(sum: &mut [u8], a: &[u8], b: &[u8]);

/// Partial sums in a float loop, which the compiler may not reorder into vectors by itself.
const LANES: usize = 16;

/// The instance of `$function` for a run-time operator and type.
macro_rules! instance {
    ($function:ident, $of:expr, $op:expr, $enum:ident: $($variant:ident)*) => {
        match $op {
            $($enum::$variant => with_scalar!($of, T => $function::<T, { $enum::$variant as u32 }>),)*
            op => unreachable!("{op} has no loop"),
        }
    };
}

/// A monoid, ready to run.
pub(crate) struct Adder {
    /// Where a fold starts.
    pub(crate) neutral: Vec<u8>,
    pub(crate) fold: AddEach,
}

impl Adder {
    pub(crate) fn new(monoid: &RawMonoid) -> Self {
        match *monoid {
            RawMonoid::User(user) => Self { neutral: monoid.identity(), fold: user.fold },
            RawMonoid::Builtin(BuiltinMonoid { op, of }) => Self {
                neutral: op.neutral(of).to_le_bytes()[..of.size()].to_vec(),
                fold: instance!(fold, of, op,
                    MonoidOp: Plus Times Min Max Any Lor Land Lxor Lxnor Bor Band Bxor),
            },
        }
    }

    /// Sets `sum` to the fold of `count` copies of `term`, by doubling. `count` is not 0.
    pub(crate) fn repeat(&self, term: &[u8], count: u64, sum: &mut [u8], spare: &mut [u8]) {
        sum.copy_from_slice(term);
        for bit in (0..count.ilog2()).rev() {
            spare.copy_from_slice(sum);
            (self.fold)(sum, spare);
            if count >> bit & 1 != 0 {
                (self.fold)(sum, term);
            }
        }
    }

    /// Folds partial sums in order, up to a terminal one. `None` if there are none.
    pub(crate) fn combine(&self, partials: impl IntoIterator<Item = Vec<u8>>) -> Option<Vec<u8>> {
        let mut sum = None;
        for partial in partials {
            if (self.fold)(sum.get_or_insert_with(|| self.neutral.clone()), &partial) {
                break;
            }
        }
        sum
    }
}

/// For a multiply that reads a value.
pub(crate) fn multiply_loop(op: MultiplyOp, of: Type) -> MultiplyEach {
    instance!(multiply, of, op,
        MultiplyOp: Times Plus Minus Div Min Max First Second Lor Land Lxor Bor Band Bxor)
}

/// For a function that reads values, and is no cast. A unary one passes over its second array.
pub(crate) fn function_loop(BuiltinFunction { op, domain, .. }: BuiltinFunction) -> MultiplyEach {
    if (op as u32) < FunctionOp::Equal as u32 && op != FunctionOp::Pair {
        return multiply_loop(MultiplyOp::from_code(op as u32), domain);
    }
    instance!(function, domain, op, FunctionOp: Pair Equal NotEqual Less AtMost Greater AtLeast
        Negate Abs Reciprocal Not Sqrt Exp Log)
}

pub(crate) fn cast_loop(from: Type, to: Type) -> CastEach {
    with_scalar!(from, From => with_scalar!(to, To => cast_each::<From, To>))
}

/// The fused loop for `plus_times`, which only floats have.
pub(crate) fn dense_dot_loop(of: Type) -> Option<DenseDot> {
    match of {
        Type::F32 => Some(dense_dot::<f32>),
        Type::F64 => Some(dense_dot::<f64>),
        _ => None,
    }
}

/// The built-in value in `bytes`.
#[inline(always)]
pub(crate) fn load(bytes: &[u8]) -> Bits {
    let mut word = [0; 8];
    word[..bytes.len()].copy_from_slice(bytes);
    Bits::from_le_bytes(word)
}

#[inline(always)]
pub(crate) fn store(bits: Bits, bytes: &mut [u8]) {
    bytes.copy_from_slice(&bits.to_le_bytes()[..bytes.len()]);
}

#[inline(always)]
fn each<T>(bytes: &[u8]) -> impl Iterator<Item = Bits> {
    bytes.chunks_exact(size_of::<T>()).map(load)
}

#[inline(always)]
fn store_each<T>(values: impl Iterator<Item = Bits>, bytes: &mut [u8]) {
    values.zip(bytes.chunks_exact_mut(size_of::<T>())).for_each(|(bits, to)| store(bits, to));
}

fn cast_each<From: Scalar, To: Scalar>(from: &[u8], to: &mut [u8]) {
    store_each::<To>(each::<From>(from).map(|bits| cast(From::SCALAR, To::SCALAR, bits)), to);
}

fn multiply<T: Scalar, const OP: u32>(a: &[u8], b: &[u8], terms: &mut [u8]) {
    if const { MultiplyOp::from_code(OP).accepts(T::SCALAR) } {
        let term = |(a, b)| const { MultiplyOp::from_code(OP) }.apply(T::SCALAR, a, b);
        store_each::<T>(each::<T>(a).zip(each::<T>(b)).map(term), terms);
    } else {
        unreachable!("the algebra admits no such multiply")
    }
}

fn function<T: Scalar, const OP: u32>(a: &[u8], b: &[u8], results: &mut [u8]) {
    // A captured operator would not be folded, and each loop would hold the code of them all.
    let each = each::<T>(a).zip(each::<T>(b)).map(|(a, b)| {
        let op = const { FunctionOp::from_code(OP) };
        BuiltinFunction { op, domain: T::SCALAR, output: T::SCALAR }.apply(a, b)
    });
    if const { OP >= FunctionOp::Equal as u32 && OP <= FunctionOp::AtLeast as u32 } {
        store_each::<bool>(each, results);
    } else {
        store_each::<T>(each, results);
    }
}

#[inline(always)]
fn add<T: Scalar, const OP: u32>(sum: T, term: Bits) -> T {
    T::from_bits(const { MonoidOp::from_code(OP) }.apply(T::SCALAR, sum.to_bits(), term))
}

/// Folds blocks of [`LANES`] terms, lane by lane.
#[inline(always)]
fn fold_lanes<T: Scalar, const OP: u32>(
    blocks: impl Iterator<Item = impl Iterator<Item = Bits>>,
) -> Bits {
    let mut lanes = [T::from_bits(MonoidOp::from_code(OP).neutral(T::SCALAR)); LANES];
    for block in blocks {
        lanes.iter_mut().zip(block).for_each(|(lane, term)| *lane = add::<T, OP>(*lane, term));
    }
    let quarter = |start: usize| {
        (1..4).fold(lanes[start], |sum, n| add::<T, OP>(sum, lanes[start + 4 * n].to_bits()))
    };
    (1..4).fold(quarter(0), |sum, n| add::<T, OP>(sum, quarter(n).to_bits())).to_bits()
}

fn fold<T: Scalar, const OP: u32>(sum: &mut [u8], mut terms: &[u8]) -> bool {
    if const { MonoidOp::from_code(OP).accepts(T::SCALAR) } {
        let sum = &mut sum[..size_of::<T>()];
        let mut total = T::from_bits(load(sum));
        if const { T::SCALAR.is_float() } && terms.len() >= 2 * size_of::<[T; LANES]>() {
            let blocks = terms.chunks_exact(size_of::<[T; LANES]>());
            terms = blocks.remainder();
            total = add::<T, OP>(total, fold_lanes::<T, OP>(blocks.map(each::<T>)));
        }
        let total = each::<T>(terms).fold(total, add::<T, OP>).to_bits();
        store(total, sum);
        MonoidOp::from_code(OP).is_terminal(T::SCALAR, total)
    } else {
        unreachable!("the algebra admits no such monoid")
    }
}

fn dense_dot<T: Scalar>(sum: &mut [u8], a: &[u8], b: &[u8]) {
    const PLUS: u32 = MonoidOp::Plus as u32;
    let products = |(a, b)| {
        each::<T>(a).zip(each::<T>(b)).map(|(a, b)| MultiplyOp::Times.apply(T::SCALAR, a, b))
    };
    let [a, b] = [a, b].map(|values| values.chunks_exact(size_of::<[T; LANES]>()));
    let rest = products((a.remainder(), b.remainder()));
    let blocks = T::from_bits(fold_lanes::<T, PLUS>(a.zip(b).map(products)));
    let sum = &mut sum[..size_of::<T>()];
    store(add::<T, PLUS>(rest.fold(blocks, add::<T, PLUS>), load(sum)).to_bits(), sum);
}
