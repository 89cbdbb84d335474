//! Attention in one pass forward and two back, with nothing stored for an edge.
//!
//! Forward, a row keeps a running softmax, and rescales its sum of values whenever its highest score rises. The
//! way back scores each edge again: once by target for the queries, and once by source for the keys and the
//! values. With `p` an edge's share, `κ` what dropout multiplies it by, and `g` the slope of the result:
//!
//! ```text
//! result = Σ p·κ·value      mean = g·result      score's slope = p·(κ·g·value − mean)
//! ```

use super::lanes::{Held, Place, Span, each};
use super::real::Real;
use super::rules::{Rescale, Total, score_slope};
use super::walk::{Link, Pass, Sums, pass_kernel};
use super::{Flag, Role};

/// A query or a key.
#[inline(always)]
fn scorer<R: Real>(place: Place, role: Role, vertex: u32) -> Held<R> {
    if Flag::Additive.is_set() { place.hold_number(role, vertex) } else { place.read(role, vertex) }
}

/// Adds an edge's part to the slope of a query or a key, given the other of the two.
#[inline(always)]
fn repay_scorer<R: Real>(sums: &mut Span<R>, slope: R, other: Held<R>) {
    if Flag::Additive.is_set() {
        sums[0] = sums[0] + slope;
    } else {
        each!(k => sums[k] = slope.mul_add(other.values[k], sums[k]));
    }
}

#[inline(always)]
fn write_scorer<R: Real>(place: Place, role: Role, values: Span<R>) {
    if Flag::Additive.is_set() {
        place.set_number(role, place.row, values[0]);
    } else {
        place.write(role, values);
    }
}

/// An edge's score, and its derivative by the dot product or the sum. The whole warp calls this.
#[inline(always)]
fn score<R: Real>(place: Place, query: Held<R>, key: Held<R>) -> (R, R) {
    let is_additive = Flag::Additive.is_set();
    let likeness =
        if is_additive { query.values[0] + key.values[0] } else { place.dot(query, key) };
    let slope = score_slope(is_additive, R::of(place.args.factor), likeness);
    (slope * likeness, slope)
}

/// `κ`.
#[inline(always)]
fn kept<R: Real>(place: Place, link: Link) -> R {
    if !Flag::Dropout.is_set() {
        return R::ONE;
    }
    let seed = place.args.array(Role::Seed).cast().read(0);
    place.args.dropout.factor(seed, place.position(link.edge))
}

#[derive(Clone, Copy)]
pub(super) struct Source<R> {
    key: Held<R>,
    value: Held<R>,
}

impl<R: Real> Source<R> {
    #[inline(always)]
    fn at(place: Place, vertex: u32) -> Self {
        Self { key: scorer(place, Role::Keys, vertex), value: place.read(Role::Values, vertex) }
    }
}

#[derive(Clone, Copy)]
struct Attending<R> {
    query: Held<R>,
}

impl<R: Real> Pass<R> for Attending<R> {
    type Fetched = Source<R>;
    type Met = R;
    const FETCHES_FOUR: bool = false;

    #[inline(always)]
    fn start(place: Place) -> Self {
        Self { query: scorer(place, Role::Queries, place.row) }
    }

    #[inline(always)]
    fn fetch(place: Place, link: Link) -> Source<R> {
        Source::at(place, link.end)
    }

    #[inline(always)]
    fn meet(self, place: Place, source: Source<R>) -> R {
        score(place, self.query, source.key).0
    }

    #[inline(always)]
    fn add(self, place: Place, sums: &mut Sums<R>, link: Link, source: Source<R>, score: R) {
        let Rescale { earlier, later } = sums.softmax.add(score);
        let share = later * kept(place, link);
        each!(k => sums.values[k] = share.mul_add(source.value.values[k], earlier * sums.values[k]));
    }

    #[inline(always)]
    fn join(sums: &mut Sums<R>, part: Sums<R>) {
        let Rescale { earlier, later } = sums.softmax.join(part.softmax);
        each!(k => sums.values[k] = later.mul_add(part.values[k], earlier * sums.values[k]));
    }

    #[inline(always)]
    fn finish(self, place: Place, Sums { mut values, softmax, .. }: Sums<R>) {
        let total = softmax.total();
        each!(k => values[k] = values[k] * total.inverse);
        place.write(Role::Results, values);
        place.set_total(total);
    }
}

