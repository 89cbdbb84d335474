//! The built-in operators, read from the specialisation constants.
//!
//! They are inlined on the GPU only. In the emulator nothing would fold, and a copy of every operator
//! at each use makes the kernels many times slower to compile.

use warpblas_simt::Global;
use warpblas_simt::shared::Shared;
use warpblas_simt::warp::{FULL_MASK, warp_shuffle_idx, warp_shuffle_xor};

use super::{Atomic, Codec, Element, Function, Monoid, Semiring};
use crate::algebra::{
    Bits, BuiltinFunction, BuiltinMonoid, BuiltinSemiring, Coordinate, MonoidOp, Operator, Type,
    cast_operand, widen,
};
use crate::constants::constant;

#[cfg_attr(target_arch = "nvptx64", inline(always))]
fn as_bits<T: Into<Bits>>([a, b, c, d]: [T; 4]) -> [Bits; 4] {
    [a.into(), b.into(), c.into(), d.into()]
}

impl Codec for Type {
    type Value = Bits;

    #[inline(always)]
    fn size(self) -> usize {
        Type::size(self)
    }

    #[inline(always)]
    fn may_be_gap(self, value: Bits) -> bool {
        value == 0
    }

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn read(self, array: Global<u8>, at: usize) -> Bits {
        match self.size() {
            1 => array.read(at).into(),
            2 => array.cast::<u16>().read(at).into(),
            4 => array.cast::<u32>().read(at).into(),
            _ => array.cast::<u64>().read(at),
        }
    }

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn read_quad(self, array: Global<u8>, quad: usize) -> [Bits; 4] {
        match self.size() {
            1 => as_bits(array.read_quad(quad)),
            2 => as_bits(array.cast::<u16>().read_quad(quad)),
            4 => as_bits(array.cast::<u32>().read_quad(quad)),
            _ => array.cast::<u64>().read_quad(quad),
        }
    }

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn read_quad_once(self, array: Global<u8>, quad: usize) -> [Bits; 4] {
        match self.size() {
            1 => as_bits(array.read_quad_once(quad)),
            2 => as_bits(array.cast::<u16>().read_quad_once(quad)),
            4 => as_bits(array.cast::<u32>().read_quad_once(quad)),
            _ => array.cast::<u64>().read_quad_once(quad),
        }
    }

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn store(self, array: Global<u8>, at: usize, value: Bits) {
        match self.size() {
            1 => array.store(at, value as u8),
            2 => array.cast().store(at, value as u16),
            4 => array.cast().store(at, value as u32),
            _ => array.cast().store(at, value),
        }
    }

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn store_quad(self, array: Global<u8>, quad: usize, [a, b, c, d]: [Bits; 4]) {
        match self.size() {
            1 => array.store_quad(quad, [a as u8, b as u8, c as u8, d as u8]),
            2 => array.cast().store_quad(quad, [a as u16, b as u16, c as u16, d as u16]),
            4 => array.cast().store_quad(quad, [a as u32, b as u32, c as u32, d as u32]),
            _ => array.cast().store_quad(quad, [a, b, c, d]),
        }
    }

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn load(self, array: Global<u8>, at: usize) -> Bits {
        match self.size() {
            1 => array.load(at).into(),
            2 => array.cast::<u16>().load(at).into(),
            4 => array.cast::<u32>().load(at).into(),
            _ => array.cast::<u64>().load(at),
        }
    }

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn load_shared(self, array: Shared<u8>, at: u32) -> Bits {
        match self.size() {
            1 => array.load(at).into(),
            2 => array.cast::<u16>().load(at).into(),
            4 => array.cast::<u32>().load(at).into(),
            _ => array.cast::<u64>().load(at),
        }
    }

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn store_shared(self, array: Shared<u8>, at: u32, value: Bits) {
        match self.size() {
            1 => array.store(at, value as u8),
            2 => array.cast().store(at, value as u16),
            4 => array.cast().store(at, value as u32),
            _ => array.cast().store(at, value),
        }
    }

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn of_lane(self, value: Bits, source: u32) -> Bits {
        if self.size() == 8 {
            warp_shuffle_idx(FULL_MASK, value, source % 32)
        } else {
            warp_shuffle_idx(FULL_MASK, value as u32, source % 32).into()
        }
    }

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn exchange(self, value: Bits, flip: u32) -> Bits {
        if self.size() == 8 {
            warp_shuffle_xor(FULL_MASK, value, flip)
        } else {
            warp_shuffle_xor(FULL_MASK, value as u32, flip).into()
        }
    }
}

