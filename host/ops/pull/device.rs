//! Launches compressed × dense.

use std::sync::Arc;

use warpblas_kernels::ops::pull::hot::Keeps;
use warpblas_kernels::ops::pull::sample::TRIAL_BYTES;
use warpblas_kernels::ops::pull::shares::CutShares;
use warpblas_kernels::ops::pull::{PullArgs, entries};

use super::{Kept, Pull, Tuning};
use crate::device::Spare;
use crate::ops::prelude::*;
use crate::ops::walk::{self, Walk};
use crate::primitives::axis::Axis;
use crate::primitives::compact::compact_slots;
use crate::primitives::scan::count_entries;
use crate::primitives::{combine, operators, scalar};
use crate::storage::{Cuts, DevicePattern};

/// A smaller share would spend most of its time on its carry.
pub(super) const LEAST_SHARE: usize = 32;

/// What is `kept` is of the whole of A, so a tile has none.
pub(super) fn pull(
    cx: &Context,
    op: &Pull,
    inputs: [DeviceMatrix; 3],
    first_row: usize,
    kept: Option<Kept>,
) -> Result<DeviceMatrix> {
    let [mask, a, b] = &inputs;
    let walk = &op.walk;
    let shape = [a.pattern.slots(), b.pattern.columns];
    let element = walk.semiring.monoid().element();
    let tuning = Tuning::of(cx);
    let staged = tuning.pull_block / WARP_SIZE * entries::shared_bytes(element.size as u32, true);
    let by_rows =
        shape[1] == 1 && (op.is_sparing || staged > cx.device.properties().shared_per_block);
    // Only an empty row then leaves a gap.
    let follows_rows =
        !by_rows && a.pattern.format() == Format::Sparse && b.pattern.format() == Format::Full;
    let has_empty_rows = kept.filter(|_| follows_rows).map(|it| &it.learnt.has_empty_rows);
    let is_full = has_empty_rows.is_some_and(|it| it.get() == Some(&false));
    let words = if is_full { 0 } else { (shape[0] * shape[1]).div_ceil(32) };
    let present = cx.device.allocate(words)?;
    let factors = walk::factors(&inputs, first_row);
    let per_share = tuning.pull_alone;
    let args = PullArgs { factors, present: present.pointer(), per_share, ..Zeroable::zeroed() };
    let bytes = shape[0] * shape[1] * element.size;
    let values = if by_rows {
        let values = cx.device.allocate(bytes)?;
        let args = PullArgs { values: values.pointer(), ..args };
        let each = cx.thread_each(shape[0]);
        // SAFETY: `check` has passed, and there is a value and a bit for each slot.
        unsafe { walk.compiled(cx, &inputs)?.launch(&cx.device, |it| it.pull_rows, each, &args)? };
        values
    } else if a.pattern.entries == 0 {
        cx.device.fill(&present, 0..present.len(), 0)?;
        cx.device.zeroed(bytes)?
    } else {
        // SAFETY: `check` has passed, and there is a bit for each slot and column unless all get a term.
        unsafe { by_shares(cx, walk, &inputs, args, &tuning, kept)? }
    };
    let mut pattern = DevicePattern::dense(shape, (!is_full).then_some(present));
    if let Some(has_empty_rows) = has_empty_rows.filter(|it| it.get().is_none()) {
        let has_gaps = count_entries(cx, &pattern)? < pattern.positions();
        if !*has_empty_rows.get_or_init(|| has_gaps) {
            pattern = DevicePattern::dense(shape, None);
        }
    }
    let by_slot = DeviceMatrix::new(pattern, element, values);
    let mut c = scalar::or_iso(cx, by_slot, walk.iso.as_ref())?;
    if let Some(bitmap) = c.pattern.bitmap().filter(|_| a.pattern.format() == Format::Hypersparse) {
        c = compact_slots(cx, c.clone(), &bitmap.words, &a.pattern)?;
    }
    let Some(rule) = walk.mask_rule().filter(|_| !by_rows) else { return Ok(c) };
    // Through axes the mask is never the frame, so C keeps its format.
    let [rows, columns] = mask.pattern.shape();
    let rule = if mask.pattern.is_dense() && c.pattern.is_dense() {
        rule
    } else {
        rule.through(1, [Axis::rows(rows), Axis::columns(columns)])
    };
    // SAFETY: the mask has C's shape, and a built-in type if its values are read.
    unsafe { combine::on_device(cx, &rule, [c, mask.clone()], ([rows, columns], 0)) }
}

