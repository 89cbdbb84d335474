//! Moves each entry of a matrix to a new place, by sorting the places' keys.

use std::sync::Arc;

use warpblas_kernels::constants::{Constant, Constants};
use warpblas_kernels::primitives::keys::{EntryKeys, EntryKeysArgs};
use warpblas_simt::warp::WARP_SIZE;

use super::Context;
use super::keys::{gather, pattern_of};
use super::sort::{Sorted, sort, sort_with_sources};
use crate::Result;
use crate::cpu::{GRAIN, memory, parallel, sort::sort_by_key};
use crate::device::Buffer;
use crate::storage::{DeviceMatrix, Format, HostMatrix, Pattern};

/// The key of the place to which each entry moves.
///
/// # Safety
/// The matrix must have no gaps, and any names in `moves` must cover it.
pub(crate) unsafe fn keys_of(
    cx: &Context,
    matrix: &DeviceMatrix,
    moves: EntryKeysArgs,
) -> Result<Buffer<u64>> {
    let count = matrix.pattern.entries;
    let keys = cx.device.allocate(count)?;
    let spread = cx.spread(count, WARP_SIZE);
    let args = EntryKeysArgs {
        matrix: matrix.view(),
        keys: keys.pointer(),
        count: count as u32,
        per_warp: spread.per_warp,
        ..moves
    };
    let constants = Constants::default().with(Constant::FormA, matrix.pattern_form());
    // SAFETY: the caller's promise, and there is a key for each entry.
    unsafe { cx.launch::<EntryKeys>(constants, spread.shape, &args)? };
    Ok(keys)
}

/// The matrix that entries move into.
pub(crate) struct Target {
    pub(crate) shape: [usize; 2],
    /// Sparse or hypersparse.
    pub(crate) format: Format,
    /// The shape, with 1 for a side that the sort can pass over.
    pub(crate) unsorted: [usize; 2],
}

/// # Safety
/// `moves` must send the entries, which have no gaps, to distinct places within `shape`. A stable
/// sort by the sides in `unsorted` must put them in order.
pub(crate) unsafe fn on_device(
    cx: &Context,
    matrix: DeviceMatrix,
    moves: EntryKeysArgs,
    Target { shape, format, unsorted }: Target,
) -> Result<DeviceMatrix> {
    // SAFETY: the caller's promise.
    let keys = unsafe { keys_of(cx, &matrix, moves)? };
    let DeviceMatrix { pattern, element, mut values, iso } = matrix;
    drop(pattern);

    let keys = if iso.is_some() {
        sort(cx, keys, unsorted)?
    } else {
        let Sorted { keys, sources } = sort_with_sources(cx, keys, unsorted)?;
        // SAFETY: the sources are a permutation of the entries.
        values = Arc::new(unsafe { gather(cx, &values, element.size, &sources, keys.len())? });
        keys
    };
    let pattern = Arc::new(pattern_of(cx, keys, shape, format)?);
    Ok(DeviceMatrix { pattern, element, values, iso })
}

/// A compressed matrix of this shape, with each entry at the place that `to` gives for its own.
pub(crate) fn on_cpu(
    matrix: &HostMatrix,
    shape: [usize; 2],
    to: impl Fn([u32; 2]) -> [u32; 2] + Sync,
) -> Result<HostMatrix> {
    // The sort holds every entry twice, so its source gets no more words than it needs.
    match u32::try_from(matrix.pattern.entries) {
        _ if matrix.pattern.bitmap().is_some() => {
            on_cpu(&matrix.to_format(Format::Sparse)?, shape, to)
        }
        _ if matrix.iso => in_words::<2>(matrix, shape, to),
        Ok(_) => in_words::<3>(matrix, shape, to),
        Err(_) => in_words::<4>(matrix, shape, to),
    }
}

/// An entry is its row, its column, and the low `N - 2` words of its source.
fn in_words<const N: usize>(
    matrix: &HostMatrix,
    shape: [usize; 2],
    to: impl Fn([u32; 2]) -> [u32; 2] + Sync,
) -> Result<HostMatrix> {
    let from = &*matrix.pattern;
    let mut entries = memory::zeroed::<[u32; N]>(from.entries)?;
    parallel::map(entries.chunks_mut(GRAIN).zip(from.tasks()), |(entries, positions)| {
        from.walk(positions).for_each(|(row, column, source)| {
            let [i, j] = to([row as u32, column as u32]);
            let words = [i, j, source as u32, (source as u64 >> u32::BITS) as u32];
            entries[source % GRAIN].copy_from_slice(&words[..N]);
        });
    });
    sort_places(&mut entries, shape)?;
    let source = |at: usize| {
        entries[at][2..].iter().rfold(0, |high, &word| high << u32::BITS | u64::from(word)) as usize
    };
    matrix.gathered_onto(pattern_of_places(&entries, shape)?, source)
}

/// Sorts entries that start with a row and a column within `shape`.
pub(crate) fn sort_places<const N: usize>(
    entries: &mut [[u32; N]],
    shape: [usize; 2],
) -> Result<()> {
    sort_by_key(entries, shape[1], |entry| entry[1])?;
    sort_by_key(entries, shape[0], |entry| entry[0])
}

/// The pattern of entries that [`sort_places`] has sorted.
pub(crate) fn pattern_of_places<const N: usize>(
    entries: &[[u32; N]],
    shape: [usize; 2],
) -> Result<Pattern> {
    let indices = memory::tabulated(entries.len(), |at| entries[at][1])?;
    let format = Format::compressed_for(shape[0], entries.len());
    Pattern::from_sorted(shape, format, |at| entries[at][0], indices)
}
