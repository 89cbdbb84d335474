//! The names of the ways to compute a product.

use std::str::FromStr;

use crate::{Error, Result};

/// A way to compute a product's entries on a device. The planner mixes them;
/// [`Engine::with_variant`](crate::Engine::with_variant) forces one.
///
/// If one operand is dense, `Thread` gives each entry a thread and the others give it a warp. If
/// both are, there is no choice to make.
///
/// ```
/// assert_eq!("merge_path".parse::<warpblas::Variant>()?, warpblas::Variant::MergePath);
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Variant {
    /// A thread merges each short pair of rows.
    Thread,
    /// A warp holds its rows of A in shared memory, and its lanes share out the rows of B evenly.
    Sieve,
    /// A warp merges each pair, cut into equal pieces.
    MergePath,
    /// Lanes look the shorter row up in the longer.
    Search,
    /// A block holds the longer row in shared memory, and streams the others past it.
    Resident,
}

impl Variant {
    /// Every variant.
    pub const ALL: &'static [Self] =
        &[Self::Thread, Self::Sieve, Self::MergePath, Self::Search, Self::Resident];

    /// The value of the tuning number `variant` that forces it.
    pub(crate) fn code(self) -> u32 {
        self as u32 + 1
    }
}

impl FromStr for Variant {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        crate::error::parse_choice("variant", name, Self::ALL)
    }
}
