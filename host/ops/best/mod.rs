//! Keeps the best few entries in each row of scores.

use std::cmp::Reverse;

use warpblas_kernels::ops::best::{BestArgs, MarkBest, Merit, merit};
use warpblas_kernels::view::MAX_POSITIONS;

use crate::ops::prelude::*;
use crate::primitives::compact::compact;

/// A device goes through a row once for every 32 that it keeps, so the CPU takes more than this.
const MOST_ON_DEVICE: usize = 1024;

/// Takes a compressed matrix of positive `u64` sums, and a column with the `u64` degree of each of its
/// columns. Gives row, column and score for each entry that is kept: by row, and then the best first.
pub(crate) struct Best<'a> {
    /// The column that each row stands for, which is left out of it.
    pub(crate) vertices: &'a [u32],
    /// `degrees` as it is on the host.
    pub(crate) degrees: &'a [u64],
    pub(crate) count: usize,
    pub(crate) is_jaccard: bool,
}

impl Best<'_> {
    fn select(&self, sums: &HostMatrix) -> Vec<(u32, u32, f64)> {
        let rows = sums.pattern.compressed().expect("it has been checked");
        let values = sums.typed::<u64>();
        let step = (rows.slots() * GRAIN / sums.pattern.entries.max(1)).max(1);
        let of_task = |slots: std::ops::Range<usize>| {
            let mut kept = Vec::new();
            let mut merits = Vec::<Reverse<Merit>>::new();
            for slot in slots {
                let vertex = self.vertices[rows.row_of(slot)];
                let mut least = [0; 2];
                for at in rows.range(slot).filter(|&at| rows.indices[at] != vertex) {
                    let column = rows.indices[at];
                    let degrees = self
                        .is_jaccard
                        .then(|| self.degrees[vertex as usize] + self.degrees[column as usize]);
                    let merit = merit(column, values[if sums.iso { 0 } else { at }], degrees);
                    merits.extend((merit > least).then_some(Reverse(merit)));
                    if merits.len() / 2 > self.count {
                        least = merits.select_nth_unstable(self.count).1.0;
                        merits.truncate(self.count);
                    }
                }
                merits.sort_unstable();
                let entry = |Reverse([score, column]): Reverse<Merit>| {
                    (vertex, !(column as u32), f64::from_bits(score))
                };
                kept.extend(merits.drain(..).take(self.count).map(entry));
            }
            kept
        };
        parallel::map(parallel::cut(0..rows.slots(), step), of_task).concat()
    }
}

impl Op<2> for Best<'_> {
    type Out = Vec<(u32, u32, f64)>;
    const NAME: &'static str = "keeping the best";

    fn check(&self, &[sums, degrees]: &[Outline; 2]) -> Result<Cost> {
        sums.element.check(Self::NAME, Element::of::<u64>())?;
        degrees.check_column(Self::NAME, Element::of::<u64>(), sums.columns)?;
        assert!(!sums.is_dense() && sums.rows == self.vertices.len());
        assert!(self.vertices.iter().all(|&vertex| (vertex as usize) < sums.columns));
        Ok(Cost::of(STEPS_TO_VISIT, sums.entries))
    }

    fn scratch(&self, _: &Context, &[sums, _]: &[Outline; 2]) -> Option<u64> {
        (sums.entries <= MAX_POSITIONS).then_some(0)
    }

    fn on_device(&self, cx: &Context, [sums, degrees]: [DeviceMatrix; 2]) -> Result<Self::Out> {
        if self.count > MOST_ON_DEVICE {
            return Ok(self.select(&sums.download()?));
        }
        let vertices = cx.device.upload(self.vertices)?;
        let keep = cx.device.zeroed(sums.pattern.entries.div_ceil(32))?;
        let args = BestArgs {
            sums: sums.view(),
            vertices: vertices.pointer(),
            degrees: degrees.values.pointer().cast(),
            keep: keep.pointer(),
            count: self.count as u32,
            is_jaccard: self.is_jaccard.into(),
        };
        let constants = Constants::default().with(Constant::FormA, sums.form());
        let shape = cx.thread_each(sums.pattern.slots() * WARP_SIZE as usize);
        // SAFETY: each row has a vertex, each vertex and column a degree, and each entry a bit.
        unsafe { cx.launch::<MarkBest>(constants, shape, &args)? };
        Ok(self.select(&compact(cx, sums, &keep)?.download()?))
    }

    fn on_cpu(&self, [sums, _]: [HostMatrix; 2]) -> Result<Self::Out> {
        Ok(self.select(&sums))
    }
}
