//! The dot product of the target's query and the source's key, on every edge. A group takes a whole head.

use super::Role;
use super::lanes::{Held, Place};
use super::real::Real;
use super::walk::{Link, Pass, Sums, pass_kernel};

#[derive(Clone, Copy)]
struct Dotting<R> {
    query: Held<R>,
}

impl<R: Real> Pass<R> for Dotting<R> {
    type Fetched = Held<R>;
    type Met = R;

    #[inline(always)]
    fn start(place: Place) -> Self {
        Self { query: place.read(Role::Queries, place.row) }
    }

    #[inline(always)]
    fn fetch(place: Place, link: Link) -> Held<R> {
        place.read(Role::Keys, link.end)
    }

    #[inline(always)]
    fn meet(self, place: Place, key: Held<R>) -> R {
        place.dot(self.query, key)
    }

    #[inline(always)]
    fn add(self, place: Place, _: &mut Sums<R>, link: Link, _: Held<R>, dot: R) {
        place.set_number(Role::Weights, link.edge, dot);
    }
}

pass_kernel! {
    /// The weights, from the queries and the keys.
    Dots = "layer_dots", Dotting
}
