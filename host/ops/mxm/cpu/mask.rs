//! Any mask as a compressed pattern of the positions that it allows.

use std::sync::Arc;

use super::Product;
use crate::algebra::loops::load;
use crate::ops::prelude::*;

/// The positions to compute; `None` if the product is plainly empty.
pub(super) fn allowed(product: &Product<'_>) -> Result<Option<Arc<Pattern>>> {
    let Product { mask, structural, a, b, .. } = *product;
    let scalar = mask.element().scalar;
    let is_nonzero = |position| scalar.is_some_and(|of| of.is_nonzero(load(mask.value(position))));
    let by_value = !structural && !mask.iso;
    let is_empty = [mask, a, b].iter().any(|matrix| matrix.pattern.entries == 0);
    if is_empty || (!structural && mask.iso && !is_nonzero(0)) {
        return Ok(None);
    }
    // Selecting from an iso stand-in copies no values.
    let structure = || HostMatrix::structure_of(mask.pattern.clone());
    Ok(Some(match mask.pattern.format() {
        Format::Hypersparse | Format::Sparse if !by_value => mask.pattern.clone(),
        Format::Full if !by_value => Arc::new(all_pairs(&a.pattern, &b.pattern)?),
        format => {
            let keep = |_, _, position| !by_value || is_nonzero(position);
            structure().select(format.compressed(), keep)?.pattern
        }
    }))
}

/// Each row in use in A with each in B, which may be far fewer than a full mask's positions.
fn all_pairs(a: &Pattern, b: &Pattern) -> Result<Pattern> {
    if [a, b].iter().all(|pattern| pattern.format() == Format::Full) {
        // Listing billions of rows would only delay the refusal.
        memory::check_room::<u32>(a.rows * b.rows)?;
    }
    let (rows, columns) = (a.rows_in_use()?, b.rows_in_use()?);
    let mut indices = memory::with_capacity(rows.len() * columns.len())?;
    rows.iter().for_each(|_| indices.extend_from_slice(&columns));
    let format = Format::compressed_for(a.rows, indices.len());
    Pattern::from_sorted([a.rows, b.rows], format, |at| rows[at / columns.len()], indices)
}
