//! The flags that say where a table has its header and its ids.

use warpblas::io::GraphReader;

/// `--header`, `--no-header` and `--columns`, or their like.
pub struct Layout<'a> {
    pub header: bool,
    pub no_header: bool,
    pub columns: Option<&'a [String; 2]>,
}

impl Layout<'_> {
    pub fn apply_to(&self, mut reader: GraphReader) -> GraphReader {
        if self.header || self.no_header {
            reader = reader.header(self.header);
        }
        match self.columns {
            Some([source, target]) => reader.columns(source, target),
            None => reader,
        }
    }
}

pub fn two_columns(text: &str) -> Result<[String; 2], &'static str> {
    match text.split(',').map(str::trim).collect::<Vec<_>>()[..] {
        [a, b] if a != b && !a.is_empty() && !b.is_empty() => Ok([a, b].map(str::to_owned)),
        _ => Err("name two different columns, such as 2,3 or buyer,seller"),
    }
}
