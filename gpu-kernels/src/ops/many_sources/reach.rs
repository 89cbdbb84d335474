//! Sums up each source's distances.

use bytemuck::{Pod, Zeroable};
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, warp_shuffle_xor};

use super::numbers::UNREACHED;
use super::{BatchArgs, cell, lanes_per_copy};
use crate::collective::{lane_id, warp_index};

/// The vertices of one copy that a warp takes.
pub const SPAN: u32 = 1024;

/// What one source reaches.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Reach {
    /// Their number, with the source.
    pub vertices: f64,
    /// The sum of their distances.
    pub distance: f64,
    /// The sum of the reciprocals of those that are not 0.
    pub nearness: f64,
}

impl Reach {
    /// Adds so many vertices at one distance.
    #[inline(always)]
    pub fn add(&mut self, vertices: f64, distance: f64) {
        self.vertices += vertices;
        self.distance += vertices * distance;
        if distance > 0.0 {
            self.nearness += vertices / distance;
        }
    }
}

crate::kernel! {
    /// Adds to the reaches. It needs a warp for each span of each copy.
    SumDistances = "sources_sum", |args: &BatchArgs| {
        let vertices = args.out.columns.max(1);
        let spans = vertices.div_ceil(SPAN) as usize;
        let copy = (warp_index() / spans) as u32;
        if copy >= args.nodes / vertices {
            return;
        }
        let first = (warp_index() % spans) as u32 * SPAN;
        let distances = args.distances.offset(cell(copy * vertices + first, 0));
        let mut reach = Reach::default();
        let mut at = lane_id();
        while at < SPAN.min(vertices - first) * lanes_per_copy() {
            let distance = distances.read(at as usize);
            if distance != UNREACHED {
                reach.add(1.0, f64::from_bits(distance));
            }
            at += WARP_SIZE;
        }
        let mut flip = lanes_per_copy();
        while flip < WARP_SIZE {
            reach.vertices += warp_shuffle_xor(FULL_MASK, reach.vertices, flip);
            reach.distance += warp_shuffle_xor(FULL_MASK, reach.distance, flip);
            reach.nearness += warp_shuffle_xor(FULL_MASK, reach.nearness, flip);
            flip *= 2;
        }
        let source = copy * lanes_per_copy() + lane_id();
        if lane_id() < lanes_per_copy() && source < args.batch {
            let sums = args.reaches.offset(source as usize).cast::<f64>();
            sums.atomic_add(0, reach.vertices);
            sums.atomic_add(1, reach.distance);
            sums.atomic_add(2, reach.nearness);
        }
    }
}
