//! The cost model. docs/performance.md gives the measurements behind its constants.

use crate::algebra::{RawMonoid, Reach};

/// Steps of work that one host thread does in a second.
const THREAD_STEPS_PER_SECOND: f64 = 1.0e8;
/// Steps of work that a GPU does in a second.
const GPU_STEPS_PER_SECOND: f64 = 1.0e11;
const TRANSFER_BYTES_PER_SECOND: f64 = 1.0e10;
/// The launches and waits of one call.
const GPU_CALL_SECONDS: f64 = 6.0e-5;
/// Starting the driver, and making and ending a context. Each is about half.
pub(super) const DRIVER_START_SECONDS: f64 = 0.35;

/// The steps that the CPU takes to look at an entry once.
pub(crate) const STEPS_TO_VISIT: f64 = 0.5;
/// The steps that the CPU takes to sort an entry into a new place.
pub(crate) const STEPS_TO_SORT: f64 = 4.0;

/// What a call would cost.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cost {
    /// In steps of a merge.
    pub(crate) work: f64,
    /// The bytes that running on a device would move.
    pub(crate) to_device: u64,
    /// The bytes that running on the host would move.
    pub(crate) to_host: u64,
    /// Where the operator can run.
    pub(crate) reach: Reach,
    /// Whether it runs where most of its inputs are, however little the work, so that a loop stays put.
    pub(crate) follows_inputs: bool,
}

impl Cost {
    /// This many steps for each of `count` things.
    pub(crate) fn of(steps: f64, count: usize) -> Self {
        Self {
            work: steps * count as f64,
            to_device: 0,
            to_host: 0,
            reach: Reach::Anywhere,
            follows_inputs: false,
        }
    }

    /// The same, for a step that loops are made of.
    pub(crate) fn in_loop(steps: f64, count: usize) -> Self {
        Self { follows_inputs: true, ..Self::of(steps, count) }
    }

    /// The same work, done with this monoid.
    pub(crate) fn with(self, monoid: &RawMonoid) -> Self {
        Self { reach: monoid.reach(), ..self }
    }

    /// Whether a GPU that has yet to start would finish first.
    pub(crate) fn repays_a_start(self, threads: usize) -> bool {
        let [on_cpu, on_gpu] = self.seconds(threads, DRIVER_START_SECONDS);
        on_gpu < on_cpu
    }

    /// The seconds on this many threads, and on a GPU that takes `start` seconds to be ready.
    pub(super) fn seconds(self, threads: usize, start: f64) -> [f64; 2] {
        let moving = |bytes: u64| bytes as f64 / TRANSFER_BYTES_PER_SECOND;
        [
            self.work / THREAD_STEPS_PER_SECOND / threads as f64 + moving(self.to_host),
            self.work / GPU_STEPS_PER_SECOND + moving(self.to_device) + GPU_CALL_SECONDS + start,
        ]
    }
}
