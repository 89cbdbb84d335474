//! The sum, mean, maximum or minimum of the weighted values at a row's far ends, and the way back.
//!
//! Columns do not meet, so a thread takes one piece of one head through a task. A sum's way back is a sum over
//! the reversed edges. The others first divide each slope among the edges that made its result.

use core::marker::PhantomData;

use super::lanes::{Held, Place, Span, each, features};
use super::real::Real;
use super::rules::{greater, wins};
use super::walk::{Link, Pass, Sums, pass_kernel};
use super::{Flag, Role};

#[inline(always)]
fn picks() -> bool {
    Flag::Max.is_set() || Flag::Min.is_set()
}

/// A minimum is the negated maximum of negated terms.
#[inline(always)]
fn oriented<R: Real>(term: R) -> R {
    if Flag::Min.is_set() { -term } else { term }
}

#[inline(always)]
fn weight<R: Real>(place: Place, link: Link) -> R {
    if Flag::Weighted.is_set() { place.number(Role::Weights, link.edge) } else { R::ONE }
}

/// What an edge brings to its target.
#[derive(Clone, Copy)]
pub(super) struct Message<R> {
    values: Held<R>,
    weight: R,
}

impl<R: Real> Message<R> {
    #[inline(always)]
    fn on(place: Place, link: Link) -> Self {
        Self { values: place.read(Role::Values, link.end), weight: weight(place, link) }
    }

    #[inline(always)]
    fn term(self, k: usize) -> R {
        self.weight * self.values.values[k]
    }
}

#[derive(Clone, Copy)]
struct Aggregating<R>(PhantomData<R>);

impl<R: Real> Pass<R> for Aggregating<R> {
    type Fetched = Message<R>;
    type Met = ();

    #[inline(always)]
    fn start(_: Place) -> Self {
        Self(PhantomData)
    }

    #[inline(always)]
    fn empty() -> Sums<R> {
        let mut sums = Sums::EMPTY;
        each!(k => if picks() { sums.values[k] = -R::INFINITY });
        sums
    }

    #[inline(always)]
    fn fetch(place: Place, link: Link) -> Message<R> {
        Message::on(place, link)
    }

    #[inline(always)]
    fn meet(self, _: Place, _: Message<R>) {}

    #[inline(always)]
    fn add(self, _: Place, sums: &mut Sums<R>, _: Link, message: Message<R>, (): ()) {
        each!(k => sums.values[k] = if picks() {
            greater(sums.values[k], oriented(message.term(k)))
        } else {
            message.weight.mul_add(message.values.values[k], sums.values[k])
        });
    }

    #[inline(always)]
    fn join(sums: &mut Sums<R>, later: Sums<R>) {
        if picks() {
            each!(k => sums.values[k] = greater(sums.values[k], later.values[k]));
        } else {
            sums.add(later);
        }
    }

    #[inline(always)]
    fn finish(self, place: Place, Sums { mut values, .. }: Sums<R>) {
        if picks() {
            let is_empty = place.degree() == 0;
            each!(k => values[k] = if is_empty { R::ZERO } else { oriented(values[k]) });
        } else if Flag::Mean.is_set() {
            let count = R::of_count(place.degree().max(1));
            each!(k => values[k] = values[k] / count);
        }
        place.write(Role::Results, values);
    }
}

/// Counts the edges that made each result.
#[derive(Clone, Copy)]
struct Apportioning<R> {
    results: Span<R>,
}

impl<R: Real> Pass<R> for Apportioning<R> {
    type Fetched = Message<R>;
    type Met = ();

    #[inline(always)]
    fn start(place: Place) -> Self {
        let unread = Sums::EMPTY.values;
        Self { results: if picks() { place.read(Role::Results, place.row).values } else { unread } }
    }

    /// Every edge counts towards a mean.
    #[inline(always)]
    fn walks() -> bool {
        picks()
    }

    #[inline(always)]
    fn fetch(place: Place, link: Link) -> Message<R> {
        Message::on(place, link)
    }

    #[inline(always)]
    fn meet(self, _: Place, _: Message<R>) {}

