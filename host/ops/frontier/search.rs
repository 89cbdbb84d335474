//! Breadth-first search.

use std::sync::atomic::Ordering::Relaxed;

use warpblas_kernels::ops::frontier::FrontierArgs;
use warpblas_kernels::ops::frontier::search::{SearchRound, should_pull};

use super::cpu::{Frontier, Writers, arcs_of, bitmap_row, claim};
use super::tuning::SPARING;
use super::{Tuning, Watcher, device};
use crate::ops::prelude::*;
use crate::storage::{DevicePattern, bit};

/// Takes the arcs and their transpose. Gives a bitmap with the `u32` level of each vertex reached.
pub(crate) struct Search<'a> {
    pub(crate) source: u32,
    pub(crate) watcher: Watcher<'a>,
}

impl Op<2> for Search<'_> {
    type Out = Array;
    const NAME: &'static str = "search";

    fn check(&self, &[out, into]: &[Outline; 2]) -> Result<Cost> {
        assert!(into.shape() == out.shape() && !into.is_dense());
        super::check(Self::NAME, out, Some(self.source), STEPS_TO_VISIT)
    }

    fn reads_values(&self) -> [bool; 2] {
        [false; 2]
    }

    fn scratch(&self, _: &Context, &[out, _]: &[Outline; 2]) -> Option<u64> {
        super::scratch(out, 5)
    }

    fn on_device(&self, cx: &Context, [out, into]: [DeviceMatrix; 2]) -> Result<Array> {
        let vertices = out.pattern.rows;
        let levels = cx.device.allocate(4 * vertices)?;
        let words = vertices.div_ceil(32);
        let [first, second] = [cx.device.allocate(words)?, cx.device.allocate(words)?];
        let args = FrontierArgs {
            values: levels.pointer(),
            marks: [first.pointer(), second.pointer()],
            source: self.source,
            tuning: Tuning::of(cx).search_sparing,
            ..Zeroable::zeroed()
        };
        // SAFETY: there is a level and two bits for each vertex.
        let state =
            unsafe { device::run::<SearchRound>(cx, [&out, &into], args, u32::MAX, self.watcher)? };
        let seen = if state.is_some_and(|state| state.side == 0) { first } else { second };
        Ok(DeviceMatrix::new(
            DevicePattern::dense([1, vertices], Some(seen)),
            Element::of::<u32>(),
            levels,
        )
        .into())
    }

    fn on_cpu(&self, [out, into]: [HostMatrix; 2]) -> Result<Array> {
        let vertices = out.pattern.rows;
        let mut left = out.pattern.entries;
        let into = arcs_of(&into);
        let mut levels = memory::zeroed_on_huge_pages::<u32>(vertices)?;
        let mut seen = memory::zeroed::<u32>(vertices.div_ceil(32))?;
        claim(memory::atomic(&mut seen), self.source, Writers::One);
        let mut frontier = Frontier::new(&out, vec![self.source], self.watcher)?;
        let mut level = 0;
        while frontier.arcs > 0 {
            left -= frontier.arcs;
            level += 1;
            let found = if should_pull(frontier.arcs as u64, left as u64, vertices as u64, SPARING)
            {
                let before = memory::copied(&seen)?;
                let tasks = seen.chunks_mut(GRAIN / 256).zip(levels.chunks_mut(GRAIN / 8));
                let pull = |(task, (seen, levels)): (usize, (&mut [u32], &mut [u32]))| {
                    let first = task * (GRAIN / 8);
                    let mut found = Vec::new();
                    for (at, to) in levels.iter_mut().enumerate() {
                        let sources = || &into.indices[into.row_range(first + at)];
                        if !bit(seen, at)
                            && sources().iter().any(|&source| bit(&before, source as usize))
                        {
                            seen[at / 32] |= 1 << (at % 32);
                            *to = level;
                            found.push((first + at) as u32);
                        }
                    }
                    found
                };
                parallel::map(tasks.enumerate(), pull).concat()
            } else {
                let seen = memory::atomic(&mut seen);
                let levels = memory::atomic(&mut levels);
                let writers = if frontier.is_light() { Writers::One } else { Writers::Many };
                frontier.follow(|_, _, target, found| {
                    if claim(seen, target, writers) {
                        levels[target as usize].store(level, Relaxed);
                        found.push(target);
                    }
                })
            };
            frontier.replace(found)?;
        }
        Ok(bitmap_row(Values::from_vec(levels), seen))
    }
}
