//! What nearly every operation names: the runtime's interface, the matrices, and a launch's parts.

pub(super) use bytemuck::Zeroable;
pub(super) use warpblas_kernels::constants::{Constant, Constants};
pub(super) use warpblas_simt::{Global, warp::WARP_SIZE};

pub(super) use crate::algebra::{RawMonoid, RawSemiring};
pub(super) use crate::cpu::{GRAIN, interrupt, memory, parallel};
pub(super) use crate::device::{Buffer, Shape};
pub(super) use crate::primitives::Context;
pub(super) use crate::runtime::tiles::{Part, Tiler, Turn};
pub(super) use crate::runtime::{Cost, Op, STEPS_TO_SORT, STEPS_TO_VISIT};
pub(super) use crate::storage::{
    Array, Block, DeviceMatrix, Element, Format, HostMatrix, Outline, Pattern, Values,
};
pub(super) use crate::{Error, Result};
