//! Finds names that are separate vertices, but that a person would read as one.

use std::hash::BuildHasher;

use hashbrown::DefaultHashBuilder;
use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;

use super::fault::excerpt;
use super::keys::Keys;
use super::labels::{Labels, SortedIds};
use super::report::Report;
use crate::Result;
use crate::cpu::{Threads, memory};

pub(super) fn warn_of_lookalikes(labels: &Labels, report: &mut Report) -> Result<()> {
    let hasher = DefaultHashBuilder::default();
    for ids in [Some(&labels.first), labels.second.as_ref()] {
        let Some(SortedIds::Names(names)) = ids else { continue };
        let mut hashes = memory::with_capacity(names.count())?;
        let hashed = |place| (hasher.hash_one(fold(names.key(place))), place);
        Threads::current(|| {
            hashes.par_extend((0..names.count()).into_par_iter().map(hashed));
            hashes.par_sort_unstable();
        });
        let alike = hashes.windows(2).filter(|pair| pair[0].0 == pair[1].0);
        if let Some(first) = alike.clone().map(|pair| [pair[0].1, pair[1].1]).min() {
            let [a, b] = first.map(|place| excerpt(names.key(place)));
            let reason = format!(
                "the ids {a} and {b} differ only in case, spacing or form, but are separate \
                 vertices (such pairs: {})",
                alike.count()
            );
            report.warn(None, reason);
        }
    }
    Ok(())
}

fn fold(name: &str) -> String {
    let name = name.strip_suffix('.').unwrap_or(name);
    let plain = if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        name.nfkc().flat_map(char::to_lowercase).collect()
    };
    plain.replace(char::is_whitespace, "")
}
