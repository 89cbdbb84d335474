//! Lays out the Kronecker product of two hypersparse matrices. Its slots are each slot of A with each of
//! B, so a thread can work out any offset, and the two factors of any entry, by itself.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::{Global, thread};

use crate::view::{Form, Matrix, View};

/// The arguments of [`PairEntries`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct PairEntriesArgs {
    /// Hypersparse.
    pub a: View,
    /// Hypersparse.
    pub b: View,
    /// Gets the row of each slot.
    pub row_ids: Global<u32>,
    /// Gets the start of each slot, and the end of the last.
    pub offsets: Global<u32>,
    /// Gets the column of each entry.
    pub indices: Global<u32>,
    /// Gets the position in A of each entry's first factor.
    pub in_a: Global<u32>,
    /// Gets the position in B of its second.
    pub in_b: Global<u32>,
    /// The product's.
    pub entries: u32,
    /// The product's.
    pub slots: u32,
    /// At least 1.
    pub entries_of_b: u32,
    /// Empty ones too.
    pub rows_of_b: u32,
}

crate::kernel! {
    /// A thread takes a slot, and an entry.
    PairEntries = "pair_entries", |args: &PairEntriesArgs| {
        let a = Matrix::new(args.a, Form::HYPERSPARSE);
        let b = Matrix::new(args.b, Form::HYPERSPARSE);
        let item = thread::index_1d();
        if item == args.slots as usize {
            args.offsets.store(item, args.entries);
        }
        if item < args.slots as usize {
            let slot = item;
            let slot_a = slot as u32 / args.b.slots;
            let slot_b = slot as u32 % args.b.slots;
            let row_a = a.slot(slot_a);
            let start = row_a.start * args.entries_of_b + row_a.len() * b.slot(slot_b).start;
            args.offsets.store(slot, start);
            args.row_ids.store(slot, a.row_in(slot_a) * args.rows_of_b + b.row_in(slot_b));
        }
        if item < args.entries as usize {
            let position = item;
            let row_a = a.slot(a.slot_holding(position as u32 / args.entries_of_b));
            let in_block = position as u32 - row_a.start * args.entries_of_b;
            let row_b = b.slot(b.slot_holding(in_block / row_a.len().max(1)));
            let in_row = in_block - row_a.len() * row_b.start;
            let in_a = row_a.start + in_row / row_b.len().max(1);
            let in_b = row_b.start + in_row % row_b.len().max(1);
            args.indices.store(position, a.column_at(in_a) * args.b.columns + b.column_at(in_b));
            args.in_a.store(position, in_a);
            args.in_b.store(position, in_b);
        }
    }
}
