//! Communities, and the modularity of any labelling. Opposite arcs add up.
//!
//! With W the weight of all edges, w(c) that within the community c, and v(c) the sum of its degrees, the
//! modularity at the resolution γ is
//!
//! ```text
//! Q = Σ w(c) / W − γ·(v(c) / 2W)²
//! ```
//!
//! `ops::communities` has the search.

use std::hash::Hash;
use std::str::FromStr;

use super::components::{Components, NumberedComponents};
use crate::api::sealed::{FromArray, ToArray};
use crate::cpu::memory;
use crate::error::parse_choice;
use crate::graph::findings::{Findings, Unconverged};
use crate::graph::forms::Arcs;
use crate::graph::numbering::Numbering;
use crate::graph::{Algorithm, AsNetwork, Needs, Network, Weighing};
use crate::ops::communities::{Divide, Division, Source, Tuning};
use crate::storage::HostMatrix;
use crate::{Engine, Error, Result, Vector};

/// How communities are found. [`communities`] has an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// Raises modularity, and keeps every community connected.
    #[default]
    Leiden,
    /// Each vertex takes the label that weighs most among its neighbours. It is quicker, and rougher.
    LabelPropagation,
}

impl Method {
    /// Every method.
    pub const ALL: &[Self] = &[Self::Leiden, Self::LabelPropagation];
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        parse_choice("method", name, Self::ALL)
    }
}

/// The settings of [`communities`]. As an [`Algorithm`], it gives each vertex's `community` as
/// [`Partition::numbered`] has it, the number of `communities`, the size of the `largest`, and the `modularity`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Communities {
    /// It is Leiden by default.
    pub method: Method,
    /// A higher one makes Leiden's communities smaller. The modularity is measured at it. It is 1 by default.
    pub resolution: f64,
    /// On one back end, it fixes the result. It is 1 by default.
    pub seed: u64,
}

impl Default for Communities {
    fn default() -> Self {
        Self { method: Method::default(), resolution: 1.0, seed: 1 }
    }
}

impl Algorithm for Communities {
    fn needs(&self) -> Needs {
        Needs::Weights(Weighing::Strengths)
    }

    fn run(&self, engine: &Engine, network: &Network) -> Result<Findings> {
        let partition = communities(engine, network, self)?;
        let numbered = partition.numbered()?.into_findings("community", "communities");
        let mut findings = numbered.with("modularity", partition.modularity);
        findings.unconverged = partition.unconverged;
        Ok(findings)
    }
}

/// A network's communities, kept where they were computed. [`communities`] has an example.
#[derive(Clone, Debug)]
pub struct Partition {
    /// At the resolution that was asked for. It is 0 if no edge weighs anything.
    pub modularity: f64,
    /// Set if label propagation was given up on, while labels still changed.
    pub unconverged: Option<Unconverged>,
    engine: Engine,
    numbering: Numbering,
    /// By index, and each below the number of indices.
    labels: Vector<u32>,
}

impl Partition {
    /// Brings the communities to the host, and numbers them as components are: from 0 by descending size, and by
    /// their smallest vertices in a tie.
    ///
    /// # Errors
    /// If memory is too small, or the device fails.
    pub fn numbered(&self) -> Result<NumberedComponents> {
        let labels = self.labels.to_dense(0)?;
        let mut least = memory::zeroed(labels.len())?;
        for (index, &label) in labels.iter().enumerate().rev() {
            least[label as usize] = index as u32;
        }
        let roots = self
            .engine
            .install(|| memory::tabulated(labels.len(), |at| least[labels[at] as usize]))?;
        let roots = Vector::from_dense(roots)?;
        Components { engine: self.engine.clone(), numbering: self.numbering.clone(), roots }
            .numbered()
    }
}

