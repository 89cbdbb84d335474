//! Numbers in text, from plain digits at speed to whole numbers in any decimal spelling.

const BYTES: u64 = 0x0101_0101_0101_0101;

/// The number at `at` and the place after it, if it fits and has no leading zero, so that printing
/// it gives the same text.
#[inline(always)]
pub(super) fn plain_at(text: &[u8], at: usize) -> Option<(u64, usize)> {
    let rest = text.get(at..)?;
    let (mut value, mut length) = rest.first_chunk().map_or((0, 0), leading_digits);
    if length % 8 == 0 {
        while let Some(digit @ b'0'..=b'9') = rest.get(length) {
            value = value.checked_mul(10)?.checked_add(u64::from(digit - b'0'))?;
            length += 1;
        }
    }
    (length == 1 || (length > 1 && rest[0] != b'0')).then_some((value, at + length))
}

/// The value and count of the digits that start eight bytes, with no branch on the count, which
/// is unpredictable.
#[inline(always)]
fn leading_digits(bytes: &[u8; 8]) -> (u64, usize) {
    let word = u64::from_le_bytes(*bytes) ^ (BYTES * 0x30);
    let others = (word.wrapping_add(BYTES * 0x76) | word) & (BYTES * 0x80);
    let length = others.trailing_zeros() / 8;
    let word = word.checked_shl(64 - 8 * length).unwrap_or(0);
    let twos = (word.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32, length as usize)
}

/// The number that prints as exactly this text.
pub(super) fn plain(text: &str) -> Option<u64> {
    plain_at(text.as_bytes(), 0).filter(|&(_, end)| end == text.len()).map(|(value, _)| value)
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The zeros that a number could do without at its start: two in `007`, and none in `0` or `0.5`.
pub(super) fn leading_zeros(text: &str) -> usize {
    let digits = text.trim_start_matches(['+', '-']).as_bytes();
    digits.windows(2).take_while(|pair| pair[0] == b'0' && pair[1].is_ascii_digit()).count()
}

/// The exact value of a whole number such as `-7`, `007`, `7.0` or `1e+05`.
pub(super) fn whole(text: &str) -> Option<i128> {
    if let Some(value) = plain(text) {
        return Some(value.into());
    }
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return None;
    }
    let (mantissa, exponent) = match unsigned.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, exponent.parse::<i16>().ok()?),
        None => (unsigned, 0),
    };
    let (integer, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if integer.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut before_point = integer.len() as i64 + i64::from(exponent);
    let mut value = 0_i128;
    for digit in integer.bytes().chain(fraction.bytes()) {
        match digit {
            b'0'..=b'9' if before_point > 0 => {
                value = value.checked_mul(10)?.checked_add((digit - b'0').into())?;
                before_point -= 1;
            }
            b'0' => {}
            _ => return None,
        }
    }
    let value = value.checked_mul(10_i128.checked_pow(before_point.max(0) as u32)?)?;
    Some(if text.starts_with('-') { -value } else { value })
}

/// Whether the text is a decimal number, whole or not. The words `inf` and `nan` are not.
pub(super) fn is_decimal(text: &str) -> bool {
    text.ends_with(|last: char| last.is_ascii_digit() || last == '.') && text.parse::<f64>().is_ok()
}

/// Whether the text is a number, date or time in any country's spelling.
pub(super) fn looks_like_value(text: &str) -> bool {
    is_decimal(text)
        || text.contains(char::is_numeric)
            && !text.contains(|c: char| c.is_alphabetic() && !matches!(c, 'T' | 'Z'))
            && !text.starts_with(char::is_alphabetic)
}
