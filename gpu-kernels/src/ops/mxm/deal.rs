//! Deals the runs of a warp's lanes out evenly: they are laid end to end as quads of columns, and
//! each step gives every lane the next quad, whoever owns it.
//!
//! No lane idles while another finishes a longer run, and the lanes that load one run share a
//! request to the cache. How a sum's terms are grouped depends on the runs before it, so entries
//! whose order may vary must not bring floats here.

use warpblas_simt::Quad;
use warpblas_simt::shared::Shared;
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, sync_warp, warp_vote_ballot};

use super::Sink;
use super::multiplier::{Anchor, Multiplier, Partial};
use super::stream::{Lookup, add_quad, live_columns};
use crate::collective::sorted::Sorted;
use crate::collective::{bits_below, lane_id, warp_scan};
use crate::operators::{Codec, Monoid, Semiring};

/// The longest run. However it is aligned, it has at most 64 quads.
pub(super) const LONGEST: u32 = 252;

/// The bytes of shared memory that a warp needs: for each lane a run, and 64 bits.
pub const DEAL_BYTES: u32 = WARP_SIZE * (16 + 8);

/// The runs that are not empty, in shared memory.
#[derive(Clone, Copy)]
struct Deck {
    /// For each: its first quad in the operand less its first in the deck, its start, its end, and
    /// the lane that owns it.
    runs: Shared<Quad>,
    /// A bit for each quad of the deck, set where a run starts.
    heads: Shared<u32>,
}

impl Deck {
    /// This lane's run has `quads`, from `first` on. The whole warp calls this.
    #[inline(always)]
    fn new(runs: Shared<Quad>, run: Sorted, first: u32, quads: u32) -> Self {
        let heads = runs.offset(WARP_SIZE).cast::<u32>();
        let rank = (warp_vote_ballot(FULL_MASK, quads != 0) & bits_below(lane_id())).count_ones();
        sync_warp(FULL_MASK);
        heads.cast().store(lane_id(), 0_u64);
        sync_warp(FULL_MASK);
        if quads != 0 {
            let shift = (run.start / 4).wrapping_sub(first);
            runs.store(rank, Quad([shift, run.start, run.end, lane_id()]));
            heads.atomic_or(first / 32, 1 << (first % 32));
        }
        sync_warp(FULL_MASK);
        Self { runs, heads }
    }
}

/// Gives each lane the sum for its own run of the streamed operand. The whole warp calls this, with
/// [`DEAL_BYTES`] of `room` to itself. The caches evict a run first if it `is_cold`.
#[inline(always)]
pub(super) fn deal<S: Semiring>(
    product: &Multiplier<S>,
    mut mine: Partial<S>,
    run: Sorted,
    other: impl Lookup,
    anchor: Anchor,
    room: Shared<Quad>,
    is_cold: impl Fn(Sorted) -> bool,
) -> Partial<S> {
    #[expect(clippy::manual_div_ceil, reason = "it takes more instructions")]
    let quads = if run.is_empty() { 0 } else { (run.end + 3) / 4 - run.start / 4 };
    let (first, total) = warp_scan(quads);
    let deck = Deck::new(room, run, first, quads);
    let mut dealt = 0;
    let mut runs_begun = 0;
    while dealt < total {
        let heads = deck.heads.load(dealt / 32);
        let heads_so_far = heads << (WARP_SIZE - 1 - lane_id());
        let Quad([shift, start, end, owner]) =
            deck.runs.load(runs_begun + heads_so_far.count_ones() - 1);
        let other = other.of_lane(owner);
        let anchor = product.anchor_from(anchor, owner);
        let run = if other.is_b() { product.a.run(start, end) } else { product.b.run(start, end) };
        let position = 4 * shift.wrapping_add(dealt + lane_id());
        let mut share = if Sink::Total.is_current() { mine } else { product.empty() };
        if position < end {
            let array = run.array;
            let at = position as usize / 4;
            let columns = if is_cold(run) { array.read_quad_once(at) } else { array.read_quad(at) };
            let live = live_columns(run, position, 4);
            add_quad(product, &mut share, other, position, columns, live, anchor);
        }
        if Sink::Total.is_current() {
            mine = share;
        } else {
            let lane_of = |quad: u32| quad.saturating_sub(dealt).min(WARP_SIZE);
            let lanes = [lane_of(first), lane_of(first + quads)];
            collect(product, &mut mine, share, lanes, heads_so_far.leading_zeros().min(lane_id()));
        }
        dealt += WARP_SIZE;
        runs_begun += heads.count_ones();
    }
    mine
}

/// Adds the shares of lanes `from..to` to `mine`. This lane's share is of a run that `earlier` lanes
/// before it have shares of too. The whole warp calls this.
#[inline(always)]
fn collect<S: Semiring>(
    product: &Multiplier<S>,
    mine: &mut Partial<S>,
    share: Partial<S>,
    [from, to]: [u32; 2],
    earlier: u32,
) {
    let lanes = ((1_u64 << to) - (1 << from)) as u32;
    if product.semiring.only_counts() {
        for bit in 0..3 {
            let have_bit = warp_vote_ballot(FULL_MASK, share.terms >> bit & 1 != 0);
            mine.terms += (have_bit & lanes).count_ones() << bit;
        }
        return;
    }
    let matched = warp_vote_ballot(FULL_MASK, share.terms != 0);
    if matched == 0 {
        return;
    }
    let monoid = product.monoid;
    let mut sum = share.value;
    let flip_to = |lane: u32| (lane ^ lane_id()) % WARP_SIZE;
    let mut distance = 1;
    while warp_vote_ballot(FULL_MASK, distance <= earlier) != 0 {
        let before = monoid.codec().exchange(sum, flip_to(lane_id().wrapping_sub(distance)));
        if distance <= earlier {
            sum = monoid.add(before, sum);
        }
        distance *= 2;
    }
    let sum = monoid.codec().exchange(sum, flip_to(to.wrapping_sub(1)));
    if matched & lanes != 0 {
        *mine = Partial { value: monoid.add(mine.value, sum), terms: 1 };
    }
}
