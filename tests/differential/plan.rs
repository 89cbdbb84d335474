//! The ways to steer the planner.

use warpblas::{Engine, Variant};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tuning {
    /// What users get.
    Shipped,
    /// The same, but small inputs are surveyed too, and taken to overflow the cache.
    Surveyed,
    /// Low thresholds, so that small inputs are surveyed and reach every bucket.
    Eager,
    /// Eager, with tiny tables, tasks and grids, so that rows overflow them and warps loop.
    Cramped,
    /// Every pair is cut into parts of a few columns.
    Cut,
    /// Any triangular pattern is taken by its wedges, in small shares, after a small survey.
    Wedged,
    /// The same, with signatures.
    Signed,
    /// Rows of a few dozen columns are giants.
    Giant,
}

pub const SHORT: usize = 8;
pub const MERGE_FROM: usize = 48;
/// The values that a block of the cramped reduction takes in one step.
pub const REDUCE_TILE: usize = 16 * 64;

const EAGER: &[(&str, u32)] = &[
    ("survey_from", 0),
    ("hubs_from", u32::MAX),
    ("thread_up_to", 0),
    ("sieve_up_to", 0),
    ("part_columns", u32::MAX),
    ("short", SHORT as u32),
    ("short_if_narrow", 4),
    ("narrow_from", 0),
    ("buckets_from_length", 0),
    ("buckets_from_work", 0),
    ("stored_helps_from", 0),
    ("merge_from", MERGE_FROM as u32),
    ("resident_work", 8),
    ("resident_entries", 3),
    ("large_from", 24),
];

const CRAMPED: &[(&str, u32)] = &[
    ("block", 64),
    ("warps", 3),
    ("hubs_from", 12),
    ("order_tasks_from", 0),
    ("long_steps", 1),
    ("small_block", 32),
    ("small_table_bytes", 64),
    ("small_task_work", 8),
    ("large_block", 64),
    ("large_table_bytes", 256),
    ("large_task_work", 32),
    ("reduce_blocks", 3),
];

const SURVEYED: &[(&str, u32)] = &[("survey_from", 0), ("sieve_evicts_from", 0)];

const CUT: &[(&str, u32)] = &[("part_columns", 3), ("warps", 2000)];

const WEDGED: &[(&str, u32)] = &[
    ("block", 32),
    ("survey_from", 0),
    ("sieve_up_to", u32::MAX),
    ("wedges_from", 0),
    ("wedges_up_to", u32::MAX),
    ("wedges_per_warp", 128),
    ("scattered_from", 0),
    ("hot_entries", 40),
    ("signatures_from", u32::MAX),
];

const GIANT: &[(&str, u32)] =
    &[("survey_from", 0), ("giant_from", 24), ("part_columns", 3), ("warps", 600)];

/// A tuning, and a forced variant or `None` for the planner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan(pub Tuning, pub Option<Variant>);

impl Plan {
    /// The planner under each tuning, and each variant.
    pub fn all() -> Vec<Self> {
        use Tuning::{Cramped, Cut, Eager, Giant, Shipped};
        let planned = [Shipped, Eager, Cramped, Cut, Giant].map(|it| Self(it, None));
        let forced = Variant::ALL.iter().map(|&variant| Self(Cramped, Some(variant)));
        let roomy = Self(Shipped, Some(Variant::Resident));
        planned.into_iter().chain(forced).chain([roomy]).collect()
    }

    pub fn applied_to(self, engine: &Engine) -> Engine {
        let numbers: &[_] = match self.0 {
            Tuning::Shipped => &[],
            Tuning::Eager => &[EAGER],
            Tuning::Cramped => &[EAGER, CRAMPED],
            Tuning::Cut => &[CUT],
            Tuning::Wedged => &[WEDGED],
            Tuning::Signed => &[WEDGED, &[("signatures_from", 0)]],
            Tuning::Giant => &[GIANT],
            Tuning::Surveyed => &[SURVEYED],
        };
        let engine = self.1.map_or_else(|| engine.clone(), |variant| engine.with_variant(variant));
        numbers.concat().iter().fold(engine, |engine, &(name, to)| engine.with_tuning(name, to))
    }
}
