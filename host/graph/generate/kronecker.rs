//! Graph500's edges: each picks a quadrant of the adjacency matrix, then a quadrant of that, and
//! so on. An alias table makes five such choices from one random word.

use super::random::{Random, Shuffle};

/// The chance of each quadrant in percent, by its row bit and then its column bit.
const PERCENT: [[u64; 2]; 2] = [[57, 19], [19, 5]];

const LEVELS: u32 = 5;

/// An outcome is five bits of the row, then five of the column.
const OUTCOMES: usize = 1 << (2 * LEVELS);

/// A word's low bits pick an outcome, which stands if the word is below `keep`.
#[derive(Clone, Copy)]
struct Choice {
    keep: u32,
    otherwise: u32,
}

pub(super) struct Kronecker {
    random: Random,
    shuffle: Shuffle,
    /// How many pairs of random words an edge takes.
    pairs: u64,
    table: [Choice; OUTCOMES],
}

impl Kronecker {
    pub(super) fn new(scale: u32, seed: u64) -> Self {
        let random = Random::new(seed);
        let shuffle = Shuffle::new(scale, &random);
        let pairs = scale.div_ceil(2 * LEVELS).into();
        Self { random, shuffle, pairs, table: alias_table() }
    }

    /// Edges are independent, so their order needs no shuffle. So are levels, so the shuffle of
    /// the labels may drop those past the scale.
    pub(super) fn edge(&self, number: u64) -> [u32; 2] {
        let mut row = 0;
        let mut column = 0;
        for pair in 0..self.pairs {
            for word in self.random.pair(number * self.pairs + pair) {
                let picked = word % OUTCOMES as u32;
                let Choice { keep, otherwise } = self.table[picked as usize];
                let outcome = std::hint::select_unpredictable(word < keep, picked, otherwise);
                row = (row << LEVELS) | (outcome >> LEVELS);
                column = (column << LEVELS) | (outcome % (1 << LEVELS));
            }
        }
        [self.shuffle.apply(row), self.shuffle.apply(column)]
    }
}

/// Walker's method, in integers so that every machine builds the same table.
fn alias_table() -> [Choice; OUTCOMES] {
    let full = 100_u64.pow(LEVELS);
    let mut weights: [u64; OUTCOMES] = std::array::from_fn(|outcome| {
        let chance =
            |level: u32| PERCENT[(outcome >> (LEVELS + level)) & 1][(outcome >> level) & 1];
        (0..LEVELS).map(chance).product::<u64>() * OUTCOMES as u64
    });
    let mut table = std::array::from_fn(|outcome| Choice { keep: 0, otherwise: outcome as u32 });
    let (mut light, mut heavy): (Vec<_>, Vec<_>) =
        (0..OUTCOMES).partition(|&it| weights[it] < full);
    while let (Some(taker), Some(giver)) = (light.pop(), heavy.pop()) {
        let keep = (u128::from(weights[taker]) << 32) / u128::from(full);
        table[taker] = Choice { keep: keep as u32, otherwise: giver as u32 };
        weights[giver] -= full - weights[taker];
        if weights[giver] < full { &mut light } else { &mut heavy }.push(giver);
    }
    table
}
