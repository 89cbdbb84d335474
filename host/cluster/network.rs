//! Deals the edges of a network out to the ranks, each of which has all the ids.

use std::fmt;
use std::path::Path;

use bytemuck::Pod;

use super::Cluster;
use super::vertices::lines;
use crate::cpu::memory;
use crate::graph::{Arcs, Direction, EdgeList, Generator, Network, Numbering, Weighted};
use crate::io::{GraphReader, IdOrder, Labels, LoadedGraph, Report, Share, Weighing};
use crate::{Engine, Repeats, Result};

/// A [`Network`] of which each rank holds a share of the edges, and a copy of each vector.
///
/// ```no_run
/// use warpblas::graph::{Direction, PageRank};
/// use warpblas::{Engine, Repeats, algebra::Plus, cluster::Cluster, io::GraphReader};
///
/// let cluster = Cluster::join()?.expect("started by mpirun");
/// let engine = cluster.agree(Engine::auto())?;
/// let reader = GraphReader::new().weights("3");
/// let added = Repeats::merge(Plus);
/// let links = cluster.open_network(&engine, &reader, "links.txt", Direction::Directed, added)?;
/// println!("{} rounds", links.pagerank(&engine, &PageRank::default())?.rounds);
/// cluster.leave();
/// # Ok::<(), warpblas::Error>(())
/// ```
pub struct SpreadNetwork<'a> {
    pub(super) cluster: &'a Cluster,
    /// This rank's edges, among all the vertices.
    pub(super) share: Network,
    labels: Labels,
    edges: u64,
    report: Report,
}

