//! The second launch of a product whose pairs were cut into [`Parts`].

use warpblas_simt::warp::WARP_SIZE;

use super::DotArgs;
use super::batches::for_each_batch;
use super::multiplier::{Lanes, Partial};
use super::parts::Parts;
use crate::collective::{lane_id, warp_index};
use crate::operators::{Codec, Monoid, Semiring};

crate::kernel! {
    /// One warp for each pair adds up its parts, in an order that never varies.
    JoinParts<S: Semiring> = "dot_join_parts", |args: &DotArgs| {
        for_each_batch::<S>(args, #[inline(always)] |product, pair| {
            let Parts { terms, values, count, .. } = args.parts;
            let monoid = product.monoid;
            let mut mine = product.empty();
            let mut share = product.empty();
            let mut part = lane_id();
            while part < count {
                let at = warp_index() * count as usize + part as usize;
                if product.semiring.only_counts() {
                    share.terms += terms.read(at);
                } else if terms.read(at) != 0 {
                    let value = monoid.add(share.value, monoid.codec().read(values, at));
                    share = Partial { value, terms: 1 };
                }
                part += WARP_SIZE;
            }
            product.gather(&mut mine, share, Lanes::WARP, pair.allowed);
            mine
        });
    }
}
