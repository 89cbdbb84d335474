//! Declares tuning numbers. An operation keeps its own in the `tuning.rs` of its folder.
//!
//! They were measured on an H100 80 GB with `warpblas bench --tune NAME=VALUE`. Those that depend on
//! the size of a card are derived from its properties. None of them can change a result, except in
//! float rounding, in which term `any` gives, and where a number says so.

use warpblas_kernels::view::MAX_POSITIONS;
use warpblas_simt::warp::WARP_SIZE;

use crate::device::Properties;
use crate::{Engine, Error, Result};

/// What a number may be set to.
pub(crate) enum Allowed {
    Range(u32, u32),
    /// A power of two in this range.
    Power(u32, u32),
}

pub(crate) const ANY: Allowed = Allowed::Range(0, u32::MAX);

/// Gives what the number with a name may be set to, if it is in one table.
pub(crate) type Table = fn(&str, &Properties) -> Option<Allowed>;

/// Numbers that have been set by name. The last setting counts.
pub(crate) type Overrides = Vec<(String, u32)>;

/// Names a tuning number, such as `pull::Tuning::pull_hot`, so that the compiler checks the name.
#[derive(Clone, Copy)]
pub(crate) struct Number(pub(crate) &'static str);

impl Number {
    /// What it was last set to, if it has been set.
    pub(crate) fn set_in(self, overrides: &Overrides) -> Option<u32> {
        overrides.iter().rfind(|(name, _)| name == self.0).map(|&(_, value)| value)
    }

    /// The entry of [`Overrides`] that sets it.
    pub(crate) fn set_to(self, value: u32) -> (String, u32) {
        (self.0.to_owned(), value)
    }
}

/// Declares a struct of numbers, each as `name: allowed => value`, and a [`Number`] for each. A table
/// that is read on a device starts with `|card|`, which names the device's properties.
macro_rules! tuning {
    ($table:ident, $(|$card:ident|)? $($(#[$doc:meta])* $name:ident: $allowed:expr => $value:expr,)*) => {
        #[derive(Clone, Copy)]
        pub(crate) struct $table {
            $($(#[$doc])* pub(crate) $name: u32,)*
        }

        #[allow(non_upper_case_globals, reason = "a number is spelled one way everywhere")]
        #[allow(unused, reason = "a table need not use the card, each kind or each function")]
        impl $table {
            $(pub(crate) const $name: $crate::primitives::tuning::Number =
                $crate::primitives::tuning::Number(stringify!($name));)*

            pub(crate) const TABLE: $crate::primitives::tuning::Table = |name, card| {
                use $crate::primitives::tuning::{ANY, Allowed::*};
                $(let $card = card;)?
                [$((stringify!($name), $allowed)),*].into_iter().find(|it| it.0 == name).map(|it| it.1)
            };

            pub(crate) fn new(
                $($card: &$crate::device::Properties,)?
                overrides: &$crate::primitives::tuning::Overrides,
            ) -> Self {
                Self { $($name: Self::$name.set_in(overrides).unwrap_or($value),)* }
            }

            $(pub(crate) fn of(cx: &$crate::primitives::Context) -> Self {
                let $card = cx.device.properties();
                Self::new($card, &cx.overrides)
            })?
        }
    };
}
pub(crate) use tuning;

tuning! { Common, |card|
    /// Threads in a block, unless stated otherwise.
    block: Power(32, 1024) => 256,
    /// The fewest warps that work is cut into, so that the last wave is short.
    warps: Range(1, u32::MAX) => 4 * card.sm_count * card.threads_per_sm / WARP_SIZE,
    /// The most items that a warp takes, so that neighbours run together and share the cache.
    most_per_warp: Power(32, 1 << 16) => 256,
    /// A mask or a sparse operand with more positions is tiled, however much memory there is.
    tile_positions: Range(1, MAX_POSITIONS as u32) => MAX_POSITIONS as u32,
    /// Blocks of the sort's scatter on a multiprocessor: the most at which it spills no register.
    sort_blocks: Range(0, 4) => 3,
    /// The entries from which a transpose may look for short columns, which takes a wait.
    tickets_from: Range(1, u32::MAX) => card.sm_count << 13,
    /// The size from which a sparse vector that meets a dense one is spread out first, and not searched at each place.
    spread_from: ANY => card.sm_count << 11,
    /// Blocks in a reduction.
    reduce_blocks: Range(1, 1 << 20) => 8 * card.sm_count * card.threads_per_sm / 256,
}

tuning! { Algorithms,
    /// The vertices from which PageRank renumbers them. With fewer, its vector fits in a cache anyway.
    /// A device waits for eight times as many.
    order_from: ANY => 1 << 18,
    /// The rows from which a product with a vector takes out those that a light mask allows. A pass over fewer
    /// costs a device less than the launches would.
    list_rows_from: ANY => 1 << 20,
    /// The search for one path stays on one thread until it has followed one in this many of the arcs.
    path_nearby_share: ANY => 1024,
    /// The most entries in the product for one batch of recommendations.
    recommend_entries: ANY => 1 << 25,
    /// The entries from which a device that has started sorts a list for a matrix that stays on the host.
    build_on_device_from: ANY => 1 << 15,
}

impl Engine {
    /// The algorithms' numbers, which are the same on every back end.
    pub(crate) fn algorithm_tuning(&self) -> Algorithms {
        Algorithms::new(&self.overrides)
    }

    /// What a number has been set to on this engine, if it has been set.
    pub(crate) fn setting(&self, number: Number) -> Option<u32> {
        number.set_in(&self.overrides)
    }

    /// The same engine with one number set.
    pub(crate) fn with_setting(&self, number: Number, value: u32) -> Self {
        let mut engine = self.clone();
        engine.overrides.push(number.set_to(value));
        engine
    }
}

/// Fails unless one of the tables has a number with this name, and allows it this value.
pub(crate) fn check(tables: &[Table], name: &str, value: u32, card: &Properties) -> Result<()> {
    let (least, most, kind) = match tables.iter().find_map(|table| table(name, card)) {
        Some(Allowed::Range(least, most)) => (least, most, ""),
        Some(Allowed::Power(least, most)) => (least, most, "a power of two "),
        None => return Err(Error::invalid(format!("there is no tuning number called {name:?}"))),
    };
    if !(least..=most).contains(&value) || (!kind.is_empty() && value.count_ones() > 1) {
        return Err(Error::invalid(format!(
            "{name} must be {kind}from {least} to {most}, not {value}"
        )));
    }
    Ok(())
}
