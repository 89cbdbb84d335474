//! By edges, the level of each node in each lane.
//!
//! A lane's code is 0 until it comes, and then 1 plus its level modulo 3. That is enough, as only the levels just
//! before and after a node's own are ever in doubt. A word has 16 codes, with their first bits in its low half.
//! Nodes of fewer lanes share a word, so that the marks stay in the cache.

use super::{BatchArgs, MOST_LANES, lanes_per_copy};

/// The codes of a node's lanes, which start at bit 0 of each half. Only those of its lanes mean anything.
#[derive(Clone, Copy)]
pub(super) struct Mark(u32);

/// The word of a node, and the place of its first lane there.
#[inline(always)]
fn place(node: u32) -> (usize, u32) {
    let cell = u64::from(node) << lanes_per_copy().trailing_zeros();
    ((cell / u64::from(MOST_LANES)) as usize, cell as u32 % MOST_LANES)
}

/// The word that has these lanes in this level.
#[inline(always)]
fn word(lanes: u32, level: u32) -> u32 {
    let code = level % 3 + 1;
    lanes * (code & 1 | code >> 1 << MOST_LANES)
}

const ALL_LANES: u32 = (1 << MOST_LANES) - 1;

/// Gives a word that a node's mark has been in during this launch. [`Mark::in_word`] takes it out.
#[inline(always)]
pub(super) fn load(args: &BatchArgs, node: u32) -> u32 {
    args.marks.recent(place(node).0)
}

/// Puts lanes that have no other level in this one. Gives the word as it was.
#[inline(always)]
pub(super) fn set(args: &BatchArgs, node: u32, lanes: u32, level: u32) -> u32 {
    let (at, shift) = place(node);
    args.marks.atomic_or(at, word(lanes << shift, level))
}

impl Mark {
    #[inline(always)]
    pub fn in_word(word: u32, node: u32) -> Self {
        Self(word >> place(node).1)
    }

    /// The lanes that have come.
    #[inline(always)]
    pub fn seen(self) -> u32 {
        (self.0 | self.0 >> MOST_LANES) & ((1 << lanes_per_copy()) - 1)
    }

    /// The lanes in this level, or in one that is a multiple of 3 away.
    #[inline(always)]
    pub fn in_level(self, level: u32) -> u32 {
        !Self(self.0 ^ word(ALL_LANES, level)).seen()
    }
}
