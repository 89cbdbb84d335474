//! What each pass computes for one head of one row.

use std::iter::zip;

use warpblas_kernels::ops::layers::Role::*;
use warpblas_kernels::ops::layers::real::Real;
use warpblas_kernels::ops::layers::rules::{
    Dropout, Rescale, Running, Total, greater, score_slope, wins,
};

use super::{Arrays, Link};
use crate::Result;
use crate::ops::layers::{Reduce, Step};

/// In eight sums, which the compiler makes one vector of.
fn dot<R: Real>(a: &[R], b: &[R]) -> R {
    let (a_eights, a_rest) = a.as_chunks::<8>();
    let (b_eights, b_rest) = b.as_chunks::<8>();
    let mut sums = [R::ZERO; 8];
    for (a, b) in zip(a_eights, b_eights) {
        sums = std::array::from_fn(|k| sums[k] + a[k] * b[k]);
    }
    let rest = zip(a_rest, b_rest).map(|(&a, &b)| a * b);
    sums.into_iter().chain(rest).fold(R::ZERO, |sum, term| sum + term)
}

fn add_scaled<R: Real>(sums: &mut [R], factor: R, terms: &[R]) {
    for (sum, &term) in zip(sums, terms) {
        *sum = *sum + factor * term;
    }
}

fn change<R: Real>(values: &mut [R], to: impl Fn(R) -> R) {
    values.iter_mut().for_each(|value| *value = to(*value));
}

/// An edge of attention on the way back.
struct Rescored<R> {
    /// After dropout.
    share: R,
    /// That of the loss, by the dot product or the sum.
    slope: R,
}

