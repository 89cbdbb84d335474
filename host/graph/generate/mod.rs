//! Synthetic graphs. Each edge is a function of the seed and its own number alone, so any range of
//! edges can be drawn by itself, on any number of threads, with the same result.

mod kronecker;
mod random;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use kronecker::Kronecker;
use random::Random;

use super::EdgeList;
use crate::cpu::memory;
use crate::{Error, Result};

/// 2³² vertices would be one too many.
const MAX_SCALE: u32 = 31;

const EDGES_PER_VERTEX: u64 = 16;

/// A family of graphs and a scale N, written `kron:N`, `urand:N` or `mesh:N`.
/// The graph has 2ᴺ vertices, and N is at most 31.
///
/// ```
/// let generator: warpblas::graph::Generator = "kron:8".parse()?;
/// let graph = generator.edges(1)?;
/// assert_eq!((graph.vertices(), graph.len()), (256, 4096));
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Generator {
    /// Graph500's skewed Kronecker graph: 16·2ᴺ edges drawn with the probabilities
    /// (.57, .19, .19, .05), between shuffled labels and in random order.
    Kron(u32),
    /// 16·2ᴺ edges drawn uniformly.
    Urand(u32),
    /// A square grid with one diagonal in each cell, in row order, whatever the seed. N is even.
    Mesh(u32),
}

impl Generator {
    /// Draws the edges in parallel. Random ones include loops and repeats.
    ///
    /// # Errors
    /// If the scale is past 31, a mesh's is odd, or host memory cannot hold 8 bytes for each edge.
    ///
    /// ```
    /// use warpblas::graph::Generator;
    /// assert!(Generator::Mesh(2).edges(1)?.iter().eq([(0, 1), (0, 2), (0, 3), (1, 3), (2, 3)]));
    /// assert!(Generator::Kron(60).edges(1).is_err());
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    pub fn edges(self, seed: u64) -> Result<EdgeList> {
        self.edges_in(seed, 0..self.edge_count()?)
    }

    /// How many edges are drawn, if the scale is valid.
    pub(crate) fn edge_count(self) -> Result<u64> {
        let (_, scale) = self.parts();
        if scale > MAX_SCALE {
            return Err(Error::too_large(format!(
                "{self} would have 2^{scale} vertices; the largest scale is {MAX_SCALE}"
            )));
        }
        match self {
            Self::Kron(_) | Self::Urand(_) => Ok(EDGES_PER_VERTEX << scale),
            Self::Mesh(_) if scale % 2 == 1 => {
                Err(Error::invalid(format!("{self} is not a square: a mesh needs an even scale")))
            }
            Self::Mesh(_) => {
                let cells_across = (1_u64 << (scale / 2)) - 1;
                Ok(cells_across * (3 * cells_across + 2))
            }
        }
    }

    /// This part of what [`Self::edges`] gives, among all the vertices.
    pub(crate) fn edges_in(self, seed: u64, range: Range<u64>) -> Result<EdgeList> {
        let count = self.edge_count()?;
        if range.start > range.end || range.end > count {
            return Err(Error::invalid(format!("{self} has {count} edges, so not {range:?}")));
        }
        let edges = match self {
            Self::Kron(scale) => {
                let kronecker = Kronecker::new(scale, seed);
                self.draw(range, |number| kronecker.edge(number))
            }
            Self::Urand(scale) => {
                let random = Random::new(seed);
                let mask = (1 << scale) - 1;
                self.draw(range, |number| random.pair(number).map(|end| end & mask))
            }
            Self::Mesh(scale) => self.draw(range, |number| mesh_edge(1 << (scale / 2), number)),
        };
        EdgeList::new(1 << self.parts().1, edges?)
    }

    fn draw(
        self,
        range: Range<u64>,
        edge: impl Fn(u64) -> [u32; 2] + Sync,
    ) -> Result<Vec<[u32; 2]>> {
        let len = usize::try_from(range.end - range.start).unwrap_or(usize::MAX);
        memory::tabulated(len, |place| edge(range.start + place as u64))
            .map_err(|cause| Error::too_large(format!("cannot draw {self}: {cause}")))
    }

    fn parts(self) -> (&'static str, u32) {
        match self {
            Self::Kron(scale) => ("kron", scale),
            Self::Urand(scale) => ("urand", scale),
            Self::Mesh(scale) => ("mesh", scale),
        }
    }
}

/// Each cell gives the edges right, down and across from its first corner, and each row of cells
/// ends with its right-hand side. The grid's bottom side comes last.
fn mesh_edge(side: u64, number: u64) -> [u32; 2] {
    let per_row = 3 * (side - 1) + 1;
    let row = number / per_row;
    let place = number % per_row;
    let (column, step) = if row == side - 1 {
        (place, 1)
    } else if place == per_row - 1 {
        (side - 1, side)
    } else {
        (place / 3, [1, side, side + 1][(place % 3) as usize])
    };
    let from = row * side + column;
    [from as u32, (from + step) as u32]
}

impl fmt::Display for Generator {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (family, scale) = self.parts();
        write!(formatter, "{family}:{scale}")
    }
}

/// Checks only the form, so that success tells a generator from a file's name.
/// [`Generator::edges`] judges the scale.
impl FromStr for Generator {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parsed = text.split_once(':').and_then(|(family, scale)| {
            let scale = scale.parse().ok()?;
            let all = [Self::Kron(scale), Self::Urand(scale), Self::Mesh(scale)];
            all.into_iter().find(|generator| generator.parts().0 == family)
        });
        parsed.ok_or_else(|| {
            Error::invalid(format!(
                "`{text}` is not a generator: write kron:N, urand:N or mesh:N, for 2^N vertices"
            ))
        })
    }
}

/// One of [`EdgeList::drawn_weights`]. Not a stable interface.
pub fn drawn_weight(u: usize, v: usize) -> u8 {
    (random::mix((u.min(v) as u64) << 32 | u.max(v) as u64) % 255) as u8 + 1
}

impl EdgeList {
    /// A whole number from 1 to 255 for each edge, from a hash of its two ends in either order.
    ///
    /// ```
    /// let weights = warpblas::graph::EdgeList::new(2, vec![[0, 1], [1, 0]])?.drawn_weights()?;
    /// assert!(weights[0] == weights[1] && (1.0..=255.0).contains(&weights[0]));
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If host memory is too small.
    pub fn drawn_weights(&self) -> Result<Vec<f64>> {
        let edges = self.edges();
        memory::tabulated(edges.len(), |at| {
            drawn_weight(edges[at][0] as usize, edges[at][1] as usize).into()
        })
    }
}
