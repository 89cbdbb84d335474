//! What each warp collective gives its lanes.

use super::fault::Site;
use crate::instruction::Shuffle;
use crate::warp::WARP_SIZE;

/// A GPU gives anything for a source lane outside the mask. This shows in a result that uses it.
const UNSPECIFIED: u64 = 0xa5a5_a5a5_a5a5_a5a5;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Collective {
    Sync,
    ActiveMask,
    Ballot,
    MatchAny,
    Shuffle(Shuffle),
}

/// One lane's call of a collective.
#[derive(Clone, Copy)]
pub(super) struct Call {
    pub site: Site,
    pub value: u64,
    pub mask: u32,
    pub argument: u8,
    pub collective: Collective,
}

/// The calls of a warp's lanes.
pub(super) type Calls = [Call; WARP_SIZE as usize];

/// The lanes in `mask`, in order.
pub(super) fn lanes(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then_some(mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// The lanes in `mask` that pass `test`.
pub(super) fn select(mask: u32, test: impl Fn(usize) -> bool) -> u32 {
    lanes(mask).fold(0, |found, lane| found | u32::from(test(lane)) << lane)
}

pub(super) fn same_site(a: Site, b: Site) -> bool {
    std::ptr::eq(a, b) || a == b
}

impl Call {
    /// Whether two lanes are in the same call.
    pub(super) fn meets(&self, other: &Self) -> bool {
        self.mask == other.mask
            && self.collective == other.collective
            && same_site(self.site, other.site)
    }
}

/// Sets the result of each lane in `group`, all of which are in one call of `collective`.
pub(super) fn complete(collective: Collective, group: u32, calls: &Calls, results: &mut [u64]) {
    let common = match collective {
        Collective::Ballot => select(group, |lane| calls[lane].value != 0),
        _ => group,
    };
    for lane in lanes(group) {
        let own = &calls[lane];
        results[lane] = match collective {
            Collective::Sync | Collective::ActiveMask | Collective::Ballot => common.into(),
            Collective::MatchAny => select(group, |other| calls[other].value == own.value).into(),
            Collective::Shuffle(mode) => {
                let argument = usize::from(own.argument);
                let source = match mode {
                    Shuffle::Down => lane + argument,
                    Shuffle::Up => lane.wrapping_sub(argument),
                    Shuffle::Index => argument,
                    Shuffle::Xor => lane ^ argument,
                };
                match calls.get(source) {
                    Some(call) if group >> source & 1 == 1 => call.value,
                    Some(_) => UNSPECIFIED,
                    None => own.value,
                }
            }
        };
    }
}
