//! Monoids that one 64-bit atomic computes exactly, in any order.

use warpblas_simt::Global;

use crate::algebra::{Bits, BuiltinMonoid, MonoidOp, Type};

#[derive(Clone, Copy)]
enum Instruction {
    Add,
    Or,
    Xor,
    Max,
}

/// How to keep a monoid's total in one word.
///
/// The word holds the total xor the neutral value. So it starts at zero for every monoid, `and`
/// becomes `or`, and `min` and signed `max` become unsigned `max`.
#[derive(Clone, Copy)]
pub struct Atomic {
    instruction: Instruction,
    monoid: BuiltinMonoid,
}

impl Atomic {
    /// `None` if there is no such instruction, or the order of the terms would show.
    #[inline(always)]
    pub fn of(monoid: BuiltinMonoid) -> Option<Self> {
        let instruction = match monoid.op {
            _ if monoid.of.is_float() => return None,
            MonoidOp::Lxor | MonoidOp::Lxnor | MonoidOp::Bxor => Instruction::Xor,
            _ if monoid.of == Type::Bool => Instruction::Or,
            MonoidOp::Times => return None,
            MonoidOp::Plus => Instruction::Add,
            MonoidOp::Min | MonoidOp::Max | MonoidOp::Any => Instruction::Max,
            _ => Instruction::Or,
        };
        Some(Self { instruction, monoid })
    }

    #[inline(always)]
    fn flip(self, bits: Bits) -> Bits {
        bits ^ self.monoid.op.neutral(self.monoid.of)
    }

    #[inline(always)]
    pub(super) fn commit(self, total: Global<u64>, value: Bits) {
        let word = self.flip(value);
        if word != 0 {
            match self.instruction {
                Instruction::Add => total.atomic_add(0, word),
                Instruction::Or => total.atomic_or(0, word),
                Instruction::Xor => total.atomic_xor(0, word),
                Instruction::Max => total.atomic_max(0, word),
            };
        }
    }

    /// The total that a finished word stands for.
    #[inline(always)]
    pub fn total(self, word: u64) -> Bits {
        self.monoid.of.wrap(self.flip(word))
    }
}
