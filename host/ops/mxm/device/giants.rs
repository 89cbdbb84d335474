//! Gives each of a few giant pairs many warps, when they lie among many short ones.

use warpblas_kernels::ops::mxm::giants::{GiantArgs, ListGiants};

use super::findings::Findings;
use super::launcher::Launcher;
use super::variants::Entries;
use crate::ops::mxm::tuning::FEWEST_PARTS;
use crate::ops::prelude::*;

/// Whether the shapes allow a giant pair, and the pairs are too many to be cut up anyway.
pub(super) fn are_possible(launcher: &Launcher) -> bool {
    launcher.longest_possible() >= launcher.tuning.giant_from as usize
        && launcher.parts(launcher.whole_mask()) == 1
}

/// The length from which both rows make a pair giant, if the survey has met such rows.
pub(super) fn length(launcher: &Launcher, findings: &Findings) -> Option<u32> {
    let share = findings.work(launcher.args.count) / f64::from(launcher.cx.common.warps);
    let length = launcher.tuning.giant_from.max(share as u32);
    (findings.longest >= length).then_some(length)
}

/// Has `run` compute the other pairs, and then searches those whose rows both have this `length`. If they
/// are too many to cut up, they fill the card as they are, and `run` gets all.
pub(super) fn apart(
    launcher: &Launcher,
    length: u32,
    run: impl FnOnce(&Launcher) -> Result<()>,
) -> Result<()> {
    let cx = launcher.cx;
    let count = launcher.args.count;
    let others = cx.device.allocate(count.div_ceil(32) as usize)?;
    let items =
        cx.device.allocate((cx.common.warps as usize / FEWEST_PARTS).min(count as usize))?;
    let found = cx.device.zeroed(1)?;
    let spread = cx.spread(count as usize, WARP_SIZE);
    let args = GiantArgs {
        operands: launcher.args.operands,
        others: others.pointer(),
        items: items.pointer(),
        found: found.pointer(),
        room: items.len() as u32,
        length,
        count,
        per_warp: spread.per_warp,
    };
    // SAFETY: there is a bit for each position, and the kernel keeps to the room for items.
    unsafe { cx.launch::<ListGiants>(launcher.patterns, spread.shape, &args)? };
    let giants = found.download()?[0] as usize;
    tracing::debug!(giants, length, "giant pairs");
    if giants == 0 || giants > items.len() {
        return run(launcher);
    }
    // SAFETY: the kernel has listed so many positions and written the bits. Both outlive the launches.
    unsafe {
        run(&launcher.keeping_to(others.pointer()))?;
        launcher.search(Entries::listed(items.pointer(), giants), length.into())
    }
}
