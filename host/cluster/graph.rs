//! Reads or draws a graph in shares, and spreads it over the ranks.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use rayon::prelude::*;

use super::Cluster;
use super::vertices::{Home, Numbered, Side};
use crate::Result;
use crate::cpu::{GRAIN, memory};
use crate::graph::{EdgeList, Generator};
use crate::io::{GraphReader, IdOrder, Labels, Report, Share, Warning, number_positions};
use crate::storage::HostMatrix;

/// A simple undirected graph, of which each rank holds a part. [The module](super) has an example.
pub struct SpreadGraph<'a> {
    pub(super) cluster: &'a Cluster,
    /// This rank's rows of U, which has none for a vertex that is in no listed edge.
    pub(super) rows: HostMatrix,
    pub(super) homes: Vec<Home>,
    /// The ids of all vertices for each of `homes`. Empty unless the input states them.
    pub(super) declared: Vec<Range<u64>>,
    edges: u64,
    report: Report,
}

impl Cluster {
    /// Reads a graph from a file that every rank can open. Collective.
    ///
    /// Each rank parses its share of the lines. It must unpack all of a gzipped file to find them.
    ///
    /// # Errors
    /// As for [`GraphReader::open`], and for a pipe.
    pub fn open(&self, reader: &GraphReader, path: impl AsRef<Path>) -> Result<SpreadGraph<'_>> {
        let reader = reader.clone().directed(false).unweighted();
        let share = Share::read(&reader, path.as_ref(), self.rank(), self.ranks());
        let mut share = self.agree_on_reading(share)?;
        let has_names = self.on_any_rank(share.has_names());
        let orders = share.id_orders(has_names);
        let declared = share.declared_ids();
        let (edges, labels) = self.agree(share.take_edges(has_names))?;
        let mut graph = self.join_shares(edges, labels, orders, declared)?;
        let loops = graph.report.loops;
        graph.report = self.total_of(&share.report)?;
        graph.report.loops = loops;
        self.agree(share.check_totals(graph.vertices(), &mut graph.report))?;
        Ok(graph)
    }

    /// Draws the graph that [`Generator::edges`] gives, a share on each rank. Collective.
    ///
    /// # Errors
    /// As for [`Generator::edges`].
    pub fn generate(&self, generator: Generator, seed: u64) -> Result<SpreadGraph<'_>> {
        let draw = || -> Result<_> {
            let share = self.draw_share(generator, seed)?;
            Ok((share.vertices(), number_positions(share.into_edges(), 0)?))
        };
        let (vertices, (edges, labels)) = self.agree(draw())?;
        self.join_shares(
            edges,
            labels,
            Default::default(),
            Vec::from_iter(Some(0..vertices as u64)),
        )
    }

    pub(super) fn draw_share(&self, generator: Generator, seed: u64) -> Result<EdgeList> {
        let count = generator.edge_count()?;
        let start = |rank| (u128::from(count) * rank as u128 / self.ranks() as u128) as u64;
        generator.edges_in(seed, start(self.rank())..start(self.rank() + 1))
    }

    /// Whether each of these holds on any rank.
    pub(super) fn on_any_rank<const N: usize>(&self, facts: [bool; N]) -> [bool; N] {
        let of_ranks = self.of_each(facts.map(u8::from));
        std::array::from_fn(|fact| of_ranks.iter().any(|of_rank| of_rank[fact] != 0))
    }

    fn join_shares(
        &self,
        edges: EdgeList,
        labels: Labels,
        orders: [IdOrder; 2],
        declared: Vec<Range<u64>>,
    ) -> Result<SpreadGraph<'_>> {
        // Counting repeats as well spares an exchange of all edges, and orders them about as well.
        let mut degrees = self.agree(memory::zeroed::<u64>(edges.vertices()))?;
        let mut edges = edges.into_edges();
        edges.as_flattened().iter().for_each(|&vertex| degrees[vertex as usize] += 1);
        let sides = labels.into_sides().zip(orders).map(|(labels, order)| Side { labels, order });
        let sides: Vec<Side> = sides.collect();
        let Numbered { homes, numbers, vertices } = self.number(&sides, &degrees)?;
        drop((sides, degrees));
        let ends = edges.as_flattened_mut().par_iter_mut().with_min_len(GRAIN);
        ends.for_each(|vertex| *vertex = numbers[*vertex as usize]);

        let loops = edges.par_iter().with_min_len(GRAIN).filter(|[u, v]| u == v).count();
        let [rows, loops] = [edges.len(), loops].map(|count| self.sum(count as u64));
        let report = Report { rows, loops, ..Report::default() };
        let rows = self.spread(edges, vertices)?;
        let edges = self.sum(rows.pattern.entries as u64);
        Ok(SpreadGraph { cluster: self, rows, homes, declared, edges, report })
    }

    /// The counts and the warnings of all shares.
    pub(super) fn total_of(&self, share: &Report) -> Result<Report> {
        let line_of = |Warning { line, reason, .. }: &Warning| {
            format!("{} {}\n", line.unwrap_or(0), reason.replace('\n', " "))
        };
        let warning_in = |line: &str| {
            let (number, reason) = line.split_once(' ')?;
            let line = number.parse().ok().filter(|&line| line > 0);
            Some(Warning { file: String::new(), line, reason: reason.to_owned() })
        };
        let warnings =
            self.lines_of_all(&share.warnings.iter().map(line_of).collect::<String>())?;
        Ok(Report {
            rows: self.sum(share.rows),
            mirrored: self.sum(share.mirrored),
            zeros: self.sum(share.zeros),
            comment_lines: self.sum(share.comment_lines),
            blank_lines: self.sum(share.blank_lines),
            header_lines: self.sum(share.header_lines),
            warnings: warnings.lines().filter_map(warning_in).collect(),
            ..share.clone()
        })
    }
}

impl SpreadGraph<'_> {
    /// The number of vertices, isolated ones too.
    pub fn vertices(&self) -> usize {
        let declared = self.declared.iter().map(|ids| (ids.end - ids.start) as usize);
        declared.reduce(|first, second| first + second).unwrap_or(self.rows.pattern.columns)
    }

    /// The number of edges on all ranks, each counted once.
    pub fn edges(&self) -> u64 {
        self.edges
    }

    /// What all ranks skipped, and their warnings.
    pub fn report(&self) -> &Report {
        &self.report
    }
}

impl fmt::Debug for SpreadGraph<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "SpreadGraph({} vertices, {} edges)", self.vertices(), self.edges)
    }
}
