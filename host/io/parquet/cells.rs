//! The values of one column in a run of rows.

use std::fmt::Write;

use super::kind::Flaw;
use crate::Result;
use crate::cpu::memory;
use crate::io::keys::{Keys, Names};
use crate::io::weights::Weights;

pub(super) enum Cells {
    /// None is null or negative.
    Whole(Vec<u64>),
    /// A null is NaN. Whole numbers are exact below `exact`.
    Floats {
        values: Vec<f64>,
        exact: f64,
    },
    Spelled(Spelled),
}

/// Values as text. One that is null or cannot be spelled is empty.
#[derive(Default)]
pub(super) struct Spelled {
    pub(super) texts: Names,
    /// The first value that cannot be an id, by its place.
    pub(super) flaw: Option<(usize, Flaw)>,
    scratch: String,
}

impl Spelled {
    /// Adds the value that `spell` writes, or a null if there is none.
    pub(super) fn add<T>(
        &mut self,
        value: Option<T>,
        spell: impl FnOnce(T, &mut String) -> Result<(), Flaw>,
    ) -> Result<()> {
        self.scratch.clear();
        if let Err(flaw) = value.ok_or(Flaw::Null).and_then(|it| spell(it, &mut self.scratch)) {
            self.flaw.get_or_insert((self.texts.count(), flaw));
        }
        self.texts.add(&self.scratch)
    }

    /// Adds a text, or a null.
    pub(super) fn add_text(&mut self, value: Option<&str>) -> Result<()> {
        self.add(value, |value, text| {
            text.push_str(value);
            Ok(())
        })
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.texts.count()).map(|at| self.texts.key(at))
    }
}

impl Cells {
    /// Floats that have this many binary digits.
    pub(super) fn of_floats(values: Vec<f64>, digits: u32) -> Self {
        let exact = f64::from(digits).exp2();
        if values.iter().all(|&value| value < exact && value as u64 as f64 == value) {
            return Self::Whole(values.into_iter().map(|value| value as u64).collect());
        }
        Self::Floats { values, exact }
    }

    pub(super) fn spelled(self) -> Result<Spelled> {
        let mut spelled = Spelled::default();
        match self {
            Self::Spelled(spelled) => return Ok(spelled),
            Self::Whole(numbers) => {
                let mut digits = itoa::Buffer::new();
                numbers.into_iter().try_for_each(|it| spelled.texts.add(digits.format(it)))?;
            }
            Self::Floats { values, exact } => {
                for value in values {
                    spelled.add(Some(value).filter(|it| !it.is_nan()), |value, text| {
                        // Adding zero drops the sign of -0.
                        write!(text, "{}", value + 0.0).expect("a string takes any text");
                        if value.abs() < exact { Ok(()) } else { Err(Flaw::Rounded) }
                    })?;
                }
            }
        }
        Ok(spelled)
    }

    /// The values as weights, with the first on line 1.
    pub(super) fn weights(self) -> Result<Weights> {
        let line = |at: usize| at as u64 + 1;
        let mut weights = Weights::default();
        match self {
            Self::Whole(numbers) => {
                weights.values = numbers.into_iter().map(|number| number as f64).collect();
            }
            Self::Floats { values, .. } => {
                if let Some(at) = values.iter().position(|value| value.is_nan()) {
                    weights.object(line(at), "the weight is missing");
                }
                weights.append(Weights::of(values, line), 0)?;
            }
            Self::Spelled(spelled) => {
                weights.values = memory::with_capacity(spelled.texts.count())?;
                for (at, text) in spelled.iter().enumerate() {
                    weights.read(line(at), Some(text.trim()));
                }
            }
        }
        Ok(weights)
    }

    /// Among numbers, the place of the first that is not 1.
    pub(super) fn first_but_one(&self) -> Option<usize> {
        match self {
            Self::Whole(numbers) => numbers.iter().position(|&number| number != 1),
            Self::Floats { values, .. } => {
                values.iter().position(|it| it.is_finite() && *it != 1.0)
            }
            Self::Spelled(spelled) => spelled.iter().position(|text| !matches!(text, "" | "1")),
        }
    }
}
