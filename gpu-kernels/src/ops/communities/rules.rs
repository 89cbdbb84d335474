//! Who moves when, and where to.
//!
//! A *sweep* visits the vertices in classes, which a hash chooses. All of one class make a [`Wish`] from the
//! same state, and then move together.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;

use crate::primitives::{SPREAD, UNSPREAD, key};

/// No vertex or label has this number.
pub const NONE: u32 = u32::MAX;

/// What is made of a row's sums by label. It is the kernels' `Mode`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// A vertex joins the community that raises modularity most, or leaves for an empty one.
    Move,
    /// A vertex that is still alone joins the part of its community that raises modularity most.
    Refine,
    /// A vertex takes the label that weighs most among its neighbours.
    Vote,
    /// The sums become the row.
    Merge,
}

/// Which of the labels that gain alike a vertex takes.
#[derive(Clone, Copy)]
pub enum Ties {
    /// Its own, or else the first in an order that all share. So wishes form no ring of more than two.
    InOneOrder,
    /// Its own, or else the first in an order of its own. So no label wins all ties.
    InOwnOrder,
    /// The first in an order of its own, in which its label is one like any other.
    Drifting,
}

/// Mixes the bits of a word. No two words give the same.
#[inline(always)]
pub fn scramble(word: u32) -> u32 {
    let word = (word ^ word >> 16).wrapping_mul(0x7feb_352d);
    let word = (word ^ word >> 15).wrapping_mul(0x846c_a68b);
    word ^ word >> 16
}

/// Maps a word evenly into `0..count`, by its high bits.
#[inline(always)]
pub fn among(word: u32, count: u32) -> u32 {
    ((u64::from(word) * u64::from(count)) >> 32) as u32
}

/// What all vertices of one sweep go by.
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct Sweep {
    /// Chooses the classes, and breaks ties.
    pub salt: u32,
    /// The number of classes.
    pub classes: u32,
    /// The resolution, over the sum of all degrees.
    pub crowding: f32,
    /// The units of progress in a gain of 1.
    pub progress: f32,
    /// A vertex that leaves for an empty community takes this label plus its number.
    pub first_spare: u32,
    /// A [`Ties`].
    pub ties: u32,
}

impl Sweep {
    /// A vertex's turn.
    #[inline(always)]
    pub fn class_of(self, vertex: u32) -> u32 {
        among(scramble(vertex ^ self.salt), self.classes)
    }

    /// Whether a vertex that was visited in this sweep has yet to see the move of `mover`.
    #[inline(always)]
    pub fn has_missed(self, vertex: u32, mover: u32) -> bool {
        self.class_of(vertex) <= self.class_of(mover)
    }

    #[inline(always)]
    fn order(self, vertex: u32) -> u32 {
        scramble(self.salt.wrapping_add(if self.ties == Ties::InOneOrder as u32 {
            0
        } else {
            vertex
        }))
    }

    /// The label that a vertex wishes for.
    #[inline(always)]
    pub fn wanted(self, vertex: u32, wish: Wish) -> u32 {
        (wish.0 as u32).wrapping_mul(UNSPREAD) ^ self.order(vertex)
    }

    /// A wish's gain as a whole number above 0, to add up in any order.
    #[inline(always)]
    pub fn progress_of(self, wish: Wish) -> u64 {
        u64::from((f32::from_bits((wish.0 >> 32) as u32) * self.progress) as u32) + 1
    }

    /// Whether a vertex may join the part named `root`, given the wish of the vertex of that name. A part
    /// stays connected only if its root stays, so of two that wish for each other, the lesser does.
    #[inline(always)]
    pub fn may_join(self, vertex: u32, root: u32, its_wish: Wish) -> bool {
        its_wish == Wish::STAY
            || self.class_of(root) != self.class_of(vertex)
            || (root < vertex && self.wanted(root, its_wish) == vertex)
    }
}

/// A gain above a label's rank, so that the greatest wish is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct Wish(pub u64);

impl Wish {
    /// Less than any other.
    pub const STAY: Self = Self(0);
}

/// A label's place among those that tie.
#[inline(always)]
fn rank_of(label: u32, order: u32) -> u32 {
    (label ^ order).wrapping_mul(SPREAD)
}

/// What one vertex compares other labels with.
#[derive(Clone, Copy)]
pub struct Judge {
    degree: f32,
    /// Its weight to its own set.
    sum: u64,
    /// The volume of that set without it.
    volume: u64,
    crowding: f32,
    order: u32,
    /// What a wish must be above.
    stay: Wish,
}

impl Judge {
    /// `own` is the label of the vertex's set, `sum` its weight to that set, and `volume` the set's.
    #[inline(always)]
    pub fn new(sweep: Sweep, vertex: u32, degree: u64, own: u32, sum: u64, volume: u64) -> Self {
        let order = sweep.order(vertex);
        let rank = if sweep.ties == Ties::Drifting as u32 { rank_of(own, order) } else { u32::MAX };
        Self {
            degree: degree as f32,
            sum,
            volume: volume - degree,
            crowding: sweep.crowding,
            order,
            stay: Wish(key(0, rank)),
        }
    }

    /// The rise in modularity, times the weight of all edges. The differences are exact, so the way back has
    /// just the opposite gain.
    #[inline(always)]
    fn gain(self, sum: u64, volume: u64) -> f32 {
        let difference = |a: u64, b: u64| a.wrapping_sub(b) as i64 as f32;
        difference(sum, self.sum) - self.crowding * (self.degree * difference(volume, self.volume))
    }

    /// Whether a set with this weight to the vertex could gain or tie, so that its volume is worth reading.
    #[inline(always)]
    pub fn could_gain(self, sum: u64) -> bool {
        self.gain(sum, 0) >= 0.0
    }

    /// The wish to join another set.
    #[inline(always)]
    pub fn wish(self, label: u32, sum: u64, volume: u64) -> Wish {
        let gain = self.gain(sum, volume);
        let wish = key(gain.abs().to_bits(), rank_of(label, self.order));
        if (gain >= 0.0) & (wish > self.stay.0) { Wish(wish) } else { Wish::STAY }
    }
}

/// A weight in whole units, of which it has at least one unless it is 0. `2^TOTAL_BITS` units make `whole`.
#[inline(always)]
pub fn in_units(weight: f64, whole: f64) -> u64 {
    ((weight / whole * (1_u64 << TOTAL_BITS) as f64 + 0.5) as u64).max((weight > 0.0).into())
}

/// All weights together have about this many bits, which leaves room for a sign and for rounding.
pub const TOTAL_BITS: u32 = 60;

/// The square of a volume's share of `total`, in units of `2^-TOTAL_BITS`.
#[inline(always)]
pub fn squared_share(volume: u64, total: f64) -> u64 {
    let share = volume as f64 / total;
    (share * share * (1_u64 << TOTAL_BITS) as f64) as u64
}
