//! The ids that an input gave its vertices.

use std::cmp::Ordering;
use std::fmt;

use unicode_normalization::UnicodeNormalization;

use super::keys::{Keys, Names};
use super::number::{is_decimal, plain, whole};
use crate::cpu::memory;
use crate::{Error, Result};

/// A vertex's id, which displays as the input wrote it.
///
/// ```
/// let graph = warpblas::io::GraphReader::new().read("zip.txt", "02134 10001".as_bytes())?;
/// let label = graph.labels.get(0).unwrap();
/// assert_eq!((label.to_string().as_str(), label.is_number()), ("02134", true));
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label<'a>(pub(crate) Id<'a>);

/// An id as written: a number that prints as it was spelled, or any other text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Id<'a> {
    Plain(u64),
    Text(&'a str),
}

impl Id<'_> {
    /// The whole number that the id spells, if any.
    fn value(self) -> Option<i128> {
        match self {
            Self::Plain(number) => Some(number.into()),
            Self::Text(text) => whole(text),
        }
    }
}

impl Label<'_> {
    /// Whether the id is a decimal number, such as `7`, `-7` or `7.0`, and not a name.
    pub fn is_number(&self) -> bool {
        match self.0 {
            Id::Plain(_) => true,
            Id::Text(text) => is_decimal(text),
        }
    }

    /// The number that is spelled just as the id is. Not a stable interface.
    #[doc(hidden)]
    pub fn as_plain(&self) -> Option<u64> {
        match self.0 {
            Id::Plain(number) => Some(number),
            Id::Text(text) => plain(text),
        }
    }
}

impl fmt::Display for Label<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Id::Plain(number) => number.fmt(formatter),
            Id::Text(text) => text.fmt(formatter),
        }
    }
}

/// Distinct ids in ascending order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum SortedIds {
    Consecutive {
        first: u64,
        count: usize,
    },
    Plain(Vec<u64>),
    /// Whole numbers, some with a sign, a point or leading zeros, ordered by value.
    Whole(Names),
    Names(Names),
}

/// Orders text so that an accent is the same whether it is a character of its own or not.
pub(super) fn compare_names(a: &str, b: &str) -> Ordering {
    if a.is_ascii() && b.is_ascii() { a.cmp(b) } else { a.nfc().cmp(b.nfc()) }
}

impl SortedIds {
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Consecutive { count, .. } => *count,
            Self::Plain(numbers) => numbers.len(),
            Self::Whole(names) | Self::Names(names) => names.count(),
        }
    }

    fn get(&self, place: usize) -> Id<'_> {
        match self {
            Self::Consecutive { first, .. } => Id::Plain(first + place as u64),
            Self::Plain(numbers) => Id::Plain(numbers[place]),
            Self::Whole(names) | Self::Names(names) => Id::Text(names.key(place)),
        }
    }

    /// Those at some places, which ascend.
    fn only(&self, places: impl Iterator<Item = usize>) -> Result<Self> {
        let mut numbers = Vec::new();
        let mut names = Names::default();
        for place in places {
            match self.get(place) {
                Id::Plain(number) => memory::push(&mut numbers, number)?,
                Id::Text(text) => names.add(text)?,
            }
        }
        Ok(match self {
            Self::Consecutive { .. } | Self::Plain(_) => Self::Plain(numbers),
            Self::Whole(_) => Self::Whole(names),
            Self::Names(_) => Self::Names(names),
        })
    }

    fn find(&self, id: Id<'_>) -> Option<usize> {
        match self {
            Self::Consecutive { first, count } => {
                let place = usize::try_from(id.value()?.checked_sub((*first).into())?).ok()?;
                (place < *count).then_some(place)
            }
            Self::Plain(numbers) => numbers.binary_search(&id.value()?.try_into().ok()?).ok(),
            Self::Whole(names) => {
                let wanted = Some(id.value()?);
                names.search(|name| whole(name).cmp(&wanted))
            }
            Self::Names(names) => {
                let mut digits = itoa::Buffer::new();
                let wanted = match id {
                    Id::Plain(number) => digits.format(number),
                    Id::Text(text) => text,
                };
                names.search(|name| compare_names(name, wanted))
            }
        }
    }
}

