//! What each pass reads and writes, and the shapes and types of those arrays.

use strum::EnumString;
use warpblas_kernels::ops::layers::Role::{self, *};

use super::Layout;
use crate::algebra::Type;
use crate::{Error, Result};

/// Which pass it is. The kernel of the same name says what it computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
pub enum Step {
    Aggregate,
    Apportion,
    RepayValues,
    RepayWeights,
    Dots,
    SumScores,
    Share,
    AverageSlopes,
    RepayScores,
    Attend,
    RepayTargets,
    RepaySources,
}

/// How the terms of a row are aggregated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
pub enum Reduce {
    Sum,
    Mean,
    Max,
    Min,
}

/// How attention scores an edge, from its target's query and its source's key.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Scoring {
    /// Their dot product, over the root of a head's width.
    Dot,
    /// Their dot product, times this.
    ScaledDot(f64),
    /// As in GAT: a head of each is one number, and the score is their sum, times this if it is negative.
    Additive(f64),
}

/// The size of an adjacency.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Sizes {
    pub sources: usize,
    pub targets: usize,
    pub edges: usize,
}

/// One pass, on any graph. A step ignores the settings that are not its own.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    /// What it does.
    pub step: Step,
    /// The heads of each vertex, and of each edge.
    pub heads: usize,
    /// The values in a head of the queries and the keys.
    pub key_width: usize,
    /// Those in a head of the values and the results.
    pub width: usize,
    /// The type of all of those.
    pub features: Type,
    /// That of the numbers on edges, and of additive scores. It may be `f32` beside features of 16 bits.
    pub numbers: Type,
    /// For aggregation.
    pub reduce: Reduce,
    /// For aggregation: whether edges have weights.
    pub is_weighted: bool,
    /// For attention.
    pub scoring: Scoring,
    /// For attention: the chance that a share is dropped.
    pub dropout: f64,
}

impl Pass {
    /// One head of one value, summed with no weights, or scored by a dot product with no dropout.
    pub fn new(step: Step, of: Type) -> Self {
        Self {
            step,
            heads: 1,
            key_width: 1,
            width: 1,
            features: of,
            numbers: of,
            reduce: Reduce::Sum,
            is_weighted: false,
            scoring: Scoring::Dot,
            dropout: 0.0,
        }
    }

    /// Fails unless the settings make sense.
    pub fn check(&self) -> Result<()> {
        let widest = self.key_width.max(self.width);
        let refusal = if !self.features.is_float() {
            format!("a layer's values must be floats, not {}", self.features)
        } else if self.numbers != self.features && self.numbers != self.features.computed_in() {
            format!("weights of {} do not go with features of {}", self.numbers, self.features)
        } else if self.heads.min(self.key_width).min(self.width) == 0 {
            "a layer needs at least one head, of at least one value".into()
        } else if self.heads.saturating_mul(widest) > 1 << 24 {
            "a vertex of a layer has at most 2²⁴ values".into()
        } else if self.is_additive() && self.key_width != 1 {
            "an additive score is one number for each head".into()
        } else if !(0.0..=1.0).contains(&self.dropout) {
            format!("dropout must be from 0 to 1, not {}", self.dropout)
        } else if matches!(self.step, Step::RepayValues | Step::RepayWeights) && !self.picks() {
            "only a maximum or a minimum is repaid to its winners".into()
        } else {
            return Ok(());
        };
        Err(Error::invalid(refusal))
    }

    pub(super) fn picks(&self) -> bool {
        matches!(self.reduce, Reduce::Max | Reduce::Min)
    }

    pub(super) fn is_additive(&self) -> bool {
        matches!(self.scoring, Scoring::Additive(_))
    }

    /// What multiplies a dot product, or a negative sum.
    pub(super) fn factor(&self) -> f64 {
        match self.scoring {
            Scoring::Dot => 1.0 / (self.key_width as f64).sqrt(),
            Scoring::ScaledDot(factor) | Scoring::Additive(factor) => factor,
        }
    }

