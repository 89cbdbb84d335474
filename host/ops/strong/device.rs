//! Takes the giant, joins opposite arcs, and spreads labels over what is left, for a bounded number of passes.

use warpblas_kernels::ops::strong::giant::{
    Classify, FindPivot, GiantArgs, Kinds, MarkOpen, OpenArgs, PlantGiant,
};
use warpblas_kernels::ops::strong::labels::{JoinCycles, JoinOpposites, LabelArgs, Sift, Spread};

use super::{StrongRoots, Tuning, cpu, row_of};
use crate::cpu::sort::sort_by_key;
use crate::ops::frontier::levels_nearby;
use crate::ops::links::{Links, flatten};
use crate::ops::prelude::*;
use crate::storage::Compressed;

/// The matrices have passed the operation's check.
pub(super) fn roots(
    op: &StrongRoots,
    cx: &Context,
    out: &DeviceMatrix,
    into: &DeviceMatrix,
) -> Result<Array> {
    let vertices = out.pattern.rows;
    let forest = cx.device.allocate(vertices)?;
    let kinds = plant_giant(cx, out, into, &forest)?;
    let links = join_opposites(cx, out, &kinds, &forest)?;
    let links = join_by_labels(op, cx, links, &forest)?;
    // SAFETY: each vertex has a pointer, which joins only lower.
    unsafe { flatten(cx, out, &forest)? };
    if links.len() > 0 {
        return finish_on_cpu(op, &links, &forest);
    }
    Ok(DeviceMatrix::row(forest).into())
}

/// Fills the forest.
fn plant_giant(
    cx: &Context,
    out: &DeviceMatrix,
    into: &DeviceMatrix,
    forest: &Buffer<u32>,
) -> Result<Buffer<Kinds>> {
    let pivot = cx.device.zeroed(1)?;
    let least = cx.device.allocate(1)?;
    cx.device.fill(&least, 0..1, u8::MAX)?;
    let kinds = cx.device.allocate(forest.len().div_ceil(32))?;
    let mut args = GiantArgs {
        out: out.view(),
        into: into.view(),
        pivot: pivot.pointer(),
        levels: [Global::NULL; 2],
        kinds: kinds.pointer(),
        least: least.pointer(),
        forest: forest.pointer(),
    };
    let constants = Constants::default()
        .with(Constant::FormA, out.pattern_form())
        .with(Constant::FormB, into.pattern_form());
    let shape = cx.thread_each(forest.len());
    let depth = Tuning::of(cx).strong_depth;
    // SAFETY: each matrix is the other's transpose, the pivot is a vertex, and each array covers all vertices.
    unsafe {
        cx.launch::<FindPivot>(constants, shape, &args)?;
        let source = pivot.download()?[0] as u32;
        let forward = levels_nearby(cx, [out, into], source, depth)?;
        let backward = levels_nearby(cx, [into, out], source, depth)?;
        args.levels = [forward.pointer(), backward.pointer()];
        cx.launch::<Classify>(constants, shape, &args)?;
        cx.launch::<PlantGiant>(constants, shape, &args)?;
    }
    Ok(kinds)
}

/// Gives the arcs that are then between two trees, and may lie on a cycle.
fn join_opposites(
    cx: &Context,
    out: &DeviceMatrix,
    kinds: &Buffer<Kinds>,
    forest: &Buffer<u32>,
) -> Result<Links> {
    let constants = Constants::default().with(Constant::FormA, out.pattern_form());
    let open = |marking| OpenArgs { marking, kinds: kinds.pointer() };
    let args =
        |list| LabelArgs { out: out.view(), list, forest: forest.pointer(), ..Zeroable::zeroed() };
    tracing::debug!(steps = out.pattern.entries, "the work of strong components");
    // SAFETY: each end of an arc has a kind, a row and a pointer. Labels that have not settled are not read.
    unsafe {
        let links = Links::marked_by::<MarkOpen>(cx, out, constants, open)?;
        cx.launch::<JoinOpposites>(constants, cx.thread_each(links.len()), &args(links.list()))?;
        links.sifted_by::<Sift>(cx, Constants::default(), args)
    }
}

