//! Counts the terms of each row, and lists the rows that are too heavy for a tile.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::Global;
use warpblas_simt::warp::{WARP_SIZE, warp_reduce};

use super::{Method, PushArgs};
use crate::collective::ek_slice::Slice;
use crate::collective::{NO_LABEL, lane_id, scan_runs, warp_share};

crate::kernel! {
    /// A warp takes a share of A's entries. The terms start as zeros.
    CountTerms = "push_count_terms", |args: &PushArgs| {
        let mut slice = Slice::new(args.factors.a(), warp_share(args.factors.count, args.share));
        while let Some(entry) = slice.step() {
            let length = u64::from(args.factors.b().row(entry.column, entry.live).len());
            let (terms, is_last) = scan_runs(if entry.live { entry.slot } else { NO_LABEL }, length, |a, b| a + b);
            if is_last && terms > 0 {
                args.terms.atomic_add(entry.slot as usize, terms);
            }
        }
    }
}

/// The words of [`ClassifyArgs::totals`].
pub enum Total {
    /// The terms of all rows.
    Terms,
    /// Those of the light rows.
    LightTerms,
    /// The most entries that C can have.
    Bound,
    /// The most terms and entries of A, together, in a light row.
    LightWeight,
    /// The rows that go to strips.
    StripRows,
    /// The rows that are sorted.
    SortedRows,
}

/// The arguments of [`Classify`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct ClassifyArgs {
    /// The product.
    pub push: PushArgs,
    /// A word for each [`Total`], which starts as zero.
    pub totals: Global<u64>,
    /// A place for each slot. Those for strips are listed from the front, and the sorted from the back.
    pub heavy: Global<u32>,
}

crate::kernel! {
    /// A warp takes a share of A's slots.
    Classify = "push_classify", |args: &ClassifyArgs| {
        let push = &args.push;
        let slots = args.push.factors.a.slots;
        let share = warp_share(slots, push.share);
        let mut terms = 0;
        let mut light = 0;
        let mut bound = 0;
        let mut heaviest = 0;
        for step in (0..share.len() as u32).step_by(WARP_SIZE as usize) {
            if step + lane_id() < share.len() as u32 {
                let slot = share.start + step + lane_id();
                let own = push.terms.read(slot as usize);
                terms += own;
                bound += own.min(push.factors.b.columns.into());
                let next = |total: Total| args.totals.atomic_add(total as usize, 1) as usize;
                let (weight, method) = push.weigh(slot);
                match method {
                    Method::Strips => args.heavy.store(next(Total::StripRows), slot),
                    Method::Sorted if own > 0 => {
                        args.heavy.store(slots as usize - 1 - next(Total::SortedRows), slot);
                    }
                    Method::Sorted => {}
                    Method::Tiles => {
                        light += own;
                        heaviest = heaviest.max(weight);
                    }
                }
            }
        }
        let terms = warp_reduce(terms, |a, b| a + b);
        let bound = warp_reduce(bound, |a, b| a + b);
        let light = warp_reduce(light, |a, b| a + b);
        let heaviest = warp_reduce(heaviest, u64::max);
        if lane_id() == 0 {
            args.totals.atomic_max(Total::LightWeight as usize, heaviest);
        }
        if lane_id() == 0 && terms > 0 {
            args.totals.atomic_add(Total::LightTerms as usize, light);
            args.totals.atomic_add(Total::Terms as usize, terms);
            args.totals.atomic_add(Total::Bound as usize, bound);
        }
    }
}
