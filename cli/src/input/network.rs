//! The flags that give a graph direction and weights, and the network that they make.

use warpblas::Repeats;
use warpblas::algebra::{Min, Plus};
use warpblas::graph::{Direction, Network};
use warpblas::io::{Labels, Report};

use super::graph::{GraphArguments, Listed, describe_as};
use crate::failure::{Failure, Result};
use crate::session::{Phase, Session};
use crate::summary::Summary;

#[derive(clap::Args)]
pub struct DirectionArgument {
    /// Each row is an arc from its first id to its second. A symmetric matrix gives both arcs
    #[arg(long, help_heading = "Reading")]
    directed: bool,
}

#[derive(clap::Args)]
pub struct WeightsArgument {
    /// The column of weights, by name or by position from 1; `value` for Matrix Market, DIMACS or a generator
    #[arg(long, help_heading = "Reading", value_name = "COLUMN")]
    weights: Option<String>,
}

/// What becomes of the weights of a repeated edge.
#[derive(Clone, Copy)]
pub enum Merging {
    Least,
    Added,
}

/// What a command takes the rows of its input to mean.
#[derive(Clone, Copy)]
pub struct Meaning<'a> {
    pub direction: Direction,
    pub weights: Option<(&'a str, Merging)>,
}

impl DirectionArgument {
    pub fn meaning(&self) -> Meaning<'static> {
        Meaning {
            direction: if self.directed { Direction::Directed } else { Direction::Undirected },
            weights: None,
        }
    }

    pub fn with<'a>(&self, weights: &'a WeightsArgument, merging: Merging) -> Meaning<'a> {
        Meaning {
            weights: weights.weights.as_deref().map(|column| (column, merging)),
            ..self.meaning()
        }
    }
}

impl Meaning<'_> {
    pub const PLAIN: Self = Self { direction: Direction::Undirected, weights: None };

    /// `None` without weights.
    pub fn repeats(self) -> Option<Repeats<f64>> {
        self.weights.map(|(_, merging)| match merging {
            Merging::Least => Repeats::merge(Min),
            Merging::Added => Repeats::merge(Plus),
        })
    }

    /// Accounts for every line of the input.
    pub fn describe(self, report: &Report, vertices: usize, edges: usize) -> Summary {
        let (noun, repeat) = match self.direction {
            Direction::Directed => ("arcs", "repeated arc"),
            Direction::Undirected => ("edges", "repeated or reversed edge"),
        };
        let outcome = match self.weights {
            None => ", counting each once",
            Some((_, Merging::Least)) => ", keeping the least weight",
            Some((_, Merging::Added)) => ", adding the weights",
        };
        describe_as(report, vertices, edges, [noun, repeat, outcome])
    }
}

/// A network that is ready for any algorithm.
pub struct Linked {
    pub network: Network,
    pub labels: Labels,
    /// Its size, and what was skipped, dropped and merged on the way.
    pub summary: Summary,
}

impl GraphArguments {
    pub fn link(&self, session: &'static Session, meaning: Meaning) -> Result<Linked> {
        self.read_as(session, meaning)?.link(session, meaning)
    }
}

impl Listed {
    pub fn link(self, session: &Session, meaning: Meaning) -> Result<Linked> {
        let Self { edges, weights, labels, report } = self;
        let network = session.on_engine(Phase::Prepare, |engine| {
            match weights.as_ref().zip(meaning.repeats()) {
                Some((weights, repeats)) => {
                    Network::weighted(engine, &edges, meaning.direction, weights, repeats)
                }
                None => Network::new(engine, &edges, meaning.direction),
            }
        })?;
        rayon::spawn(move || drop((edges, weights)));
        let summary = meaning.describe(&report, network.vertices(), network.edges());
        Ok(Linked { network, labels, summary })
    }
}

/// The vertex that the value of a flag names.
pub fn vertex(labels: &Labels, flag: &str, id: &str) -> Result<usize> {
    labels
        .find_guarded(id)
        .ok_or_else(|| Failure::Run(format!("{flag} {id:?} is not a vertex of the graph")))
}
