//! Heavy rows with scattered terms: each term is written out with its key, and the host sorts them and
//! merges the repeats. It takes a *batch* of consecutive slots at a time.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::thread::index_1d;

use super::{Method, PushArgs, is_filling};
use crate::collective::ek_slice::Slice;
use crate::collective::warp_share;
use crate::operators::{Codec, Semiring};
use crate::ops::factors::monoid_of;
use crate::primitives::compact::move_value;
use crate::primitives::key;
use crate::view::{Matrix, View};

/// The arguments of the kernels here.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct BatchArgs {
    /// The product.
    pub push: PushArgs,
    /// A sparse matrix. For [`EntryTerms`] and [`Expand`] it has a slot for each entry of A in the
    /// batch, and a position for each term. For [`PlaceRows`] it is the batch's part of C.
    pub batch: View,
    /// The slot in the batch of each of those entries of A.
    pub slots: Global<u32>,
    /// Gets each term's slot in the batch and its column.
    pub keys: Global<u64>,
    /// The first slot of A in the batch.
    pub first_slot: u32,
    /// The slots in the batch. A term that the mask does not allow goes to one more.
    pub rows: u32,
    /// The first position of A in the batch.
    pub first_position: u32,
    /// The items that the kernel deals out.
    pub count: u32,
}

crate::kernel! {
    /// Gives each entry of A its slot, and its number of terms in place of an offset: none, if its row
    /// has another method.
    EntryTerms = "push_entry_terms", |args: &BatchArgs| {
        let push = &args.push;
        let share = warp_share(args.count, args.push.share);
        let positions = args.first_position + share.start..args.first_position + share.end;
        let mut slice = Slice::new(push.factors.a(), positions);
        while let Some(entry) = slice.step() {
            if entry.live {
                let at = (entry.position - args.first_position) as usize;
                let is_sorted = push.weigh(entry.slot).1 == Method::Sorted;
                args.batch.offsets.store(at, push.factors.b().row(entry.column, is_sorted).len());
                args.slots.store(at, entry.slot - args.first_slot);
            }
        }
    }
}

crate::kernel! {
    /// A lane makes a term's key, and its value.
    Expand<S: Semiring> = "push_expand", |args: &BatchArgs| {
        let factors = &args.push.factors;
        let batch = Matrix::new(args.batch, 0);
        let mut slice = Slice::of_slots(batch, warp_share(args.count, args.push.share));
        while let Some(term) = slice.step() {
            if term.live {
                let in_a = args.first_position + term.slot;
                let slot = args.slots.read(term.slot as usize);
                let i = factors.a().row_in(args.first_slot + slot);
                let k = factors.a().column_at(in_a);
                let in_b = factors.b().row(k, true).start + (term.position - batch.offsets().at(term.slot));
                let j = factors.b().column_at(in_b);
                let at = term.position as usize;
                args.keys.store(at, key(if factors.allows([i, j]) { slot } else { args.rows }, j));
                let value = factors.term::<S>([in_a as usize, in_b as usize], [i, k, j]);
                monoid_of::<S>().1.store(args.batch.values, at, value);
            }
        }
    }
}

crate::kernel! {
    /// In the first pass, a thread for each slot of the batch counts its entries. In the second, warps
    /// copy them into C, with values of `ValueSize` bytes.
    PlaceRows = "push_place_rows", |args: &BatchArgs| {
        let push = &args.push;
        let batch = Matrix::new(args.batch, 0);
        let offsets = push.offsets.offset(args.first_slot as usize);
        if !is_filling() {
            let slot = index_1d();
            if slot < args.rows as usize && !batch.slot(slot as u32).is_empty() {
                offsets.store(slot, batch.slot(slot as u32).len());
            }
            if slot == 0 {
                push.entries.atomic_add(0, batch.offsets().at(args.rows).into());
            }
            return;
        }
        let mut slice = Slice::new(batch, warp_share(args.count, push.share));
        while let Some(entry) = slice.step() {
            if entry.live && entry.slot < args.rows {
                let at = (offsets.read(entry.slot as usize) + (entry.position - batch.offsets().at(entry.slot))) as usize;
                push.indices.store(at, entry.column);
                move_value(push.values, at, args.batch.values, entry.position as usize);
            }
        }
    }
}
