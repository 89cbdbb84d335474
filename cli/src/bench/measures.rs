//! Times the measures of a graph. Each is checked on the CPU, with the vertices numbered backwards.

use warpblas::graph::{EdgeList, Graph, clustering, jaccard, ktruss, truss_numbers};
use warpblas::{Backend, Engine};

use super::name::{Measure, Name};
use super::row::Checksum::{self, Real, Whole};
use super::row::{Row, Timer};
use crate::failure::Result;

pub fn run(timer: &Timer, name: &Name, measure: Measure, edges: &EdgeList) -> Result<Row> {
    match measure {
        Measure::Clustering => time(timer, name, edges, clustering, |found| Real(found.average)),
        Measure::Jaccard => {
            time(timer, name, edges, jaccard, |scores| Real(scores.iter().map(|edge| edge.2).sum()))
        }
        Measure::TrussNumbers => time(timer, name, edges, truss_numbers, |all| {
            Whole(all.iter().map(|edge| edge.2).sum())
        }),
        Measure::Truss(k) => {
            let call = |engine: &Engine, graph: &Graph| ktruss(engine, graph, k);
            time(timer, name, edges, call, |truss| Whole(truss.edges.len() as u64))
        }
    }
}

fn time<R>(
    timer: &Timer,
    name: &Name,
    edges: &EdgeList,
    call: impl Fn(&Engine, &Graph) -> warpblas::Result<R>,
    checksum: impl Fn(R) -> Checksum,
) -> Result<Row> {
    let graph = Graph::new(&timer.engine, edges)?;
    let row = timer.time(name, |engine| call(engine, &graph), |found| Ok(checksum(found)))?;

    let cpu = Engine::new(Backend::Cpu)?;
    let last = edges.vertices().saturating_sub(1) as u32;
    let backwards = edges.edges().iter().map(|edge| edge.map(|end| last - end)).collect();
    let graph = Graph::new(&cpu, &EdgeList::new(edges.vertices(), backwards)?)?;
    row.checked(checksum(call(&cpu, &graph)?), "the CPU, with the vertices renumbered")
}