impl Monoid for BuiltinMonoid {
    type Codec = Type;

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn current() -> Self {
        Self { op: MonoidOp::from_code(constant!(Monoid)), of: Type::from_code(constant!(Output)) }
    }

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn codec(self) -> Type {
        self.of
    }

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn stored_codec(self) -> Type {
        let stored = Type::from_code(constant!(TypeA));
        if stored.is_half() { stored } else { self.of }
    }

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn term(self, stored: Bits) -> Bits {
        widen(Type::from_code(constant!(TypeA)), stored)
    }

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn neutral(self) -> Bits {
        self.op.neutral(self.of)
    }

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn add(self, a: Bits, b: Bits) -> Bits {
        self.op.apply(self.of, a, b)
    }

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn can_stop(self) -> bool {
        let terminal = |value: Bits| self.op.is_terminal(self.of, value);
        terminal(0) || terminal(self.of.least()) || terminal(self.of.greatest())
    }

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn is_terminal(self, value: Bits) -> bool {
        self.op.is_terminal(self.of, value)
    }

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn of_ones(self, count: u32) -> Bits {
        self.op.of_ones(self.of, count.into())
    }

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn commit(self, total: Global<u64>, value: Bits) {
        if let Some(atomic) = Atomic::of(self) {
            atomic.commit(total, value);
        }
    }
}

impl Semiring for BuiltinSemiring {
    type A = Type;
    type B = Type;
    type Monoid = BuiltinMonoid;

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn current() -> Self {
        Self {
            monoid: MonoidOp::from_code(constant!(Monoid)),
            multiply: Operator::from_code(constant!(Multiply)),
            domain: Type::from_code(constant!(Domain)),
            a: Type::from_code(constant!(TypeA)),
            b: Type::from_code(constant!(TypeB)),
        }
    }

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn a(self) -> Option<Type> {
        self.multiply.reads_a().then_some(self.a)
    }

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn b(self) -> Option<Type> {
        self.multiply.reads_b().then_some(self.b)
    }

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn only_counts(self) -> bool {
        self.multiply == Operator::Pair
    }

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn is_positional(self) -> bool {
        self.multiply.gives(Coordinate::Row) | self.multiply.gives(Coordinate::Column)
    }

    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn multiply(self, a: Bits, b: Bits, [i, k, j]: [u32; 3]) -> Bits {
        if self.multiply.is_positional() {
            return self.multiply.position(i.into(), k.into(), j.into());
        }
        // Otherwise LLVM leaves a 0 / 0 where nothing is read, which ptxas moves into live code.
        if !self.multiply.reads_a() && !self.multiply.reads_b() {
            return if self.only_counts() { self.domain.one() } else { called_multiply(a, b) };
        }
        let a = cast_operand(self.a, self.domain, a);
        let b = cast_operand(self.b, self.domain, b);
        self.multiply.apply_inline_or(self.domain, a, b, called_multiply)
    }
}

/// The multiplies that are not `inline` in the table. The product kernels multiply in hundreds of
/// places, and all share this one copy. It reads the constants itself, so it folds as they do.
#[inline(never)]
fn called_multiply(a: Bits, b: Bits) -> Bits {
    BuiltinSemiring::current().multiplication().apply(a, b)
}

impl BuiltinFunction {
    /// The function of this launch.
    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    pub(crate) fn current() -> Self {
        Self {
            op: Operator::from_code(constant!(Function)),
            domain: Type::from_code(constant!(Domain)),
            output: Type::from_code(constant!(Output)),
        }
    }
}

impl Function for BuiltinFunction {
    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    fn apply(to: Element, a: Element, b: Element, [row, column, position]: [u32; 3]) {
        let function @ Self { op, domain, output } = Self::current();
        let result = if op.gives(Coordinate::Row) {
            row.into()
        } else if op.gives(Coordinate::Column) {
            column.into()
        } else if op.gives(Coordinate::Position) {
            position.into()
        } else {
            let x = if op.reads_a() { domain.read(a.0, a.1) } else { 0 };
            let y = if op.reads_b() { domain.read(b.0, b.1) } else { 0 };
            function.apply(x, y)
        };
        output.store(to.0, to.1, result);
    }
}