impl<R: Real> Arrays<'_, R> {
    pub(super) fn run(&self, written: Vec<&mut [u8]>) -> Result<()> {
        let by_rows = |pass: fn(&Self, usize, usize, [&mut [R]; 2]), written| {
            self.by_rows(written, &|row, head, sums| pass(self, row, head, sums))
        };
        match self.pass.step {
            Step::Aggregate => by_rows(Self::aggregate, written),
            Step::Apportion => by_rows(Self::apportion, written),
            Step::RepayValues => by_rows(Self::repay_values, written),
            Step::SumScores => by_rows(Self::sum_scores, written),
            Step::AverageSlopes => by_rows(Self::average_slopes, written),
            Step::Attend => by_rows(Self::attend, written),
            Step::RepayTargets => by_rows(Self::repay_target, written),
            Step::RepaySources => by_rows(Self::repay_source, written),
            Step::RepayWeights => {
                self.by_edges(written, [Values], &|row, head, link| self.won(row, head, link))
            }
            Step::Dots => self.by_edges(written, [Keys], &|row, head, link| {
                dot(self.head(Queries, row, head), self.head(Keys, link.end, head))
            }),
            Step::Share => self.by_edges(written, [], &|row, head, link| {
                self.total(row, head).share(self.number(Weights, link.edge, head))
            }),
            Step::RepayScores => self.by_edges(written, [], &|row, head, link| {
                let slope = self.number(ShareSlopes, link.edge, head);
                self.number(Shares, link.edge, head) * (slope - self.number(Means, row, head))
            }),
        }
    }

    fn weight(&self, link: Link, head: usize) -> R {
        if self.pass.is_weighted { self.number(Weights, link.edge, head) } else { R::ONE }
    }

    fn degree(&self, row: usize) -> R {
        R::of_count(self.positions(row).len() as u32)
    }

    fn aggregate(&self, target: usize, head: usize, [results, _]: [&mut [R]; 2]) {
        let links = self.links(target, head, [Values]);
        if !self.pass.picks() {
            for link in links {
                add_scaled(results, self.weight(link, head), self.head(Values, link.end, head));
            }
            if self.pass.reduce == Reduce::Mean {
                change(results, |sum| sum / greater(R::ONE, self.degree(target)));
            }
        } else if !self.positions(target).is_empty() {
            let sign = if self.pass.reduce == Reduce::Min { -R::ONE } else { R::ONE };
            results.fill(-R::INFINITY);
            for link in links {
                let weight = sign * self.weight(link, head);
                for (best, &value) in zip(&mut *results, self.head(Values, link.end, head)) {
                    *best = greater(*best, weight * value);
                }
            }
            change(results, |best| sign * best);
        }
    }

    /// For each column, whether an edge gave its target's maximum or minimum.
    fn winners(
        &self,
        [source, target]: [usize; 2],
        head: usize,
        weight: R,
    ) -> impl Iterator<Item = bool> {
        let pairs = zip(self.head(Values, source, head), self.head(Results, target, head));
        let stored = self.pass.features;
        pairs.map(move |(&value, &result)| wins(weight * value, result, stored))
    }

    fn apportion(&self, target: usize, head: usize, [counts, _]: [&mut [R]; 2]) {
        if self.pass.picks() {
            for link in self.links(target, head, [Values]) {
                let winners = self.winners([link.end, target], head, self.weight(link, head));
                for (count, wins) in zip(&mut *counts, winners) {
                    *count = *count + R::of_count(wins.into());
                }
            }
        } else {
            counts.fill(self.degree(target));
        }
        for (count, &slope) in zip(counts, self.head(ResultSlopes, target, head)) {
            *count = slope / greater(R::ONE, *count);
        }
    }

    fn repay_values(&self, source: usize, head: usize, [slopes, _]: [&mut [R]; 2]) {
        for link in self.links(source, head, [Results, Portions]) {
            let weight = self.weight(link, head);
            let winners = self.winners([source, link.end], head, weight);
            let offers = zip(winners, self.head(Portions, link.end, head));
            for (slope, (wins, &portion)) in zip(&mut *slopes, offers) {
                *slope = *slope + if wins { weight * portion } else { R::ZERO };
            }
        }
    }

    /// The slope of an edge's weight.
    fn won(&self, target: usize, head: usize, link: Link) -> R {
        let winners = self.winners([link.end, target], head, self.weight(link, head));
        let terms = zip(self.head(Values, link.end, head), self.head(Portions, target, head));
        let won = zip(winners, terms).filter(|&(wins, _)| wins);
        won.fold(R::ZERO, |sum, (_, (&value, &portion))| sum + value * portion)
    }

    fn total(&self, target: usize, head: usize) -> Total<R> {
        let both = self.head(Totals, target, head);
        Total { highest: both[0], inverse: both[1] }
    }

    fn sum_scores(&self, target: usize, head: usize, [totals, _]: [&mut [R]; 2]) {
        let mut softmax = Running::EMPTY;
        for link in self.links(target, head, []) {
            softmax.add(self.number(Weights, link.edge, head));
        }
        let Total { highest, inverse } = softmax.total();
        totals.copy_from_slice(&[highest, inverse]);
    }

    fn average_slopes(&self, target: usize, head: usize, [mean, _]: [&mut [R]; 2]) {
        for link in self.links(target, head, []) {
            let share = self.number(Shares, link.edge, head);
            add_scaled(mean, share, self.head(ShareSlopes, link.edge, head));
        }
    }

    /// An edge's score, and its derivative by the dot product or the sum.
    fn score(&self, [source, target]: [usize; 2], head: usize) -> (R, R) {
        let query = self.head(Queries, target, head);
        let key = self.head(Keys, source, head);
        let is_additive = self.pass.is_additive();
        let likeness = if is_additive { query[0] + key[0] } else { dot(query, key) };
        let slope = score_slope(is_additive, R::of(self.pass.factor()), likeness);
        (slope * likeness, slope)
    }

    /// What dropout multiplies a share by.
    fn kept(&self, link: Link, head: usize) -> R {
        if self.pass.dropout == 0.0 {
            return R::ONE;
        }
        let place = link.edge * self.pass.heads + head;
        Dropout::with_chance(self.pass.dropout).factor(self.seed, place)
    }

    fn attend(&self, target: usize, head: usize, [results, totals]: [&mut [R]; 2]) {
        let mut softmax = Running::EMPTY;
        for link in self.links(target, head, [Keys, Values]) {
            let Rescale { earlier, later } = softmax.add(self.score([link.end, target], head).0);
            if earlier != R::ONE {
                change(results, |sum| earlier * sum);
            }
            add_scaled(results, later * self.kept(link, head), self.head(Values, link.end, head));
        }
        let Total { highest, inverse } = softmax.total();
        change(results, |sum| sum * inverse);
        totals.copy_from_slice(&[highest, inverse]);
    }

    fn rescored(
        &self,
        ends @ [source, target]: [usize; 2],
        head: usize,
        kept: R,
        mean: R,
    ) -> Rescored<R> {
        let (score, score_slope) = self.score(ends, head);
        let share = self.total(target, head).share(score);
        let gain = dot(self.head(ResultSlopes, target, head), self.head(Values, source, head));
        Rescored { share: share * kept, slope: share * (kept * gain - mean) * score_slope }
    }

    /// Adds an edge's part to the slope of a query or a key, given the other of the two.
    fn repay_scorer(&self, slopes: &mut [R], slope: R, other: &[R]) {
        if self.pass.is_additive() {
            slopes[0] = slopes[0] + slope;
        } else {
            add_scaled(slopes, slope, other);
        }
    }

    fn repay_target(&self, target: usize, head: usize, [slopes, mean]: [&mut [R]; 2]) {
        mean[0] = dot(self.head(ResultSlopes, target, head), self.head(Results, target, head));
        for link in self.links(target, head, [Keys, Values]) {
            let edge = self.rescored([link.end, target], head, self.kept(link, head), mean[0]);
            self.repay_scorer(slopes, edge.slope, self.head(Keys, link.end, head));
        }
    }

    fn repay_source(&self, source: usize, head: usize, [of_key, of_value]: [&mut [R]; 2]) {
        for link in self.links(source, head, [Queries, ResultSlopes, Totals, Means]) {
            let mean = self.number(Means, link.end, head);
            let edge = self.rescored([source, link.end], head, self.kept(link, head), mean);
            self.repay_scorer(of_key, edge.slope, self.head(Queries, link.end, head));
            add_scaled(of_value, edge.share, self.head(ResultSlopes, link.end, head));
        }
    }
}
