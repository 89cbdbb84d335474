//! What a command has to say, kept both as a JSON object and as readable lines.

use std::fmt::{Display, Write};

use serde_json::{Map, Value};
use warpblas::graph::{Fact, Figure};

#[derive(Default)]
pub struct Summary {
    json: Map<String, Value>,
    lines: Vec<(String, String)>,
    blocks: String,
}

impl Summary {
    /// Adds a JSON key, and a line that says the same.
    pub fn field(&mut self, key: &str, value: impl Into<Value> + Display) -> &mut Self {
        self.line(key.replace('_', " "), &value).key(key, value)
    }

    /// Adds a JSON key, and a line unless the account of the input has one with that label.
    pub fn fact(&mut self, fact: &Fact) -> &mut Self {
        if self.lines.iter().all(|(label, _)| *label != fact.label) {
            self.line(&fact.label, fact.figure);
        }
        self.key(fact.name, json_of(fact.figure))
    }

    /// Adds to the JSON object alone.
    pub fn key(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.json.insert(key.to_owned(), value.into());
        self
    }

    /// Adds to the readable form alone.
    pub fn line(&mut self, label: impl Into<String>, text: impl Display) -> &mut Self {
        self.lines.push((label.into(), text.to_string()));
        self
    }

    /// Adds whole lines, such as a histogram, below the rest of the readable form.
    pub fn block(&mut self, text: impl Display) -> &mut Self {
        let _ = write!(self.blocks, "\n{text}");
        self
    }

    pub fn into_json(self) -> String {
        format!("{}\n", Value::Object(self.json))
    }

    pub fn into_readable(self) -> String {
        let width = self.lines.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
        let lines = self.lines.iter().map(|(label, text)| format!("{label:width$}  {text}\n"));
        lines.chain([self.blocks]).collect()
    }
}

pub fn json_of(figure: Figure) -> Value {
    match figure {
        Figure::Count(count) => count.into(),
        Figure::Real(real) => real.into(),
        Figure::Truth(truth) => truth.into(),
    }
}

/// "1 loop", or "2 loops".
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