/// How A's slots and entries are cut up.
struct Shares {
    count: usize,
    /// The slots and entries in each.
    per_share: usize,
    /// The threads that take each: a warp for a vector, or else one for every four columns of B.
    threads: usize,
    /// The shares in each group whose carries are folded first, if a row could leave very many.
    fold: Option<usize>,
}

impl Shares {
    /// `width` is the number of columns in B.
    fn new(cx: &Context, a: &DeviceMatrix, width: usize, tuning: &Tuning) -> Self {
        let items = a.pattern.entries + a.pattern.slots();
        let is_vector = width == 1;
        let threads = if is_vector { WARP_SIZE as usize } else { width.div_ceil(4) };
        let least = if is_vector { 8 * LEAST_SHARE } else { LEAST_SHARE };
        let most = if is_vector { tuning.pull_share } else { tuning.pull_wide_share };
        let even = items.saturating_mul(threads) / (cx.common.warps as usize * WARP_SIZE as usize);
        let per_share = even.max(least).min(most as usize);
        let longest_run = a.pattern.entries.min(a.pattern.columns) / per_share;
        let folds = !is_vector && longest_run >= tuning.pull_fold_from as usize;
        let fold = folds.then(|| (longest_run / 2).isqrt().max(4));
        Self { count: items.div_ceil(per_share), per_share, threads, fold }
    }
}

/// The slot at which each share starts. Its launch also clears any bits and holds any trial; with neither, the
/// `kept` cuts serve.
///
/// # Safety
/// As for [`by_shares`], with the shares set in `args`. What is kept is of this A.
unsafe fn cut(
    cx: &Context,
    args: PullArgs,
    kept: Option<&Spare<Cuts>>,
) -> Result<Arc<Buffer<u32>>> {
    let has_trial = args.least_repeats != 0;
    let per_share = args.per_share as usize;
    let kept = kept.filter(|_| args.present == Global::NULL);
    if let Some(cuts) =
        kept.and_then(Spare::get).filter(|it| it.per_share == per_share && !has_trial)
    {
        return Ok(cuts.slots);
    }
    let slots = Arc::new(cx.device.allocate::<u32>(args.shares as usize + 2)?);
    let mut each = cx.thread_each(args.shares as usize + 1);
    if has_trial {
        each = Shape { grid: each.grid + 1, shared_bytes: TRIAL_BYTES, ..each };
    }
    let args = PullArgs { cuts: slots.pointer(), ..args };
    // SAFETY: the caller's promise, and there is a cut for each share, the end and the verdict.
    unsafe { cx.launch::<CutShares>(Constants::default(), each, &args)? };
    if let Some(kept) = kept {
        kept.set(&cx.device, Cuts { per_share, slots: Arc::clone(&slots) });
    }
    Ok(slots)
}

