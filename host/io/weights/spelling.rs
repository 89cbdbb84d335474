//! The weight of an edge, in the spellings that files have.

use super::fault::{excerpt, fault};

/// Where the rows of an edge list have their weights.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum WeightPlace {
    /// From 0.
    Column(usize),
    /// Under this key in a closing `{'weight': 3}`, as NetworkX writes it.
    Attribute(String),
}

/// The text after a key in a row's closing braces.
pub(super) fn attribute<'a>(row: &'a str, key: &str) -> Option<&'a str> {
    let (_, attributes) = row.split_once('{')?;
    let after = |quote| attributes.split_once(&format!("{quote}{key}{quote}:")).map(|it| it.1);
    let value = after('\'').or_else(|| after('"'))?.split([',', '}']).next()?.trim();
    // NumPy shows its numbers as `np.float64(0.5)`.
    Some(value.strip_suffix(')').and_then(|it| it.split_once('(')).map_or(value, |it| it.1))
}

/// The first lines whose weights have a decimal point, and a decimal comma.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks([Option<u64>; 2]);

impl Marks {
    /// A finite number, which may have a decimal comma, or marks between its thousands.
    pub(super) fn parse(&mut self, text: Option<&str>, line: u64) -> Result<f64, String> {
        let text = text.filter(|text| !text.is_empty()).ok_or("the weight is missing")?;
        // A decimal mark is the last, and occurs once.
        let decimal =
            text.rfind(['.', ',']).filter(|&at| text.matches(&text[at..=at]).count() == 1);
        let (whole, rest) = decimal.map_or((text, ""), |at| (&text[..at], &text[at + 1..]));
        let has_comma = decimal.is_some_and(|at| text[at..].starts_with(','));
        let is_group = |digits: &str| {
            digits.parse::<i16>().is_ok_and(|it| (1..1000).contains(&it.unsigned_abs()))
        };
        if has_comma && rest.len() == 3 && is_group(whole) {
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

    /// Adds those of a later chunk. With both kinds, one must stand between thousands.
    pub(super) fn add(&mut self, chunk: Self, lines_before: u64) -> crate::Result<()> {
        self.0 = [0, 1].map(|kind| self.0[kind].or(chunk.0[kind].map(|line| lines_before + line)));
        let [Some(point), Some(comma)] = self.0 else { return Ok(()) };
        let reason = format!(
            "this weight has a decimal point, and that in line {comma} a decimal comma; write all alike"
        );
        Err(fault(point, reason))
    }
}
