//! The weight of an edge, in the spellings that files have.

use super::fault::excerpt;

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

/// A finite number, which may have a decimal comma.
pub(super) fn parse(text: Option<&str>) -> Result<f64, String> {
    let text = text.filter(|text| !text.is_empty()).ok_or("the weight is missing")?;
    let number = match text.split_once(',') {
        None => text.parse(),
        Some((whole, rest))
            if rest.len() == 3
                && whole.parse::<i16>().is_ok_and(|it| (1..1000).contains(&it.unsigned_abs())) =>
        {
            return Err(format!(
                "the comma in the weight {} may mark decimals or thousands; write a point, or neither",
                excerpt(text)
            ));
        }
        Some((whole, rest)) => format!("{whole}.{rest}").parse(),
    };
    number
        .ok()
        .filter(|number: &f64| number.is_finite())
        .ok_or_else(|| format!("the weight {} is not a finite number", excerpt(text)))
}
