//! What the measures that search from many sources have in common.

use std::sync::Arc;
use std::time::Duration;

use crate::algebra::Min;
use crate::api::sealed::ToArray;
use crate::cpu::memory;
use crate::graph::forms::Arcs;
use crate::graph::{Needs, Network, Weighing};
use crate::ops::many_sources::{Goal, Metric, Searches, cost};
use crate::{Engine, Error, Result};

/// A run that should take longer is announced.
const LONG: Duration = Duration::from_secs(60);

/// How many times as long a GPU takes as the cost model says, which is for work that streams through memory.
const GPU_SLOWNESS: f64 = 2.0;

pub(super) fn needs(by_lengths: bool) -> Needs {
    if by_lengths { Needs::Weights(Weighing::Lengths) } else { Needs::Arcs }
}

/// A network's arcs, as the searches take them.
pub(super) struct Ground {
    pub(super) arcs: Arc<Arcs>,
    metric: Metric,
    goal: Goal,
}

impl Ground {
    pub(super) fn new(
        engine: &Engine,
        network: &Network,
        by_lengths: bool,
        goal: Goal,
    ) -> Result<Self> {
        if !by_lengths {
            return Ok(Self { arcs: network.arcs(engine)?, metric: Metric::Edges, goal });
        }
        let arcs = network.weighted_arcs(engine, Weighing::Lengths)?;
        let least = engine.reduce(&arcs.matrix, Min)?;
        if least < 0.0 {
            return Err(Error::invalid(format!(
                "an edge has the length {least}, and this measure takes no negative lengths"
            )));
        }
        if least == 0.0 && goal == Goal::Dependencies {
            return Err(Error::invalid(
                "an edge has the length 0, and betweenness takes only positive lengths; merge its two ends, or \
                 give it a small length",
            ));
        }
        let are_ones = least == 1.0 && arcs.matrix.array(engine)?.outline().is_iso;
        Ok(Self { arcs, metric: if are_ones { Metric::Edges } else { Metric::Lengths }, goal })
    }

    /// The indices, ascending, that pass a test.
    pub(super) fn indices_where(&self, mut test: impl FnMut(usize) -> bool) -> Result<Vec<u32>> {
        let mut indices = Vec::new();
        for index in (0..self.arcs.numbering.indices()).filter(|&index| test(index)) {
            memory::push(&mut indices, index as u32)?;
        }
        Ok(indices)
    }

    /// The indices of those vertices that have one.
    pub(super) fn indices_of(&self, vertices: &[usize]) -> Result<Vec<u32>> {
        let mut indices = memory::with_capacity(vertices.len())?;
        for &vertex in vertices {
            indices.extend(self.arcs.numbering.find(vertex)?.map(|index| index as u32));
        }
        Ok(indices)
    }

    /// Gives `run` the searches from these indices, which ascend.
    pub(super) fn search<R>(
        &self,
        engine: &Engine,
        sources: &[u32],
        run: impl FnOnce(Searches) -> R,
    ) -> R {
        run(Searches {
            sources,
            metric: self.metric,
            watcher: &engine.watcher("sources", Some(sources.len() as u64)),
            hands_over: &|name| engine.note_cpu_step(name),
        })
    }

    /// The time of so many searches, if it is very long. Each is taken to reach the whole graph.
    pub(super) fn long_run(&self, engine: &Engine, sources: usize) -> Result<Option<Duration>> {
        let arcs = self.arcs.matrix.array(engine)?.outline();
        let cost = cost(arcs, sources.min(arcs.rows), self.metric, self.goal);
        let seconds = engine.expected_seconds(cost, GPU_SLOWNESS)?;
        let time = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        Ok((time > LONG).then_some(time))
    }
}

/// The vertices in ascending order, each once.
pub(super) fn distinct(vertices: &[usize]) -> Result<Vec<usize>> {
    let mut vertices = memory::copied(vertices)?;
    vertices.sort_unstable();
    vertices.dedup();
    Ok(vertices)
}
