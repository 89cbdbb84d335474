//! Chooses the variants for a product, from its formats and a sample of its rows.

use warpblas_kernels::ops::mxm::{Outputs, Sink};

use super::findings::Findings;
use super::launcher::Launcher;
use super::survey::survey;
use super::variants::Sharing;
use super::{Product, buckets, dense, giants, hubs, mirrors, narrow, wedges};
use crate::ops::mxm::Variant;
use crate::ops::prelude::*;

fn mean_length(matrix: &DeviceMatrix) -> f64 {
    matrix.pattern.entries as f64 / matrix.pattern.slots().max(1) as f64
}

/// Computes the product into `outputs`.
///
/// # Safety
/// `outputs` must hold what `sink` needs.
pub(super) unsafe fn run(
    cx: &Context,
    product: &Product,
    sink: Sink,
    outputs: Outputs,
) -> Result<()> {
    let Product { mask, a, b, .. } = *product;
    if [mask, a, b].iter().any(|matrix| matrix.pattern.entries == 0) {
        return Ok(());
    }
    // SAFETY: the caller's promise.
    let launcher = unsafe { Launcher::new(cx, product, sink, outputs)? };
    match (a.pattern.is_dense(), b.pattern.is_dense()) {
        (true, true) => dense::run(launcher),
        (true, false) => sparse_dense(&launcher, mean_length(b)),
        (false, true) => sparse_dense(&launcher, mean_length(a)),
        (false, false) => sparse_sparse(&launcher),
    }
}

fn sparse_dense(launcher: &Launcher, length: f64) -> Result<()> {
    let sharing = match launcher.tuning.forced() {
        None => launcher.sharing(length),
        Some(Variant::Thread) => Sharing::THREAD,
        Some(_) => Sharing::WARP,
    };
    tracing::debug!(length, ?sharing, "one operand is dense");
    launcher.sparse_dense(length, sharing)
}

fn choose(launcher: &Launcher, findings: Findings) -> Variant {
    let tuning = &launcher.tuning;
    let Findings { allowed, shorter, longer, .. } = findings;
    if longer <= tuning.thread_up_to.into() {
        Variant::Thread
    } else if longer <= tuning.sieve_up_to.into() && launcher.rows_are_near(allowed) {
        Variant::Sieve
    } else if shorter >= tuning.buckets_from_length.into()
        && findings.work(launcher.args.count) >= tuning.buckets_from_work.into()
        && buckets::is_worth_its_memory(launcher.product)
    {
        Variant::Resident
    } else {
        Variant::Search
    }
}

fn sparse_sparse(launcher: &Launcher) -> Result<()> {
    let tuning = &launcher.tuning;
    let forced = tuning.forced();
    let product = launcher.product;
    let guessed = Findings::guessed(mean_length(product.a), mean_length(product.b));
    let weight = if launcher.sink == Sink::Total { 1.0 } else { 2.0 };
    let work = weight * f64::from(launcher.args.count) * guessed.shorter.max(1.0);
    let may_hide_giant = giants::are_possible(launcher)
        && launcher.longest_possible() >= tuning.survey_from_length as usize;
    let surveyed = (work >= tuning.survey_from.into() || may_hide_giant)
        && matches!(forced, None | Some(Variant::Search | Variant::MergePath));
    let findings = if surveyed { survey(launcher)? } else { guessed };
    let variant = forced.unwrap_or_else(|| match surveyed {
        true => choose(launcher, findings),
        // Means hide skew. Both of these cope with any rows, but only search cuts a few pairs up.
        false if launcher.rows_are_near(1.0) && launcher.parts(launcher.whole_mask()) == 1 => {
            Variant::Sieve
        }
        false => Variant::Search,
    });
    tracing::debug!(surveyed, %variant, "{findings:.1?}");
    let run = |launcher: &Launcher| by_variant(launcher, variant, findings);
    match giants::length(launcher, &findings) {
        Some(length) => giants::apart(launcher, length, run),
        None => run(launcher),
    }
}

fn by_variant(launcher: &Launcher, variant: Variant, findings: Findings) -> Result<()> {
    let Findings { shorter, longer, .. } = findings;
    if matches!(variant, Variant::Thread | Variant::Sieve)
        && let Some(triangle) = wedges::guess(launcher, &findings)
        && wedges::try_within(launcher, triangle, &findings)?
    {
        return Ok(());
    }
    match variant {
        Variant::Thread => launcher.thread(),
        Variant::Sieve => launcher.sieve(longer),
        Variant::MergePath => launcher.merge_path(launcher.whole_mask(), shorter + longer),
        Variant::Search => launcher.search(launcher.whole_mask(), longer.min(2.0 * shorter)),
        Variant::Resident => by_buckets(launcher, findings),
    }
}

/// The buckets, with each help that the survey has found to pay.
fn by_buckets(launcher: &Launcher, findings: Findings) -> Result<()> {
    let tuning = &launcher.tuning;
    let work = findings.work(launcher.args.count);
    if launcher.sink != Sink::Total && work < tuning.stored_helps_from.into() {
        return buckets::run(launcher, findings.shorter);
    }
    let uses_hubs = findings.hubs >= tuning.hubs_from.into() && hubs::may_apply(launcher);
    let uses_codes =
        100.0 * findings.narrow >= tuning.narrow_from.into() && narrow::may_apply(launcher);
    let uses_mirrors =
        100.0 * findings.mirrored >= tuning.mirrors_from.into() && mirrors::may_apply(launcher);
    let compute = |launcher: &Launcher| match uses_hubs {
        true => hubs::run(launcher, findings.shorter),
        false => buckets::run(launcher, findings.shorter),
    };
    let with_codes = |launcher: &Launcher| match uses_codes {
        true => narrow::with_codes(launcher, compute),
        false => compute(launcher),
    };
    if uses_mirrors { mirrors::with_half(launcher, with_codes) } else { with_codes(launcher) }
}