    /// Whether its rows are the sources, and not the targets.
    pub fn is_by_source(&self) -> bool {
        matches!(self.step, Step::RepayValues | Step::RepaySources)
    }

    pub(crate) fn layout(&self, sizes: Sizes, words: usize) -> Result<Layout> {
        let rows = if self.is_by_source() { sizes.sources } else { sizes.targets };
        Layout::of(rows, sizes.edges, words)
    }

    /// The arrays that it takes, in order.
    pub fn reads(&self) -> impl Iterator<Item = Role> + use<> {
        let always: &[Role] = match self.step {
            Step::Aggregate => &[Values],
            Step::Apportion if self.picks() => &[ResultSlopes, Values, Results],
            Step::Apportion => &[ResultSlopes],
            Step::RepayValues | Step::RepayWeights => &[Portions, Values, Results],
            Step::Dots => &[Queries, Keys],
            Step::SumScores => &[Weights],
            Step::Share => &[Weights, Totals],
            Step::AverageSlopes => &[Shares, ShareSlopes],
            Step::RepayScores => &[Shares, ShareSlopes, Means],
            Step::Attend => &[Queries, Keys, Values],
            Step::RepayTargets => &[Queries, Keys, Values, ResultSlopes, Totals, Results],
            Step::RepaySources => &[Queries, Keys, Values, ResultSlopes, Totals, Means],
        };
        let optional = match self.step {
            Step::Attend | Step::RepayTargets | Step::RepaySources => {
                (self.dropout > 0.0).then_some(Seed)
            }
            _ => (self.is_weighted && always.contains(&Values)).then_some(Weights),
        };
        always.iter().copied().chain(optional)
    }

    /// The arrays that it gives, in order.
    pub fn writes(&self) -> &'static [Role] {
        match self.step {
            Step::Aggregate => &[Results],
            Step::Apportion => &[Portions],
            Step::RepayValues => &[ValueSlopes],
            Step::RepayWeights | Step::RepayScores => &[WeightSlopes],
            Step::Dots => &[Weights],
            Step::SumScores => &[Totals],
            Step::Share => &[Shares],
            Step::AverageSlopes => &[Means],
            Step::Attend => &[Results, Totals],
            Step::RepayTargets => &[QuerySlopes, Means],
            Step::RepaySources => &[KeySlopes, ValueSlopes],
        }
    }

    /// The values in one head of an array.
    pub(super) fn width_of(&self, role: Role) -> usize {
        match role {
            Queries | QuerySlopes | Keys | KeySlopes => self.key_width,
            Values | ValueSlopes | Results | ResultSlopes | Portions => self.width,
            Totals => 2,
            Weights | WeightSlopes | Shares | ShareSlopes | Means | Seed => 1,
        }
    }

    /// The rows and the columns of an array.
    pub fn shape(&self, role: Role, sizes: Sizes) -> [usize; 2] {
        let rows = match role {
            Queries | QuerySlopes | Results | ResultSlopes | Portions | Totals | Means => {
                sizes.targets
            }
            Keys | KeySlopes | Values | ValueSlopes => sizes.sources,
            Weights | WeightSlopes | Shares | ShareSlopes => sizes.edges,
            Seed => return [1, 1],
        };
        [rows, self.heads * self.width_of(role)]
    }

    /// The type of an array.
    pub fn type_of(&self, role: Role) -> Type {
        match role {
            Queries | QuerySlopes | Keys | KeySlopes if self.is_additive() => self.numbers,
            Weights | WeightSlopes | Shares | ShareSlopes => self.numbers,
            Totals | Means => self.features.computed_in(),
            Seed => Type::U64,
            _ => self.features,
        }
    }

    /// The size of an array.
    pub fn bytes(&self, role: Role, sizes: Sizes) -> usize {
        let [rows, columns] = self.shape(role, sizes);
        rows.saturating_mul(columns * self.type_of(role).size())
    }
}