impl Cluster {
    /// Reads the network that a file means, as [`LoadedGraph::network`](crate::io::LoadedGraph::network)
    /// does. Each rank parses a share, as in [`Self::open`]. Collective.
    ///
    /// # Errors
    /// As for those two.
    pub fn read_network(
        &self,
        engine: &Engine,
        reader: &GraphReader,
        path: impl AsRef<Path>,
        weighing: Weighing,
    ) -> Result<SpreadNetwork<'_>> {
        let share = self.read_share(reader, path.as_ref())?;
        self.agree_on_reading(share.report.check_weights(weighing))?;
        self.join_into_network(engine, share, weighing.repeats())
    }

    /// As [`Self::read_network`], in this direction, and with `repeats` to merge any weights. Collective.
    ///
    /// # Errors
    /// As for [`Self::open`] and [`Network::weighted`].
    pub fn open_network(
        &self,
        engine: &Engine,
        reader: &GraphReader,
        path: impl AsRef<Path>,
        direction: Direction,
        repeats: Repeats<f64>,
    ) -> Result<SpreadNetwork<'_>> {
        let reader = reader.clone().directed(direction == Direction::Directed);
        self.join_into_network(engine, self.read_share(&reader, path.as_ref())?, repeats)
    }

    /// This rank's share, if all could be read, weights too.
    fn read_share(&self, reader: &GraphReader, path: &Path) -> Result<Share> {
        let share = self.agree_on_reading(Share::read(reader, path, self.rank(), self.ranks()))?;
        self.agree_on_reading(share.check_readable(self.on_any_rank(share.decimal_marks())))?;
        Ok(share)
    }

    fn join_into_network(
        &self,
        engine: &Engine,
        mut share: Share,
        repeats: Repeats<f64>,
    ) -> Result<SpreadNetwork<'_>> {
        let (edges, labels) = match self.agree(share.take_declared())? {
            Some(declared) => declared,
            None => {
                let has_names = self.on_any_rank(share.has_names());
                let orders = share.id_orders(has_names);
                let (edges, labels) = self.agree(share.take_edges(has_names))?;
                self.numbered_alike(edges, labels, &orders)?
            }
        };
        let mut report = self.total_of(&share.report)?;
        self.agree(share.check_totals(labels.vertices(), &mut report))?;
        let weights = share.take_weights();
        self.deal(engine, LoadedGraph { edges, weights, labels, report }, repeats)
    }

    /// Draws the edges that [`Generator::edges`] gives. With `repeats`, they get their
    /// [drawn weights](EdgeList::drawn_weights). Collective.
    ///
    /// # Errors
    /// As for [`Generator::edges`] and [`Network::weighted`].
    pub fn generate_network(
        &self,
        engine: &Engine,
        generator: Generator,
        seed: u64,
        direction: Direction,
        repeats: Option<Repeats<f64>>,
    ) -> Result<SpreadNetwork<'_>> {
        let edges = self.agree(self.draw_share(generator, seed))?;
        let labels = Labels::consecutive(edges.vertices());
        let report = Report {
            rows: self.sum(edges.len() as u64),
            directed: direction == Direction::Directed,
            ..Report::default()
        };
        let share = LoadedGraph { edges, weights: None, labels, report };
        match repeats {
            Some(repeats) => self.deal(engine, self.agree(share.with_drawn_weights())?, repeats),
            None => self.deal(engine, share, Repeats::ERROR),
        }
    }

    /// A share's edges, between the ids of all shares.
    fn numbered_alike(
        &self,
        edges: EdgeList,
        labels: Labels,
        orders: &[IdOrder; 2],
    ) -> Result<(EdgeList, Labels)> {
        let mut sides = Vec::<Labels>::new();
        let mut numbers = Vec::new();
        for (own, order) in labels.into_sides().zip(orders) {
            let before: usize = self.of_each(own.vertices())[..self.rank()].iter().sum();
            let (all, places) =
                self.agree(order.merge(&self.lines_of_all(&lines(&own, 0..own.vertices()))?))?;
            let first = sides.first().map_or(0, Labels::vertices) as u32;
            numbers.extend(
                places[before..][..own.vertices()].iter().map(|place| place.wrapping_add(first)),
            );
            sides.push(all);
        }
        let labels = Labels::of_sides(sides);
        let mut edges = edges.into_edges();
        edges.as_flattened_mut().iter_mut().for_each(|end| *end = numbers[*end as usize]);
        self.agree(EdgeList::new(labels.vertices(), edges)).map(|edges| (edges, labels))
    }

    /// Sends each edge of this rank's share to a rank that its ends pick, so that repeats meet. `repeats`
    /// merges their weights, if they have any.
    fn deal(
        &self,
        engine: &Engine,
        share: LoadedGraph,
        repeats: Repeats<f64>,
    ) -> Result<SpreadNetwork<'_>> {
        let LoadedGraph { edges: list, weights, labels, mut report } = share;
        report.loops = self.sum(list.iter().filter(|(u, v)| u == v).count() as u64);
        let weights = weights.map(|all| self.to_owners(list.edges(), &all)).transpose()?;
        let edges = self.to_owners(list.edges(), list.edges())?;
        drop(list);
        let numbering = Numbering::all(labels.vertices());
        let weighted = weights.as_deref().map(|values| Weighted { values, repeats });
        let arcs = Arcs::between_indices(engine, numbering, &edges, report.direction(), weighted);
        let share = Network::of_arcs(self.agree(arcs)?);
        Ok(SpreadNetwork {
            cluster: self,
            edges: self.sum(share.edges() as u64),
            share,
            labels,
            report,
        })
    }

    /// Takes an item for each edge.
    fn to_owners<T: Pod>(&self, edges: &[[u32; 2]], items: &[T]) -> Result<Vec<T>> {
        let mut parts = vec![Vec::new(); self.ranks()];
        let owner = |&[u, v]: &[u32; 2]| {
            ((u64::from(u) + u64::from(v)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize
                % self.ranks()
        };
        self.agree(
            edges
                .iter()
                .zip(items)
                .try_for_each(|(edge, &item)| memory::push(&mut parts[owner(edge)], item)),
        )?;
        Ok(self.exchange(&parts.iter().map(Vec::as_slice).collect::<Vec<_>>())?.items)
    }
}

impl SpreadNetwork<'_> {
    /// The id of each vertex.
    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    /// As [`Network::edges`], on all ranks together.
    pub fn edges(&self) -> u64 {
        self.edges
    }

    /// What all ranks skipped, and their warnings.
    pub fn report(&self) -> &Report {
        &self.report
    }
}

impl fmt::Debug for SpreadNetwork<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "SpreadNetwork({} vertices, {} edges)",
            self.labels.vertices(),
            self.edges
        )
    }
}
