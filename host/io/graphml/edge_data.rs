//! The data of the edges: their weights, or any other numbers.

use super::keys::{Keys, MOST_NAMED};
use crate::Result;
use crate::cpu::memory;
use crate::io::choices::WantedWeights;
use crate::io::fault::excerpt;
use crate::io::report::{Report, WeightColumn};
use crate::io::weights::{Weights, is_number_but_one, is_weight_name};

#[derive(Default)]
pub(super) struct EdgeData {
    keys: Keys,
    /// The attribute that has the weights. NetworkX gives it one key for integers and one for floats.
    name: Option<String>,
    default: Option<String>,
    /// Whether the edges may have no weights: the file declares none, or perhaps only for its nodes.
    may_be_unweighted: bool,
    is_ignored: bool,
    /// That of the edge which is being read.
    weight: Option<String>,
    first: Option<String>,
    weights: Weights,
    /// The attributes that hold other numbers, and the first line that has one.
    other_numbers: Vec<String>,
    other_line: Option<u64>,
}

impl EdgeData {
    /// The graph starts on this `line`.
    pub(super) fn new(keys: Keys, wanted: &WantedWeights, line: u64) -> Result<Self> {
        let declared = keys.name_of(|key| is_weight_name(&key.name));
        let name = match wanted {
            WantedWeights::Declared => declared,
            WantedWeights::Column(name) => Some(keys.named(name, line)?),
            WantedWeights::None => None,
        };
        let of_weights = || keys.all.iter().filter(|key| Some(key.name.as_str()) == name);
        let mut data = Self {
            name: name.map(str::to_owned),
            default: of_weights().find_map(|key| key.default.clone()),
            may_be_unweighted: *wanted == WantedWeights::Declared
                && of_weights().all(|key| key.is_shared && key.default.is_none()),
            is_ignored: name.is_none() && declared.is_some(),
            ..Self::default()
        };
        for key in &keys.all {
            data.look_at(line, &key.name, key.default.as_deref().unwrap_or(""));
        }
        Ok(Self { keys, ..data })
    }

    /// Takes the value that the current edge has for a key.
    pub(super) fn add(&mut self, line: u64, key: &str, value: &str) {
        let name = self.keys.get(key).map(|key| &key.name);
        if name.is_some() && name == self.name.as_ref() {
            self.weight = Some(value.to_owned());
            self.may_be_unweighted = false;
        } else if self.may_be_unweighted {
            if name.is_none() && is_weight_name(key) {
                self.weights.object(line, "this edge has a weight, but no <key> above declares it");
            }
            let name = name.map_or(key, String::as_str).to_owned();
            self.look_at(line, &name, value);
        }
    }

    fn look_at(&mut self, line: u64, name: &str, value: &str) {
        if self.other_numbers.len() < MOST_NAMED && is_number_but_one(value) {
            let place = format!("the attribute {}", excerpt(name));
            self.other_line.get_or_insert(line);
            if !self.other_numbers.contains(&place) {
                self.other_numbers.push(place);
            }
        }
    }

    /// Ends the edge that starts on this `line`. Its weight is read only if `is_kept`.
    pub(super) fn end_edge(&mut self, line: u64, is_kept: bool) -> Result<()> {
        let own = self.weight.take();
        let weight = own.as_deref().or(self.default.as_deref());
        if self.first.is_none() {
            self.first = Some(weight.unwrap_or_default().to_owned());
        }
        if self.name.is_some() && is_kept {
            memory::reserve(&mut self.weights.values, 1)?;
            self.weights.read(line, weight);
        }
        Ok(())
    }

    pub(super) fn finish(mut self, report: &mut Report) -> Weights {
        report.ignored_weights = self.is_ignored;
        if self.name.is_some() && self.may_be_unweighted {
            self.name = None;
            self.weights = Weights::default();
        }
        if self.name.is_some() {
            report.weights =
                Some(WeightColumn { position: None, name: self.name, first: self.first });
        } else if let Some(line) = self.other_line.filter(|_| self.may_be_unweighted) {
            self.weights.note_other_numbers(line, &self.other_numbers);
        }
        self.weights
    }
}
