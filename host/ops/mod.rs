//! The operations. Each folder holds one's checks, cost, device launches, CPU form and tuning numbers.

pub(crate) mod best;
pub(crate) mod build;
pub(crate) mod combine;
pub(crate) mod communities;
pub(crate) mod components;
pub(crate) mod degrees;
pub(crate) mod edges;
pub(crate) mod exchange;
pub(crate) mod extract;
pub(crate) mod frontier;
pub(crate) mod indices;
pub(crate) mod kronecker;
pub(crate) mod layers;
mod links;
pub(crate) mod many_sources;
pub(crate) mod mxm;
pub(crate) mod orient;
pub(crate) mod peel;
mod prelude;
pub(crate) mod pull;
pub(crate) mod push;
pub(crate) mod ratios;
pub(crate) mod reduce;
pub(crate) mod reduce_rows;
pub(crate) mod reformat;
pub(crate) mod relabel;
pub(crate) mod relocate;
pub(crate) mod select;
pub(crate) mod spanning;
pub(crate) mod splice;
pub(crate) mod strong;
pub(crate) mod transpose;
pub(crate) mod walk;

use crate::primitives::tuning::{Algorithms, Common, Table};

/// Every table of tuning numbers.
pub(crate) const TUNING: &[Table] = &[
    Common::TABLE,
    Algorithms::TABLE,
    communities::Tuning::TABLE,
    extract::Tuning::TABLE,
    frontier::Tuning::TABLE,
    layers::Tuning::TABLE,
    many_sources::Tuning::TABLE,
    mxm::Tuning::TABLE,
    peel::Tuning::TABLE,
    pull::Tuning::TABLE,
    push::Tuning::TABLE,
    spanning::Tuning::TABLE,
    strong::Tuning::TABLE,
];