/// The id of each vertex of a graph.
///
/// Vertices are numbered from 0 in ascending order of id: by value if all ids are whole numbers,
/// and otherwise as text. In a bipartite graph, those of the first column come first.
///
/// ```
/// let labels = warpblas::io::GraphReader::new().read("-", "30 4\n4 100\n".as_bytes())?.labels;
/// assert_eq!(labels.find("030"), Some(1));
/// assert_eq!(labels.get(2).unwrap().to_string(), "100");
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Labels {
    pub(super) first: SortedIds,
    /// The second column's ids, in a bipartite graph.
    pub(super) second: Option<SortedIds>,
}

impl Labels {
    /// The labels 0, 1 and so on, which take no memory: for a generated graph.
    pub fn consecutive(vertices: usize) -> Self {
        Self::starting_at(0, vertices)
    }

    pub(crate) fn starting_at(first: u32, vertices: usize) -> Self {
        Self {
            first: SortedIds::Consecutive { first: first.into(), count: vertices },
            second: None,
        }
    }

    /// The labels of a bipartite graph whose sides are the rows and the columns of a matrix.
    pub(super) fn of_rows_and_columns(shape: [usize; 2]) -> Self {
        let [first, second] = shape.map(|count| SortedIds::Consecutive { first: 1, count });
        Self { first, second: Some(second) }
    }

    /// The number of vertices.
    pub fn vertices(&self) -> usize {
        self.first.len() + self.second.as_ref().map_or(0, SortedIds::len)
    }

    /// In a bipartite graph, the first vertex that comes from the second column.
    pub fn second_side(&self) -> Option<usize> {
        self.second.as_ref().map(|_| self.first.len())
    }

    /// The id of a vertex, or `None` if the graph has no such vertex.
    pub fn get(&self, vertex: usize) -> Option<Label<'_>> {
        self.locate(vertex).map(|(ids, index)| Label(ids.get(index)))
    }

    /// The value of a vertex's id, if all ids on its side of the graph are whole numbers.
    pub fn integer(&self, vertex: usize) -> Option<i128> {
        match self.locate(vertex)? {
            (SortedIds::Names(_), _) => None,
            (ids, index) => ids.get(index).value(),
        }
    }

    /// The labels of a [`Subgraph`](crate::graph::Subgraph) that has these vertices. Each id keeps its spelling
    /// and its side.
    ///
    /// # Errors
    /// Unless they are vertices of the graph and ascend, or if host memory is too small.
    pub fn only(&self, vertices: &[usize]) -> Result<Self> {
        let all = self.vertices();
        if !vertices.is_sorted_by(|a, b| a < b) || vertices.last().is_some_and(|&it| it >= all) {
            return Err(Error::invalid(format!("the vertices must ascend, and be below {all}")));
        }
        let start = self.first.len();
        let (on_first, on_second) = vertices.split_at(vertices.partition_point(|&it| it < start));
        let second =
            self.second.as_ref().map(|ids| ids.only(on_second.iter().map(|it| it - start)));
        Ok(Self { first: self.first.only(on_first.iter().copied())?, second: second.transpose()? })
    }

    /// The side that a vertex is on, and its index there.
    fn locate(&self, vertex: usize) -> Option<(&SortedIds, usize)> {
        let (ids, index) = match vertex.checked_sub(self.first.len()) {
            Some(index) => (self.second.as_ref()?, index),
            None => (&self.first, vertex),
        };
        (index < ids.len()).then_some((ids, index))
    }

    /// The vertex with this id. In a bipartite graph, the first column is searched first.
    pub fn find(&self, id: &str) -> Option<usize> {
        self.find_in_column(0, Id::Text(id)).or_else(|| self.find_in_column(1, Id::Text(id)))
    }

    /// As [`Self::find`], but an id such as `'@oak` that is no vertex stands for `@oak`, as a CSV file guards
    /// it from spreadsheets.
    pub fn find_guarded(&self, id: &str) -> Option<usize> {
        self.find(id).or_else(|| self.find(unguarded(id)?))
    }

    pub(super) fn find_in_column(&self, column: usize, id: Id<'_>) -> Option<usize> {
        match &self.second {
            Some(second) if column == 1 => Some(self.first.len() + second.find(id)?),
            _ => self.first.find(id),
        }
    }
}

/// The name behind an apostrophe that keeps a spreadsheet from running it as a formula.
pub(super) fn unguarded(id: &str) -> Option<&str> {
    id.strip_prefix('\'').filter(|name| name.starts_with(['=', '+', '-', '@']))
}
