//! Algorithms on a spread network. Each rank works on its own edges, and an all-reduce joins the vectors.

use mpi::collective::SystemOperation;
use warpblas_kernels::ops::components::Forest;

use super::network::SpreadNetwork;
use crate::algebra::AnyPair;
use crate::cpu::memory;
use crate::graph::{
    Algorithm, Bfs, Components, ConnectedComponents, Findings, PageRank, Ranks, components,
};
use crate::ops::components::OnHost;
use crate::storage::bit;
use crate::{Engine, Error, Mask, Result, Vector};

/// An [`Algorithm`] that also runs on a [`SpreadNetwork`].
pub trait SpreadAlgorithm: Algorithm {
    /// As [`Algorithm::run`]. Every rank gets the findings. Collective.
    ///
    /// # Errors
    /// As for that, on any rank.
    fn run_spread(&self, engine: &Engine, network: &SpreadNetwork) -> Result<Findings>;
}

impl SpreadAlgorithm for Bfs {
    fn run_spread(&self, engine: &Engine, network: &SpreadNetwork) -> Result<Findings> {
        if self.target.is_some() {
            return Err(Error::invalid("a search on several ranks finds no path to a target"));
        }
        network.together(|| Self::findings(&network.bfs(engine, self.source)?))
    }
}

impl SpreadAlgorithm for PageRank {
    fn run_spread(&self, engine: &Engine, network: &SpreadNetwork) -> Result<Findings> {
        network.together(|| self.findings(&network.pagerank(engine, self)?))
    }
}

impl SpreadAlgorithm for ConnectedComponents {
    fn run_spread(&self, engine: &Engine, network: &SpreadNetwork) -> Result<Findings> {
        network.together(|| Self::findings(&network.components(engine)?))
    }
}

impl SpreadNetwork<'_> {
    /// Runs `work`, each of whose exchanges starts by agreeing. So a rank that fails between two meets the
    /// others at their next.
    fn together<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        match work() {
            agreed @ Err(Error::OnRank { .. }) => agreed,
            own => self.cluster.agree(own),
        }
    }

    /// As [`pagerank`](crate::graph::pagerank). Every rank gets the result. Collective.
    ///
    /// # Errors
    /// As for that, on any rank.
    pub fn pagerank(&self, engine: &Engine, settings: &PageRank) -> Result<Ranks<f64>> {
        let add = |numbers: &mut [f64]| self.cluster.all_reduce(numbers, SystemOperation::sum());
        self.together(|| settings.rank_shared(engine, &self.share, Some(&add)))
    }

    /// As [`components`]. Every rank gets the result. Collective.
    ///
    /// # Errors
    /// As for that, on any rank.
    pub fn components(&self, engine: &Engine) -> Result<Components> {
        self.together(|| {
            let own = components(engine, &self.share)?;
            let links = own.roots.to_dense(0)?;
            let mut roots = memory::tabulated(links.len(), |vertex| vertex as u32)?;
            // A round hangs each tree from the least that any rank joins it to, so there are few rounds.
            loop {
                let before = memory::copied(&roots)?;
                let forest = OnHost(memory::atomic(&mut roots));
                forest.for_each(|vertex| forest.join(vertex, links[vertex as usize]));
                forest.flatten();
                self.cluster.all_reduce(&mut roots, SystemOperation::min())?;
                if roots == before {
                    return Ok(Components { roots: Vector::from_dense(roots)?, ..own });
                }
                OnHost(memory::atomic(&mut roots)).flatten();
            }
        })
    }

    /// The distances that [`bfs`](crate::graph::bfs) gives. Every rank gets them. Collective.
    ///
    /// # Errors
    /// As for that, on any rank.
    pub fn bfs(&self, engine: &Engine, source: usize) -> Result<Vector<u64>> {
        let engine = &engine.with_cpu_fallback();
        self.together(|| {
            let arcs = self.share.adjacency(engine)?;
            let vertices = self.share.vertices();
            let watcher = engine.watcher("rounds", None);
            self.share.arcs(engine)?.numbering.find(source)?;
            let mut seen = memory::zeroed::<u32>(vertices.div_ceil(32))?;
            let mut frontier = vec![source as u32];
            let mut reached = Vec::new();
            for level in 0.. {
                frontier
                    .iter()
                    .for_each(|&vertex| seen[vertex as usize / 32] |= 1 << (vertex % 32));
                memory::reserve(&mut reached, frontier.len())?;
                reached.extend(frontier.iter().map(|&vertex| (vertex as usize, level)));
                let from = Vector::from_entries(
                    vertices,
                    frontier.iter().map(|&vertex| (vertex as usize, true)),
                )?;
                let targets = engine.vxm(Mask::NONE, &from, &arcs, AnyPair)?.to_entries()?;
                frontier = self.union(
                    targets.iter().filter(|it| !bit(&seen, it.0)).map(|it| it.0 as u32).collect(),
                )?;
                if frontier.is_empty() {
                    break;
                }
                watcher(level + 1);
            }
            Vector::from_entries(vertices, reached)
        })
    }

    /// The vertices that any rank lists, ascending. A few are sent as they are, so that a long, thin graph
    /// does not pay for a bitmap in each round.
    fn union(&self, own: Vec<u32>) -> Result<Vec<u32>> {
        let cluster = self.cluster;
        let words = self.share.vertices().div_ceil(32);
        let mut count = [own.len() as u64];
        cluster.all_reduce(&mut count, SystemOperation::sum())?;
        if count[0] < words as u64 {
            let mut all = cluster.exchange(&vec![&own[..]; cluster.ranks()])?.items;
            all.sort_unstable();
            all.dedup();
            return Ok(all);
        }
        let mut bits = memory::zeroed::<u32>(words)?;
        own.iter().for_each(|&vertex| bits[vertex as usize / 32] |= 1 << (vertex % 32));
        cluster.all_reduce(&mut bits, SystemOperation::bitwise_or())?;
        memory::filtered(self.share.vertices(), |vertex| {
            bit(&bits, vertex).then_some(vertex as u32)
        })
    }
}
