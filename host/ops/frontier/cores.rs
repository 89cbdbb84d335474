//! Core numbers.

use std::sync::atomic::Ordering::Relaxed;

use warpblas_kernels::ops::frontier::FrontierArgs;
use warpblas_kernels::ops::frontier::cores::CoreRound;

use super::cpu::{Frontier, arcs_of};
use super::{Watcher, device};
use crate::ops::prelude::*;

/// Takes a symmetric matrix with a row and no loops. Gives the `u32` core number of each vertex.
pub(crate) struct Cores<'a>(pub(crate) Watcher<'a>);

impl Op<1> for Cores<'_> {
    type Out = Array;
    const NAME: &'static str = "cores";

    fn check(&self, &[arcs]: &[Outline; 1]) -> Result<Cost> {
        super::check(Self::NAME, arcs, None, 2.0 * STEPS_TO_VISIT)
    }

    fn reads_values(&self) -> [bool; 1] {
        [false]
    }

    fn scratch(&self, _: &Context, &[arcs]: &[Outline; 1]) -> Option<u64> {
        super::scratch(arcs, 8)
    }

    fn on_device(&self, cx: &Context, [arcs]: [DeviceMatrix; 1]) -> Result<Array> {
        let vertices = arcs.pattern.rows;
        let cores = cx.device.allocate(4 * vertices)?;
        let degrees = cx.device.allocate(vertices)?;
        let args = FrontierArgs {
            values: cores.pointer(),
            marks: [degrees.pointer(); 2],
            ..Zeroable::zeroed()
        };
        // SAFETY: there is a core number and a degree for each vertex.
        unsafe { device::run::<CoreRound>(cx, [&arcs; 2], args, u32::MAX, self.0)? };
        Ok(DeviceMatrix::row(cores.into_cast::<u32>()).into())
    }

    /// A vertex's degree stops falling at its core number.
    fn on_cpu(&self, [arcs]: [HostMatrix; 1]) -> Result<Array> {
        let out = arcs_of(&arcs);
        let vertices = arcs.pattern.rows;
        let mut cores = memory::tabulated(vertices, |vertex| out.row_range(vertex).len() as u32)?;
        let degrees = memory::atomic(&mut cores);
        let mut left = memory::tabulated(vertices, |vertex| vertex as u32)?;
        let degree = |vertex: u32| degrees[vertex as usize].load(Relaxed);
        let mut going = Frontier::new(&arcs, Vec::new(), self.0)?;
        while let Some(k) = left.iter().map(|&vertex| degree(vertex)).min() {
            going.replace(left.iter().copied().filter(|&vertex| degree(vertex) == k).collect())?;
            while going.arcs > 0 {
                let next = going.follow(|_, _, target, found| {
                    if degrees[target as usize]
                        .fetch_update(Relaxed, Relaxed, |it| (it > k).then(|| it - 1))
                        == Ok(k + 1)
                    {
                        found.push(target);
                    }
                });
                going.replace(next)?;
            }
            left.retain(|&vertex| degree(vertex) > k);
        }
        Ok(HostMatrix::row(cores).into())
    }
}
