//! Matrix formats, their invariants, and their copies on the host and on a device.
//!
//! Value types are erased here, so that the operations are compiled once.

mod array;
pub(crate) mod assemble;
mod block;
mod build;
mod check;
mod convert;
mod device;
mod format;
mod host;
mod outline;
mod pattern;
pub(crate) mod runs;
mod select;
mod stack;
#[cfg(test)]
mod tests;
mod transfer;
mod values;

pub(crate) use array::{Array, Cuts, Learnt};
pub(crate) use block::Block;
pub(crate) use build::{Arrangement, Coordinate};
pub(crate) use check::{
    check_no_gaps, check_place, check_shape, check_value_count, checked_places,
};
pub(crate) use device::{Bitmap, DeviceLayout, DeviceMatrix, DevicePattern, Indices};
pub use format::Format;
pub(crate) use format::prefers_hypersparse;
pub(crate) use host::HostMatrix;
pub(crate) use outline::Outline;
pub(crate) use pattern::{Compressed, Layout, Pattern, bit};
pub(crate) use stack::stack;
pub(crate) use transfer::Uploads;
pub(crate) use values::{Element, Values, with_scalar};
