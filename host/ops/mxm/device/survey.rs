//! Samples a sparse × sparse product on the device, for the planner.

use warpblas_kernels::ops::mxm::survey::{
    BLOCKS, HUBS, MIRRORS, Sample, Samples, Survey, SurveyArgs, WEDGES,
};
use warpblas_kernels::ops::mxm::wedges::triangle::Triangle;

use super::findings::Findings;
use super::launcher::Launcher;
use super::{giants, hubs, mirrors, wedges};
use crate::ops::prelude::*;

pub(super) fn survey(launcher: &Launcher) -> Result<Findings> {
    let cx = launcher.cx;
    let mailbox = cx.device.mailbox::<Samples>()?;
    let args = SurveyArgs {
        operands: launcher.args.operands,
        samples: mailbox.pointer(),
        count: launcher.args.count.into(),
    };
    let mut mode = 0;
    if hubs::may_apply(launcher) {
        mode |= HUBS;
    }
    if mirrors::may_apply(launcher) {
        mode |= MIRRORS;
    }
    if wedges::may_apply(launcher) {
        mode |= WEDGES;
    }
    let (blocks, bytes) = match giants::are_possible(launcher) {
        true => (3 * BLOCKS, size_of::<Samples>()),
        false => (BLOCKS, size_of::<[Sample; BLOCKS]>()),
    };
    let constants = launcher.patterns.with(Constant::Mode, mode);
    // SAFETY: the kernel follows the matrices' own offsets, and each block stores its own findings.
    unsafe { cx.launch::<Survey>(constants, cx.blocks(blocks), &args)? };
    let mut samples = Samples::zeroed();
    mailbox.receive_start(&mut bytemuck::bytes_of_mut(&mut samples)[..bytes])?;

    let sum = |field: fn(&Sample) -> u32| -> f64 {
        samples.of_mask.iter().map(field).map(f64::from).sum()
    };
    let mean = |field| sum(field) / sum(|sample| sample.pairs).max(1.0);
    let wedges = sum(|sample| sample.wedges).max(1.0);
    let sampled = args.count.min(BLOCKS as u64 * u64::from(cx.common.block));
    let [of_a, of_b] = samples.longest.map(|rows| rows.into_iter().fold(0, u32::max));
    Ok(Findings {
        allowed: sum(|sample| sample.pairs) / sampled as f64,
        shorter: mean(|sample| sample.shorter),
        longer: mean(|sample| sample.longer),
        narrow: mean(|sample| sample.narrow),
        hubs: mean(|sample| sample.hubs),
        mirrored: mean(|sample| sample.mirrored),
        scattered: sum(|sample| sample.scattered) / wedges,
        spared: sum(|sample| sample.spared) / wedges,
        triangle: match [mean(|sample| sample.within[0]), mean(|sample| sample.within[1])] {
            [1.0, _] => Some(Triangle::Upper),
            [_, 1.0] => Some(Triangle::Lower),
            _ => None,
        },
        longest: of_a.min(of_b),
    })
}
