//! One algorithm for all the measures of how central a vertex is.

use std::str::FromStr;
use std::time::Duration;

use super::{
    Betweenness, Closeness, Convergence, DegreeCentrality, Eigenvector, Harmonic, Hits, Katz,
};
use crate::error::parse_choice;
use crate::graph::findings::Findings;
use crate::graph::{Algorithm, Needs, Network};
use crate::{Engine, Error, Result};

/// A way to score how central a vertex is. [`Centrality`] has an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Measure {
    /// [`Betweenness`]: the share of shortest paths that pass through it.
    Betweenness,
    /// [`Closeness`]: one over its mean distance from those that reach it.
    Closeness,
    /// [`Harmonic`]: the sum of one over its distance from each.
    Harmonic,
    /// [`Eigenvector`]: how central those that point to it are.
    Eigenvector,
    /// [`Katz`]: the walks that end at it, of which longer ones count less.
    Katz,
    /// [`Hits`]: how good a hub it is, and how good an authority.
    Hits,
    /// [`DegreeCentrality`]: its arcs in and out.
    #[default]
    Degree,
}

impl Measure {
    /// Every measure.
    pub const ALL: &[Self] = &[
        Self::Betweenness,
        Self::Closeness,
        Self::Harmonic,
        Self::Eigenvector,
        Self::Katz,
        Self::Hits,
        Self::Degree,
    ];
}

impl FromStr for Measure {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        parse_choice("measure", name, Self::ALL)
    }
}

/// Any [`Measure`], with the findings of that measure's own algorithm. A setting that the measure has no use for is
/// an error, unless it is at its default.
///
/// ```
/// use warpblas::graph::{Algorithm, Centrality, EdgeList, Graph, Measure};
///
/// let engine = warpblas::Engine::auto()?;
/// let path = Graph::new(&engine, &EdgeList::new(3, vec![[0, 1], [1, 2]])?)?;
/// let mut settings = Centrality::default();
/// settings.measure = Measure::Katz;
/// settings.alpha = 0.25;
/// let table = settings.run(&engine, &path.into())?.table.unwrap();
/// assert!(table.top(1)[0].vertices().eq([1]));
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Centrality {
    /// It is the degree by default.
    pub measure: Measure,
    /// Whether weights count: as lengths in betweenness, closeness and harmonic, and as strengths in the others.
    /// By default they count only in HITS.
    pub weighted: Option<bool>,
    /// Estimates betweenness from this many sources.
    pub samples: Option<usize>,
    /// The sources of betweenness, or the vertices to score by closeness or harmonic. By default it is all.
    pub vertices: Option<Vec<usize>>,
    /// Draws the samples.
    pub seed: u64,
    /// As in [`Katz`].
    pub alpha: f64,
    /// As in [`Convergence`], for eigenvector, Katz and HITS.
    pub tolerance: f64,
    /// As in [`Convergence`], for the same three.
    pub most_rounds: u64,
}

impl Default for Centrality {
    fn default() -> Self {
        let Convergence { tolerance, most_rounds } = Convergence::default();
        Self {
            measure: Measure::default(),
            weighted: None,
            samples: None,
            vertices: None,
            seed: Betweenness::default().seed,
            alpha: Katz::default().alpha,
            tolerance,
            most_rounds,
        }
    }
}

impl Centrality {
    /// Judges the settings before there is a graph. [`Algorithm::run`] calls it too.
    ///
    /// # Errors
    /// If a setting does not suit the measure, or is out of its range. A setting's name is in backticks.
    pub fn check(&self) -> Result<()> {
        use Measure::{Betweenness, Closeness, Eigenvector, Harmonic, Hits, Katz};
        const ITERATED: &[Measure] = &[Eigenvector, Katz, Hits];
        let default = Self::default();
        let settings: [(&str, bool, &[Measure]); 5] = [
            ("samples", self.samples.is_some(), &[Betweenness]),
            ("vertices", self.vertices.is_some(), &[Betweenness, Closeness, Harmonic]),
            ("alpha", self.alpha != default.alpha, &[Katz]),
            ("tolerance", self.tolerance != default.tolerance, ITERATED),
            ("most_rounds", self.most_rounds != default.most_rounds, ITERATED),
        ];
        for (name, is_given, suited) in settings {
            if is_given && !suited.contains(&self.measure) {
                let suited: Vec<String> = suited.iter().map(Measure::to_string).collect();
                return Err(Error::invalid(format!(
                    "`{name}` does not apply to {}; it is for {}",
                    self.measure,
                    suited.join(", ")
                )));
            }
        }
        if self.samples.is_some() && self.vertices.is_some() {
            return Err(Error::invalid(
                "`samples` and `vertices` both choose the sources; give one",
            ));
        }
        if self.samples == Some(0) {
            return Err(Error::invalid("`samples` must be at least 1"));
        }
        self.katz().check()
    }

    fn until(&self) -> Convergence {
        Convergence { tolerance: self.tolerance, most_rounds: self.most_rounds }
    }

    fn is_weighted(&self) -> bool {
        self.weighted.unwrap_or(self.measure == Measure::Hits)
    }

    fn katz(&self) -> Katz {
        Katz { alpha: self.alpha, weighted: self.is_weighted(), until: self.until() }
    }

    fn chosen(&self) -> Box<dyn Algorithm> {
        let weighted = self.is_weighted();
        let vertices = self.vertices.clone();
        match self.measure {
            Measure::Betweenness => Box::new(Betweenness {
                samples: self.samples,
                sources: vertices,
                by_lengths: weighted,
                seed: self.seed,
            }),
            Measure::Closeness => Box::new(Closeness { vertices, by_lengths: weighted }),
            Measure::Harmonic => Box::new(Harmonic { vertices, by_lengths: weighted }),
            Measure::Eigenvector => Box::new(Eigenvector { weighted, until: self.until() }),
            Measure::Katz => Box::new(self.katz()),
            Measure::Hits => Box::new(Hits { weighted, until: self.until() }),
            Measure::Degree => Box::new(DegreeCentrality { weighted }),
        }
    }
}

impl Algorithm for Centrality {
    fn needs(&self) -> Needs {
        self.chosen().needs()
    }

    fn run(&self, engine: &Engine, network: &Network) -> Result<Findings> {
        self.check()?;
        self.chosen().run(engine, network)
    }

    fn long_run(&self, engine: &Engine, network: &Network) -> Result<Option<Duration>> {
        self.check()?;
        self.chosen().long_run(engine, network)
    }
}
