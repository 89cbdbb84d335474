//! The graph that a GraphML output holds: as its input declares it, whatever the measure takes of it.

use warpblas::graph::{Direction, EdgeList, Weighing};
use warpblas::io::{LabelledGraph, Labels, LoadedGraph};
use warpblas::untyped::copied;

use crate::failure::Result;
use crate::input::edge_options::{EdgeOptions, Weights};

pub struct KeptGraph {
    edges: EdgeList,
    direction: Direction,
    weights: Option<Vec<f64>>,
}

impl KeptGraph {
    /// Keeps the whole graph, and leaves in `loaded` what a reader with the measure's options would give.
    pub fn split_from(loaded: &mut LoadedGraph, measure: EdgeOptions) -> Result<Self> {
        let edges = EdgeList::from_pairs(loaded.edges.vertices(), loaded.edges.iter())?;
        let direction = loaded.report.direction();
        let weights = match measure.weights {
            Weights::None => take_weights(loaded),
            _ => loaded.weights.as_deref().map(copied).transpose()?,
        };
        if measure.direction == Some(Direction::Undirected) {
            drop_direction(loaded)?;
        }
        Ok(Self { edges, direction, weights })
    }

    pub fn labelled<'a>(&'a self, labels: &'a Labels) -> LabelledGraph<'a> {
        let graph = LabelledGraph::new(&self.edges, self.direction, labels);
        self.weights.as_deref().into_iter().fold(graph, LabelledGraph::weights)
    }
}

fn take_weights(loaded: &mut LoadedGraph) -> Option<Vec<f64>> {
    let report = &mut loaded.report;
    // Only a weight that cannot be read fails both.
    let weighings = [Weighing::Lengths, Weighing::Strengths];
    if weighings.into_iter().all(|weighing| report.check_weights(weighing).is_err()) {
        tracing::warn!("some of the input's weights are missing or no numbers, so none is written");
    }
    if let Some(column) = report.weights.take() {
        report.ignored_weights = true;
        report.ignored_columns += usize::from(column.position.is_some());
    }
    loaded.weights.take()
}

fn drop_direction(loaded: &mut LoadedGraph) -> Result<()> {
    loaded.report.directed = false;
    let mirrored = std::mem::take(&mut loaded.report.mirrored) as usize;
    if mirrored > 0 {
        let rows = loaded.edges.len() - mirrored;
        loaded.edges =
            EdgeList::from_pairs(loaded.edges.vertices(), loaded.edges.iter().take(rows))?;
    }
    Ok(())
}
