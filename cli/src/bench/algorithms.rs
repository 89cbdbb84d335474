//! Times the algorithms on a network. Each is checked against a plain loop.

use rayon::prelude::*;
use warpblas::algebra::{Min, Plus};
use warpblas::graph::{
    Direction, EdgeList, Network, PageRank, Search, bfs, components, core_numbers, pagerank,
    shortest_paths,
};
use warpblas::{Engine, Repeats, Vector};

use super::brokers;
use super::inputs::Csr;
use super::name::{Algorithm, Name};
use super::plain::{self, SOURCES};
use super::row::Checksum::{Real, Whole};
use super::row::{Row, Timer};
use crate::failure::Result;

const RANK_ROUNDS: u64 = 20;

/// `csr` is the symmetric matrix of the edges.
pub fn run(
    timer: &Timer,
    name: &Name,
    algorithm: Algorithm,
    edges: &EdgeList,
    csr: &Csr,
) -> Result<Row> {
    let engine = &timer.engine;
    let direction = Direction::Undirected;
    let network = &match algorithm {
        Algorithm::ShortestPaths => Network::weighted(
            engine,
            edges,
            direction,
            &edges.drawn_weights()?,
            Repeats::merge(Min),
        )?,
        // The plain loop and the peers take the simple graph.
        Algorithm::PageRank | Algorithm::Communities(_) => {
            let simple =
                EdgeList::from_pairs(edges.vertices(), edges.iter().filter(|(u, v)| u != v))?;
            Network::new(engine, &simple, direction)?
        }
        _ => Network::new(engine, edges, direction)?,
    };
    let (row, expected) = match algorithm {
        Algorithm::Communities(method) => {
            return super::communities::run(timer, name, method, network, csr);
        }
        Algorithm::Bfs => {
            let sources = plain::sources(csr, SOURCES);
            let call = |engine: &Engine| {
                sources
                    .iter()
                    .map(|&it| bfs(engine, network, it))
                    .collect::<warpblas::Result<Vec<_>>>()
            };
            let sum = |found: &Search| engine.reduce(&found.distances()?, Plus);
            let row = timer.time(name, call, |all| {
                all.iter().map(sum).sum::<warpblas::Result<_>>().map(Whole)
            })?;
            (row.per(SOURCES), Whole(sources.par_iter().map(|&it| plain::search(csr, it)).sum()))
        }
        Algorithm::ShortestPaths => {
            let sources = plain::sources(csr, SOURCES);
            let call = |engine: &Engine| {
                sources
                    .iter()
                    .map(|&it| shortest_paths(engine, network, it))
                    .collect::<warpblas::Result<Vec<_>>>()
            };
            let sum = |found: &Vector<f64>| engine.reduce(found, Plus).map(|sum| sum as u64);
            let row = timer.time(name, call, |all| {
                all.iter().map(sum).sum::<warpblas::Result<_>>().map(Whole)
            })?;
            (row.per(SOURCES), Whole(sources.par_iter().map(|&it| plain::distances(csr, it)).sum()))
        }
        Algorithm::PageRank => {
            let mut settings = PageRank::default();
            settings.rounds = Some(RANK_ROUNDS);
            // The ranks themselves always sum to 1.
            let squares =
                |ranks: &mut dyn Iterator<Item = f64>| Real(ranks.map(|rank| rank * rank).sum());
            let row = timer.time(
                name,
                |engine| pagerank::<f32>(engine, network, &settings),
                |ranks| Ok(squares(&mut ranks.values()?.iter().map(|(_, rank)| rank.into()))),
            )?;
            (row, squares(&mut plain::ranks(csr, settings.damping, RANK_ROUNDS).into_iter()))
        }
        Algorithm::Betweenness(sources) => brokers::run(timer, name, network, csr, sources)?,
        Algorithm::Components => {
            let row = timer.time(
                name,
                |engine| components(engine, network),
                |found| Ok(Whole(found.numbered()?.count as u64)),
            )?;
            (row, Whole(plain::components(csr)))
        }
        Algorithm::Cores => {
            let row = timer.time(
                name,
                |engine| core_numbers(engine, network),
                |cores| Ok(Whole(cores.stored().map(|it| it.1).sum())),
            )?;
            (row, Whole(plain::cores(csr)))
        }
    };
    row.checked(expected, "a plain loop")
}
