//! What the planner knows of a sparse × sparse product, from a survey or by a guess.

use warpblas_kernels::ops::mxm::wedges::triangle::Triangle;

/// Means over the pairs of rows that the mask names. What cannot be put to use is not looked for, and is 0.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Findings {
    /// The share of the mask's positions that it allows. The other means are over those.
    pub(super) allowed: f64,
    /// The length of the shorter row.
    pub(super) shorter: f64,
    /// The length of the longer row.
    pub(super) longer: f64,
    /// The share that could use 16-bit columns.
    pub(super) narrow: f64,
    /// The hub columns in the row that has fewer.
    pub(super) hubs: f64,
    /// The share that the mask also has the other way round.
    pub(super) mirrored: f64,
    /// The share of the wedges that fetch a row of B for themselves alone.
    pub(super) scattered: f64,
    /// The share of the wedges that signatures would spare such a row.
    pub(super) spared: f64,
    /// No mean: the triangle in which all the rows lie.
    pub(super) triangle: Option<Triangle>,
    /// No mean: A and B each have a row that is this long.
    pub(super) longest: u32,
}

impl Findings {
    /// What to assume from the operands' mean row lengths alone.
    pub(super) fn guessed(of_a: f64, of_b: f64) -> Self {
        Self { allowed: 1.0, shorter: of_a.min(of_b), longer: of_a.max(of_b), ..Self::default() }
    }

    /// The entries in the shorter rows of all allowed pairs, if the mask has `count` positions.
    pub(super) fn work(&self, count: u32) -> f64 {
        f64::from(count) * self.allowed * self.shorter
    }
}
