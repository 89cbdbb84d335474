//! Counts the terms of each row on a device, and sorts the rows by the method that suits them.

use warpblas_kernels::ops::push::PushArgs;
use warpblas_kernels::ops::push::plan::{Classify, ClassifyArgs, CountTerms, Total};

use crate::ops::prelude::*;
use crate::ops::walk::{self, Walk};

/// The rows' terms, and the rows that are too heavy for a tile.
pub(super) struct Rows {
    pub(super) terms: Buffer<u64>,
    /// As [`ClassifyArgs::heavy`].
    pub(super) heavy: Buffer<u32>,
    /// Each [`Total`].
    totals: Vec<u64>,
}

impl Rows {
    /// Sets the terms in `args`, which describes two compressed operands.
    pub(super) fn classify(
        cx: &Context,
        constants: Constants,
        args: &mut PushArgs,
    ) -> Result<Self> {
        let device = &cx.device;
        let slots = args.factors.a.slots as usize;
        let terms = device.zeroed(slots)?;
        let heavy = device.allocate(slots)?;
        let totals = device.zeroed(6)?;
        // Each warp that classifies ends in atomics on the same few words, so those are fewer.
        let by_entry = cx.spread(args.factors.count as usize, WARP_SIZE);
        let by_slot = cx.spread(slots, (slots / 4096).clamp(32, 512) as u32);
        args.terms = terms.pointer();
        let push = PushArgs { share: by_slot.per_warp, ..*args };
        // SAFETY: A's columns are rows of B, and each array has a place for each slot.
        unsafe {
            cx.launch::<CountTerms>(
                constants,
                by_entry.shape,
                &PushArgs { share: by_entry.per_warp, ..push },
            )?;
            cx.launch::<Classify>(
                constants,
                by_slot.shape,
                &ClassifyArgs { push, totals: totals.pointer(), heavy: heavy.pointer() },
            )?;
        }
        Ok(Self { terms, heavy, totals: totals.download()? })
    }

    pub(super) fn total(&self, total: Total) -> u64 {
        self.totals[total as usize]
    }
}

/// The constants for a kernel that reads only the operands' patterns.
pub(super) fn patterns([_, a, b]: &[DeviceMatrix; 3]) -> Constants {
    Constants::default()
        .with(Constant::FormA, a.pattern_form())
        .with(Constant::FormB, b.pattern_form())
}

/// The same for one that reads the mask too.
pub(super) fn masked_patterns(walk: &Walk, inputs: &[DeviceMatrix; 3]) -> Constants {
    let masking = walk.masking(&inputs[0]).into_iter();
    masking.fold(patterns(inputs), |all, (name, value)| all.with(name, value))
}

/// The terms of `A·B`. The mask is not read.
pub(super) fn count_terms(cx: &Context, inputs: [DeviceMatrix; 3]) -> Result<u64> {
    let mut args = PushArgs {
        factors: walk::factors(&inputs, 0),
        tile_weight: u32::MAX,
        ..Zeroable::zeroed()
    };
    Ok(Rows::classify(cx, patterns(&inputs), &mut args)?.total(Total::Terms))
}
