//! Cuts a block of text into chunks that can be parsed alone.

use super::lines::next_line_start;
use crate::cpu::parallel;

/// Given lines that start with a row, tells how many bytes at their end are only part of one.
pub(in crate::io) type Unfinished = dyn Fn(&[u8]) -> usize + Sync;

/// Chunks of about `bytes` bytes, of whole lines. With `unfinished` they are of whole rows, so the
/// end of the block may be in none.
pub(super) fn cut<'a>(
    block: &'a [u8],
    bytes: usize,
    unfinished: Option<&Unfinished>,
) -> Vec<&'a [u8]> {
    let mut rest = block;
    let next = || rest.split_off(..next_line_start(rest, bytes)).filter(|chunk| !chunk.is_empty());
    let mut chunks: Vec<_> = std::iter::from_fn(next).collect();
    let Some(unfinished) = unfinished else { return chunks };

    // Nearly every chunk starts with a row; one that does not is looked at again from its row's start.
    let tails = parallel::map(&chunks, |chunk| unfinished(chunk));
    let mut end = 0;
    let mut carried = 0;
    for (chunk, tail) in chunks.iter_mut().zip(tails) {
        let start = end - carried;
        end += chunk.len();
        carried = if carried == 0 { tail } else { unfinished(&block[start..end]) };
        *chunk = &block[start..end - carried];
    }
    chunks
}
