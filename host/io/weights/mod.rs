//! Gathers the weights of a file's rows, in any format.

mod objections;
mod spelling;

pub(super) use self::objections::Objections;
pub(super) use self::spelling::{Marks, attributes, is_number_but_one, is_weight_name};
use super::warning::Warning;
use crate::Result;
use crate::cpu::memory;
pub use crate::graph::Weighing;

/// What to do with the field after an edge's ends, in a format without named columns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ThirdField {
    Weight,
    /// The head promises no weights, so a number there leaves the lengths in doubt.
    Undeclared,
    Ignored,
}

/// The weights of some rows, with lines counted from the first of them.
#[derive(Default)]
pub(super) struct Weights {
    /// One for each row that was given. That of a row with a fault means nothing.
    pub(super) values: Vec<f64>,
    pub(super) objections: Objections,
    pub(super) marks: Marks,
}

impl Weights {
    /// Takes values that are parsed already. `line` gives the line of each.
    pub(super) fn of(values: Vec<f64>, line: impl Fn(usize) -> u64) -> Self {
        let mut weights = Self::default();
        if let Some(at) = values.iter().position(|weight| !weight.is_finite()) {
            weights.object(line(at), &format!("the weight {} is not a finite number", values[at]));
        }
        if let Some(at) = values.iter().position(|&weight| weight < 0.0) {
            weights.note_negative(line(at));
        }
        Self { values, ..weights }
    }

    /// Takes the weight of the next row, as it is written.
    pub(super) fn read(&mut self, line: u64, text: Option<&str>) {
        match self.marks.parse(text, line) {
            Ok(weight) if weight < 0.0 => {
                self.note_negative(line);
                self.values.push(weight);
            }
            Ok(weight) => self.values.push(weight),
            Err(reason) => self.refuse(line, &reason),
        }
    }

    /// Says why the next row has no weight.
    pub(super) fn refuse(&mut self, line: u64, reason: &str) {
        self.object(line, reason);
        self.values.push(1.0);
    }

    /// Says why the weights cannot be used.
    pub(super) fn object(&mut self, line: u64, reason: &str) {
        self.objections.unreadable.get_or_insert_with(|| unreadable(line, reason));
    }

    pub(super) fn note_negative(&mut self, line: u64) {
        let reason = "this is a negative weight, which this measure cannot take; leave the weights out \
                      with --unweighted";
        self.objections.negative.get_or_insert_with(|| Warning::at(line, reason));
    }

    /// Notes that a file which declares no weights has numbers. `places` names where.
    pub(super) fn note_other_numbers(&mut self, line: u64, places: &[String]) {
        self.objections.undeclared.get_or_insert_with(|| {
            let reason = format!(
                "the file declares no weights, but has numbers in {}; name the lengths with \
                 --weights, or count each edge as 1 with --unweighted",
                places.join(", ")
            );
            Warning::at(line, reason)
        });
    }

    /// Looks for a number after the ends of an edge, in a format whose head promises none.
    pub(super) fn look_at_third_field(&mut self, line: u64, field: Option<&str>) {
        if !self.has_other_numbers() && field.is_some_and(is_number_but_one) {
            self.note_other_numbers(line, &["column 3".to_owned()]);
        }
    }

    pub(super) fn has_other_numbers(&self) -> bool {
        self.objections.undeclared.is_some()
    }

    /// Adds those of a later chunk.
    pub(super) fn append(&mut self, chunk: Self, lines_before: u64) -> Result<()> {
        self.objections.add(chunk.objections, lines_before);
        self.marks.add(chunk.marks, lines_before);
        memory::reserve(&mut self.values, chunk.values.len())?;
        self.values.extend(chunk.values);
        Ok(())
    }
}

fn unreadable(line: u64, reason: &str) -> Warning {
    Warning::at(line, format!("{reason}; or leave the weights out with --unweighted"))
}

impl Marks {
    /// Any [doubt](Self::doubt), as an objection.
    pub(super) fn objections(self, has_semicolons: bool) -> Objections {
        let doubt = self.doubt(has_semicolons);
        Objections {
            unreadable: doubt.map(|(line, reason)| unreadable(line, reason)),
            ..Objections::default()
        }
    }
}
