//! The weight of an edge, in the spellings that files have.

use crate::io::fault::excerpt;
use crate::io::number::plain;

/// Whether a column or a key of this name declares weights.
pub(in crate::io) fn is_weight_name(name: &str) -> bool {
    ["weight", "weights"].iter().any(|known| known.eq_ignore_ascii_case(name))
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

/// Whether a field holds a number that would change a distance if it were the weight.
pub(in crate::io) fn is_number_but_one(field: &str) -> bool {
    let bare = field.trim_matches(['$', '€', '£', '¥', '%', ' ', '\'']);
    let is_part_of_number = |c: char| c.is_ascii_digit() || "+-.,eE' \u{a0}\u{202f}".contains(c);
    if bare == "1" || !bare.chars().all(is_part_of_number) {
        return false;
    }
    let (whole, rest) = bare.split_once(',').unwrap_or((bare, ""));
    // A comma that may mark decimals or thousands is in a number either way.
    is_ambiguous(whole, rest) || Marks::default().parse(Some(bare), 0).is_ok_and(|it| it != 1.0)
}

/// Whether these could be the first digits of a number, before a mark between thousands.
fn is_group(digits: &str) -> bool {
    digits.parse::<i16>().is_ok_and(|it| (1..1000).contains(&it.unsigned_abs()))
}

/// Whether a comma between these may mark decimals or thousands.
fn is_ambiguous(whole: &str, rest: &str) -> bool {
    rest.len() == 3 && is_group(whole)
}

/// The first lines whose weights have a decimal point, and a decimal comma.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks(pub(super) [Option<u64>; 2]);

impl Marks {
    /// A finite number, which may have a decimal comma, or marks between its thousands.
    pub(super) fn parse(&mut self, text: Option<&str>, line: u64) -> Result<f64, String> {
        let text = text.filter(|text| !text.is_empty()).ok_or("the weight is missing")?;
        if let Some(number) = plain(text) {
            return Ok(number as f64);
        }
        // A decimal mark is the last, and occurs once.
        let decimal =
            text.rfind(['.', ',']).filter(|&at| text.matches(&text[at..=at]).count() == 1);
        let (whole, rest) = decimal.map_or((text, ""), |at| (&text[..at], &text[at + 1..]));
        let has_comma = decimal.is_some_and(|at| text[at..].starts_with(','));
        if has_comma && is_ambiguous(whole, rest) {
            return Err(format!(
                "the comma in the weight {} may mark decimals or thousands; write a point, or neither",
                excerpt(text)
            ));
        }
        if decimal.is_some() {
            self.0[usize::from(has_comma)].get_or_insert(line);
        }
        let number = text.parse().ok().or_else(|| {
            let groups: Vec<&str> =
                whole.split(['.', ',', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
            let are_thousands = groups.len() == 1
                || (is_group(groups[0]) && groups[1..].iter().all(|it| it.len() == 3));
            format!("{}.{rest}", groups.concat()).parse().ok().filter(|_| are_thousands)
        });
        number
            .filter(|number: &f64| number.is_finite())
            .ok_or_else(|| format!("the weight {} is not a finite number", excerpt(text)))
    }

    /// Adds those of a later chunk.
    pub(super) fn add(&mut self, chunk: Self, lines_before: u64) {
        self.0 = [0, 1].map(|kind| self.0[kind].or(chunk.0[kind].map(|line| lines_before + line)));
    }
}
