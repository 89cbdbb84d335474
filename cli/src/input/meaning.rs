//! The flags that overrule the direction and the weights that a file declares.

use warpblas::io::{GraphReader, Weighing};

#[derive(clap::Args)]
pub struct DirectionArguments {
    /// Each row is an arc from its first id to its second [default: if the file declares it]
    #[arg(long, help_heading = "Reading", conflicts_with = "undirected")]
    directed: bool,

    /// Each edge leads both ways, whatever the file declares
    #[arg(long, help_heading = "Reading")]
    undirected: bool,
}

#[derive(clap::Args)]
pub struct WeightsArguments {
    /// The column of weights, by name or by position from 1; `value` for a generator [default: those
    /// that the file declares]
    #[arg(long, help_heading = "Reading", value_name = "COLUMN", conflicts_with = "unweighted")]
    weights: Option<String>,

    /// Each edge weighs 1, whatever the file holds
    #[arg(long, help_heading = "Reading")]
    unweighted: bool,
}

/// What a command takes the rows of its input to mean.
#[derive(Clone, Copy)]
pub struct Meaning<'a> {
    /// `None` follows the file.
    pub directed: Option<bool>,
    /// `None` if the measure takes no weights.
    pub weighing: Option<Weighing>,
    pub weights: Weights<'a>,
}

#[derive(Clone, Copy)]
pub enum Weights<'a> {
    Declared,
    Column(&'a str),
    None,
}

impl DirectionArguments {
    pub fn meaning(&self) -> Meaning<'static> {
        let is_given = self.directed || self.undirected;
        Meaning { directed: is_given.then_some(self.directed), ..Meaning::PLAIN }
    }

    pub fn with<'a>(&self, flags: &'a WeightsArguments, weighing: Weighing) -> Meaning<'a> {
        let weights = match &flags.weights {
            Some(column) => Weights::Column(column),
            None if flags.unweighted => Weights::None,
            None => Weights::Declared,
        };
        Meaning { weighing: Some(weighing), weights, ..self.meaning() }
    }
}

impl Meaning<'_> {
    pub const PLAIN: Self = Self { directed: Some(false), weighing: None, weights: Weights::None };

    pub fn apply_to(self, mut reader: GraphReader) -> GraphReader {
        if let Some(directed) = self.directed {
            reader = reader.directed(directed);
        }
        match self.weights {
            Weights::Declared => reader,
            Weights::Column(column) => reader.weights(column),
            Weights::None => reader.unweighted(),
        }
    }

    /// The weighing, if a generator is to draw weights.
    pub fn of_drawn_weights(self) -> Option<Weighing> {
        self.weighing.filter(|_| matches!(self.weights, Weights::Column(_)))
    }
}
