//! The only code compiled for each type: loops that cast, multiply or fold packed arrays.

use std::marker::PhantomData;

use bytemuck::{Pod, bytes_of_mut, try_cast_slice, try_cast_slice_mut};
use half::slice::HalfFloatSliceExt;
use warpblas_kernels::algebra::{Bits, BuiltinFunction, BuiltinMonoid, MonoidOp, Operator, cast};
use warpblas_kernels::{monoid_table, operator_table, type_table};

use super::raw::{AddEach, MultiplyEach, RawFunction, RawMonoid};
use super::{Scalar, Type, bf16, f16};
use crate::cpu::bits::ones;
use crate::storage::with_scalar;

/// Casts an array, element by element.
pub(crate) type CastEach = fn(from: &[u8], to: &mut [u8]);

/// Adds the dot product of two arrays to one sum.
pub(crate) type DenseDot = fn(sum: &mut [u8], a: &[u8], b: &[u8]);

/// Adds to one sum the products of the values that two words pick, in order, from two arrays.
pub(crate) type PickedDot = fn(sum: &mut [u8], values: [&[u8]; 2], picks: [u32; 2]);

/// The fused loops for `plus_times`.
#[derive(Clone, Copy)]
pub(crate) struct Dots {
    pub(crate) dense: DenseDot,
    pub(crate) picked: PickedDot,
}

/// Partial sums in a float loop, which the compiler may not reorder into vectors by itself.
const LANES: usize = 16;

/// The halves that are widened at a time, on the stack.
const HALVES: usize = 256;

/// As `with_scalar`, but for a half it evaluates `$half`. So no arithmetic is compiled for those.
macro_rules! with_computed {
    ($of:expr, $T:ident => $body:expr, half => $half:expr) => {
        type_table!([with_computed] @arms $of, $T, $body, $half,)
    };
    (@arms $of:expr, $T:ident, $body:expr, $half:expr, $($variant:ident $rust:ident $kind:ident,)*) => {
        match $of {
            $(Type::$variant => {
                #[allow(dead_code, reason = "what a half evaluates need not name it")]
                type $T = $rust;
                with_computed!(@pick $kind, $body, $half)
            })*
            _ => unreachable!("every type has a row"),
        }
    };
    (@pick Half, $body:expr, $half:expr) => {
        $half
    };
    (@pick $kind:ident, $body:expr, $half:expr) => {
        $body
    };
}

macro_rules! define_fold_loop {
    ($($op:ident $name:literal $domains:tt $of_comparisons:ident,)*) => {
        fn fold_loop(op: MonoidOp, of: Type) -> AddEach {
            match op {
                $(MonoidOp::$op => with_computed!(
                    of,
                    T => &fold::<T, { MonoidOp::$op as u32 }>,
                    half => unreachable!("halves are summed in f32")
                ),)*
                _ => unreachable!("every monoid has a row"),
            }
        }
    };
}
monoid_table!([define_fold_loop]);

/// The loop of an operator on `$T`. A comparison has two, as a semiring may want its results in `$T`.
macro_rules! loop_of {
    ($op:ident -> Same, $T:ident, $output:ident) => {
        &function::<$T, $T, { Operator::$op as u32 }>
    };
    ($op:ident -> I64, $T:ident, $output:ident) => {
        &function::<$T, i64, { Operator::$op as u32 }>
    };
    ($op:ident -> Bool, $T:ident, $output:ident) => {
        match $output {
            Type::Bool => &function::<$T, bool, { Operator::$op as u32 }>,
            _ => &function::<$T, $T, { Operator::$op as u32 }>,
        }
    };
}

