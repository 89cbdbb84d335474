//! The masked product `C<M> = A·Bᵀ`: [`Stored`], reduced to a [`Total`], or as a [`Tally`] of its terms.
//!
//! Each takes the mask, A, and B by rows.

mod cpu;
mod device;
mod memory;
mod preload;
mod product;
mod stored;
mod tally;
mod tiles;
mod total;
mod tuning;
mod variant;

pub(crate) use preload::preload;
pub(crate) use product::Mxm;
pub(crate) use stored::{Stored, iso_value};
pub(crate) use tally::Tally;
pub(crate) use total::Total;
pub(crate) use tuning::Tuning;
pub use variant::Variant;
