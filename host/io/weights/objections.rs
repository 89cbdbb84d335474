//! Faults of a file's weights. They wait, because only a measure that uses weights suffers from them.

use crate::graph::Weighing;
use crate::io::warning::Warning;
use crate::{Error, Result};

/// The first fault of each kind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Objections {
    /// A weight that is missing or no number.
    pub(super) unreadable: Option<Warning>,
    pub(super) negative: Option<Warning>,
    /// Numbers in a file that declares no weights.
    pub(super) undeclared: Option<Warning>,
}

impl Objections {
    pub(in crate::io) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Warning> {
        [&mut self.unreadable, &mut self.negative, &mut self.undeclared].into_iter().flatten()
    }

    /// Adds those of later lines.
    pub(in crate::io) fn add(&mut self, mut later: Self, lines_before: u64) {
        later.iter_mut().flat_map(|it| &mut it.line).for_each(|line| *line += lines_before);
        self.unreadable = self.unreadable.take().or(later.unreadable);
        self.negative = self.negative.take().or(later.negative);
        self.undeclared = self.undeclared.take().or(later.undeclared);
    }

    pub(in crate::io) fn check_readable(&self) -> Result<()> {
        raise(&self.unreadable)
    }

    pub(in crate::io) fn check(&self, weighing: Weighing) -> Result<()> {
        self.check_readable()?;
        match weighing {
            Weighing::Lengths | Weighing::Capacities => raise(&self.undeclared),
            Weighing::Strengths => raise(&self.negative),
        }
    }
}

fn raise(objection: &Option<Warning>) -> Result<()> {
    match objection.clone() {
        Some(Warning { file, line, reason }) => Err(Error::Parse { file, line, reason }),
        None => Ok(()),
    }
}
