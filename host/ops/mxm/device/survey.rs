//! Samples a sparse × sparse product on the device, for the planner.

use warpblas_kernels::constants::Constant;
use warpblas_kernels::ops::mxm::survey::{Sample, Survey, SurveyArgs};

use super::launcher::Launcher;
use crate::Result;

/// As many samples as fit in a mailbox.
const BLOCKS: usize = 12;

/// Means over the pairs of rows that the mask names.
#[derive(Clone, Copy, Debug)]
pub(super) struct Findings {
    /// The share of the mask's positions that it allows. The other means are over those.
    pub(super) allowed: f64,
    /// The length of the shorter row.
    pub(super) shorter: f64,
    /// The length of the longer row.
    pub(super) longer: f64,
    /// The share that could be counted with 16-bit columns.
    pub(super) narrow: f64,
    /// The hub columns in the row that has fewer.
    pub(super) hubs: f64,
}

impl Findings {
    /// What to assume from the operands' mean row lengths alone.
    pub(super) fn guessed(of_a: f64, of_b: f64) -> Self {
        Self {
            allowed: 1.0,
            shorter: of_a.min(of_b),
            longer: of_a.max(of_b),
            narrow: 0.0,
            hubs: 0.0,
        }
    }
}

pub(super) fn survey(launcher: &Launcher, counts_hubs: bool) -> Result<Findings> {
    let cx = launcher.cx;
    let samples = cx.device.mailbox::<[Sample; BLOCKS]>()?;
    let args = SurveyArgs {
        operands: launcher.args.operands,
        samples: samples.pointer().cast(),
        count: launcher.product.mask.pattern.positions() as u64,
    };
    let constants = launcher.patterns.with(Constant::Mode, counts_hubs.into());
    // SAFETY: the kernel follows the matrices' own offsets, and each block stores one sample.
    unsafe { cx.launch::<Survey>(constants, cx.blocks(BLOCKS), &args)? };
    let samples = samples.receive()?;
    let sum = |field: fn(&Sample) -> u32| samples.iter().map(field).map(f64::from).sum::<f64>();
    let mean = |field| sum(field) / sum(|sample| sample.pairs).max(1.0);
    let sampled = args.count.min(BLOCKS as u64 * u64::from(cx.common.block));
    Ok(Findings {
        allowed: sum(|sample| sample.pairs) / sampled as f64,
        shorter: mean(|sample| sample.shorter),
        longer: mean(|sample| sample.longer),
        narrow: mean(|sample| sample.narrow),
        hubs: mean(|sample| sample.hubs),
    })
}
