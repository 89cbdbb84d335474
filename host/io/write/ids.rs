//! The ids under which vertices are written.

use super::cells::{AttributeValues, Cell, Kind};
use crate::io::labels::{Id, Label, Labels};

/// The id of each vertex: a file's [`Labels`], or a list.
/// [`LabelledGraph`](super::LabelledGraph) has an example.
#[derive(Clone, Copy, Debug)]
pub struct VertexIds<'a>(Source<'a>);

#[derive(Clone, Copy, Debug)]
enum Source<'a> {
    Labels(&'a Labels),
    Listed { values: AttributeValues<'a>, second_side: Option<usize> },
}

impl<'a> From<&'a Labels> for VertexIds<'a> {
    fn from(labels: &'a Labels) -> Self {
        Self(Source::Labels(labels))
    }
}

impl<'a> VertexIds<'a> {
    /// Takes ids that all differ, in any order.
    pub fn listed(values: AttributeValues<'a>) -> Self {
        Self(Source::Listed { values, second_side: None })
    }

    /// The ids of a bipartite graph, whose sides share some. Not a stable interface.
    #[doc(hidden)]
    pub fn of_two_sides(values: AttributeValues<'a>, second_side: usize) -> Self {
        Self(Source::Listed { values, second_side: Some(second_side.min(values.len())) })
    }

    pub(super) fn len(self) -> usize {
        match self.0 {
            Source::Labels(labels) => labels.vertices(),
            Source::Listed { values, .. } => values.len(),
        }
    }

    pub(super) fn second_side(self) -> Option<usize> {
        match self.0 {
            Source::Labels(labels) => labels.second_side(),
            Source::Listed { second_side, .. } => second_side,
        }
    }

    /// Whether an id alone may leave open which vertex is meant.
    pub(super) fn are_ambiguous(self) -> bool {
        let Source::Labels(labels) = self.0 else { return self.second_side().is_some() };
        let end = labels.vertices();
        let mut second = (labels.second_side().unwrap_or(end)..end).filter_map(|it| labels.get(it));
        second.any(|label| labels.find_in_column(0, label.0).is_some())
    }

    #[inline]
    pub(super) fn cell(self, vertex: usize) -> Cell<'a> {
        match self.0 {
            Source::Labels(labels) => match labels.get(vertex) {
                Some(Label(Id::Plain(number))) => Cell::Count(number),
                Some(Label(Id::Text(text))) => Cell::Text(text),
                None => Cell::Missing,
            },
            Source::Listed { values, .. } => values.cell(vertex),
        }
    }

    /// The id as a row or column of Matrix Market, if it can be one.
    pub(super) fn index(self, vertex: usize) -> Option<u32> {
        let number = match (self.0, self.cell(vertex)) {
            (Source::Labels(labels), _) => labels.integer(vertex)?,
            (_, Cell::Integer(number)) => number.into(),
            (_, Cell::Count(number)) => number.into(),
            _ => return None,
        };
        number.try_into().ok().filter(|&index| index > 0)
    }

    /// The type that holds every id as it is spelled.
    pub(super) fn kind(self) -> Kind {
        let labels = match self.0 {
            Source::Labels(labels) => labels,
            Source::Listed { values, .. } => return values.kind(),
        };
        let second_side = labels.second_side().unwrap_or(labels.vertices());
        let mut survey = IdSurvey::default();
        for side in [0..second_side, second_side..labels.vertices()] {
            for label in side.rev().filter_map(|vertex| labels.get(vertex)) {
                survey.add(label);
                // If one is plain, so are those before it, and they are less. There may be billions.
                if survey.kind() == Kind::Text || matches!(label.0, Id::Plain(_)) {
                    break;
                }
            }
        }
        survey.kind()
    }
}

/// Finds the type that holds some ids as they are spelled. Not a stable interface.
#[derive(Clone, Copy, Debug, Default)]
pub struct IdSurvey {
    fails_signed: bool,
    fails_unsigned: bool,
}

impl IdSurvey {
    /// Takes one more id.
    pub fn add(&mut self, label: Label<'_>) {
        let number = match label.0 {
            Id::Plain(number) => Some(number.into()),
            Id::Text(text) => {
                text.parse::<i128>().ok().filter(|&it| itoa::Buffer::new().format(it) == text)
            }
        };
        self.fails_signed |= number.is_none_or(|it| i64::try_from(it).is_err());
        self.fails_unsigned |= number.is_none_or(|it| u64::try_from(it).is_err());
    }

    pub(super) fn kind(self) -> Kind {
        if !self.fails_signed {
            Kind::Integer
        } else if !self.fails_unsigned {
            Kind::Unsigned
        } else {
            Kind::Text
        }
    }
}
