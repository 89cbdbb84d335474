//! The quick way through a row that starts with two plain numbers, and has no quotes or padding.

use super::fields::BLANKS;
use crate::io::number::plain_at;
use crate::io::text::{MAX_LINE_BYTES, after_line_end};

/// A row of `width` simple fields, the first two being plain numbers, and the next line's start.
#[inline(always)]
pub(super) fn plain_row(
    text: &[u8],
    start: usize,
    separator: u8,
    width: usize,
) -> Option<([u64; 2], usize)> {
    let separated = |at: usize| {
        let byte = *text.get(at)?;
        (byte == separator || (separator == BLANKS && byte == b'\t')).then_some(at + 1)
    };
    let (source, at) = plain_at(text, start)?;
    let (target, mut at) = plain_at(text, separated(at)?)?;
    for _ in 2..width {
        let field = separated(at)?;
        let is_simple = |byte: &&u8| matches!(byte, b'-'..=b':' | b'A'..=b'{' | b'}' | b'~' | b'+');
        at = field + text[field..].iter().take_while(is_simple).count();
        if at == field || at - start >= MAX_LINE_BYTES {
            return None;
        }
    }
    let next = after_line_end(text, at).or_else(|| after_line_end(text, separated(at)?))?;
    Some(([source, target], next))
}

/// The fields of a row that [`plain_row`] takes.
pub(super) fn plain_fields(row: &[u8], separator: u8) -> impl Iterator<Item = &[u8]> {
    row.split(move |&byte| byte == separator || byte.is_ascii_whitespace())
}

pub(super) fn as_text(field: &[u8]) -> Option<&str> {
    str::from_utf8(field).ok()
}
