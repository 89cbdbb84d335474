//! Joins matrices of consecutive rows into one.

use super::{Format, HostMatrix, Layout, Pattern, Values};
use crate::Result;
use crate::cpu::{memory, parallel};

/// The parts, one below another. There is at least one. All are dense or none is, and if all are iso
/// they have one value.
pub(crate) fn stack(parts: Vec<HostMatrix>) -> Result<HostMatrix> {
    let patterns: Vec<&Pattern> = parts.iter().map(|part| &*part.pattern).collect();
    let sum = |size: fn(&Pattern) -> usize| patterns.iter().copied().map(size).sum::<usize>();
    let rows = sum(|it| it.rows);
    let columns = patterns[0].columns;
    let entries = sum(|it| it.entries);
    let layout = match patterns[0].compressed() {
        Some(_) => compressed(&patterns, sum(Pattern::slots), entries)?,
        None if entries == rows * columns => Layout::Dense { present: None },
        None => Layout::Dense { present: Some(bits(&patterns, rows * columns)?) },
    };
    let pattern = Pattern { rows, columns, entries, layout };
    if parts.iter().all(|part| part.iso) {
        return Ok(HostMatrix::with_one_value(pattern, parts[0].values.clone()));
    }
    let values = Values::filled_by(parts[0].element(), pattern.positions(), |values| {
        let pieces = memory::pieces(values, parts.iter().map(|part| part.values.bytes().len()));
        parallel::map(pieces.into_iter().zip(&parts), |(to, part)| {
            to.copy_from_slice(part.values.bytes())
        });
        Ok(())
    })?;
    Ok(HostMatrix::with_values(pattern, values))
}

fn compressed(parts: &[&Pattern], slots: usize, entries: usize) -> Result<Layout> {
    let is_hypersparse = parts.iter().any(|part| part.format() == Format::Hypersparse);
    let mut row_ids = is_hypersparse.then(|| memory::with_capacity(slots)).transpose()?;
    let mut offsets = memory::with_capacity(slots + 1)?;
    let mut indices = memory::with_capacity(entries)?;
    let mut first_row = 0;
    for part in parts {
        let arrays = part.compressed().expect("all parts are compressed");
        if let Some(row_ids) = &mut row_ids {
            row_ids
                .extend((0..arrays.slots()).map(|slot| (first_row + arrays.row_of(slot)) as u32));
        }
        offsets
            .extend(arrays.offsets[..arrays.slots()].iter().map(|offset| indices.len() + offset));
        indices.extend_from_slice(arrays.indices);
        first_row += part.rows;
    }
    offsets.push(entries);
    Ok(Layout::Compressed { row_ids, offsets, indices })
}

fn bits(parts: &[&Pattern], positions: usize) -> Result<Vec<u32>> {
    let mut words = memory::zeroed::<u32>(positions.div_ceil(32) + 1)?;
    let mut first = 0;
    for part in parts {
        for start in (0..part.positions()).step_by(32) {
            let all = u32::MAX >> (start + 32).saturating_sub(part.positions());
            let word = u64::from(part.bitmap().map_or(all, |own| own[start / 32])) << (first % 32);
            words[(first + start) / 32] |= word as u32;
            words[(first + start) / 32 + 1] |= (word >> 32) as u32;
        }
        first += part.positions();
    }
    words.pop();
    Ok(words)
}
