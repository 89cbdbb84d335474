//! Chooses the variants for a product, from its formats and a sample of its rows.

use warpblas_kernels::ops::mxm::{Outputs, Sink};

use super::launcher::Launcher;
use super::survey::{Findings, survey};
use super::variants::Sharing;
use super::{Product, buckets, dense, hubs, narrow};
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

fn choose(launcher: &Launcher, Findings { allowed, shorter, longer, .. }: Findings) -> Variant {
    let tuning = &launcher.tuning;
    let pairs = f64::from(launcher.args.count) * allowed;
    if longer <= tuning.thread_up_to.into() {
        Variant::Thread
    } else if longer <= tuning.sieve_up_to.into() && launcher.rows_are_near(allowed) {
        Variant::Sieve
    } else if shorter >= tuning.buckets_from_length.into()
        && pairs * shorter >= tuning.buckets_from_work.into()
        && buckets::is_worth_its_memory(launcher.product)
    {
        Variant::Resident
    } else {
        Variant::Search
    }
}

fn sparse_sparse(launcher: &Launcher) -> Result<()> {
    let tuning = &launcher.tuning;
    let forced = launcher.tuning.forced();
    let product = launcher.product;
    let pairs = product.mask.pattern.positions() as f64;
    let guessed = Findings::guessed(mean_length(product.a), mean_length(product.b));
    let surveyed = pairs * guessed.shorter.max(1.0) >= tuning.survey_from.into()
        && matches!(forced, None | Some(Variant::Search | Variant::MergePath));
    let may_use_hubs = surveyed && forced.is_none() && hubs::may_apply(launcher);
    let findings = if surveyed { survey(launcher, may_use_hubs)? } else { guessed };
    let Findings { shorter, longer, narrow, hubs, .. } = findings;
    let variant = forced.unwrap_or_else(|| match surveyed {
        true => choose(launcher, findings),
        // Means hide skew, and search copes with any rows.
        false => Variant::Search,
    });
    tracing::debug!(
        surveyed,
        %variant,
        "a pair's rows average {shorter:.1} and {longer:.1} columns, with {hubs:.1} hub columns"
    );
    match variant {
        Variant::Thread => launcher.thread(),
        Variant::Sieve => launcher.sieve(longer),
        Variant::MergePath => launcher.merge_path(launcher.whole_mask(), shorter + longer),
        Variant::Search => launcher.search(launcher.whole_mask(), longer.min(2.0 * shorter)),
        Variant::Resident => {
            let uses_hubs = may_use_hubs && hubs >= tuning.hubs_from.into();
            let run = |it: &Launcher| {
                if uses_hubs { hubs::run(it, shorter) } else { buckets::run(it, shorter) }
            };
            match 100.0 * narrow >= tuning.narrow_from.into() && narrow::may_apply(launcher) {
                true => narrow::with_codes(launcher, run),
                false => run(launcher),
            }
        }
    }
}
