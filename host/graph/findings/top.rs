//! The few items with the highest scores, out of many.

use std::cmp::Ordering;

/// The `n` pairs with the highest scores, highest first. Equal scores keep their order. Scores
/// compare as in [`f64::total_cmp`].
///
/// ```
/// let scores = [(0, 1, 0.5), (0, 2, 0.75), (1, 2, 0.5)];
/// assert_eq!(warpblas::graph::top(scores, 2), [(0, 2, 0.75), (0, 1, 0.5)]);
/// ```
pub fn top(
    scores: impl IntoIterator<Item = (usize, usize, f64)>,
    n: usize,
) -> Vec<(usize, usize, f64)> {
    top_by(scores, n, |pair| pair.2)
}

/// [`top`] of any items.
pub(super) fn top_by<T>(
    items: impl IntoIterator<Item = T>,
    n: usize,
    score: impl Fn(&T) -> f64,
) -> Vec<T> {
    let cut = |best: &mut Vec<T>| {
        best.sort_by(|a, b| score(b).total_cmp(&score(a)));
        best.truncate(n);
    };
    let mut best = Vec::new();
    let mut lowest = None;
    items.into_iter().for_each(|item| {
        if lowest.is_none_or(|lowest| score(&item).total_cmp(&lowest) == Ordering::Greater) {
            best.push(item);
            if best.len() / 2 >= n {
                cut(&mut best);
                lowest = best.last().map(&score);
            }
        }
    });
    cut(&mut best);
    best
}
