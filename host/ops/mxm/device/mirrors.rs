//! Computes one of each two mirrored entries of a symmetric product, and copies it to the other.

use std::sync::Arc;

use warpblas_kernels::algebra::Operator;
use warpblas_kernels::ops::mxm::Sink;
use warpblas_kernels::ops::mxm::mirrors::{CopyMirrors, FindMirrors, MirrorArgs};

use super::Product;
use super::launcher::Launcher;
use crate::ops::prelude::*;

/// Whether the product is stored, and is a matrix times its own transpose by a multiply that commutes.
pub(super) fn may_apply(launcher: &Launcher) -> bool {
    use Operator::{Land, Lor, Pair, Plus, Times};
    let Product { mask, structural, a, b, semiring, window, .. } = *launcher.product;
    let RawSemiring::Builtin(semiring) = semiring else { return false };
    let is_symmetric = match semiring.multiply {
        Pair => true,
        Times | Plus | Land | Lor => Arc::ptr_eq(&a.values, &b.values) && semiring.a == semiring.b,
        _ => false,
    };
    is_symmetric
        && Arc::ptr_eq(&a.pattern, &b.pattern)
        && matches!(launcher.sink, Sink::ValuesAndBits | Sink::Bits)
        && structural
        && window.is_none()
        && !mask.pattern.is_dense()
}

/// Has `run` compute the entries that are not copies, of a product for which [`may_apply`] holds. This
/// only saves time, so on a device that is short of memory `run` gets them all.
pub(super) fn with_half(
    launcher: &Launcher,
    run: impl FnOnce(&Launcher) -> Result<()>,
) -> Result<()> {
    let cx = launcher.cx;
    let count = launcher.args.count;
    if !cx.device.has_room_for(32 * u64::from(count)) {
        return run(launcher);
    }
    let sources = cx.device.allocate(count as usize)?;
    let computed = cx.device.allocate(sources.len().div_ceil(32))?;
    let spread = cx.spread(sources.len(), WARP_SIZE);
    let args = MirrorArgs {
        operands: launcher.args.operands,
        outputs: launcher.args.outputs,
        sources: sources.pointer(),
        computed: computed.pointer(),
        count,
        per_warp: spread.per_warp,
    };
    // SAFETY: A is B, so the mask is square. Both arrays have their place for each of its positions.
    unsafe { cx.launch::<FindMirrors>(launcher.patterns, spread.shape, &args)? };
    // SAFETY: that has written the bits, which outlive the call.
    run(&unsafe { launcher.keeping_to(computed.pointer()) })?;

    let size = match launcher.sink {
        Sink::Bits => 0,
        _ => launcher.product.semiring.monoid().element().size,
    };
    let constants = Constants::default().with(Constant::ValueSize, size as u32);
    // SAFETY: each source is a position of the mask, which has a bit and `size` bytes in the outputs.
    unsafe { cx.launch::<CopyMirrors>(constants, spread.shape, &args) }
}
