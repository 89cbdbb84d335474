//! A stable radix sort, least significant digit first, of only the bits that are in use.

use std::mem;

use warpblas_kernels::constants::Constants;
use warpblas_kernels::primitives::ROW_SHIFT;
use warpblas_kernels::primitives::sort::{
    BLOCK, CountDigits, DIGIT_BITS, ScatterDigits, SortArgs, TILE, scatter_bytes,
};
use warpblas_kernels::view::MAX_POSITIONS;

use super::Context;
use super::scan::{Weight, scan};
use crate::Result;
use crate::device::{Buffer, Shape};

pub(crate) struct Sorted {
    pub(crate) keys: Buffer<u64>,
    /// The position that each key came from.
    pub(crate) sources: Buffer<u32>,
}

/// The shift and the width of each digit of the numbers below `bound`, from bit `first` on.
fn digits(first: u32, bound: usize) -> impl Iterator<Item = (u32, u32)> {
    let bits = bound.next_power_of_two().ilog2();
    let passes = bits.div_ceil(DIGIT_BITS);
    // Equal widths, since a narrower digit stores in longer runs.
    let start = move |pass: u32| bits * pass / passes;
    (0..passes).map(move |pass| (first + start(pass), start(pass + 1) - start(pass)))
}

/// Sorts keys that lie within a shape. A side given as 1 is ignored.
pub(crate) fn sort(cx: &Context, keys: Buffer<u64>, shape: [usize; 2]) -> Result<Buffer<u64>> {
    passes(cx, keys, shape, Sources::Dropped).map(|(keys, _)| keys)
}

/// As [`sort`], and tells where each key came from.
pub(crate) fn sort_with_sources(
    cx: &Context,
    keys: Buffer<u64>,
    shape: [usize; 2],
) -> Result<Sorted> {
    let (keys, sources) = passes(cx, keys, shape, Sources::Kept)?;
    Ok(Sorted { keys, sources: sources.expect("there is at least one pass") })
}

#[derive(PartialEq)]
enum Sources {
    Kept,
    Dropped,
}

fn passes(
    cx: &Context,
    mut keys: Buffer<u64>,
    [rows, columns]: [usize; 2],
    wanted: Sources,
) -> Result<(Buffer<u64>, Option<Buffer<u32>>)> {
    let with_sources = wanted == Sources::Kept;
    let device = &cx.device;
    let count = keys.len();
    assert!(count <= MAX_POSITIONS);
    let tiles = count.div_ceil(TILE as usize);
    let allocate_sources = || with_sources.then(|| device.allocate::<u32>(count)).transpose();
    let mut spare_keys = device.allocate(count)?;
    let mut sources = None;
    let mut spare_sources = None;
    let mut passes: Vec<_> = digits(0, columns).chain(digits(ROW_SHIFT, rows)).collect();
    if passes.is_empty() {
        // The first pass numbers the sources.
        passes.push((0, 0));
    }
    for (shift, bits) in passes {
        if spare_sources.is_none() {
            spare_sources = allocate_sources()?;
        }
        let counts = device.allocate((tiles << bits) + 1)?;
        let args = SortArgs {
            keys: keys.pointer(),
            sources: Buffer::pointer_or_null(sources.as_ref()),
            sorted_keys: spare_keys.pointer(),
            sorted_sources: Buffer::pointer_or_null(spare_sources.as_ref()),
            counts: counts.pointer(),
            count: count as u64,
            shift,
            digits: 1 << bits,
        };
        let shape = |shared_bytes, blocks_per_sm| Shape {
            grid: tiles as u32,
            block: BLOCK,
            shared_bytes,
            blocks_per_sm,
        };
        let constants = Constants::default();
        let staged = scatter_bytes(with_sources);
        // SAFETY: `counts` has a word for each digit of each tile. They add up to `count`, so once
        // scanned they send every key to a place of its own in the spare arrays.
        unsafe {
            cx.launch::<CountDigits>(constants, shape(4 * BLOCK, 0), &args)?;
            scan(cx, &counts, &counts, Weight::Itself)?;
            cx.launch::<ScatterDigits>(constants, shape(staged, cx.common.sort_blocks), &args)?;
        }
        mem::swap(&mut keys, &mut spare_keys);
        mem::swap(&mut sources, &mut spare_sources);
    }
    Ok((keys, sources))
}
