//! One column of one chunk's ids, in the smallest form that loses no spelling.

use super::interner::Interner;
use crate::Result;
use crate::cpu::memory;
use crate::io::keys::{Keys, Names};
use crate::io::labels::Id;

pub(in crate::io) enum Column {
    Narrow(Vec<u32>),
    Wide(Vec<u64>),
    /// Ids as text, which become tickets when the chunk is closed.
    Text(Names),
    /// What an [`Interner`] gave for each id.
    Tickets(Vec<u32>),
}

impl Column {
    pub(in crate::io) fn with_room(rows: usize) -> Result<Self> {
        memory::with_capacity(rows).map(Self::Narrow)
    }

    pub(in crate::io) fn len(&self) -> usize {
        match self {
            Self::Narrow(items) | Self::Tickets(items) => items.len(),
            Self::Wide(numbers) => numbers.len(),
            Self::Text(names) => names.count(),
        }
    }

    #[inline(always)]
    pub(in crate::io) fn push(&mut self, id: Id<'_>) -> Result<()> {
        if let (Self::Narrow(numbers), Id::Plain(number)) = (&mut *self, id)
            && let Ok(number) = u32::try_from(number)
        {
            numbers.push(number);
            return Ok(());
        }
        self.push_large(id)
    }

    fn push_large(&mut self, id: Id<'_>) -> Result<()> {
        match (&mut *self, id) {
            (Self::Wide(numbers), Id::Plain(number)) => return numbers.add(&number),
            (Self::Text(names), Id::Plain(number)) => {
                return names.add(itoa::Buffer::new().format(number));
            }
            (Self::Text(names), Id::Text(text)) => return names.add(text),
            (_, Id::Plain(_)) => self.widen()?,
            (_, Id::Text(_)) => self.spell_out()?,
        }
        self.push_large(id)
    }

    pub(super) fn widen(&mut self) -> Result<()> {
        if let Self::Narrow(narrow) = self {
            let mut wide = memory::with_capacity(narrow.capacity())?;
            wide.extend(narrow.iter().map(|&number| u64::from(number)));
            *self = Self::Wide(wide);
        }
        Ok(())
    }

    pub(super) fn spell_out(&mut self) -> Result<()> {
        self.widen()?;
        if let Self::Wide(numbers) = self {
            let mut names = Names::default();
            let mut digits = itoa::Buffer::new();
            numbers.iter().try_for_each(|&number| names.add(digits.format(number)))?;
            *self = Self::Text(names);
        }
        Ok(())
    }

    /// Ends the chunk: text is swapped for tickets, and spare room is given back.
    pub(in crate::io) fn close(&mut self, spellings: &Interner<Names>) -> Result<()> {
        match self {
            Self::Narrow(items) | Self::Tickets(items) => items.shrink_to_fit(),
            Self::Wide(numbers) => numbers.shrink_to_fit(),
            Self::Text(names) => *self = Self::Tickets(spellings.intern(names)?),
        }
        Ok(())
    }

    /// The numbers or tickets, if they are 32 bits wide.
    pub(super) fn words(&self) -> &[u32] {
        match self {
            Self::Narrow(items) | Self::Tickets(items) => items,
            Self::Wide(_) | Self::Text(_) => &[],
        }
    }
}

/// Takes the two ids of each edge that a parser finds, with its line.
pub(in crate::io) trait EdgeCollector {
    fn push(&mut self, line: u64, ids: [Id<'_>; 2]) -> Result<()>;
}

impl EdgeCollector for [Column; 2] {
    #[inline(always)]
    fn push(&mut self, _line: u64, [source, target]: [Id<'_>; 2]) -> Result<()> {
        self[0].push(source)?;
        self[1].push(target)
    }
}
