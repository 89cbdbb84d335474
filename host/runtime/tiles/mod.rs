//! Work that does not fit on one device, or that several share.
//!
//! An operation is cut by [`blocks`] of its mask, each of which needs only its own rows of A and of B,
//! or by [`rows`]. The tiles are uploaded straight from the host's arrays, and their results come back
//! in order. The cut depends on the matrices, the number of devices and the memory, and never on
//! timing, so a call repeats bit for bit.

mod blocks;
mod deal;
mod rows;
mod tiler;

pub(crate) use blocks::Needs;
pub(crate) use deal::Turn;
pub(crate) use rows::Part;
pub(crate) use tiler::Tiler;
