//! What the text of an id must keep to, in any format.

use super::choices::IdKind;
use super::fault::excerpt;
use super::labels::Id;
use super::number::{plain, whole};

/// Refuses what a line of output could not hold.
pub(super) fn check_characters(id: &str) -> Result<(), String> {
    if !id.bytes().any(|byte| byte.is_ascii_control() && byte != b'\t') {
        Ok(())
    } else if id.contains('\n') {
        Err(format!("the id {} has a line break; remove it, or any stray quote", excerpt(id)))
    } else {
        Err(format!("the id {} has a control character; is this binary data?", excerpt(id)))
    }
}

/// For text in which U+FFFD stands for bytes that did not decode.
pub(super) fn check_decoded(id: &str) -> Result<(), String> {
    if id.contains(char::REPLACEMENT_CHARACTER) {
        return Err(format!(
            "the id {} does not decode; save the file as UTF-8, or name its encoding, as in \
             --encoding windows-1252",
            excerpt(id)
        ));
    }
    Ok(())
}

/// The id that a text spells, if it is of the kind that the caller has named.
pub(super) fn id_of(text: &str, kind: Option<IdKind>) -> Result<Id<'_>, String> {
    match plain(text) {
        Some(number) => Ok(Id::Plain(number)),
        None if kind == Some(IdKind::Numbers) && whole(text).is_none() => {
            Err(format!("the id {} is no whole number, as --ids numbers needs", excerpt(text)))
        }
        None => Ok(Id::Text(text)),
    }
}
