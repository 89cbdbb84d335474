//! Names and numbers as a reader wants them.

use crate::io::write::VertexIds;
use crate::io::write::cells::Cell;

/// The most that a table shows of a name.
const NAME_CHARACTERS: usize = 64;

/// The most that a drawing shows of one.
const LABEL_CHARACTERS: usize = 20;

/// The ids of the vertices, as text of a bounded length.
#[derive(Clone, Copy)]
pub(super) struct Names<'a> {
    ids: VertexIds<'a>,
    /// Only if the sides of a bipartite graph share an id.
    second_side: Option<usize>,
}

impl<'a> Names<'a> {
    pub(super) fn new(ids: VertexIds<'a>) -> Self {
        Self { ids, second_side: ids.second_side().filter(|_| ids.are_ambiguous()) }
    }

    pub(super) fn name(self, vertex: usize) -> String {
        self.spelled(vertex, NAME_CHARACTERS)
    }

    pub(super) fn label(self, vertex: usize) -> String {
        self.spelled(vertex, LABEL_CHARACTERS)
    }

    fn spelled(self, vertex: usize, most: usize) -> String {
        let id = match self.ids.cell(vertex) {
            Cell::Text(name) => shortened(name, most),
            number => {
                let mut digits = Vec::new();
                number.append(&mut digits);
                String::from_utf8_lossy(&digits).into_owned()
            }
        };
        match self.second_side {
            Some(second_side) => format!("{id} (side {})", u8::from(vertex >= second_side)),
            None => id,
        }
    }
}

/// Keeps both ends of a long text, since addresses often start alike. Control characters are spelled out.
pub(super) fn shortened(text: &str, most: usize) -> String {
    let kept = match text.chars().nth(most) {
        None => text.to_owned(),
        Some(_) => {
            let start: String = text.chars().take(most / 2).collect();
            let end = text.char_indices().rev().take(most / 2 - 1).last().map_or(0, |it| it.0);
            format!("{start}…{}", &text[end..])
        }
    };
    let visible = |it: char| match it.is_control() {
        true => it.escape_debug().to_string(),
        false => it.to_string(),
    };
    kept.chars().map(visible).collect()
}

/// "1,234,567".
pub(super) fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// "1 vertex", or "1,200 vertices".
pub(super) fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{} {}", grouped(count), if count == 1 { one } else { many })
}

/// Three significant digits, or all the whole ones.
pub(super) fn rounded(real: f64) -> String {
    let size = real.abs();
    if size == 0.0 {
        "0".to_owned()
    } else if !(1e-5..1e15).contains(&size) {
        format!("{real:.2e}")
    } else if real >= 100.0 || (real > 0.0 && real.fract() == 0.0) {
        grouped(real.round() as u64)
    } else {
        let decimals = (2.0 - size.log10().floor()) as usize;
        format!("{real:.decimals$}")
    }
}

/// It says 0% or 100% only if that is exact.
pub(super) fn percent(part: f64, whole: f64) -> String {
    match part / whole * 100.0 {
        _ if part == 0.0 => "0%".to_owned(),
        _ if part == whole => "100%".to_owned(),
        ..0.05 => "<0.1%".to_owned(),
        99.95.. => ">99.9%".to_owned(),
        share => format!("{share:.1}%"),
    }
}

/// The class that colours a community. The style sheet has colours for the largest, and grey for the others.
pub(super) fn colour(community: u64) -> String {
    if community < COLOURS { format!("c{community}") } else { "grey".to_owned() }
}

pub(super) const COLOURS: u64 = 12;
