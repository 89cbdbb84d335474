//! The flags that overrule the direction and the weights that a file declares.

use warpblas::graph::Direction;
use warpblas::io::GraphReader;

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
    /// The column of weights, by name or by position from 1; an attribute of GraphML; `value` for a
    /// generator [default: those that the file declares]
    #[arg(long, help_heading = "Reading", value_name = "COLUMN", conflicts_with = "unweighted")]
    weights: Option<String>,

    /// Each edge weighs 1, whatever the file holds
    #[arg(long, help_heading = "Reading")]
    unweighted: bool,
}

/// What a command takes the rows of its input to mean.
#[derive(Clone, Copy)]
pub struct EdgeOptions<'a> {
    /// `None` follows the file.
    pub direction: Option<Direction>,
    pub weights: Weights<'a>,
}

#[derive(Clone, Copy)]
pub enum Weights<'a> {
    Declared,
    Column(&'a str),
    None,
}

impl DirectionArguments {
    /// This direction, and no weights.
    pub fn options(&self) -> EdgeOptions<'static> {
        let directed = self.directed.then_some(Direction::Directed);
        let undirected = self.undirected.then_some(Direction::Undirected);
        EdgeOptions { direction: directed.or(undirected), weights: Weights::None }
    }
}

impl WeightsArguments {
    /// Whether weights are wanted, if a flag says.
    pub fn wanted(&self) -> Option<bool> {
        (self.weights.is_some() || self.unweighted).then_some(!self.unweighted)
    }
}

impl EdgeOptions<'_> {
    pub const PLAIN: Self = Self { direction: Some(Direction::Undirected), weights: Weights::None };

    pub fn with_weights(self, flags: &WeightsArguments) -> EdgeOptions<'_> {
        let weights = match &flags.weights {
            Some(column) => Weights::Column(column),
            None if flags.unweighted => Weights::None,
            None => Weights::Declared,
        };
        EdgeOptions { direction: self.direction, weights }
    }

    pub fn apply_to(self, mut reader: GraphReader) -> GraphReader {
        if let Some(direction) = self.direction {
            reader = reader.directed(direction == Direction::Directed);
        }
        match self.weights {
            Weights::Declared => reader,
            Weights::Column(column) => reader.weights(column),
            Weights::None => reader.unweighted(),
        }
    }

    /// The direction of a generator's edges.
    pub fn drawn_direction(self) -> Direction {
        self.direction.unwrap_or(Direction::Undirected)
    }

    /// Whether a generator is to draw weights.
    pub fn draws_weights(self) -> bool {
        matches!(self.weights, Weights::Column(_))
    }
}
