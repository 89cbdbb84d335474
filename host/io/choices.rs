//! What the caller has settled about an input, so that it need not be guessed.

use std::str::FromStr;

use crate::error::parse_choice;
use crate::{Error, Result};

#[derive(Clone, Debug, Default)]
pub(super) struct Choices {
    pub(super) header: Option<bool>,
    /// The id columns, each by its name or its position from 1.
    pub(super) columns: Option<[String; 2]>,
    pub(super) bipartite: bool,
    pub(super) weights: WantedWeights,
    pub(super) directed: Option<bool>,
    pub(super) ids: Option<IdKind>,
    pub(super) encoding: Option<Encoding>,
    /// Whether each id must be a vertex of a known graph, so that a header cannot pass for a row.
    pub(super) looks_up_ids: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum WantedWeights {
    /// Those that the file declares, if any.
    #[default]
    Declared,
    /// By its name or its position from 1.
    Column(String),
    None,
}

/// How the ids of an edge list compare. [`GraphReader::ids`](super::GraphReader::ids) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum IdKind {
    /// As they are spelled: `7`, `007` and `7.0` are three vertices.
    Text,
    /// By value: those three are one vertex. An id that is no whole number is an error.
    Numbers,
}

impl IdKind {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Text, Self::Numbers];
}

impl FromStr for IdKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        parse_choice("kind of id", name, Self::ALL)
    }
}

/// An encoding of text, parsed from a name that browsers know, such as `windows-1252` or `shift_jis`.
/// [`GraphReader::encoding`](super::GraphReader::encoding) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(super) &'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        // Python has spellings of its own, such as `latin_1` and `utf-8-sig`.
        let label = name.replace('_', "-").replace("latin-", "latin").replace("-sig", "");
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).map(Self).ok_or_else(
            || {
                Error::invalid(format!(
                    "`{name}` is not an encoding that can be read; give one such as utf-8, utf-16le, windows-1252, \
                 windows-1251, shift_jis or gbk"
                ))
            },
        )
    }
}
