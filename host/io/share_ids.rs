//! Lets processes that have each read a share of a file agree on its ids.

use std::cmp::Ordering;

use super::choices::IdKind;
use super::fault::in_file;
use super::ids::{Column, RawEdges};
use super::labels::{Id, Labels, compare_names};
use super::number::{plain_at, whole};
use crate::Result;
use crate::cpu::{GRAIN, parallel};

/// How all shares of a file order the ids of one side.
#[derive(Clone, Default)]
pub(crate) struct IdOrder {
    /// Unless it is text, all ids are whole numbers.
    pub(super) kind: Option<IdKind>,
    pub(super) file: String,
}

impl IdOrder {
    /// The order of [`Labels`].
    pub(crate) fn compare(&self, a: &str, b: &str) -> Ordering {
        match self.kind {
            Some(IdKind::Text) => compare_names(a, b),
            _ => whole(a).cmp(&whole(b)),
        }
    }

    /// The distinct ids among `lines`, and the place of each line's among them.
    pub(crate) fn merge(&self, lines: &str) -> Result<(Labels, Vec<u32>)> {
        in_file(&self.file, || merge_ids(lines, self.kind))
    }
}

fn merge_ids(lines: &str, kind: Option<IdKind>) -> Result<(Labels, Vec<u32>)> {
    let mut raw = RawEdges::default();
    let lines = lines.split_terminator('\n').collect::<Vec<_>>();
    // Numbering takes edges, so each id is made a loop.
    let column = |ids: &[&str]| {
        let mut column = Column::with_room(ids.len())?;
        for &id in ids {
            let plain = plain_at(id.as_bytes(), 0).filter(|&(_, end)| end == id.len());
            column.push(plain.map_or(Id::Text(id), |(number, _)| Id::Plain(number)))?;
        }
        column.close(&raw.spellings).map(|()| column)
    };
    let loops = parallel::map(lines.chunks(GRAIN), |ids| Ok([column(ids)?, column(ids)?]));
    raw.chunks = loops.into_iter().collect::<Result<_>>()?;
    let (loops, labels) = raw.number([kind; 2])?;
    Ok((labels, loops.edges().iter().map(|&[place, _]| place).collect()))
}

impl Labels {
    /// The inverse of [`Self::into_sides`].
    pub(crate) fn of_sides(sides: Vec<Self>) -> Self {
        let mut sides = sides.into_iter().map(|side| side.first);
        Self { first: sides.next().expect("there is a side"), second: sides.next() }
    }

    /// The ids of each column of a bipartite graph, or all those of another.
    pub(crate) fn into_sides(self) -> impl Iterator<Item = Self> {
        [Some(self.first), self.second]
            .into_iter()
            .flatten()
            .map(|first| Self { first, second: None })
    }
}
