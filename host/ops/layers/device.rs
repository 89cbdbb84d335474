//! Deals a pass's heads to lanes, and launches it. Nothing here allocates or waits.

use warpblas_kernels::ops::layers::rules::Dropout;
use warpblas_kernels::ops::layers::{
    Flag, LayerArgs, MOST_SPAN, ROLES, Role, SAVED_REALS, aggregate, attention, dots, softmax,
};

use super::{Layout, Pass, Reduce, Step, Tuning};
use crate::ops::prelude::*;

/// How the values of one head lie across lanes. The kernels' `lanes.rs` has the terms.
struct Lanes {
    piece: usize,
    span: usize,
    group: usize,
    slices: usize,
    groups: usize,
}

impl Lanes {
    fn of(pass: &Pass) -> Self {
        let key_width = if pass.is_additive() { pass.width } else { pass.key_width };
        let widths = match pass.step {
            Step::Dots => [key_width; 2],
            Step::Attend | Step::RepayTargets | Step::RepaySources => [key_width, pass.width],
            Step::SumScores | Step::Share | Step::AverageSlopes | Step::RepayScores => [1; 2],
            _ => [pass.width; 2],
        };
        let widest = widths[0].max(widths[1]);
        let divides = |piece: usize| widths.iter().all(|width| width % piece == 0);
        let piece = match pass.features.size() {
            2 if divides(8) => 8,
            _ if divides(4) => 4,
            _ => 1,
        };
        let warp = WARP_SIZE as usize;
        let takes_dots = match pass.step {
            Step::Attend => !pass.is_additive(),
            step => matches!(
                step,
                Step::Dots | Step::RepayWeights | Step::RepayTargets | Step::RepaySources
            ),
        };
        if !takes_dots {
            // Each lane of attention takes an `exp` for an edge, so even odd widths go four to a lane.
            let span = if pass.step == Step::Attend { piece.max(4) } else { piece };
            let slices = widest.div_ceil(span);
            return Self { piece, span, group: 1, slices, groups: slices };
        }
        let span = if widest <= 4 * warp { piece.max(4) } else { MOST_SPAN };
        let group = widest.div_ceil(span).next_power_of_two().min(warp);
        let slices = widest.div_ceil(group * span);
        Self { piece, span, group, slices, groups: if sums_rows(pass) { slices } else { 1 } }
    }

    fn threads_per_task(&self, pass: &Pass) -> usize {
        pass.heads * self.groups * self.group
    }
}

/// Whether it writes to vertices, and so has the parts of long rows to join.
fn sums_rows(pass: &Pass) -> bool {
    !matches!(pass.writes(), [Role::Weights | Role::WeightSlopes | Role::Shares])
}

/// The room for the sums of long rows' parts.
pub(crate) fn scratch_bytes(pass: &Pass, layout: Layout) -> usize {
    let per_thread = SAVED_REALS * pass.features.computed_in().size();
    let per_part = Lanes::of(pass).threads_per_task(pass) * per_thread;
    if sums_rows(pass) { layout.parts.saturating_mul(per_part) } else { 0 }
}

fn constants(pass: &Pass, lanes: &Lanes) -> Constants {
    let flags = [
        (Flag::Weighted, pass.is_weighted),
        (Flag::Mean, pass.reduce == Reduce::Mean),
        (Flag::Max, pass.reduce == Reduce::Max),
        (Flag::Min, pass.reduce == Reduce::Min),
        (Flag::Additive, pass.is_additive()),
        (Flag::Dropout, pass.dropout > 0.0),
        (Flag::Wide, lanes.group > 1 && lanes.slices > 1),
    ];
    let mode = flags.into_iter().map(|(flag, is_set)| u32::from(is_set) << flag as u32).sum();
    Constants::default()
        .with(Constant::TypeA, pass.features as u32)
        .with(Constant::TypeB, pass.numbers as u32)
        .with(Constant::Mode, mode)
        .with(Constant::Group, lanes.group as u32)
        .with(Constant::Span, lanes.span as u32)
        .with(Constant::Piece, lanes.piece as u32)
}

/// Queues a pass that has been checked.
///
/// # Safety
/// `words` must be what `Arrange` gave for this layout. Each array that the pass reads or writes must be aligned to
/// 16 bytes, and as large as it says for that graph, and `scratch` must have [`scratch_bytes`]. What it writes must
/// overlap nothing.
pub(crate) unsafe fn launch(
    cx: &Context,
    pass: &Pass,
    layout: Layout,
    words: Global<u32>,
    arrays: [Global<u8>; ROLES],
    scratch: Global<u8>,
) -> Result<()> {
    let lanes = Lanes::of(pass);
    let constants = constants(pass, &lanes);
    let block = Tuning::new(&cx.overrides).layer_block;
    let walk = LayerArgs {
        tasks: words,
        offsets: words.offset(layout.offsets().start),
        ends: words.offset(layout.ends().start),
        edges: words.offset(layout.numbers().start),
        arrays,
        scratch: if sums_rows(pass) { scratch } else { Global::NULL },
        factor: pass.factor(),
        dropout: Dropout::with_chance(pass.dropout),
        count: layout.tasks() as u32,
        parts: layout.parts as u32,
        joins: 0,
        heads: pass.heads as u32,
        key_width: pass.key_width as u32,
        width: pass.width as u32,
        slices: lanes.slices as u32,
        groups: lanes.groups as u32,
    };
    let join = LayerArgs { count: if sums_rows(pass) { walk.parts } else { 0 }, joins: 1, ..walk };
    let launch = match pass.step {
        Step::Aggregate => Context::launch::<aggregate::Aggregate>,
        Step::Apportion => Context::launch::<aggregate::Apportion>,
        Step::RepayValues => Context::launch::<aggregate::RepayValues>,
        Step::RepayWeights => Context::launch::<aggregate::RepayWeights>,
        Step::Dots => Context::launch::<dots::Dots>,
        Step::SumScores => Context::launch::<softmax::SumScores>,
        Step::Share => Context::launch::<softmax::Share>,
        Step::AverageSlopes => Context::launch::<softmax::AverageSlopes>,
        Step::RepayScores => Context::launch::<softmax::RepayScores>,
        Step::Attend => Context::launch::<attention::Attend>,
        Step::RepayTargets => Context::launch::<attention::RepayTargets>,
        Step::RepaySources => Context::launch::<attention::RepaySources>,
    };
    for args in [walk, join] {
        let threads = args.count as usize * lanes.threads_per_task(pass);
        let blocks = cx.blocks(threads.div_ceil(block as usize));
        // SAFETY: the caller's promise. The tasks hold only rows and positions of this graph, and the lanes
        // keep within a head.
        unsafe { launch(cx, constants, Shape { block, shared_bytes: 0, ..blocks }, &args)? };
    }
    Ok(())
}