/// Gives the links that are undecided when the passes run out.
fn join_by_labels(
    op: &StrongRoots,
    cx: &Context,
    mut links: Links,
    forest: &Buffer<u32>,
) -> Result<Links> {
    let tuning = Tuning::of(cx);
    let mut burst = tuning.strong_burst;
    let mut passes = 0;
    let mut steps = 0;
    while links.len() > 0 && passes < tuning.strong_passes {
        let before = links.len();
        let most = burst.min(tuning.strong_passes - passes);
        let round;
        (links, round) = spread_labels(cx, links, forest, most, passes)?;
        passes += round.passes;
        steps += before * round.passes as usize;
        // While short cycles keep closing, the graph grows shallower, and labels need go no further.
        if round.has_settled || links.len() > before - before.div_ceil(8) {
            burst = tuning.strong_burst.max(2 * round.passes);
        }
        interrupt::check()?;
        (op.watcher)(passes.into());
    }
    tracing::debug!(steps, rounds = passes, "the work of strong components");
    Ok(links)
}

struct Round {
    passes: u32,
    has_settled: bool,
}

/// Spreads new labels for at most so many passes, joins the cycles that they show, and gives the links that are left.
fn spread_labels(
    cx: &Context,
    links: Links,
    forest: &Buffer<u32>,
    most: u32,
    salt: u32,
) -> Result<(Links, Round)> {
    let labels = cx.device.allocate(2 * forest.len())?;
    cx.device.fill(&labels, 0..labels.len(), u8::MAX)?;
    let changes = cx.device.zeroed(most as usize)?;
    let args = LabelArgs {
        list: links.list(),
        forest: forest.pointer(),
        labels: labels.pointer(),
        changes: changes.pointer(),
        salt: salt.reverse_bits(),
        ..Zeroable::zeroed()
    };
    let constants = Constants::default();
    let shape = cx.thread_each(links.len());
    // SAFETY: each vertex has a pointer and two labels, a label names a vertex, and each pass has a word.
    unsafe {
        for pass in 0..most.into() {
            cx.launch::<Spread>(constants, shape, &LabelArgs { pass, ..args })?;
        }
        cx.launch::<JoinCycles>(constants, shape, &args)?;
        let quiet = changes.download()?.iter().position(|&change| change == 0);
        let round = Round {
            passes: quiet.map_or(most, |pass| pass as u32 + 1),
            has_settled: quiet.is_some(),
        };
        let args = |list| LabelArgs { list, are_settled: round.has_settled.into(), ..args };
        Ok((links.sifted_by::<Sift>(cx, constants, args)?, round))
    }
}

/// The forest is flat, and the links are between its roots.
fn finish_on_cpu(op: &StrongRoots, links: &Links, forest: &Buffer<u32>) -> Result<Array> {
    tracing::info!("the CPU takes over, for {} arcs that labels have not decided", links.len());
    (op.hands_over)(StrongRoots::NAME);
    let vertices = forest.len();
    let mut links = links.download()?;
    sort_by_key(&mut links, vertices, |link| link.from)?;
    let mut offsets = memory::zeroed(vertices + 1)?;
    links.iter().for_each(|link| offsets[link.from as usize] += 1);
    memory::lengths_to_offsets(&mut offsets);
    let indices = memory::tabulated(links.len(), |at| links[at].to)?;

    let arcs = Compressed { row_ids: None, offsets: &offsets, indices: &indices };
    let roots = cpu::roots(arcs, vertices, op.watcher)?;
    let trees = forest.download()?;
    memory::tabulated(vertices, |vertex| roots[trees[vertex] as usize]).map(row_of)
}
