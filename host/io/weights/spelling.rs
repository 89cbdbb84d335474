//! The weight of an edge, in the spellings that files have.

use crate::io::fault::excerpt;
use crate::io::number::{is_digits, plain};

/// Whether a column or a key of this name declares weights.
pub(in crate::io) fn is_weight_name(name: &str) -> bool {
    ["weight", "weights"].iter().any(|known| known.eq_ignore_ascii_case(name.trim_matches('\'')))
}

/// The keys and values in a row's closing `{'weight': 3}`, as NetworkX writes it.
pub(in crate::io) fn attributes(row: &str) -> impl Iterator<Item = (&str, &str)> {
    let inside = row.split_once('{').map_or("", |(_, inside)| inside);
    inside.split([',', '}']).filter_map(|item| {
        let (key, value) = item.split_once("':").or_else(|| item.split_once("\":"))?;
        let key = key.trim().strip_prefix(['\'', '"'])?;
        // NumPy shows its numbers as `np.float64(0.5)`.
        let wrapped = value.strip_suffix(')').and_then(|call| call.split_once('('));
        Some((key, wrapped.map_or(value, |(_, number)| number).trim()))
    })
}

/// Whether a field holds a number that would change a distance if it were the weight. It may have a
/// unit or a key, as `$5`, `5 km` and `[weight=5]` do.
pub(in crate::io) fn is_number_but_one(field: &str) -> bool {
    /// Longer words after a number make a text.
    const UNIT_LETTERS: usize = 7;

    let value = field.rsplit('=').next().unwrap_or(field);
    let value = value.trim_matches(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '.'));
    let number = value.trim_end_matches(char::is_alphabetic);
    if number == "1" || value.len() - number.len() > UNIT_LETTERS {
        return false;
    }
    let number = number.trim_end();
    let is_numeral = number.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '.'));
    is_numeral && Marks::default().parse(Some(number), 0).is_ok_and(|it| it != 1.0)
}

/// Whether these could be the first digits of a number, before a mark between thousands.
fn is_group(digits: &str) -> bool {
    digits.parse::<i16>().is_ok_and(|it| (1..1000).contains(&it.unsigned_abs()))
}

/// What may stand between thousands. The last is a space in another encoding.
const BETWEEN_THOUSANDS: [char; 8] = ['.', ',', ' ', '\'', '’', '\u{a0}', '\u{202f}', '\u{fffd}'];

/// What a weight shows of the file's decimal mark.
#[derive(Clone, Copy)]
enum Sign {
    /// It is a point, as in `2.5` and `1,000,000`.
    Point,
    Comma,
    /// `1.250`, which could have either.
    OpenPoint,
    OpenComma,
}

/// The first line that shows each [`Sign`].
#[derive(Clone, Copy, Default)]
pub(in crate::io) struct Marks(pub(in crate::io) [Option<u64>; 4]);

impl Marks {
    /// A finite number, which may have a decimal comma, or marks between its thousands. A lone mark is
    /// taken for the decimal one, which [`Self::doubt`] then checks.
    pub(super) fn parse(&mut self, text: Option<&str>, line: u64) -> Result<f64, String> {
        let text = text.filter(|text| !text.is_empty()).ok_or("the weight is missing")?;
        if let Some(number) = plain(text) {
            return Ok(number as f64);
        }
        // A decimal mark is the last, and occurs once.
        let last = text.rfind(['.', ',']);
        let decimal = last.filter(|&at| text.matches(&text[at..=at]).count() == 1);
        let (whole, rest) = decimal.map_or((text, ""), |at| (&text[..at], &text[at + 1..]));
        let number = text.parse().ok().or_else(|| {
            let groups: Vec<&str> = whole.split(BETWEEN_THOUSANDS).collect();
            let are_thousands = groups.len() == 1
                || (is_group(groups[0]) && groups[1..].iter().all(|it| it.len() == 3));
            format!("{}.{rest}", groups.concat()).parse().ok().filter(|_| are_thousands)
        });
        let number = number
            .filter(|number: &f64| number.is_finite())
            .ok_or_else(|| format!("the weight {} is not a finite number", excerpt(text)))?;
        if let Some(at) = last {
            let is_point = text[at..].starts_with('.');
            let is_open = rest.len() == 3 && is_digits(rest) && is_group(whole);
            let sign = match (is_open, is_point == decimal.is_some()) {
                (true, true) => Sign::OpenPoint,
                (true, false) => Sign::OpenComma,
                (false, true) => Sign::Point,
                (false, false) => Sign::Comma,
            };
            self.0[sign as usize].get_or_insert(line);
        }
        Ok(number)
    }

    /// Adds those of a later chunk.
    pub(super) fn add(&mut self, chunk: Self, lines_before: u64) {
        for (first, later) in self.0.iter_mut().zip(chunk.0) {
            *first = first.or(later.map(|line| lines_before + line));
        }
    }

    /// A line whose mark may stand between thousands, given those of the whole file, and why. A file
    /// that `has_semicolons` between its fields likely comes from a country with a decimal comma.
    pub(super) fn doubt(self, has_semicolons: bool) -> Option<(u64, &'static str)> {
        let [point, comma, open_point, open_comma] = self.0;
        if let (Some(line), Some(_)) = (point.or(open_point), comma) {
            let reason =
                "a weight has a decimal point, and another a decimal comma; write all alike";
            return Some((line, reason));
        }
        let open_comma = open_comma.filter(|_| comma.is_none());
        let open_point = open_point.filter(|_| has_semicolons && point.is_none());
        let reason = "a weight such as 1,250 or 1.250 may have decimals or thousands; write it with \
                      no mark between thousands, and give one weight other than three decimals";
        open_comma.or(open_point).map(|line| (line, reason))
    }
}
