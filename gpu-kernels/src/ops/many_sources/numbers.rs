//! The arithmetic of distances and of path counts, which is the same on every back end.
//!
//! A distance is the bits of an `f64` that is not negative, so it compares as an integer.

/// The distance of a vertex that no path has reached.
pub const UNREACHED: u64 = u64::MAX;

/// Two paths tie if their lengths differ by at most this share.
const TIE: f64 = 1e-12;

/// 2⁴⁰⁰. A count of paths is an `f64` of at least 1, times this to the power of its *scale*.
pub const SCALE: f64 = f64::from_bits((1023 + 400) << 52);

/// What takes a count so many scales up. From two on, it is too small a part of any count there to matter.
#[inline(always)]
pub fn rescaling(steps: u32) -> f64 {
    let further = if steps == 1 { 1.0 / SCALE } else { 0.0 };
    if steps == 0 { 1.0 } else { further }
}

/// The distance at the end of an arc. A positive length always adds to it, even if the sum would round it away.
#[inline(always)]
pub fn further(distance: u64, length: f64) -> u64 {
    (f64::from_bits(distance) + length).to_bits().max(distance + u64::from(length > 0.0))
}

/// Whether an arc between these distances lies on a shortest path. Such arcs make no cycle.
#[inline(always)]
pub fn is_tight(from: u64, length: f64, to: u64) -> bool {
    let shortest = f64::from_bits(to);
    // The rarer test comes first, as a processor predicts it better.
    f64::from_bits(from) + length - shortest <= TIE * shortest && from < to
}