/// Divides the vertices into sets with many edges inside and few between. A vertex with no edge is alone.
///
/// ```
/// use warpblas::graph::{Communities, Direction, EdgeList, Network, communities, modularity};
///
/// let engine = warpblas::Engine::auto()?;
/// let edges = EdgeList::new(6, vec![[0, 1], [1, 2], [2, 0], [2, 3], [3, 4], [4, 5], [5, 3]])?;
/// let network = Network::new(&engine, &edges, Direction::Undirected)?;
/// let found = communities(&engine, &network, &Communities::default())?;
/// assert!(found.numbered()?.numbers.iter().map(|it| it.1).eq([0, 0, 0, 1, 1, 1]));
/// assert_eq!(modularity(&engine, &network, &['a', 'a', 'a', 'b', 'b', 'b'], 1.0)?, found.modularity);
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// If a weight or the resolution is negative, memory is too small, or the device fails.
#[doc(alias("leiden", "louvain", "label_propagation"))]
pub fn communities(
    engine: &Engine,
    graph: &impl AsNetwork,
    settings: &Communities,
) -> Result<Partition> {
    let engine = &engine.with_cpu_fallback();
    let arcs = graph.as_network().weighted_arcs(engine, Weighing::Strengths)?;
    let source = match settings.method {
        Method::Leiden => Source::Leiden,
        Method::LabelPropagation => Source::Propagation,
    };
    let found = divide(engine, &arcs, source, settings)?;
    Ok(Partition {
        modularity: found.modularity,
        unconverged: found.unsettled_after.map(|rounds| Unconverged { what: "the labels", rounds }),
        engine: engine.clone(),
        numbering: arcs.numbering.clone(),
        labels: Vector::from_array(engine, found.labels)?,
    })
}

/// How much more of the weight lies within the sets of equal labels than chance would put there. It takes a label
/// for each vertex. [`communities`] has an example.
///
/// # Errors
/// As for [`communities`], and if there are more or fewer labels than vertices.
pub fn modularity<Label: Eq + Hash>(
    engine: &Engine,
    graph: &impl AsNetwork,
    labels: &[Label],
    resolution: f64,
) -> Result<f64> {
    let network = graph.as_network();
    if labels.len() != network.vertices() {
        return Err(Error::invalid(format!(
            "there are {} labels for {} vertices",
            labels.len(),
            network.vertices()
        )));
    }
    let engine = &engine.with_cpu_fallback();
    let arcs = network.weighted_arcs(engine, Weighing::Strengths)?;
    let mut first_with = hashbrown::HashMap::<&Label, u32>::default();
    let mut by_index = memory::with_capacity(arcs.numbering.indices())?;
    for index in 0..arcs.numbering.indices() {
        first_with
            .try_reserve(1)
            .map_err(|_| Error::too_large("host memory cannot hold the labels"))?;
        let label = &labels[arcs.numbering.vertex_at(index)];
        by_index.push(*first_with.entry(label).or_insert(index as u32));
    }
    let settings = Communities { resolution, ..Communities::default() };
    Ok(divide(engine, &arcs, Source::Given(&by_index), &settings)?.modularity)
}

fn divide(
    engine: &Engine,
    arcs: &Arcs,
    source: Source,
    settings: &Communities,
) -> Result<Division> {
    let Communities { resolution, seed, .. } = *settings;
    if !(0.0..f64::INFINITY).contains(&resolution) {
        return Err(Error::invalid(format!("the resolution must be 0 or more, not {resolution}")));
    }
    if arcs.weights.has_negative {
        return Err(Error::invalid("communities and modularity cannot take a negative weight"));
    }
    let (matrix, total) = arcs.undirected(engine)?;
    if total == 0.0 {
        let alone = memory::tabulated(arcs.numbering.indices(), |index| index as u32)?;
        let labels = HostMatrix::row(alone).into();
        return Ok(Division { labels, modularity: 0.0, unsettled_after: None });
    }
    let tuning = Tuning::new(&engine.overrides);
    let watcher = &engine.watcher("sweeps", None);
    engine
        .run(&Divide { source, total, resolution, seed, tuning, watcher }, [matrix.array(engine)?])
}
