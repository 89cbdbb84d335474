//! Random bits by position. A seed's graph must never change, so these are spelt out here rather
//! than left to the version of a crate.

/// The SplitMix64 sequence, any element of which takes one step to reach.
pub(super) struct Random {
    start: u64,
}

pub(super) fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

impl Random {
    pub(super) fn new(seed: u64) -> Self {
        Self { start: mix(!seed) }
    }

    pub(super) fn pair(&self, position: u64) -> [u32; 2] {
        let bits = mix(self.start.wrapping_add(position.wrapping_mul(0x9e37_79b9_7f4a_7c15)));
        [bits as u32, (bits >> 32) as u32]
    }
}

/// A random permutation of `0..2^scale` that needs no table.
pub(super) struct Shuffle {
    scale: u32,
    keys: [[u32; 2]; 3],
}

impl Shuffle {
    /// Takes its keys from the far end of the sequence, which edges never reach.
    pub(super) fn new(scale: u32, random: &Random) -> Self {
        Self { scale, keys: std::array::from_fn(|round| random.pair(!(round as u64))) }
    }

    /// Looks only at the low `scale` bits. On those, adding, multiplying by an odd number and
    /// folding the high half into the low can each be undone.
    pub(super) fn apply(&self, label: u32) -> u32 {
        self.keys.iter().fold(label, |label, &[addend, factor]| {
            let label =
                label.wrapping_add(addend).wrapping_mul(factor | 1) & ((1 << self.scale) - 1);
            label ^ label >> self.scale.div_ceil(2)
        })
    }
}