    #[inline(always)]
    fn add(self, _: Place, counts: &mut Sums<R>, _: Link, message: Message<R>, (): ()) {
        each!(k => if wins(message.term(k), self.results[k], features()) {
            counts.values[k] = counts.values[k] + R::ONE;
        });
    }

    #[inline(always)]
    fn finish(self, place: Place, counts: Sums<R>) {
        let mut portions = place.read::<R>(Role::ResultSlopes, place.row).values;
        let degree = R::of_count(place.degree());
        each!(k => {
            let count = if picks() { counts.values[k] } else { degree };
            portions[k] = portions[k] / greater(R::ONE, count);
        });
        place.write(Role::Portions, portions);
    }
}

/// What a target offers the edges that made its maximum or minimum.
#[derive(Clone, Copy)]
pub(super) struct Offer<R> {
    results: Held<R>,
    portions: Held<R>,
}

impl<R: Real> Offer<R> {
    #[inline(always)]
    fn of(place: Place, target: u32) -> Self {
        let results = place.read(Role::Results, target);
        Self { results, portions: place.read(Role::Portions, target) }
    }
}

/// By source.
#[derive(Clone, Copy)]
struct RepayingValues<R> {
    values: Span<R>,
}

impl<R: Real> Pass<R> for RepayingValues<R> {
    type Fetched = (Offer<R>, R);
    type Met = ();
    const FETCHES_FOUR: bool = false;

    #[inline(always)]
    fn start(place: Place) -> Self {
        Self { values: place.read(Role::Values, place.row).values }
    }

    #[inline(always)]
    fn fetch(place: Place, link: Link) -> (Offer<R>, R) {
        (Offer::of(place, link.end), weight(place, link))
    }

    #[inline(always)]
    fn meet(self, _: Place, _: (Offer<R>, R)) {}

    #[inline(always)]
    fn add(self, _: Place, sums: &mut Sums<R>, _: Link, (offer, weight): (Offer<R>, R), (): ()) {
        each!(k => if wins(weight * self.values[k], offer.results.values[k], features()) {
            sums.values[k] = weight.mul_add(offer.portions.values[k], sums.values[k]);
        });
    }

    #[inline(always)]
    fn finish(self, place: Place, sums: Sums<R>) {
        place.write(Role::ValueSlopes, sums.values);
    }
}

/// By target. A group takes a whole head, as for a dot product.
#[derive(Clone, Copy)]
struct RepayingWeights<R>(Offer<R>);

/// One lane's part of a weight's slope.
#[inline(always)]
fn won<R: Real>(weight: R, values: Span<R>, results: Span<R>, portions: Span<R>) -> R {
    let mut sum = R::ZERO;
    each!(k => if wins(weight * values[k], results[k], features()) {
        sum = values[k].mul_add(portions[k], sum);
    });
    sum
}

impl<R: Real> Pass<R> for RepayingWeights<R> {
    type Fetched = Message<R>;
    type Met = R;
    const FETCHES_FOUR: bool = false;

    #[inline(always)]
    fn start(place: Place) -> Self {
        Self(Offer::of(place, place.row))
    }

    #[inline(always)]
    fn fetch(place: Place, link: Link) -> Message<R> {
        Message::on(place, link)
    }

    #[inline(always)]
    fn meet(self, place: Place, Message { values, weight }: Message<R>) -> R {
        let Offer { results, portions } = self.0;
        place.sum_over_head(
            won(weight, values.values, results.values, portions.values),
            #[inline(always)]
            |at| won(weight, at.reread(values), at.reread(results), at.reread(portions)),
        )
    }

    #[inline(always)]
    fn add(self, place: Place, _: &mut Sums<R>, link: Link, _: Message<R>, slope: R) {
        place.set_number(Role::WeightSlopes, link.edge, slope);
    }
}

pass_kernel! {
    /// The results, from the values and any weights.
    Aggregate = "layer_aggregate", Aggregating
}

pass_kernel! {
    /// The portions of a mean, a maximum or a minimum.
    Apportion = "layer_apportion", Apportioning
}

pass_kernel! {
    /// The slopes of the values of a maximum or a minimum.
    RepayValues = "layer_repay_values", RepayingValues
}

pass_kernel! {
    /// The slopes of its weights.
    RepayWeights = "layer_repay_weights", RepayingWeights
}
