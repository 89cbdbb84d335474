//! Numbers the ids in two columns that another library holds, from 0 in ascending order. The Python package
//! is built on this, and it may change in any release.
//!
//! A column comes in [`Pieces`], as Arrow's chunks do, and is read in place and in parallel. Integers are
//! sorted on a device if that is faster. Names go through the interner of the text reader.

mod integers;
mod names;
mod pieces;
mod vectors;

pub use integers::{Integers, number_integers};
pub use names::{NamePiece, Texts, number_names};
pub use pieces::{Piece, Pieces};
pub use vectors::number_vectors;

pub use super::keys::Bytes;
use crate::graph::{Direction, EdgeList, Listing, Network};
use crate::ops::edges::OwnedEdges;
use crate::{Engine, Error, Result};

/// The id of each vertex, ascending.
pub enum Ids {
    /// Each is `least` plus its offset.
    #[allow(missing_docs)]
    Integers { least: i128, offsets: Vec<u64> },
    /// Each is UTF-8.
    Names(Bytes),
}

/// Two columns as edges between the numbers of their ids.
pub struct Numbered {
    /// Their ends are below the number of ids. If they are on a device, it is that of `engine`.
    edges: OwnedEdges,
    engine: Engine,
    ids: Ids,
}

impl Numbered {
    /// Edges that are on a device stay there, unless they have weights: a [`Listing`] keeps those, since each
    /// measure merges repeats in its own way.
    pub fn into_network(
        self,
        direction: Direction,
        weights: Option<Vec<f64>>,
    ) -> Result<(Network, Ids)> {
        let Self { edges, engine, ids } = self;
        let vertices = match &ids {
            Ids::Integers { offsets, .. } => offsets.len(),
            Ids::Names(names) => names.len(),
        };
        if let Some(weights) = &weights {
            check_lengths([edges.borrowed().len(), weights.len()], "the ids and the weights")?;
        }
        let network = match (edges, weights) {
            (OwnedEdges::Device(pairs), None) => {
                // SAFETY: the invariant of `edges`.
                unsafe { Network::of_pairs(&engine, vertices, pairs.into(), direction)? }
            }
            (edges, weights) => {
                let mut listing =
                    Listing::new(EdgeList::new(vertices, edges.into_host()?)?, direction);
                listing.weights = weights;
                Network::from_listing(listing)
            }
        };
        Ok((network, ids))
    }
}

/// The length that two columns share.
fn check_lengths([first, second]: [usize; 2], what: &str) -> Result<usize> {
    if first == second {
        return Ok(first);
    }
    Err(Error::invalid(format!(
        "{what} must be columns of one length, and have {first} and {second} rows"
    )))
}
