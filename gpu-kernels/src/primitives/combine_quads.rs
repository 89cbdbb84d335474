//! [`Combine`](super::combine::Combine) for operands of built-in types that both lie as the frame does. A
//! thread takes four positions in vector loads, and writes the zeros of a bitmap's gaps too.
//!
//! The value of an iso operand comes with the launch, so a scalar is never stored on the device.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::index_1d;

use super::combine::Action;
use super::is_given;
use crate::algebra::{Bits, BuiltinFunction, Type};
use crate::collective::{bits_below, group_sum, lane_id};
use crate::constants::constant;
use crate::operators::Codec;
use crate::unroll;
use crate::view::{Form, Matrix, View};

/// An operand.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct Aligned {
    /// Only its values and its bits are read.
    pub view: View,
    /// Its one value, if it is iso.
    pub iso: Bits,
}

/// An operand at a thread's positions.
struct Quad {
    values: [Bits; 4],
    /// A bit for each that is an entry.
    entries: u32,
}

impl Aligned {
    #[inline(always)]
    fn quad(&self, form: u32, of: Type, quad: u32, count: u32) -> Quad {
        let matrix = Matrix::new(self.view, form);
        let values = match matrix.is(Form::ISO) {
            true => [self.iso; 4],
            false => matrix.last_value_quad(of, quad, count),
        };
        Quad { values, entries: matrix.holds_quad(quad as usize) }
    }
}

/// The arguments of [`CombineQuads`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct QuadArgs {
    /// Of `FormA` and `TypeA`.
    pub a: Aligned,
    /// Of `FormB` and `TypeB`. If `MaskByValue` is 1, a zero is no entry.
    pub b: Aligned,
    /// Unless it is null, gets a bit for each position.
    pub keep: Global<u32>,
    /// Unless it is null, gets a value of type `Output` for each position.
    pub values: Global<u8>,
    /// The number of positions.
    pub count: u64,
}

/// Makes the values of a quad that starts before the end. Gives a bit for each that is an entry.
#[inline(always)]
fn combine(args: &QuadArgs, quad: u32) -> u32 {
    let count = args.count as u32;
    let function = BuiltinFunction::current();
    let type_b = Type::from_code(constant!(TypeB));
    let a = args.a.quad(constant!(FormA), Type::from_code(constant!(TypeA)), quad, count);
    let mut b = args.b.quad(constant!(FormB), type_b, quad, count);
    if constant!(MaskByValue) != 0 {
        unroll!(k in 4 => b.entries &= !(u32::from(!type_b.is_nonzero(b.values[k])) << k));
    }
    let takes_a = Action::TakeA.among(a.entries, b.entries);
    let takes_b = Action::TakeB.among(a.entries, b.entries);
    let applies = Action::Apply.among(a.entries, b.entries);
    let live = (count - 4 * quad).min(4);

    if is_given(args.values) {
        let mut values = [0; 4];
        unroll!(k in 4 => if applies >> k & 1 != 0 {
            values[k] = function.apply(a.values[k], b.values[k]);
        } else if takes_a >> k & 1 != 0 {
            values[k] = a.values[k];
        } else if takes_b >> k & 1 != 0 {
            values[k] = b.values[k];
        });
        if live == 4 {
            function.output.store_quad(args.values, quad as usize, values);
        } else {
            unroll!(k in 4 => if (k as u32) < live {
                function.output.store(args.values, 4 * quad as usize + k, values[k]);
            });
        }
    }
    (takes_a | takes_b | applies) & bits_below(live)
}

crate::kernel! {
    /// A thread for each four positions. Eight of them make a word of bits.
    CombineQuads = "combine_quads", |args: &QuadArgs| {
        let quad = index_1d();
        let is_live = 4 * quad < args.count as usize;
        let entries = if is_live { combine(args, quad as u32) } else { 0 };
        if is_given(args.keep) {
            let word = group_sum(entries << (4 * (lane_id() % 8)), 8);
            if is_live && lane_id().is_multiple_of(8) {
                args.keep.store(quad / 8, word);
            }
        }
    }
}