/// Gives the values.
///
/// # Safety
/// `args` must describe the inputs, of which A has an entry, and room for their product's bits or
/// none if it has no gaps.
unsafe fn by_shares(
    cx: &Context,
    walk: &Walk,
    inputs: &[DeviceMatrix; 3],
    mut args: PullArgs,
    tuning: &Tuning,
    kept: Option<Kept>,
) -> Result<Buffer<u8>> {
    let [_, a, b] = inputs;
    let monoid = walk.semiring.monoid();
    let device = &cx.device;
    let width = b.pattern.columns;
    let size = monoid.element().size;
    let Shares { count: shares, per_share, threads, fold } = Shares::new(cx, a, width, tuning);
    let per_warp = entries::shared_bytes(size as u32, b.pattern.bitmap().is_some());
    let table = if width == 1 { Table::new(cx, walk, inputs, per_warp, tuning) } else { None };
    let needs_skew =
        table.as_ref().is_some_and(|it| it.keeps == Keeps::Sampled) && tuning.pull_repeats > 0;
    let learnt = kept.map(|it| it.learnt);
    let is_skewed = learnt.and_then(|it| it.is_skewed.get().copied());
    let table = table.filter(|_| !needs_skew || is_skewed != Some(false));
    let has_trial = needs_skew && is_skewed.is_none();
    args.shares = u32::try_from(shares).expect("a share has several items");
    args.per_share = per_share as u32;
    args.least_repeats = if has_trial { tuning.pull_repeats } else { 0 };
    // SAFETY: the caller's promise. It runs while the rest is made ready.
    let cuts = unsafe { cut(cx, args, kept.and_then(|it| it.cuts))? };
    args.cuts = cuts.pointer();
    let values = device.allocate(a.pattern.slots() * width * size)?;
    let quads = width.div_ceil(4);
    let groups = fold.map_or(0, |fold| shares / fold);
    let carried = device.allocate((shares + groups) * quads)?;
    let carries = device.allocate(carried.len() * if width == 1 { size } else { 4 * size })?;
    args.values = values.pointer();
    args.carries = carries.pointer();
    args.carried = carried.pointer();
    args.fold = fold.unwrap_or(0) as u64;
    let compiled = walk.compiled(cx, inputs)?;
    let block = tuning.pull_block;
    let shape = Shape { block, ..cx.blocks((shares * threads).div_ceil(block as usize)) };
    // SAFETY: the caller's promise, and there is a row of carries for each share and each group.
    unsafe {
        if width == 1 {
            if table.is_none() || has_trial {
                let shared_bytes = block / WARP_SIZE * per_warp;
                let blocks_per_sm = match size == 8 && b.pattern.bitmap().is_none() {
                    true => (tuning.pull_double_threads / block).min(16),
                    false => tuning.pull_blocks,
                };
                let shape = Shape { blocks_per_sm, shared_bytes, ..shape };
                compiled.launch(device, |it| it.pull_entries, shape, &args)?;
            }
            if let Some(Table { keeps, count, shape }) = table {
                let compiled = compiled.with(Constant::Mode, keeps as u32);
                let args = PullArgs { hot: count, ..args };
                compiled.launch(device, |it| it.pull_entries, shape, &args)?;
            }
        } else {
            let in_quads = width.is_multiple_of(4) && b.pattern.format() == Format::Full;
            let shape = Shape { blocks_per_sm: tuning.pull_wide_blocks, ..shape };
            let compiled = compiled.with(Constant::Mode, in_quads.into());
            compiled.launch(device, |it| it.pull_wide, shape, &args)?;
        }
        let adding =
            operators::of_monoid(device, &monoid)?.with(Constant::Mode, (width > 1).into());
        adding.launch(device, |it| it.pull_fold_carries, cx.thread_each(groups * quads), &args)?;
        adding.launch(device, |it| it.pull_add_carries, cx.thread_each(shares * quads), &args)?;
    }
    // The verdict takes a wait, which only a matrix that is used again repays.
    if let Some(learnt) = learnt.filter(|it| has_trial && it.has_empty_rows.get().is_some()) {
        let mut verdict = [0];
        cuts.read(shares + 1, &mut verdict)?;
        learnt.is_skewed.get_or_init(|| verdict[0] != 0);
    }
    Ok(values)
}

/// The values of a vector that each block keeps in shared memory, and the launch that has room for them.
struct Table {
    keeps: Keeps,
    count: u32,
    shape: Shape,
}

impl Table {
    /// `per_warp` is the shared memory that a warp needs besides.
    fn new(
        cx: &Context,
        walk: &Walk,
        [_, a, b]: &[DeviceMatrix; 3],
        per_warp: u32,
        tuning: &Tuning,
    ) -> Option<Self> {
        let card = cx.device.properties();
        let size = b.element.size as u32;
        let warps = (card.shared_per_block / 2 / per_warp).min(WARP_SIZE);
        let room = card.shared_per_block - warps * per_warp;
        let entries = a.pattern.entries;
        let (keeps, count, each) = if tuning.pull_hot > 0 {
            (Keeps::First, (tuning.pull_hot.min(room) / size).min(b.pattern.rows as u32), size)
        } else {
            let count = 1 << (tuning.pull_sampled.min(room) / (size + 4)).checked_ilog2()?;
            let may_pay =
                entries >= tuning.pull_sampled_from as usize && b.pattern.rows > 2 * count as usize;
            (Keeps::Sampled, if may_pay && count >= WARP_SIZE { count } else { 0 }, size + 4)
        };
        let block = warps * WARP_SIZE;
        let shared_bytes = warps * per_warp + count * each;
        let shape = Shape { grid: card.sm_count, block, shared_bytes, blocks_per_sm: 1 };
        let is_read = walk.reads_values()[2] && b.iso.is_none();
        (is_read && count > 0 && warps > 0).then_some(Self { keeps, count, shape })
    }
}