/// What the way back needs of a target.
#[derive(Clone, Copy)]
pub(super) struct Target<R> {
    query: Held<R>,
    slope: Held<R>,
    total: Total<R>,
    mean: R,
}

/// An edge on the way back.
pub(super) struct Rescored<R> {
    share: R,
    /// The derivative of the score by the dot product or the sum.
    score_slope: R,
    /// `g·value`.
    gain: R,
}

impl<R: Real> Rescored<R> {
    /// The whole warp calls this.
    #[inline(always)]
    fn between(place: Place, target: Target<R>, source: Source<R>) -> Self {
        let (score, score_slope) = score(place, target.query, source.key);
        let gain = place.dot(target.slope, source.value);
        Self { share: target.total.share(score), score_slope, gain }
    }

    /// That of the loss, by the dot product or the sum.
    #[inline(always)]
    fn slope(&self, kept: R, mean: R) -> R {
        self.share * (kept * self.gain - mean) * self.score_slope
    }
}

#[derive(Clone, Copy)]
struct RepayingTargets<R>(Target<R>);

impl<R: Real> Pass<R> for RepayingTargets<R> {
    type Fetched = Source<R>;
    type Met = Rescored<R>;
    const FETCHES_FOUR: bool = false;

    #[inline(always)]
    fn start(place: Place) -> Self {
        let slope = place.read(Role::ResultSlopes, place.row);
        Self(Target {
            query: scorer(place, Role::Queries, place.row),
            slope,
            total: place.total(place.row),
            mean: place.dot(slope, place.read(Role::Results, place.row)),
        })
    }

    #[inline(always)]
    fn fetch(place: Place, link: Link) -> Source<R> {
        Source::at(place, link.end)
    }

    #[inline(always)]
    fn meet(self, place: Place, source: Source<R>) -> Rescored<R> {
        Rescored::between(place, self.0, source)
    }

    #[inline(always)]
    fn add(
        self,
        place: Place,
        sums: &mut Sums<R>,
        link: Link,
        source: Source<R>,
        edge: Rescored<R>,
    ) {
        repay_scorer(&mut sums.keys, edge.slope(kept(place, link), self.0.mean), source.key);
    }

    #[inline(always)]
    fn finish(self, place: Place, sums: Sums<R>) {
        write_scorer(place, Role::QuerySlopes, sums.keys);
        place.set_mean(self.0.mean);
    }
}

#[derive(Clone, Copy)]
struct RepayingSources<R>(Source<R>);

impl<R: Real> Pass<R> for RepayingSources<R> {
    type Fetched = Target<R>;
    type Met = Rescored<R>;
    const FETCHES_FOUR: bool = false;

    #[inline(always)]
    fn start(place: Place) -> Self {
        Self(Source::at(place, place.row))
    }

    #[inline(always)]
    fn fetch(place: Place, link: Link) -> Target<R> {
        Target {
            query: scorer(place, Role::Queries, link.end),
            slope: place.read(Role::ResultSlopes, link.end),
            total: place.total(link.end),
            mean: place.mean(link.end),
        }
    }

    #[inline(always)]
    fn meet(self, place: Place, target: Target<R>) -> Rescored<R> {
        Rescored::between(place, target, self.0)
    }

    #[inline(always)]
    fn add(
        self,
        place: Place,
        sums: &mut Sums<R>,
        link: Link,
        target: Target<R>,
        edge: Rescored<R>,
    ) {
        let kept = kept(place, link);
        repay_scorer(&mut sums.keys, edge.slope(kept, target.mean), target.query);
        let share = edge.share * kept;
        each!(k => sums.values[k] = share.mul_add(target.slope.values[k], sums.values[k]));
    }

    #[inline(always)]
    fn finish(self, place: Place, sums: Sums<R>) {
        write_scorer(place, Role::KeySlopes, sums.keys);
        place.write(Role::ValueSlopes, sums.values);
    }
}

pass_kernel! {
    /// The results and the totals, from the queries, the keys and the values.
    Attend = "layer_attend", Attending
}

pass_kernel! {
    /// The slopes of the queries, and the means.
    RepayTargets = "layer_repay_targets", RepayingTargets
}

pass_kernel! {
    /// The slopes of the keys and the values.
    RepaySources = "layer_repay_sources", RepayingSources
}
