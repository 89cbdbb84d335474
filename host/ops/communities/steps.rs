//! What the algorithms need of a back end.

use warpblas_kernels::ops::communities::rules::{Step, Sweep, TOTAL_BITS};

use crate::Result;
use crate::storage::Outline;

/// How weights become whole numbers.
#[derive(Clone, Copy)]
pub(super) struct Units {
    /// The power of two that `2^TOTAL_BITS` units make. It is `None` if all weights are the same, and then
    /// each is one unit.
    pub(super) whole: Option<f64>,
    /// The sum of all degrees, in units.
    pub(super) total: f64,
}

impl Units {
    /// `iso` is the weight of every arc, if they have the same.
    pub(super) fn new(total: f64, iso: Option<f64>) -> Self {
        const EXPONENT: u64 = f64::INFINITY.to_bits();
        let whole = f64::from_bits(total.to_bits() & EXPONENT);
        // A subnormal total has no exponent to take.
        let whole = if total.is_normal() { whole } else { total };
        match iso {
            Some(weight) => Self { whole: None, total: (total / weight).round() },
            None => {
                Self { whole: Some(whole), total: total / whole * (1_u64 << TOTAL_BITS) as f64 }
            }
        }
    }

    /// The bytes that a device needs for any sum of a matrix's weights.
    pub(super) fn width(arcs: Outline) -> usize {
        if arcs.is_iso && u32::try_from(arcs.entries + arcs.rows).is_ok() { 4 } else { 8 }
    }
}

/// A level's vertices, in sets.
pub(super) struct Partition<S: Steps + ?Sized> {
    /// That of each vertex's set.
    pub(super) labels: S::Labels,
    /// For each label, the sum of its vertices' degrees.
    pub(super) volumes: S::Volumes,
}

/// What one sweep is to do.
pub(super) struct Visit<'a, S: Steps + ?Sized> {
    pub(super) step: Step,
    pub(super) sweep: Sweep,
    /// The vertices to visit, unless it is all.
    pub(super) due: Option<&'a S::Due>,
    /// To refine: each vertex's community.
    pub(super) within: Option<&'a S::Labels>,
}

/// The level whose vertices are the parts of another.
pub(super) struct Contracted<S: Steps + ?Sized> {
    pub(super) level: S::Level,
    /// The vertex that each old one has become.
    pub(super) parts: S::Labels,
    /// The community of each new vertex.
    pub(super) communities: S::Labels,
}

/// The two sums in modularity.
pub(super) struct Sums {
    /// The weights of the arcs within communities.
    pub(super) inside: u64,
    /// Each community's `squared_share`.
    pub(super) squares: u64,
}

/// A device indexes by labels unchecked. So each array of them must come from these steps, for the level that
/// it is used with, and lie below the `labels` that a partition was seated with.
pub(super) trait Steps {
    /// A symmetric graph with weights and degrees.
    type Level;
    /// A `u32` for each vertex of a level.
    type Labels;
    type Volumes;
    /// Some vertices of a level.
    type Due;
    /// Who moved in a sweep.
    type Moves;

    /// The input.
    fn first(&self) -> &Self::Level;

    fn vertices(level: &Self::Level) -> usize;

    fn import(&self, labels: &[u32]) -> Result<Self::Labels>;

    /// A partition with room for this many labels. With none given, each vertex is alone.
    fn seat(
        &self,
        level: &Self::Level,
        given: Option<&Self::Labels>,
        labels: usize,
    ) -> Result<Partition<Self>>;

    /// Lets each class move in turn. It also gives the sum of each move's progress.
    fn sweep(
        &self,
        level: &Self::Level,
        partition: &mut Partition<Self>,
        visit: &Visit<Self>,
    ) -> Result<(Self::Moves, u64)>;

    /// The vertices that moved in a sweep, and their neighbours in other sets that have not seen that.
    fn wake(
        &self,
        level: &Self::Level,
        labels: &Self::Labels,
        visit: &Visit<Self>,
        moves: Self::Moves,
    ) -> Result<Self::Due>;

    /// `Pᵀ·A·P` without its diagonal. Each part has the label of one of its vertices.
    fn contract(
        &self,
        level: &Self::Level,
        parts: Partition<Self>,
        communities: &Self::Labels,
    ) -> Result<Contracted<Self>>;

    /// `then[first[v]]` for each v.
    fn compose(&self, first: &Self::Labels, then: &Self::Labels) -> Result<Self::Labels>;

    /// Of a partition of the input.
    fn sums(&self, partition: &Partition<Self>) -> Result<Sums>;
}
