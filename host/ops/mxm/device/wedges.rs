//! Tries the wedges on a pattern that the survey has found triangular, and says whether it was.

use std::sync::Arc;

use warpblas_kernels::ops::mxm::wedges::signatures::{SignArgs, SignRows};
use warpblas_kernels::ops::mxm::wedges::triangle::Triangle;
use warpblas_kernels::ops::mxm::{Sink, WedgeArgs};
use warpblas_kernels::view::MAX_POSITIONS;

use super::Product;
use super::findings::Findings;
use super::launcher::Launcher;
use crate::ops::prelude::*;

pub(super) const REFUTED: &str = "the pattern is not triangular after all";

/// Whether the mask, A and B are one sparse pattern, with enough entries for the wedges to pay.
pub(super) fn may_apply(launcher: &Launcher) -> bool {
    let Product { mask, a, b, window, .. } = *launcher.product;
    let pattern = &mask.pattern;
    [a, b].iter().all(|operand| Arc::ptr_eq(&operand.pattern, pattern))
        && pattern.format() == Format::Sparse
        && window.is_none()
        && pattern.entries >= launcher.tuning.wedges_from as usize
        && pattern.entries + pattern.rows <= MAX_POSITIONS
}

/// The triangle to try, if the wedges promise to be faster than a thread for each pair, or the sieve. Where
/// neighbours share their rows of B, that is only so if there is nothing to store.
pub(super) fn guess(launcher: &Launcher, findings: &Findings) -> Option<Triangle> {
    let tuning = &launcher.tuning;
    let is_scattered = 100.0 * findings.scattered >= tuning.scattered_from.into();
    let pays = findings.longer <= tuning.wedges_up_to.into()
        && (is_scattered || launcher.sink == Sink::Total);
    findings.triangle.filter(|_| pays)
}

/// Computes a product for which [`may_apply`] holds, unless it gives `false`. Another variant must then do so,
/// and each sum that it stores takes the place of any from here.
///
/// It does not wait for a total's check, which goes to the total's second word.
pub(super) fn try_within(
    launcher: &Launcher,
    triangle: Triangle,
    findings: &Findings,
) -> Result<bool> {
    let Launcher { cx, tuning, sink, product, .. } = *launcher;
    let pattern = &product.a.pattern;
    let signatures_pay = 100.0 * findings.spared >= tuning.signatures_from.into()
        && pattern.entries >= tuning.hot_entries as usize;
    // Tallies cannot be taken back, so for them the pass that signs the rows checks them first.
    let is_signed = signatures_pay || sink == Sink::Tally;
    let words = if is_signed { pattern.rows.div_ceil(4) } else { 0 };
    if is_signed && !cx.device.has_room_for(4 * words as u64 + 4) {
        return Ok(false);
    }
    let signatures = cx.device.allocate(words)?;
    let awaited = (sink != Sink::Total).then(|| cx.device.zeroed::<u32>(1)).transpose()?;
    let refuted = match &awaited {
        Some(word) => word.pointer(),
        None => launcher.args.outputs.total.offset(1).cast(),
    };
    if is_signed {
        let args = SignArgs { matrix: product.a.view(), signatures: signatures.pointer(), refuted };
        let constants = Constants::default().with(Constant::Triangle, triangle as u32);
        // SAFETY: the matrix is sparse, and there is a word for each four of its rows.
        unsafe { cx.launch::<SignRows>(constants, cx.thread_each(words), &args)? };
    }
    let hot = match triangle {
        Triangle::Upper => (pattern.entries as u32).saturating_sub(tuning.hot_entries),
        Triangle::Lower => tuning.hot_entries,
    };
    let args = WedgeArgs { signatures: signatures.pointer().cast(), refuted, hot, padding: 0 };
    // SAFETY: `may_apply` holds, and the signatures are null unless they have been made.
    unsafe { launcher.wedges(triangle, args)? };
    match awaited {
        Some(word) if word.download()?[0] != 0 => {
            tracing::debug!("{REFUTED}");
            Ok(false)
        }
        _ => Ok(true),
    }
}
