//! Runs tiles on the devices. Each device has a thread that takes the next tile when it is ready for
//! one, and another that uploads that tile while the one before it computes.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::Result;
use crate::cpu::parallel;
use crate::primitives::Context;
use crate::storage::{Block, DeviceMatrix};

/// The blocks that one launch sequence needs.
pub(crate) struct Tile<'a, const N: usize> {
    pub(crate) blocks: [Block<'a>; N],
    /// The most bytes that computing it takes beside them.
    pub(super) scratch: u64,
}

impl<const N: usize> Tile<'_, N> {
    pub(super) fn bytes(&self) -> u64 {
        self.bytes_after(&[]) + self.scratch
    }

    /// The bytes to upload for this tile when `earlier` is on the device.
    pub(super) fn bytes_after(&self, earlier: &[Block]) -> u64 {
        let is_new = |&place: &usize| {
            let mut there = earlier.iter().chain(&self.blocks[..place]);
            !there.any(|other| other.same_as(&self.blocks[place]))
        };
        (0..N).filter(is_new).map(|place| self.blocks[place].outline().device_bytes()).sum()
    }
}

/// A tile on a device.
pub(crate) struct Turn<'a, const N: usize> {
    pub(crate) cx: &'a Context,
    pub(crate) tile: &'a Tile<'a, N>,
    pub(crate) matrices: [&'a DeviceMatrix; N],
    /// The tile that this device computes next.
    pub(crate) next: Option<&'a Tile<'a, N>>,
}

type Loaded<'a> = Vec<(&'a Block<'a>, DeviceMatrix)>;

/// Tiles that each fit in `bytes`, and the devices to run them.
pub(crate) struct Tiles<'a, const N: usize> {
    pub(super) contexts: &'a [Context],
    pub(super) bytes: u64,
    pub(super) tiles: Vec<Tile<'a, N>>,
}

impl<const N: usize> Tiles<'_, N> {
    /// The results of `compute`, in the order of the tiles.
    ///
    /// Each device has an `S` of its own, to carry things from one turn to the next.
    pub(crate) fn deal<S: Default + Send, R: Send>(
        &self,
        compute: impl Fn(Turn<N>, &mut S) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let Self { contexts, bytes: budget, ref tiles } = *self;
        let before = |place: usize| place.checked_sub(1).map_or(&[][..], |it| &tiles[it].blocks);
        let uploads = (0..tiles.len()).map(|place| tiles[place].bytes_after(before(place)));
        tracing::info!(
            devices = contexts.len(),
            bytes_on_each = budget,
            bytes_to_upload = uploads.sum::<u64>(),
            "the work is split into {} tiles",
            tiles.len()
        );
        let dealt = AtomicUsize::new(0);
        let take = || {
            let place = dealt.fetch_add(1, Relaxed);
            Some((place, tiles.get(place)?))
        };
        let work = |cx: &Context| {
            let mut results = Vec::new();
            let mut state = S::default();
            let mut loaded = Loaded::new();
            let mut current = take();
            while let Some((place, tile)) = current {
                crate::cpu::interrupt::check()?;
                loaded.retain(|(there, _)| tile.blocks.iter().any(|block| block.same_as(there)));
                loaded = load(cx, tile, &loaded)?;
                current = take();
                let next = current.map(|(_, next)| next);
                let early =
                    next.filter(|next| tile.bytes() + next.bytes_after(&tile.blocks) <= budget);
                let turn =
                    Turn { cx, tile, matrices: std::array::from_fn(|at| &loaded[at].1), next };
                let (result, ahead) = rayon::join(
                    || compute(turn, &mut state),
                    || early.map(|next| load(cx, next, &loaded)).transpose(),
                );
                results.push((place, result?));
                loaded = ahead?.unwrap_or(loaded);
            }
            Ok(results)
        };
        let work_or_stop_all = |cx| work(cx).inspect_err(|_| dealt.store(tiles.len(), Relaxed));
        let results: Result<Vec<_>> =
            parallel::map(contexts, work_or_stop_all).into_iter().collect();
        let mut results: Vec<_> = results?.into_iter().flatten().collect();
        results.sort_unstable_by_key(|&(place, _)| place);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}

/// The tile's blocks in order, each uploaded unless it is on the device already.
fn load<'a, const N: usize>(cx: &Context, tile: &'a Tile<N>, kept: &Loaded) -> Result<Loaded<'a>> {
    let mut loaded = Loaded::new();
    for block in &tile.blocks {
        let found = |among: &Loaded| {
            among.iter().find(|(there, _)| there.same_as(block)).map(|(_, it)| it.clone())
        };
        let matrix = match found(kept).or_else(|| found(&loaded)) {
            Some(matrix) => matrix,
            None => block.upload(&cx.device.uploader())?,
        };
        loaded.push((block, matrix));
    }
    Ok(loaded)
}
