//! Makes a network of a matrix of any type, where that matrix is.

use super::forms::Arcs;
use super::{Direction, EdgeList, Listing, Network, Weighing};
use crate::algebra::{Abs, Max, Min, One, Plus};
use crate::api::sealed::{FromArray, ToArray};
use crate::ops::edges::ListEdges;
use crate::storage::prefers_hypersparse;
use crate::untyped::{self, Calls};
use crate::{Engine, Error, Format, Mask, Resident, Result, Select};

/// What a zero in a matrix means.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zeros {
    /// An edge of that weight, as in a sparse matrix.
    Edges,
    /// No edge, as in a dense array, which has no other way to leave one out.
    Gaps,
}

impl Network {
    /// As [`Self::from_matrix`]. A matrix that is on a device becomes a network there, which shares no memory
    /// that another library could write to. One on the host becomes a [`Listing`]. Not a stable interface.
    #[doc(hidden)]
    pub fn from_untyped(
        matrix: &untyped::Matrix,
        zeros: Zeros,
        direction: Direction,
    ) -> Result<Self> {
        let [vertices, columns] = matrix.shape();
        super::edge_list::check_square([vertices, columns])?;
        let engine = &matrix.home();
        let calls = Calls(engine);
        let reals = calls.settle(calls.cast_to::<f64>(matrix)?, &[matrix])?;
        let mut weights = Resident::<f64>::from_array(engine, reals.array(engine)?)?;
        if zeros == Zeros::Gaps {
            weights = engine.select(&weights, Select::NotEqual(0.0))?;
        }
        if matches!(weights.format(), Format::Bitmap | Format::Full) {
            weights = engine.to_format(&weights, Format::Sparse)?;
        }
        check_finite(engine, &weights)?;
        let is_unweighted =
            engine.reduce(&weights, Min)? >= 1.0 && engine.reduce(&weights, Max)? <= 1.0;

        // Only a listing leaves isolated vertices out.
        if matrix.owner().is_some() && !prefers_hypersparse(vertices, weights.entries()) {
            let arcs = match is_unweighted {
                true => {
                    Arcs::of_pattern(engine, engine.apply(Mask::NONE, &weights, One)?, direction)
                }
                false => Arcs::of_weights(engine, weights, direction),
            };
            return arcs.map(Self::of_arcs);
        }
        let edges = engine.run(&ListEdges, [weights.array(engine)?])?.into_host()?;
        let mut listing = Listing::new(EdgeList::new(vertices, edges)?, direction);
        listing.merged_as = Some(Weighing::Lengths);
        if !is_unweighted {
            let entries = weights.download()?;
            let mut values = crate::cpu::memory::with_capacity(entries.entries())?;
            values.extend(entries.iter().map(|(.., weight)| weight));
            listing.weights = Some(values);
        }
        Ok(Self::from_listing(listing))
    }
}

fn check_finite(engine: &Engine, weights: &Resident<f64>) -> Result<()> {
    if engine.reduce(weights, Plus)?.is_finite() {
        return Ok(());
    }
    // Only the sum may have overflowed.
    let finite =
        engine.select(&engine.apply(Mask::NONE, weights, Abs)?, Select::AtMost(f64::MAX))?;
    match weights.entries() - finite.entries() {
        0 => Ok(()),
        count => Err(Error::invalid(format!(
            "the weights must be finite numbers, with none missing, and {count} are not"
        ))),
    }
}