macro_rules! define_function_loop {
    ($($(#[$doc:meta])* $op:ident $name:literal $takes:ident $domains:tt -> $result:ident $code:tt)*) => {
        /// For a function of values that is no cast. A unary one passes over its second array.
        pub(crate) fn function_loop(BuiltinFunction { op, domain, output }: BuiltinFunction) -> MultiplyEach {
            match op {
                $(Operator::$op => with_computed!(
                    domain,
                    T => loop_of!($op -> $result, T, output),
                    half => &function_of_halves::<T, { Operator::$op as u32 }>
                ),)*
                _ => unreachable!("every operator has a row"),
            }
        }
    };
}
operator_table!([define_function_loop]);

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
                fold: fold_loop(op, of),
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

/// Loops that add a few terms to each of many sums, where they lie.
pub(crate) trait InPlace: Sync {
    /// The bytes of a value.
    fn size(&self) -> usize;

    fn add(&self, sum: &mut [u8], term: &[u8]);

    fn fill(&self, sums: &mut [u8], value: &[u8]) {
        let value = &value[..self.size()];
        sums.chunks_exact_mut(self.size()).for_each(|sum| sum.copy_from_slice(value));
    }

    /// Adds each term to the sum at its own place, and sets a byte there unless the term is `neutral`.
    fn add_each(&self, sums: &mut [u8], is_changed: &mut [u8], terms: &[u8], neutral: &[u8]) {
        let size = self.size();
        let neutral = &neutral[..size];
        let pairs = sums.chunks_exact_mut(size).zip(terms.chunks_exact(size));
        for ((sum, term), is_changed) in pairs.zip(is_changed) {
            *is_changed |= u8::from(term != neutral);
            self.add(sum, term);
        }
    }

    /// Adds each term to the sum at its place less `first`. Where that gives `neutral`, it sets a bit.
    fn scatter(
        &self,
        sums: &mut [u8],
        marks: &mut [u32],
        first: usize,
        places: &[u32],
        terms: &[u8],
        neutral: &[u8],
    ) {
        let size = self.size();
        let neutral = &neutral[..size];
        for (&place, term) in places.iter().zip(terms.chunks_exact(size)) {
            let at = place as usize - first;
            let sum = &mut sums[at * size..(at + 1) * size];
            self.add(sum, term);
            if sum == neutral {
                marks[at / 32] |= 1 << (at % 32);
            }
        }
    }

    /// Sets each sum to the fold of the terms between two offsets, if there are from 1 to `most`.
    fn fold_short(&self, sums: &mut [u8], offsets: &[usize], terms: &[u8], most: usize) {
        let size = self.size();
        for (sum, ends) in sums.chunks_exact_mut(size).zip(offsets.windows(2)) {
            if (1..=most).contains(&(ends[1] - ends[0])) {
                let (first, rest) = terms[ends[0] * size..ends[1] * size].split_at(size);
                sum.copy_from_slice(first);
                rest.chunks_exact(size).for_each(|term| self.add(sum, term));
            }
        }
    }
}

impl InPlace for Adder {
    fn size(&self) -> usize {
        self.neutral.len()
    }

    fn add(&self, sum: &mut [u8], term: &[u8]) {
        (self.fold)(sum, term);
    }
}

struct Inlined<T, const OP: u32>(PhantomData<T>);

impl<T: Scalar, const OP: u32> InPlace for Inlined<T, OP> {
    #[inline(always)]
    fn size(&self) -> usize {
        size_of::<T>()
    }

    #[inline(always)]
    fn add(&self, sum: &mut [u8], term: &[u8]) {
        store(add::<T, OP>(T::from_bits(load(sum)), load(term)).to_bits(), sum);
    }
}

/// Only the commonest monoids are compiled into the loops. The others take a call for each term.
pub(crate) fn in_place_loops(monoid: &RawMonoid) -> Box<dyn InPlace> {
    const PLUS: u32 = MonoidOp::Plus as u32;
    const MIN: u32 = MonoidOp::Min as u32;
    const MAX: u32 = MonoidOp::Max as u32;
    let RawMonoid::Builtin(BuiltinMonoid { op, of }) = *monoid else {
        return Box::new(Adder::new(monoid));
    };
    match (op, of) {
        (MonoidOp::Plus, Type::I32 | Type::U32) => Box::new(Inlined::<u32, PLUS>(PhantomData)),
        (MonoidOp::Plus, Type::I64 | Type::U64) => Box::new(Inlined::<u64, PLUS>(PhantomData)),
        (MonoidOp::Plus, Type::F32) => Box::new(Inlined::<f32, PLUS>(PhantomData)),
        (MonoidOp::Plus, Type::F64) => Box::new(Inlined::<f64, PLUS>(PhantomData)),
        (MonoidOp::Min, Type::F32) => Box::new(Inlined::<f32, MIN>(PhantomData)),
        (MonoidOp::Min, Type::F64) => Box::new(Inlined::<f64, MIN>(PhantomData)),
        (MonoidOp::Max, Type::F32) => Box::new(Inlined::<f32, MAX>(PhantomData)),
        (MonoidOp::Max, Type::F64) => Box::new(Inlined::<f64, MAX>(PhantomData)),
        _ => Box::new(Adder::new(monoid)),
    }
}

impl RawFunction {
    /// Computes it for each pair of values in two arrays. It must read values.
    pub(crate) fn apply_each(&self, a: &[u8], b: &[u8], results: &mut [u8]) {
        match *self {
            Self::Builtin(BuiltinFunction { op: Operator::Identity, domain, output }) => {
                cast_loop(domain, output)(a, results);
            }
            _ => self.as_loop()(a, b, results),
        }
    }

    /// For a function of values that is no cast.
    pub(crate) fn as_loop(&self) -> MultiplyEach {
        match *self {
            Self::First => &|a, _, results| results.copy_from_slice(&a[..results.len()]),
            Self::Second => &|_, b, results| results.copy_from_slice(&b[..results.len()]),
            Self::Builtin(function) => function_loop(function),
            Self::User(user) => user.each,
        }
    }
}

pub(crate) fn cast_loop(from: Type, to: Type) -> CastEach {
    match (from, to) {
        (Type::F16, Type::F32) => |from, to| cast_slices(from, to, <[f16]>::convert_to_f32_slice),
        (Type::F32, Type::F16) => {
            |from, to| cast_slices::<f32, f16>(from, to, |from, to| to.convert_from_f32_slice(from))
        }
        _ => with_scalar!(from, From => with_scalar!(to, To => cast_each::<From, To>)),
    }
}

/// Hands halves to `take` as `f32`, a block at a time with its place, until that returns true. Returns
/// whether it did.
pub(crate) fn any_widened(
    half: Type,
    values: &[u8],
    mut take: impl FnMut(usize, &[u8]) -> bool,
) -> bool {
    let widen = cast_loop(half, Type::F32);
    let mut buffer = [0.0_f32; HALVES];
    let wide = bytes_of_mut(&mut buffer);
    values.chunks(HALVES * half.size()).enumerate().any(|(number, block)| {
        let wide = &mut wide[..block.len() / half.size() * size_of::<f32>()];
        widen(block, wide);
        take(number * HALVES, wide)
    })
}

/// Only `f32` and `f64` have them.
pub(crate) fn dot_loops(of: Type) -> Option<Dots> {
    match of {
        Type::F32 => Some(Dots { dense: dense_dot::<f32>, picked: picked_dot::<f32> }),
        Type::F64 => Some(Dots { dense: dense_dot::<f64>, picked: picked_dot::<f64> }),
        _ => None,
    }
}

/// Clears the bit of each value that fails a test, and those past the values in their last word.
#[inline(always)]
pub(crate) fn unmark_unless<T>(values: &[u8], marks: &mut [u32], keep: impl Fn(Bits) -> bool) {
    for (word, values) in marks.iter_mut().zip(values.chunks(32 * size_of::<T>())) {
        let kept = each::<T>(values).enumerate().map(|(at, bits)| u32::from(keep(bits)) << at);
        *word &= kept.fold(0, |all, bit| all | bit);
    }
}

pub(crate) fn unmark_zeros(of: Type, values: &[u8], marks: &mut [u32]) {
    with_scalar!(of, T => unmark_unless::<T>(values, marks, |bits| T::SCALAR.is_nonzero(bits)))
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

/// `half` converts a slice with the processor's vector instructions, which it cannot for single values.
fn cast_slices<From: Scalar + Pod, To: Scalar + Pod>(
    from: &[u8],
    to: &mut [u8],
    convert: fn(&[From], &mut [To]),
) {
    if let (Ok(from), Ok(to)) = (try_cast_slice::<_, From>(from), try_cast_slice_mut::<_, To>(to)) {
        let count = from.len().min(to.len());
        return convert(&from[..count], &mut to[..count]);
    }
    cast_each::<From, To>(from, to);
}

fn function<T: Scalar, To: Scalar, const OP: u32>(a: &[u8], b: &[u8], results: &mut [u8]) {
    if const {
        let op = Operator::from_code(OP);
        op.accepts(T::SCALAR) && !op.is_positional()
    } {
        let result = |(a, b)| {
            let bits = Operator::apply_known::<OP>(T::SCALAR, a, b);
            if const { Operator::from_code(OP).is_comparison() } {
                cast(Type::Bool, To::SCALAR, bits)
            } else {
                bits
            }
        };
        store_each::<To>(each::<T>(a).zip(each::<T>(b)).map(result), results);
    } else {
        unreachable!("the algebra admits no such function of values")
    }
}

/// A function on halves. A comparison gives `bool`: the semirings that count compute in `f32`.
fn function_of_halves<T: Scalar, const OP: u32>(a: &[u8], b: &[u8], results: &mut [u8]) {
    through_f32(const { Operator::from_code(OP) }, T::SCALAR, [a, b], results);
}

/// Widens halves, runs the operator's loop for `f32`, and rounds what that gives.
#[inline(never)]
fn through_f32(op: Operator, half: Type, [a, b]: [&[u8]; 2], results: &mut [u8]) {
    let wide_output = op.output(Type::F32);
    let output = op.output(half);
    let widen = cast_loop(half, Type::F32);
    let compute = function_loop(BuiltinFunction { op, domain: Type::F32, output: wide_output });
    let narrow = cast_loop(wide_output, output);
    let mut buffers = [[0.0_f32; HALVES]; 3];
    let [wide_a, wide_b, wide] = buffers.each_mut().map(bytes_of_mut);
    let blocks = a.chunks(HALVES * half.size()).zip(b.chunks(HALVES * half.size()));
    for ((a, b), results) in blocks.zip(results.chunks_mut(HALVES * output.size())) {
        let wide = &mut wide[..results.len() / output.size() * wide_output.size()];
        widen(a, wide_a);
        widen(b, wide_b);
        compute(wide_a, wide_b, wide);
        narrow(wide, results);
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
    const TIMES: u32 = Operator::Times as u32;
    let products = |(a, b)| {
        each::<T>(a).zip(each::<T>(b)).map(|(a, b)| Operator::apply_known::<TIMES>(T::SCALAR, a, b))
    };
    let [a, b] = [a, b].map(|values| values.chunks_exact(size_of::<[T; LANES]>()));
    let rest = products((a.remainder(), b.remainder()));
    let blocks = T::from_bits(fold_lanes::<T, PLUS>(a.zip(b).map(products)));
    let sum = &mut sum[..size_of::<T>()];
    store(add::<T, PLUS>(rest.fold(blocks, add::<T, PLUS>), load(sum)).to_bits(), sum);
}

fn picked_dot<T: Scalar>(sum: &mut [u8], [a, b]: [&[u8]; 2], [in_a, in_b]: [u32; 2]) {
    const PLUS: u32 = MonoidOp::Plus as u32;
    const TIMES: u32 = Operator::Times as u32;
    let value = |values: &[u8], at: usize| load(&values[at * size_of::<T>()..][..size_of::<T>()]);
    let product = |(x, y)| Operator::apply_known::<TIMES>(T::SCALAR, value(a, x), value(b, y));
    let terms = ones(in_a.into()).zip(ones(in_b.into())).map(product);
    let sum = &mut sum[..size_of::<T>()];
    store(terms.fold(T::from_bits(load(sum)), add::<T, PLUS>).to_bits(), sum);
}
