//! Numbers the ids of an edge list from 0, in ascending order, in parallel.

mod bitmap;
mod column;
mod interned;
mod interner;

use rayon::prelude::*;
use unicode_normalization::is_nfc;

pub(super) use self::bitmap::Bitmap;
pub(super) use self::column::{Column, EdgeCollector};
use self::interned::{Lead, lead_of};
pub(super) use self::interner::Interner;
use super::choices::IdKind;
use super::fault::{excerpt, file_fault};
use super::keys::Names;
use super::labels::{Labels, SortedIds, compare_names};
use super::number::{leading_zeros, whole};
use crate::Result;
use crate::cpu::{Threads, memory};
use crate::graph::EdgeList;

/// An edge list's ids as they were read, before any numbering.
#[derive(Default)]
pub(super) struct RawEdges {
    pub(super) chunks: Vec<[Column; 2]>,
    /// The ids that are not plain numbers.
    pub(super) spellings: Interner<Names>,
    /// In a bipartite graph, the second column's ids that are not plain numbers.
    pub(super) second_spellings: Option<Interner<Names>>,
}

impl RawEdges {
    /// The ids of each side compare as `kinds` says, or else by value if all are whole numbers.
    pub(super) fn number(self, kinds: [Option<IdKind>; 2]) -> Result<(EdgeList, Labels)> {
        Threads::current(|| self.number_on_pool(kinds))
    }

    fn number_on_pool(self, kinds: [Option<IdKind>; 2]) -> Result<(EdgeList, Labels)> {
        let Self { mut chunks, spellings, second_spellings } = self;
        let (mut sources, targets): (Vec<_>, Vec<_>) =
            chunks.iter_mut().map(|[a, b]| (a, b)).unzip();
        let (second_ranks, second) = match second_spellings {
            Some(spellings) => Some(rank(targets, spellings, kinds[1])?).unzip(),
            None => {
                sources.extend(targets);
                (None, None)
            }
        };
        let (ranks, first) = rank(sources, spellings, kinds[0])?;
        let labels = Labels { first, second };
        let offset = labels.second_side().unwrap_or(0) as u32;

        let lengths = chunks.iter().map(|[column, _]| column.len());
        let mut edges = memory::zeroed_on_huge_pages(lengths.clone().sum())?;
        let parts = memory::pieces(&mut edges, lengths);
        parts.into_par_iter().zip(chunks).for_each(|(part, [sources, targets])| {
            ranks.apply(&sources, part, 0, 0);
            second_ranks.as_ref().unwrap_or(&ranks).apply(&targets, part, 1, offset);
        });
        Ok((EdgeList::new(labels.vertices(), edges)?, labels))
    }
}

/// Maps the 32-bit words of a column to places among the sorted ids.
enum Ranks {
    OfNumbers(Bitmap),
    OfTickets(Vec<u32>),
}

impl Ranks {
    fn apply(&self, column: &Column, edges: &mut [[u32; 2]], end: usize, offset: u32) {
        // A sum that wraps means too many vertices, which `EdgeList::new` refuses.
        let rows = edges.iter_mut().map(|edge| &mut edge[end]).zip(column.words());
        match self {
            Self::OfNumbers(bitmap) => {
                rows.for_each(|(to, &id)| *to = bitmap.rank(id).wrapping_add(offset))
            }
            Self::OfTickets(ranks) => {
                rows.for_each(|(to, &id)| *to = ranks[id as usize].wrapping_add(offset))
            }
        }
    }
}

/// Sorts the distinct ids of these columns, and leaves each column as 32-bit words.
fn rank(
    mut columns: Vec<&mut Column>,
    spellings: Interner<Names>,
    kind: Option<IdKind>,
) -> Result<(Ranks, SortedIds)> {
    if kind == Some(IdKind::Text)
        || columns.iter().any(|column| matches!(column, Column::Tickets(_)))
    {
        return rank_spellings(columns, spellings, kind);
    }
    if columns.iter().all(|column| matches!(column, Column::Narrow(_)))
        && let Some(bitmap) =
            Bitmap::if_suited(&Vec::from_iter(columns.iter().map(|it| it.words())))?
    {
        let ids = bitmap.ids()?;
        return Ok((Ranks::OfNumbers(bitmap), ids));
    }
    let interner = Interner::default();
    columns.par_iter_mut().try_for_each(|column| -> Result<()> {
        column.widen()?;
        if let Column::Wide(numbers) = column {
            **column = Column::Tickets(interner.intern(numbers)?);
        }
        Ok(())
    })?;
    let (numbers, ranks) = interner.finish().sort_numbers()?;
    Ok((Ranks::OfTickets(ranks), SortedIds::Plain(numbers)))
}

fn rank_spellings(
    columns: Vec<&mut Column>,
    spellings: Interner<Names>,
    kind: Option<IdKind>,
) -> Result<(Ranks, SortedIds)> {
    columns.into_par_iter().try_for_each(|column| {
        column.spell_out()?;
        column.close(&spellings)
    })?;
    let spellings = spellings.finish();
    let all_whole = kind != Some(IdKind::Text) && spellings.all(|id| whole(id).is_some());
    let shortest = |a: &str, b: &str| (a.len(), a).cmp(&(b.len(), b));
    if !all_whole {
        let (names, ranks) = match spellings.all(is_nfc) {
            // The order of `compare_names`, found faster.
            true => spellings.sort_bytes()?,
            false => spellings.sort(|_| Lead::default(), compare_names, shortest, |_, _| Ok(()))?,
        };
        return Ok((Ranks::OfTickets(ranks), SortedIds::Names(names)));
    }
    let merge = |a: &str, b: &str| {
        if kind.is_some() || leading_zeros(a) == leading_zeros(b) {
            return Ok(());
        }
        Err(file_fault(format!(
            "the ids {} and {} differ in leading zeros; --ids text makes them two vertices, and \
             --ids numbers one",
            excerpt(a),
            excerpt(b)
        )))
    };
    let by_value = |a: &str, b: &str| whole(a).cmp(&whole(b));
    let (names, ranks) = spellings.sort(lead_of_whole, by_value, shortest, merge)?;
    Ok((Ranks::OfTickets(ranks), SortedIds::Whole(names)))
}

/// The distance above the least `i64`, or the nearest that 64 bits hold.
fn lead_of_whole(id: &str) -> Lead {
    let value = whole(id).unwrap_or(0).clamp(i64::MIN.into(), i64::MAX.into());
    lead_of(&(value as i64).abs_diff(i64::MIN).to_be_bytes())
}
