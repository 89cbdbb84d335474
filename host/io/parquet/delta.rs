//! Checks the counts inside a page of delta-coded text, for which the crate allocates on trust.

use parquet::basic::Encoding;
use parquet::column::page::Page;

use super::thrift::varint;

/// The most lengths that the page claims to list, or `None` if it is malformed.
pub(super) fn claimed_lengths(page: &Page, has_levels: bool) -> Option<u64> {
    let lists = match page.encoding() {
        Encoding::DELTA_LENGTH_BYTE_ARRAY => 1,
        Encoding::DELTA_BYTE_ARRAY => 2,
        _ => return Some(0),
    };
    let mut rest = after_levels(page, has_levels)?;
    (0..lists).try_fold(0, |most, _| Some(pass_list(&mut rest)?.max(most)))
}

fn after_levels(page: &Page, has_levels: bool) -> Option<&[u8]> {
    let levels = match page {
        Page::DataPageV2 { def_levels_byte_len, rep_levels_byte_len, .. } => {
            def_levels_byte_len.checked_add(*rep_levels_byte_len)?
        }
        _ if !has_levels => 0,
        Page::DataPage { buf, def_level_encoding: Encoding::RLE, .. } => {
            u32::from_le_bytes(*buf.first_chunk()?).checked_add(4)?
        }
        _ => page.num_values().div_ceil(8),
    };
    page.buffer().get(levels as usize..)
}

/// Passes a list of numbers, and gives their count. After the first number come blocks, each of a
/// least step, the width of each miniblock's steps in bits, and those steps.
fn pass_list(rest: &mut &[u8]) -> Option<u64> {
    let block = varint(rest)?;
    let miniblocks = varint(rest)?;
    let count = varint(rest)?;
    varint(rest)?;
    let miniblock = block.checked_div(miniblocks).filter(|&numbers| numbers > 0)?;
    let mut left = count.saturating_sub(1);
    while left > 0 {
        varint(rest)?;
        for &width in rest.split_off(..usize::try_from(miniblocks).ok()?)? {
            if left > 0 {
                let bytes = usize::try_from(miniblock.checked_mul(width.into())? / 8).ok()?;
                // A writer need not pad the last miniblock of a page.
                *rest = rest.get(bytes..).unwrap_or_default();
                left = left.saturating_sub(miniblock);
            }
        }
    }
    Some(count)
}
