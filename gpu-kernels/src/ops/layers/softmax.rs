//! The softmax of the numbers on each target's edges, and the way back. A thread takes one head.
//!
//! Each way has two passes: one sums up the rows, and the other writes to the edges.

use core::marker::PhantomData;

use super::Role;
use super::lanes::Place;
use super::real::Real;
use super::rules::Total;
use super::walk::{Link, Pass, Sums, pass_kernel};

#[derive(Clone, Copy)]
struct Totalling<R>(PhantomData<R>);

impl<R: Real> Pass<R> for Totalling<R> {
    type Fetched = R;
    type Met = ();

    #[inline(always)]
    fn start(_: Place) -> Self {
        Self(PhantomData)
    }

    #[inline(always)]
    fn fetch(place: Place, link: Link) -> R {
        place.number(Role::Weights, link.edge)
    }

    #[inline(always)]
    fn meet(self, _: Place, _: R) {}

    #[inline(always)]
    fn add(self, _: Place, sums: &mut Sums<R>, _: Link, score: R, (): ()) {
        sums.softmax.add(score);
    }

    #[inline(always)]
    fn join(sums: &mut Sums<R>, later: Sums<R>) {
        sums.softmax.join(later.softmax);
    }

    #[inline(always)]
    fn finish(self, place: Place, sums: Sums<R>) {
        place.set_total(sums.softmax.total());
    }
}

#[derive(Clone, Copy)]
struct Sharing<R>(Total<R>);

impl<R: Real> Pass<R> for Sharing<R> {
    type Fetched = R;
    type Met = ();

    #[inline(always)]
    fn start(place: Place) -> Self {
        Self(place.total(place.row))
    }

    #[inline(always)]
    fn fetch(place: Place, link: Link) -> R {
        place.number(Role::Weights, link.edge)
    }

    #[inline(always)]
    fn meet(self, _: Place, _: R) {}

    #[inline(always)]
    fn add(self, place: Place, _: &mut Sums<R>, link: Link, score: R, (): ()) {
        place.set_number(Role::Shares, link.edge, self.0.share(score));
    }
}

/// An edge's share, and the slope of that.
#[inline(always)]
fn share_and_slope<R: Real>(place: Place, link: Link) -> [R; 2] {
    [place.number(Role::Shares, link.edge), place.number(Role::ShareSlopes, link.edge)]
}

#[derive(Clone, Copy)]
struct Averaging<R>(PhantomData<R>);

impl<R: Real> Pass<R> for Averaging<R> {
    type Fetched = [R; 2];
    type Met = ();

    #[inline(always)]
    fn start(_: Place) -> Self {
        Self(PhantomData)
    }

    #[inline(always)]
    fn fetch(place: Place, link: Link) -> [R; 2] {
        share_and_slope(place, link)
    }

    #[inline(always)]
    fn meet(self, _: Place, _: [R; 2]) {}

    #[inline(always)]
    fn add(self, _: Place, sums: &mut Sums<R>, _: Link, [share, slope]: [R; 2], (): ()) {
        sums.values[0] = share.mul_add(slope, sums.values[0]);
    }

    #[inline(always)]
    fn finish(self, place: Place, sums: Sums<R>) {
        place.set_mean(sums.values[0]);
    }
}

#[derive(Clone, Copy)]
struct RepayingScores<R> {
    mean: R,
}

impl<R: Real> Pass<R> for RepayingScores<R> {
    type Fetched = [R; 2];
    type Met = ();

    #[inline(always)]
    fn start(place: Place) -> Self {
        Self { mean: place.mean(place.row) }
    }

    #[inline(always)]
    fn fetch(place: Place, link: Link) -> [R; 2] {
        share_and_slope(place, link)
    }

    #[inline(always)]
    fn meet(self, _: Place, _: [R; 2]) {}

    #[inline(always)]
    fn add(self, place: Place, _: &mut Sums<R>, link: Link, [share, slope]: [R; 2], (): ()) {
        place.set_number(Role::WeightSlopes, link.edge, share * (slope - self.mean));
    }
}

pass_kernel! {
    /// The totals, from the weights.
    SumScores = "layer_sum_scores", Totalling
}

pass_kernel! {
    /// The shares, from the weights and the totals.
    Share = "layer_share", Sharing
}

pass_kernel! {
    /// The means, from the shares and their slopes.
    AverageSlopes = "layer_average_slopes", Averaging
}

pass_kernel! {
    /// The slopes of the weights, from those three.
    RepayScores = "layer_repay_scores", RepayingScores
}
