//! Finds names that a file holds exactly, but that our reader would refuse or take for one vertex.

use unicode_normalization::is_nfc;

use super::cells::{Cell, Kind};
use super::format::OutputFormat;
use super::ids::VertexIds;
use super::notice::Notice;
use crate::Result;
use crate::cpu::memory;
use crate::io::id_text::check_characters;
use crate::io::labels::compare_names;
use crate::io::number::{plain, whole};
use crate::io::text::trim;

/// What would keep a file with these ids from reading back as the same graph.
pub(super) fn notices(ids: VertexIds, format: OutputFormat) -> Result<Vec<Notice>> {
    if ids.kind() != Kind::Text {
        return Ok(Vec::new());
    }
    let names = (0..ids.len()).filter_map(|vertex| match ids.cell(vertex) {
        Cell::Text(name) => Some(name),
        _ => None,
    });
    let is_refused = |name: &&str| {
        let content = if format == OutputFormat::GraphMl { name } else { trim(name) };
        content.is_empty() || check_characters(name).is_err()
    };
    let refused = names.clone().find(is_refused).map(|name| Notice::UnreadableId(name.to_owned()));
    let alike = two_spellings(names)?.map(|pair| Notice::AlikeIds(pair.map(str::to_owned)));
    Ok(refused.into_iter().chain(alike).collect())
}

/// Two names that spell the same number, if all spell one, or else the same letters.
fn two_spellings<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Result<Option<[&'a str; 2]>> {
    let are_whole = names.clone().all(|name| whole(name).is_some());
    if names.clone().all(|name| if are_whole { plain(name).is_some() } else { is_nfc(name) }) {
        return Ok(None);
    }
    let mut sorted = memory::with_capacity(names.clone().count())?;
    sorted.extend(names.map(|name| (whole(name).unwrap_or(0), name)));
    let order = |a: &(i128, &str), b: &(i128, &str)| match are_whole {
        true => a.0.cmp(&b.0),
        false => compare_names(a.1, b.1),
    };
    sorted.sort_unstable_by(|a, b| order(a, b).then_with(|| a.1.cmp(b.1)));
    // The sides of a bipartite graph may share a spelling, which has a notice of its own.
    let are_alike = |pair: &&[_]| order(&pair[0], &pair[1]).is_eq() && pair[0] != pair[1];
    Ok(sorted.windows(2).find(are_alike).map(|pair| [pair[0].1, pair[1].1]))
}
